"""The findings in a dermatologist's words. Nothing is said that the findings do not hold."""

from collections.abc import Iterator, Sequence

from triage.context import Context
from triage.diagnoses import Risk
from triage.findings import Findings, Score
from triage.modality import Modality
from triage.patterns import Pattern
from triage.priority import percent
from triage.sites import Sites

POSSIBLE_BELOW = 0.5


def explain(findings: Findings, context: Context, sites: Sites) -> list[str]:
    """Sentences on the patterns, the rule, any disagreement, and what the reader should check."""
    if findings.risk is None:
        return []
    bcc = findings.risk[Risk.BCC]
    sentences = [_rule_outcome(findings), *_disagreement(findings, bcc), *_guesses(findings)]
    if (findings.bcc_rule or findings.suspects(Risk.BCC)) and sites.is_vague(context.site):
        given = f"The site ({context.site}) is not precise" if context.site else "No site is given"
        sentences.append(f"{given}, so it could be a high-risk one.")
    return sentences


def _rule_outcome(findings: Findings) -> str:
    if findings.patterns is None:
        return "There is no usable dermoscopic image, so the BCC rule was not applied."
    seen = {
        pattern: ("possible " if findings.patterns[pattern].probability < POSSIBLE_BELOW else "")
        + pattern.label
        for pattern in findings.patterns_present
    }
    network = seen.pop(Pattern.PIGMENT_NETWORK, None)
    signs = _listed(list(seen.values()))
    if findings.bcc_rule:
        return f"Dermoscopy shows {signs}, with no pigment network: the BCC rule is met."
    if signs:
        return (
            f"Dermoscopy shows {signs}, but also a {network}: the signs conflict, "
            "and the BCC rule is not met."
        )
    if network:
        return f"Dermoscopy shows a {network} and no BCC pattern: the BCC rule is not met."
    return "Dermoscopy shows none of the seven patterns: the BCC rule is not met."


def _disagreement(findings: Findings, bcc: Score) -> Iterator[str]:
    risk = percent(bcc.probability)
    if findings.bcc_rule is True and not findings.suspects(Risk.BCC):
        yield f"The BCC risk ({risk}) disagrees with the rule: it is below its threshold."
    if findings.bcc_rule is False and bcc.reached:
        yield f"The BCC risk ({risk}) disagrees with the rule: it is above its threshold."


def _guesses(findings: Findings) -> Iterator[str]:
    for number, image in enumerate(findings.images, start=1):
        if image.modality_inferred:
            kind = "dermoscopy" if image.modality is Modality.DERMOSCOPIC else "a photograph"
            yield f"Image {number} came with no modality and was read as {kind}."


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
