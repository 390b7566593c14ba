"""How soon a case should be read, and why."""

from dataclasses import dataclass
from enum import StrEnum

from triage.context import Context
from triage.diagnoses import Diagnosis, Risk
from triage.findings import SUSPECTED_FROM, Findings, Score
from triage.modality import Modality
from triage.sites import Sites

ADULT_AGE = 18

_RULE_IS_MET = "the BCC rule is met"
_URGENT_RISKS = (Risk.MELANOMA, Risk.SCC, Risk.OTHER_MALIGNANT)
DANGER_WEIGHTS = {
    Risk.MELANOMA: 1.0,
    Risk.OTHER_MALIGNANT: 0.8,
    Risk.SCC: 0.6,
    Risk.BCC: 0.2,
    Risk.SCC_IN_SITU: 0.15,
}


class Priority(StrEnum):
    """Most pressing first."""

    URGENT = "urgent"
    UNASSESSED = "unassessed"
    SOON = "soon"
    ROUTINE = "routine"

    @property
    def order(self) -> int:
        return list(Priority).index(self)


DAYS_TO_READ = {Priority.URGENT: 2, Priority.UNASSESSED: 3, Priority.SOON: 7, Priority.ROUTINE: 28}


@dataclass(frozen=True)
class Verdict:
    priority: Priority
    reason: str
    danger: float | None
    """Orders the cases of one priority, highest first. None is unknown, and goes before all."""
    also: str = ""
    """Reasons that would have made an urgent case `soon`, which the reader should still hear."""


def prioritise(findings: Findings | None, context: Context, sites: Sites) -> Verdict:
    """The first priority that has a reason. `findings` is None before the first assessment."""
    marked = ["the referrer marked it urgent"] if context.referrer_urgent else []
    if findings is None or findings.risk is None:
        unknown = "no image could be assessed" if findings else "it has not been assessed"
        priority = Priority.URGENT if marked else Priority.UNASSESSED
        return Verdict(priority, "; ".join([*marked, unknown]), None)

    risk = findings.risk
    danger = sum(weight * risk[kind].probability for kind, weight in DANGER_WEIGHTS.items())

    def suspected(*kinds: Risk) -> list[str]:
        likeliest_first = sorted(kinds, key=lambda kind: -risk[kind].probability)
        return [_suspicion(findings, k, risk[k]) for k in likeliest_first if findings.suspects(k)]

    bcc = suspected(Risk.BCC) or ([_RULE_IS_MET] if findings.bcc_rule else [])
    urgent = suspected(*_URGENT_RISKS)
    lesser = bcc + suspected(Risk.SCC_IN_SITU)
    if bcc and sites.is_high_risk(context.site):
        urgent.append(f"{lesser.pop(0)} at a high-risk site ({context.site})")
    likeliest = max(DANGER_WEIGHTS, key=lambda kind: risk[kind].probability).label
    any_cancer = [f"{reason}, chiefly {likeliest}" for reason in suspected(Risk.MALIGNANT)]
    soon = lesser or ([] if urgent else any_cancer)
    soon += _outvoted(findings)
    lost = [i for i in findings.images if i.problem and i.modality is Modality.DERMOSCOPIC]
    if lost and findings.patterns is None:
        soon.append("its dermoscopy could not be assessed")
    if context.age is not None and context.age < ADULT_AGE:
        soon.append(f"the model has seen few children (age {context.age})")
    if sites.is_unfamiliar(context.site):
        soon.append(f"the model has seen few lesions at this site ({context.site})")
    if urgent or marked:
        also = "; ".join(reason for reason in soon if reason != _RULE_IS_MET)
        return Verdict(Priority.URGENT, "; ".join(urgent + marked), danger, also)
    if soon:
        return Verdict(Priority.SOON, "; ".join(soon), danger)

    overall = percent(risk[Risk.MALIGNANT].probability)
    return Verdict(
        Priority.ROUTINE, f"no risk reaches its threshold (any cancer {overall})", danger
    )


def known_cancer(diagnosis: Diagnosis, reason: str) -> Verdict:
    """For a cancer that a person has found or suspects."""
    risk = Risk(diagnosis)
    priority = Priority.URGENT if risk in _URGENT_RISKS else Priority.SOON
    return Verdict(priority, f"{reason} {risk.label}", DANGER_WEIGHTS[risk])


def percent(probability: float) -> str:
    """Never 0% or 100%, which would claim a certainty that the model does not have."""
    if probability < 0.001:
        return "<0.1%"
    if probability > 0.99:
        return ">99%"
    return f"{probability:.1%}" if probability < 0.0995 else f"{probability:.0%}"


def _outvoted(findings: Findings) -> list[str]:
    """A worrying photograph that the rest has outweighed still keeps its case out of `routine`."""
    return [
        f"the photograph alone could be {kind.label} (risk {percent(probability)})"
        for kind in _URGENT_RISKS
        if (probability := findings.alone(kind, Modality.CLINICAL)) and not findings.suspects(kind)
    ]


def _suspicion(findings: Findings, kind: Risk, score: Score) -> str:
    probability, basis = score.probability, ""
    if not score.reached and (alone := findings.alone(kind, Modality.DERMOSCOPIC)):
        probability, basis = alone, " on dermoscopy alone"
    name = "skin cancer" if kind is Risk.MALIGNANT else kind.label
    verb = "is suspected" if probability >= SUSPECTED_FROM else "cannot be ruled out"
    return (
        f"{name} {verb} (risk {percent(probability)}{basis}, threshold {percent(score.threshold)})"
    )
