"""What it gains and costs to let dermoscopy, or a photograph, count by itself in a paired case."""

from collections.abc import Sequence
from dataclasses import dataclass

from triage.evaluation.clinic import KINDS, LabelledCase
from triage.findings import Findings
from triage.modality import CLOSE_UPS
from triage.priority import Policy, Priority, prioritise


@dataclass(frozen=True)
class Raised:
    """Counts of cases with both kinds of image."""

    cases: int
    to_urgent: int
    out_of_routine: int


def raised_by_safeguards(cases: Sequence[LabelledCase]) -> dict[str, Raised]:
    """By kind of lesion, against the priority that the fused risks alone would give."""
    policy = Policy()
    moves: dict[str, list[tuple[Priority, Priority]]] = {kind: [] for kind in KINDS}
    for case in cases:
        if case.kind in moves and all(case.findings.risk_alone(kind) for kind in CLOSE_UPS):
            without = prioritise(_fused_only(case.findings), case.context, policy)
            with_them = prioritise(case.findings, case.context, policy)
            moves[case.kind].append((without.priority, with_them.priority))
    return {
        kind: Raised(
            cases=len(pairs),
            to_urgent=sum(new is Priority.URGENT and new is not old for old, new in pairs),
            out_of_routine=sum(old is Priority.ROUTINE and new is not old for old, new in pairs),
        )
        for kind, pairs in moves.items()
        if pairs
    }


def _fused_only(findings: Findings) -> Findings:
    images = tuple(image.model_copy(update={"diagnoses": None}) for image in findings.images)
    return findings.model_copy(
        update={
            "images": images,
            "risk_without_context": None,
            "risk_without_photographs": None,
            "risk_by_modality": {},
        }
    )
