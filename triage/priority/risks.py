"""What the model's risks say, read so that more information can never make a case look safer.

A calm photograph, or the patient's age, can pull a case's fused risk under its threshold. So each
risk is also read without the context, the photographs or both, and the worst reading counts.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from triage.diagnoses import Risk
from triage.findings import Findings, Score
from triage.modality import Modality
from triage.priority.wording import listed, percent

SUSPECTED_FROM = 0.25
"""Below this, a risk over its threshold only "cannot be ruled out"."""

URGENT_CANCERS = (Risk.MELANOMA, Risk.SCC, Risk.OTHER_MALIGNANT)
DANGER_WEIGHTS = {
    Risk.MELANOMA: 1.0,
    Risk.OTHER_MALIGNANT: 0.8,
    Risk.SCC: 0.6,
    Risk.BCC: 0.2,
    Risk.SCC_IN_SITU: 0.15,
}
"""How much a delay costs a patient with each cancer, relative to melanoma."""

_MOST_SIGNS_NAMED = 3


@dataclass(frozen=True)
class Suspicion:
    """One risk, from the first reading in which it reaches its threshold."""

    risk: Risk
    score: Score
    basis: str
    signs: tuple[str, ...]

    def __str__(self) -> str:
        name = "skin cancer" if self.risk is Risk.MALIGNANT else self.risk.label
        figure = percent(self.score.probability) + self.basis
        if self.score.probability >= SUSPECTED_FROM:
            text = f"{name} is suspected ({figure})"
        else:
            threshold = percent(self.score.threshold)
            text = f"{name} cannot be ruled out ({figure}, threshold {threshold})"
        return f"{text}: {listed(self.signs)}" if self.signs else text


def readings(findings: Findings) -> Iterator[tuple[str, Mapping[Risk, Score]]]:
    """Each way of reading a case's risks, with the words that say which it is."""
    if findings.risk is None:
        return
    yield "", findings.risk
    if findings.risk_without_context:
        yield " from the images alone", findings.risk_without_context
    if findings.risk_without_photographs:
        yield " without the photograph", findings.risk_without_photographs
    dermoscopy = findings.risk_alone(Modality.DERMOSCOPIC)
    if dermoscopy:
        yield " on dermoscopy alone", dermoscopy


def suspicions(findings: Findings) -> dict[Risk, Suspicion]:
    """The risks that reach their thresholds in any reading, the likeliest first."""
    found: dict[Risk, Suspicion] = {}
    for basis, scores in readings(findings):
        for risk, score in scores.items():
            if score.reached and risk not in found:
                signs = tuple(sign.label for sign in findings.signs_for(risk)[:_MOST_SIGNS_NAMED])
                found[risk] = Suspicion(risk, score, basis, signs)
    likeliest_first = sorted(found.values(), key=lambda each: -each.score.probability)
    return {suspicion.risk: suspicion for suspicion in likeliest_first}


def suspects(findings: Findings, risk: Risk) -> bool:
    """Whether the risk reaches its threshold in any reading."""
    return any(scores[risk].reached for _, scores in readings(findings))


def danger_of(findings: Findings) -> float:
    """The sum of each cancer's risk times its weight, in the worst reading."""
    dangers = (
        sum(DANGER_WEIGHTS.get(risk, 0) * score.probability for risk, score in scores.items())
        for _, scores in readings(findings)
    )
    return max(dangers, default=0)
