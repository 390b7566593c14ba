"""More information never makes a real case look safer: every paired `val` and `test` case."""

import csv
from collections import defaultdict

from triage.context import Context, read_sex
from triage.diagnoses import Risk
from triage.fusion import fuse
from triage.modality import CLOSE_UPS, Modality
from triage.priority import Policy, Priority, prioritise

URGENT_CANCERS = (Risk.MELANOMA, Risk.SCC, Risk.OTHER_MALIGNANT)


def paired_cases(folder):
    by_case = defaultdict(list)
    with (folder / "images.csv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table):
            if row["split"] != "train":
                by_case[row["case_id"]].append(row)
    return [rows for rows in by_case.values() if len({row["modality"] for row in rows}) > 1]


def faults_of(both, context, calibration):
    def priority(findings, told):
        return prioritise(findings, told, Policy()).priority

    def sent_alone(*kinds):
        return fuse([i for i in both.images if i.modality in kinds], Context(), calibration)

    got = priority(both, context)
    dermoscopy, photograph = (sent_alone(kind) for kind in CLOSE_UPS)
    if dermoscopy.risk and priority(dermoscopy, Context()).outranks(got):
        yield "lower than its dermoscopy alone"
    with_context = fuse(dermoscopy.images, context, calibration)
    if dermoscopy.risk and priority(with_context, context).outranks(got):
        yield "lowered by its photograph"
    if priority(sent_alone(*CLOSE_UPS), Context()).outranks(got):
        yield "lowered by its context"
    worst = max(photograph.risk[c].probability for c in URGENT_CANCERS) if photograph.risk else 0
    if worst >= 0.25 and got is Priority.ROUTINE:
        yield "routine in spite of its photograph"


def test_neither_a_photograph_nor_the_context_lowers_a_real_case(assessor, shared_data):
    folder = shared_data / "lesions"
    cases = paired_cases(folder)
    faults = []
    for rows in cases:
        first = rows[0]
        age = int(float(first["age"])) if first["age"] else None
        context = Context(age=age, sex=read_sex(first["sex"]), site=first["site"] or None)
        images = [
            assessor.prepare((folder / row["image"]).read_bytes(), Modality(row["modality"]))
            for row in rows
        ]
        (both,) = assessor.assess([images], [context])
        found = faults_of(both, context, assessor.bundle.description.calibration)
        faults += [(first["case_id"], fault) for fault in found]
    assert len(cases) > 1000
    assert faults == []
