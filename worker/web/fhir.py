"""A case's result as a FHIR R4 DiagnosticReport, with its findings as contained Observations."""

import hashlib
from collections.abc import Iterator
from typing import Any

from triage.diagnoses import Diagnosis, Risk
from triage.patterns import Pattern
from worker.cases import Action
from worker.db.database import Entry
from worker.review.history import timeline

Resource = dict[str, Any]

_SYSTEM = "urn:bcc-triage"
_PERCENT = {"unit": "%", "system": "http://unitsofmeasure.org", "code": "%"}


def diagnostic_report(case: Entry) -> Resource:
    reviews = case["reviews"]
    decisions = [review for review in reviews if review["action"] != Action.RETAKE]
    status = "preliminary"
    if case["closed_at"] and case["histology"]:
        status = "amended"
    elif case["closed_at"]:
        status = ["cancelled", "final", "corrected"][min(2, len(decisions))]
    observations = list(_observations(case))
    times = [at for at, _ in timeline(case)]
    report = {
        "resourceType": "DiagnosticReport",
        # A case id may hold characters that a FHIR id may not.
        "id": hashlib.sha256(case["case_id"].encode()).hexdigest()[:32],
        "contained": observations,
        "identifier": [{"system": f"{_SYSTEM}:case", "value": case["case_id"]}],
        "status": status,
        "code": _concept("report", "triage", "Teledermatology triage of a skin lesion"),
        "subject": case["patient_id"]
        and {"type": "Patient", "identifier": {"value": case["patient_id"]}},
        "effectiveDateTime": case["referred_at"].isoformat(),
        "issued": max(times).isoformat(),
        "result": [{"reference": f"#{observation['id']}"} for observation in observations],
        "conclusion": f"Automatic triage, not a diagnosis. {case['explanation']}",
    }
    for review in reviews[-1:]:
        diagnosis = review["diagnosis"] and Diagnosis(review["diagnosis"])
        said = [diagnosis and f"Diagnosis: {diagnosis.label}.", f"Action: {review['action']}."]
        stale = review["revision"] < case["revision"] and "The referral has changed since."
        report["conclusion"] = " ".join(filter(None, [*said, review["reply"], stale]))
        report["resultsInterpreter"] = [{"display": review["reader"]}]
        report["conclusionCode"] = diagnosis and [_concept("diagnosis", diagnosis, diagnosis.label)]
    if case["histology"]:
        found = Diagnosis(case["histology"])
        report["conclusion"] = f"Histology: {found.label}. Before that: {report['conclusion']}"
        report["conclusionCode"] = [_concept("diagnosis", found, found.label)]
    # FHIR allows no null and no empty list.
    return {name: value for name, value in report.items() if value}


def _observations(case: Entry) -> Iterator[Resource]:
    def observed(code: str, text: str, status: str = "preliminary", **value: object) -> Resource:
        head = {"resourceType": "Observation", "id": code.replace("_", "-"), "status": status}
        return {**head, "code": _concept("finding", code, text), **value}

    priority = _concept("priority", case["priority"], case["priority"])
    yield observed("priority", "Priority for reading", valueCodeableConcept=priority)
    for risk in (risk for risk in Risk if risk in (case["risk"] or {})):
        share = {"value": round(100 * case["risk"][risk], 1), **_PERCENT}
        yield observed(f"risk_{risk}", f"Estimated risk of {risk.label}", valueQuantity=share)
    if case["patterns"]:
        yield observed("bcc_rule", "The BCC rule is met", valueBoolean=case["bcc_rule"])
        for pattern in (pattern for pattern in Pattern if pattern in case["patterns"]):
            yield observed(
                pattern, pattern.label, valueBoolean=case["patterns"][pattern]["present"]
            )
    if case["histology"]:
        found = _concept("diagnosis", case["histology"], Diagnosis(case["histology"]).label)
        yield observed("histology", "Histology", "final", valueCodeableConcept=found)


def _concept(kind: str, code: str, text: str) -> Resource:
    return {"coding": [{"system": f"{_SYSTEM}:{kind}", "code": code}], "text": text}
