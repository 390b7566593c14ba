"""A verdict and its findings in a dermatologist's words. It says nothing that they do not hold."""

from collections.abc import Iterator

from triage.context import Context
from triage.diagnoses import Risk
from triage.findings import Findings, Score
from triage.modality import Modality
from triage.patterns import Pattern
from triage.priority import Priority, Verdict, percent, suspects
from triage.priority.wording import capitalised, listed
from triage.sites import Sites

POSSIBLE_BELOW = 0.5
_KINDS = {Modality.DERMOSCOPIC: "dermoscopy", Modality.CLINICAL: "a photograph"}


def explain_priority(verdict: Verdict) -> list[str]:
    """Sentences on what decided the priority, and then on what else the reader should hear."""
    heading = verdict.priority.capitalize()
    deciding = [reason.text for reason in verdict.deciding]
    if verdict.held:
        latest = verdict.reasons[0].priority
        told = [reason.text for reason in verdict.reasons if reason.priority is latest]
        sentences = [
            f"{heading}, kept from an earlier assessment: {verdict.reason}.",
            f"The latest alone would be {latest}: {'; '.join(told)}.",
        ]
    else:
        told = deciding
        sentences = [f"{heading}.", *(f"{capitalised(text)}." for text in deciding)]

    others = [
        reason.text
        for reason in verdict.reasons
        if reason.priority is not Priority.ROUTINE
        and reason.rule != "bcc_rule"  # `explain` gives the rule a sentence of its own
        and not any(reason.text in text for text in told)
    ]
    if others:
        sentences.append(f"Also: {'; '.join(others)}.")
    return sentences


def explain(findings: Findings, context: Context, sites: Sites) -> list[str]:
    """Sentences on the patterns, the rule, any disagreement, and what the reader should check."""
    if findings.risk is None:
        return []
    bcc = findings.risk[Risk.BCC]
    sentences = [_rule_outcome(findings), *_disagreement(findings, bcc), *_guesses(findings)]
    if (findings.bcc_rule or suspects(findings, Risk.BCC)) and sites.is_vague(context.site):
        given = f"The site ({context.site}) is not precise" if context.site else "No site is given"
        sentences.append(f"{given}, so it could be a high-risk one.")
    return sentences


def _rule_outcome(findings: Findings) -> str:
    if findings.patterns is None:
        return "There is no usable dermoscopic image, so the BCC rule was not applied."
    seen = {
        pattern: _named(pattern, findings.patterns[pattern])
        for pattern in findings.patterns_present
    }
    network = seen.pop(Pattern.PIGMENT_NETWORK, None)
    patterns = listed(list(seen.values()))
    if findings.bcc_rule:
        return f"Dermoscopy shows {patterns}, with no pigment network: the BCC rule is met."
    if patterns:
        return (
            f"Dermoscopy shows {patterns}, but also a {network}: the patterns conflict, "
            "and the BCC rule is not met."
        )
    if network:
        return f"Dermoscopy shows a {network} and no BCC pattern: the BCC rule is not met."
    return "Dermoscopy shows none of the seven patterns: the BCC rule is not met."


def _named(pattern: Pattern, score: Score) -> str:
    return f"possible {pattern.label}" if score.probability < POSSIBLE_BELOW else pattern.label


def _disagreement(findings: Findings, bcc: Score) -> Iterator[str]:
    risk = percent(bcc.probability)
    if findings.bcc_rule is True and not suspects(findings, Risk.BCC):
        yield f"The BCC risk ({risk}) disagrees with the rule: it is below its threshold."
    if findings.bcc_rule is False and bcc.reached:
        yield f"The BCC risk ({risk}) disagrees with the rule: it is above its threshold."


def _guesses(findings: Findings) -> Iterator[str]:
    for number, image in enumerate(findings.images, start=1):
        if image.modality is Modality.OVERVIEW and image.modality_inferred:
            yield f"Image {number} does not look like a close-up, and was kept as an overview."
        elif image.modality and image.modality_inferred:
            yield f"Image {number} came with no modality and was read as {_KINDS[image.modality]}."
