"""The 91 features of labelled photographs, and the SVM that a bundle ships."""

from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from triage.features.photograph import NAMES, photograph_features
from triage.features.svm import Svm
from triage.findings import WHOLE
from triage.images.segmentation import lesion_mask
from triage.training.feature_selection import Measured, best_svm, rank_features
from triage.training.pixels import read_labelled_original, read_mask
from triage.training.predictions import ScoredImage
from triage.training.probabilities import MIN_EXAMPLES


def measure_photographs(photographs: Sequence[ScoredImage], side: int) -> Measured:
    """Inside the folder's mask where it has one, and else inside the network's outline."""
    rows = []
    for image in tqdm(photographs, "Measuring", unit="image", mininterval=1):
        original = read_labelled_original(image.label, side)
        picture = original.whole
        mask = read_mask(image.label, picture)
        if mask is None:
            assert image.logits.outline is not None
            picture = original.whole if image.field == WHOLE else original.part(image.field)
            mask = lesion_mask(image.logits.outline, picture.proportions)
        rows.append(photograph_features(picture.unsqueezed(), mask))
    malignant = np.array([image.label.diagnosis.malignant for image in photographs], bool)
    return Measured(np.reshape(rows, (-1, len(NAMES))), malignant)


def has_both_classes(measured: Measured) -> bool:
    return bool(np.bincount(measured.malignant, minlength=2).min() >= MIN_EXAMPLES)


def learn_svm(training: Measured, validation: Measured) -> Svm | None:
    if not (has_both_classes(training) and has_both_classes(validation)):
        return None
    return best_svm(training, validation, rank_features(training, len(NAMES)))
