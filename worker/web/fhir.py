"""A case's result as a FHIR R4 DiagnosticReport, with its findings as contained Observations."""

import hashlib
from collections.abc import Iterator

from triage.diagnoses import Diagnosis, Risk
from triage.patterns import Pattern
from worker.cases import Action
from worker.db.entries import CaseDetails, ReviewEntry
from worker.review.history import timeline

Resource = dict[str, object]

_SYSTEM = "urn:bcc-triage"
_PERCENT = {"unit": "%", "system": "http://unitsofmeasure.org", "code": "%"}


def diagnostic_report(case: CaseDetails) -> Resource:
    observations = list(_observations(case))
    patient = {"type": "Patient", "identifier": {"value": case["patient_id"]}}
    last_changed_at = max(at for at, _ in timeline(case))
    review = case["reviews"][-1] if case["reviews"] else None
    diagnosis = case["histology"] or (review["diagnosis"] if review else None)
    report: Resource = {
        "resourceType": "DiagnosticReport",
        # A case id may hold characters that a FHIR id may not.
        "id": hashlib.sha256(case["case_id"].encode()).hexdigest()[:32],
        "contained": observations,
        "identifier": [{"system": f"{_SYSTEM}:case", "value": case["case_id"]}],
        "status": _status(case),
        "code": _concept("report", "triage", "Teledermatology triage of a skin lesion"),
        "subject": patient if case["patient_id"] else None,
        "effectiveDateTime": case["referred_at"].isoformat(),
        "issued": last_changed_at.isoformat(),
        "result": [{"reference": f"#{observation['id']}"} for observation in observations],
        "conclusion": _conclusion(case, review),
        "resultsInterpreter": [{"display": review["reader"]}] if review else None,
        "conclusionCode": [_diagnosis_concept(diagnosis)] if diagnosis else None,
    }
    # FHIR allows no null and no empty list.
    return {name: value for name, value in report.items() if value}


def _status(case: CaseDetails) -> str:
    if not case["closed_at"]:
        return "preliminary"
    if case["histology"]:
        return "amended"
    decisions = [review for review in case["reviews"] if review["action"] != Action.RETAKE]
    if not decisions:
        return "cancelled"
    return "final" if len(decisions) == 1 else "corrected"


def _conclusion(case: CaseDetails, review: ReviewEntry | None) -> str:
    sentences = []
    if case["histology"]:
        sentences.append(f"Histology: {Diagnosis(case['histology']).label}. Before that:")
    if review is None:
        sentences.append(f"Automatic triage, not a diagnosis. {case['explanation']}")
        return " ".join(sentences)

    if review["diagnosis"]:
        sentences.append(f"Diagnosis: {Diagnosis(review['diagnosis']).label}.")
    sentences.append(f"Action: {review['action']}.")
    if review["reply"]:
        sentences.append(review["reply"])
    if review["revision"] < case["revision"]:
        sentences.append("The referral has changed since.")
    return " ".join(sentences)


def _observations(case: CaseDetails) -> Iterator[Resource]:
    priority = _concept("priority", case["priority"], case["priority"])
    yield _observation("priority", "Priority for reading", valueCodeableConcept=priority)

    risks = case["risk"] or {}
    for risk in Risk:
        if risk in risks:
            percentage = {"value": round(100 * risks[risk], 1), **_PERCENT}
            text = f"Estimated risk of {risk.label}"
            yield _observation(f"risk_{risk}", text, valueQuantity=percentage)

    patterns = case["patterns"]
    if patterns:
        yield _observation("bcc_rule", "The BCC rule is met", valueBoolean=case["bcc_rule"])
        for pattern in Pattern:
            if pattern in patterns:
                is_present = patterns[pattern]["present"]
                yield _observation(pattern, pattern.label, valueBoolean=is_present)

    if case["histology"]:
        diagnosis = _diagnosis_concept(case["histology"])
        yield _observation("histology", "Histology", "final", valueCodeableConcept=diagnosis)


def _observation(code: str, text: str, status: str = "preliminary", **value: object) -> Resource:
    return {
        "resourceType": "Observation",
        "id": code.replace("_", "-"),
        "status": status,
        "code": _concept("finding", code, text),
        **value,
    }


def _diagnosis_concept(diagnosis: str) -> Resource:
    return _concept("diagnosis", diagnosis, Diagnosis(diagnosis).label)


def _concept(kind: str, code: str, text: str) -> Resource:
    return {"coding": [{"system": f"{_SYSTEM}:{kind}", "code": code}], "text": text}
