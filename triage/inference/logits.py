"""A network's answer for one picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from triage.arrays import Floats

_AVERAGED = ("diagnoses", "patterns", "signs", "modality")


@dataclass(frozen=True)
class ImageLogits:
    """One row of `triage.networks.lesion_network.Logits`, in the order of the model's labels."""

    diagnoses: Floats
    patterns: Floats
    modality: Floats
    signs: Floats | None = None
    diagnosis_maps: Floats | None = None
    pattern_maps: Floats | None = None
    sign_maps: Floats | None = None
    outline: Floats | None = None
    skin: Floats | None = None
    not_skin: float | None = None
    out_of_distribution: float | None = None


def mean_logits(views: Sequence[ImageLogits]) -> ImageLogits:
    """The first view's answer, with each logit that is not a map averaged over all the views."""
    means = {
        name: np.mean([getattr(view, name) for view in views], axis=0)
        for name in _AVERAGED
        if getattr(views[0], name) is not None
    }
    return replace(views[0], **means)
