"""Evaluating a bundle on a labelled folder, as `report.json` and `report.html`."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import TypeAdapter

from triage.bundle import Bundle
from triage.colour.palette import Palette
from triage.dermoscopy.patterns import Pattern
from triage.devices import choose_device
from triage.diagnoses import Risk
from triage.evaluation import results
from triage.evaluation.faithfulness import Faithfulness, faithfulness_results
from triage.evaluation.measures import RESAMPLES, Performance
from triage.evaluation.plots import draw_plots
from triage.evaluation.shifts import ShiftResult, shift_results
from triage.inference import load_network
from triage.learning.dataset import Split, in_split, read_labelled_folder
from triage.learning.pixels import require_files
from triage.learning.scoring import ScoredImage, score_images


@dataclass(frozen=True)
class Report:
    """The contents of `report.json`."""

    model_version: str
    split: str
    images: int
    lesions: int
    patterns: dict[str, results.PatternResults]
    """By who labelled them."""
    rule: dict[str, Performance]
    """By source."""
    risks: dict[str, dict[str, dict[Risk, results.RiskResult]]]
    """By the kind of images in the case, then by source."""
    subgroups: dict[str, dict[str, dict[Risk, Performance]]]
    shifts: dict[str, ShiftResult]
    faithfulness: dict[Pattern, Faithfulness]
    palette: Palette


def evaluate(
    bundle: Bundle,
    folder: Path,
    out: Path,
    split: Split | None = Split.TEST,
    stress: int = 0,
    device: str = "auto",
) -> Report:
    """`stress` dermoscopic images, drawn at random, are also shifted and have evidence hidden."""
    model, calibration = bundle.description, bundle.description.calibration
    images = in_split([i for i in read_labelled_folder(folder) if model.reads(i.modality)], split)
    require_files(images)
    out.mkdir(parents=True, exist_ok=True)
    network = load_network(bundle, choose_device(device))
    scored = score_images(network, images, model.side)
    dermoscopy = results.dermoscopy_in(scored)
    stressed = random.Random(0).sample(dermoscopy, min(stress, len(dermoscopy)))

    report = Report(
        model_version=bundle.version,
        split=split or results.ALL,
        images=len(images),
        lesions=len({image.group_id for image in images}),
        patterns={
            labeller: results.pattern_results(graded, calibration)
            for labeller, graded in results.by_labeller(scored).items()
        },
        rule=results.rule_results(scored, calibration),
        risks={
            form: results.risk_results(cases, calibration)
            for form, cases in results.arrivals(scored).items()
        },
        subgroups=results.subgroup_results(scored, calibration),
        shifts=shift_results(network, [i.label for i in stressed], model) if stressed else {},
        faithfulness=faithfulness_results(network, stressed, model) if stressed else {},
        palette=model.palette,
    )
    (out / "report.json").write_bytes(TypeAdapter(Report).dump_json(report, indent=1))
    (out / "report.html").write_text(_page(report, scored, bundle), "utf-8")
    return report


def _page(report: Report, scored: Sequence[ScoredImage], bundle: Bundle) -> str:
    templates = Environment(
        loader=PackageLoader("triage.evaluation", "."), autoescape=True, undefined=StrictUndefined
    )
    plots = draw_plots(scored, bundle.description.calibration)
    return templates.get_template("report.html").render(
        vars(report), plots=plots, resamples=RESAMPLES
    )
