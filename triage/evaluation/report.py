"""Evaluating a bundle on labelled folders, as `report.json` and `report.html`."""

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
from triage.evaluation.clinic import Clinic
from triage.evaluation.faithfulness import Faithfulness, faithfulness_results
from triage.evaluation.measures import RESAMPLES, Performance
from triage.evaluation.placements import Placements, labelled_cases, placement_results
from triage.evaluation.plots import draw_plots
from triage.evaluation.robustness import ChangeResult, change_results, stress_sample
from triage.evaluation.screening import Screening, screening_results
from triage.priority import Priority
from triage.training.dataset import Split, in_split, read_labelled_folders
from triage.training.pixels import require_files
from triage.training.predictions import ScoredImage, arrivals, by_case, scorer_for
from triage.training.publication import sources_seen


@dataclass(frozen=True)
class Report:
    """The contents of `report.json`."""

    model_version: str
    split: str
    images: int
    lesions: int
    unseen_sources: list[str]
    """Those that the model was not trained on. They say most about a new clinic."""
    patterns: dict[str, results.PatternResults]
    """By who labelled them."""
    signs: dict[str, results.SignResults]
    rule: dict[str, Performance]
    """By source."""
    risks: dict[Form, dict[str, dict[Risk, results.RiskResult]]]
    """By the kind of images in the case, then by source."""
    placements: dict[str, Placements]
    """Whole cases by source, and then the other forms in which they could have come."""
    capacity: CapacityReport
    screening: Screening
    subgroups: dict[str, dict[str, dict[Risk, Performance]]]
    shifts: dict[str, ChangeResult]
    faithfulness: dict[str, Faithfulness]
    palette: Palette


def evaluate(
    bundle: Bundle,
    folders: Sequence[Path],
    out: Path,
    clinic: Clinic,
    split: Split | None = Split.TEST,
    stress: int = 0,
    device: str = "auto",
) -> Report:
    """`stress` images, drawn at random, are also changed and have their evidence hidden."""
    model = bundle.description
    calibration = model.calibration
    images = [image for image in read_labelled_folders(folders) if model.reads(image.modality)]
    images = in_split(images, split)
    require_files(images)
    out.mkdir(parents=True, exist_ok=True)
    scorer = scorer_for(bundle, device)
    scored = scorer.score(images)
    stressed = stress_sample(scored, stress)
    graded = results.by_labeller(scored)

    report = Report(
        model_version=bundle.version,
        split=split or results.ALL,
        images=len(images),
        lesions=len({image.group_id for image in images}),
        unseen_sources=sorted({image.source for image in images} - sources_seen(model.provenance)),
        patterns={who: results.pattern_results(own, calibration) for who, own in graded.items()},
        signs={who: results.sign_results(own, calibration) for who, own in graded.items()},
        rule=results.rule_results(scored, calibration),
        risks={
            form: results.risk_results(own, calibration) for form, own in arrivals(scored).items()
        },
        placements=placement_results(scored, calibration),
        capacity=capacity_report(labelled_cases(by_case(scored), calibration), clinic),
        screening=screening_results(scorer, scored, calibration, stress),
        subgroups=results.subgroup_results(scored, calibration),
        shifts=change_results(scorer, stressed, calibration) if stressed else {},
        faithfulness=faithfulness_results(scorer, [i.label for i in stressed], calibration),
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
