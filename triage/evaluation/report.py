"""Evaluating a bundle on a labelled folder, as `report.json` and `report.html`."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import TypeAdapter

from triage.bundle import Bundle
from triage.calibration import Form
from triage.colour.palette import Palette
from triage.diagnoses import Risk
from triage.evaluation import results
from triage.evaluation.capacity import CapacityReport, capacity_report
from triage.evaluation.clinic import Clinic, LabelledCase
from triage.evaluation.faithfulness import Faithfulness, faithfulness_results
from triage.evaluation.measures import RESAMPLES, Performance
from triage.evaluation.placements import Placements, place, placement_results
from triage.evaluation.plots import draw_plots
from triage.evaluation.screening import Screening, screening_results
from triage.evaluation.shifts import ShiftResult, shift_results
from triage.inference.runner import load_runner
from triage.patterns import Pattern
from triage.priority import Priority
from triage.training.dataset import Split, in_split, read_labelled_folder
from triage.training.pixels import require_files
from triage.training.predictions import ScoredImage, arrivals, by_case, score_images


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
    risks: dict[Form, dict[str, dict[Risk, results.RiskResult]]]
    """By the kind of images in the case, then by source."""
    placements: dict[str, Placements]
    """Whole cases by source, and then the other forms in which they could have come."""
    capacity: CapacityReport
    screening: Screening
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
    run = load_runner(bundle, device)
    scored = score_images(run, images, model.side)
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
            for form, cases in arrivals(scored).items()
        },
        placements=placement_results(scored, calibration),
        capacity=capacity_report(
            [
                LabelledCase(
                    label.diagnosis, label.source, place(case, calibration)[0], label.context
                )
                for case in by_case(scored)
                for label in [case[0].label]
            ],
            Clinic(),
        ),
        screening=screening_results(run, scored, model, stress),
        subgroups=results.subgroup_results(scored, calibration),
        shifts=shift_results(run, stressed, model) if stressed else {},
        faithfulness=faithfulness_results(run, stressed, model) if stressed else {},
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
        vars(report), plots=plots, resamples=RESAMPLES, priorities=list(Priority)
    )
