"""The five guarantees of docs/worklist.md, over generated orders of everything that can happen."""

import random
from contextlib import suppress
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests import builders
from triage.context import Context
from triage.diagnoses import Risk
from triage.findings import Findings, ImageFindings
from triage.modality import CLOSE_UPS, Modality
from triage.priority import Policy, Priority, prioritise
from worker.client import Attachment, Client
from worker.db.cases import load_cases
from worker.errors import ReviewError
from worker.maintenance.reprioritisation import reprioritise_open_cases

URGENT, SOON = Priority.URGENT, Priority.SOON
DIAGNOSES = st.sampled_from(["bcc", "melanoma", "nevus", "scc_in_situ"])
FIELDS = st.sampled_from(
    [
        *({"site": site} for site in ("nose", "back", "scalp")),
        *({"age": age} for age in (9, 70)),
        *({"referrer_urgent": answer} for answer in ("2WW", "no", "perhaps")),
        *({"suspected_diagnosis": name} for name in ("melanoma", "BCC", "nevus")),
        *({"seven_point_score": score} for score in (1, 4)),
        *({"size_mm": size} for size in (5, 25)),
        *({"note": note} for note in ("?SCC", "itches")),
        *({name: yes} for name in ("growing", "immunosuppressed") for yes in (True, False)),
    ]
)
DEFAULTS = {
    "high_risk_sites": None,
    "not_high_risk_sites": None,
    "soon_days": None,
    "rules_off": None,
}
SETTINGS = st.sampled_from(
    [
        {"high_risk_sites": "scalp", "not_high_risk_sites": "nose"},
        {"soon_days": 14},
        {"rules_off": "growing,child"},
        DEFAULTS,
    ]
)
NUMBERS = count()


def drawn_scores(*seed):
    """The same for the same seed. Most are harmless, so that the rest of a case matters."""
    draw = random.Random(repr(seed))
    return builders.scores(**{draw.choice(list(Risk)): draw.choice([0, 0, 0, 0.15, 0.3, 0.9])})


def model(version, images, context):
    """A model as awkward as can be: its fused risks have nothing to do with each image's own."""
    usable = [image for image in images if image.digest and image.name != "blurred"]
    seen = tuple(
        ImageFindings(modality=image.modality, problem=None if image in usable else "it is blurred")
        for image in images
    )
    digests = {kind: [i.digest for i in usable if i.modality is kind] for kind in CLOSE_UPS}
    alone = {kind: drawn_scores(version, own) for kind, own in digests.items() if own}
    if not alone:
        return Findings(images=seen, risk=None, patterns=None)
    fused = drawn_scores(version, digests, context)
    if len(alone) == 1 and context == Context():
        (fused,) = alone.values()
    patterns = builders.findings().patterns if Modality.DERMOSCOPIC in alone else None
    return Findings(images=seen, risk=fused, patterns=patterns, risk_by_modality=alone)


class OneCase(RuleBasedStateMachine):
    """A step that is a person's decision says so with `self.last = None`."""

    def __init__(self, client):
        super().__init__()
        self.client = client
        self.case_id = f"case-{next(NUMBERS)}"
        self.settings = {}
        self.sent = count()
        self.last = None
        builders.change_settings(client, **DEFAULTS)

    def teardown(self):
        builders.execute(self.client, "DELETE FROM cases")

    @property
    def case(self):
        database = self.client.service.database
        return database.read(lambda c: load_cases(c, [self.case_id]))[self.case_id]

    def new_image(self, modality, name=None):
        return Attachment(f"{self.case_id} {next(self.sent)}".encode(), modality, name)

    @initialize(modality=st.sampled_from(CLOSE_UPS), fields=FIELDS)
    def refer(self, modality, fields):
        self.client.submit(self.case_id, self.new_image(modality), **fields)

    @rule(modality=st.sampled_from(Modality), name=st.sampled_from(["good", "blurred"]))
    def send_image(self, modality, name):
        before = self.case
        self.client.submit(self.case_id, self.new_image(modality, name))
        self.check_that_it_counted(before)
        assert len(self.case.images) == len(before.images) + 1

    @rule(fields=FIELDS)
    def send_field(self, fields):
        before = self.case
        referrer = f"Dr {next(self.sent)}"
        self.client.submit(self.case_id, [], referrer=referrer, **fields)
        self.check_that_it_counted(before)
        ((name, value),) = fields.items()
        if name in before.guessed:
            self.last = None
        if name != "referrer_urgent":
            assert getattr(self.case.context, name) == value
        elif value != "no":
            assert self.case.context.referrer_urgent

    def check_that_it_counted(self, before):
        """Guarantee 5. A case that was closed also starts a new clock."""
        assert (self.case.closed_at, self.case.revision) == (None, before.revision + 1)
        if before.closed_at:
            assert not before.place.priority.outranks(self.case.place.priority) or before.guessed
            self.last = None

    @rule()
    def assess(self):
        for job in builders.lease_jobs(self.client):
            found = model(job.model_version, job.case.images, job.case.context)
            builders.record(self.client, [job], {self.case_id: found})

    @rule(version=st.sampled_from("abc"))
    def promote(self, version):
        builders.give_role(self.client, version)
        builders.queue(self.client)
        self.assess()

    @rule(action=st.sampled_from(["biopsy", "discharge", "retake"]), diagnosis=DIAGNOSES)
    def review(self, action, diagnosis):
        if self.case.review:
            self.last = None  # it may replace a reader's diagnosis
        with suppress(ReviewError):
            builders.decide(self.client, self.case_id, action, diagnosis, covers_every_site=True)

    @rule(diagnosis=DIAGNOSES)
    def ask_a_colleague(self, diagnosis):
        builders.ask_colleague(self.client, self.case_id, diagnosis)
        self.check_cancer(diagnosis)

    @rule(diagnosis=DIAGNOSES)
    def histology(self, diagnosis):
        if self.case.histology:
            self.last = None  # it replaces a result
        builders.add_histology(self.client, self.case_id, diagnosis)

    @rule()
    def close(self):
        self.client.close_case(self.case_id)

    @precondition(lambda self: self.case.closed_at)
    @rule()
    def reopen(self):
        self.client.reopen_case(self.case_id)

    @precondition(lambda self: not self.case.closed_at)
    @rule(change=SETTINGS)
    def change_settings(self, change):
        self.settings |= change
        builders.change_settings(self.client, **change)
        self.last = None

    @rule()
    def start_a_process_that_disagrees(self):
        url = self.client.service.settings.database_url
        with Client(database_url=url, high_risk_sites="toe", routine_days=90) as other:
            reprioritise_open_cases(other.service)

    def at_least(self, priority):
        assert not priority.outranks(self.case.place.priority)

    def check_cancer(self, diagnosis):
        high_risk = self.settings.get("high_risk_sites") or "nose"
        if diagnosis == "melanoma" or (diagnosis == "bcc" and self.case.context.site == high_risk):
            self.at_least(URGENT)
        elif diagnosis in ("bcc", "scc_in_situ"):
            self.at_least(SOON)

    @invariant()
    def each_kind_of_image_counts_as_it_would_alone(self):
        """Guarantees 1 and 2."""
        case = self.case
        if not case.findings:
            return
        images = case.images[: len(case.findings.images)]
        dermoscopy, photographs = (
            model(case.assessment.model_version, [i for i in images if i.modality is k], Context())
            for k in CLOSE_UPS
        )
        if dermoscopy.risk:
            alone = prioritise(dermoscopy, Context(), Policy())
            self.at_least(alone.priority)
            assert case.place.danger >= alone.danger
        for cancer in (Risk.MELANOMA, Risk.SCC, Risk.OTHER_MALIGNANT):
            if photographs.risk and photographs.risk[cancer].probability >= 0.25:
                self.at_least(SOON)

    @invariant()
    def what_people_say_counts(self):
        """Guarantee 3."""
        case = self.case
        said = case.context
        self.check_cancer(case.histology)
        self.check_cancer(case.review and case.review.diagnosis)
        self.check_cancer((said.suspected_diagnosis or "").lower())
        if said.referrer_urgent or said.seven_point_score == 4:
            self.at_least(URGENT)
        if said.immunosuppressed and said.growing:
            self.at_least(URGENT)
        if said.suspected_diagnosis == "BCC" and said.size_mm == 25:
            self.at_least(URGENT)
        if said.note == "?SCC" or case.referred_again_at:
            self.at_least(SOON)
        if said.growing and not self.settings.get("rules_off"):
            self.at_least(SOON)

    @invariant()
    def only_a_person_lowers_or_postpones_it(self):
        """Guarantee 4."""
        last, place = self.last, self.case.place
        if last and last.danger is not None:
            self.at_least(last.priority)
            assert place.danger >= last.danger
            assert place.due_at <= last.due_at
            assert place.overdue_key <= last.overdue_key
        self.last = place


def test_the_guarantees_hold_whatever_happens_to_a_case(client):
    is_sqlite = client.service.database.is_sqlite
    chosen = settings(max_examples=120 if is_sqlite else 10, stateful_step_count=12)
    run_state_machine_as_test(lambda: OneCase(client), settings=chosen)
