"""Comparisons behind the recipe, on val: python -m benchmarks.model_choices PART FOLDER..."""

import sys
import time
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.preprocessing import StandardScaler

from benchmarks.harness import heading, row, seconds
from triage.bundle import read_bundle
from triage.colour import cooccurrence
from triage.colour.quantisation import centres_of, paint, quantise
from triage.evaluation.placements import labelled_cases, priority_of
from triage.evaluation.results import by_labeller, risk_results
from triage.evaluation.samples import pattern_samples
from triage.inference.runner import load_runner
from triage.inference.torch_runner import TorchRunner, load_network
from triage.networks.devices import choose_device
from triage.patterns import Pattern
from triage.training.dataset import Split, in_split, read_labelled_folders
from triage.training.pixels import read_pixels
from triage.training.predictions import Scorer, arrivals, by_case

MELANOMA_SOURCES = ("ham10000", "milk10k", "isic2020", "isic_archive", "imperial_acral")
COLUMNS = [
    *(("dermoscopy", source, "melanoma") for source in MELANOMA_SOURCES),
    *(("dermoscopy", source, "bcc") for source in ("ham10000", "milk10k")),
    *(("photograph", source, "malignant") for source in ("milk10k", "pad_ufes_20")),
]
BUNDLE = read_bundle()
DEVICE = choose_device()


def _heading(title):
    heading(title, "Patterns", *(f"{risk} {source}" for _, source, risk in COLUMNS), "ms an image")


def _report(name, run, images, side):
    calibration = BUNDLE.description.calibration
    scorer = Scorer(run, calibration.labels, side)
    scored = []
    taken = seconds(lambda: scored.extend(scorer.score(images)))
    patterns = pattern_samples(by_labeller(scored)["model"], calibration).values()
    risks = {form: risk_results(cases, calibration) for form, cases in arrivals(scored).items()}
    aucs = [np.mean([roc_auc_score(sample.truth, sample.score) for sample in patterns])]
    aucs += [risks[form][source][risk].performance.auc.value for form, source, risk in COLUMNS]
    row(name, *(f"{auc:.4f}" for auc in aucs), 1000 * taken / len(images))
    return scored


def sizes(validation):
    _heading("The shipped weights at")
    for side in (192, 256, 320):
        _report(side, TorchRunner(load_network(BUNDLE, DEVICE)), validation, side)


def precision(validation):
    _heading("Arithmetic")
    side, calibration = BUNDLE.description.side, BUNDLE.description.calibration
    runners = {
        "float32": TorchRunner(load_network(BUNDLE, DEVICE), float32=True),
        "the default": load_runner(BUNDLE),
    }
    exact, fast = (
        [
            (case.diagnosis, priority_of(case))
            for case in labelled_cases(by_case(scored), calibration)
        ]
        for scored in (_report(n, r, validation, side) for n, r in runners.items())
    )
    moved = sum(one != other for one, other in zip(exact, fast, strict=True))
    print(f"\n{moved} of {len(exact)} cases get another priority.")
    for name, placed in zip(runners, (exact, fast), strict=True):
        missed = [d for d, priority in placed if d.malignant and priority == "routine"]
        print(f"Cancers in routine, {name}:", *missed)


def branches(validation):
    """Whether the paper's two other inputs add to our network's outputs, by linear heads."""
    run, palette = load_runner(BUNDLE), BUNDLE.description.palette
    # On the images that the network was trained on, it would look as if nothing could add.
    images = [image for image in validation if image.modality == "dermoscopic"]
    pixels = [read_pixels(image, BUNDLE.description.side) for image in images]

    def outputs(pictures):
        return [np.concatenate([logits.patterns, logits.diagnoses]) for logits in run(pictures)]

    def texture(picture):
        picture = torch.tensor(picture)
        indices = quantise(picture, palette)[None]
        P = cooccurrence.cooccurrence(indices, len(palette.colours), cooccurrence.COLOUR_OFFSETS)
        return cooccurrence.colour_measures(P, centres_of(palette, picture)).flatten().numpy()

    features, costs = {}, {}
    for name, work in {
        "the image": lambda: outputs(pixels),
        "and quantised": lambda: outputs([paint(quantise(p, palette), palette) for p in pixels]),
        "and co-occurrence": lambda: [texture(picture) for picture in pixels],
    }.items():
        started = time.perf_counter()
        features[name] = np.array(work())
        costs[name] = time.perf_counter() - started
    targets = np.array(
        [[*i.shows(Pattern), i.diagnosis == "bcc", i.diagnosis == "melanoma"] for i in images]
    )
    groups = np.array([image.group_id for image in images])
    heading("Inputs, five-fold within val", "Patterns", "BCC", "Melanoma", "Added ms an image")
    for name, own in features.items():
        aucs = []
        for column, truth in enumerate(targets.T):
            known = ~np.isnan(truth)
            base = features["the image"][known, column : column + 1] * 10
            rest = [own] if name == "the image" else [features["the image"], own]
            inputs = np.hstack([base, StandardScaler().fit_transform(np.hstack(rest)[known])])
            model, folds = LogisticRegression(C=0.03, max_iter=2000), GroupKFold(5)
            scores = cross_val_predict(
                model,
                inputs,
                truth[known],
                groups=groups[known],
                cv=folds,
                method="decision_function",
            )
            aucs.append(roc_auc_score(truth[known], scores))
        row(name, float(np.mean(aucs[:7])), *map(float, aucs[7:]), 1000 * costs[name] / len(images))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (sizes, precision, branches)}
    name, *folders = sys.argv[1:]
    parts[name](in_split(read_labelled_folders(list(map(Path, folders))), Split.VAL))
