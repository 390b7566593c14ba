"""The priority rules. Each one that applies gives a reason, and the most pressing reason wins.

A rule can therefore only raise a case. Its first line gives the priority that it calls for and the
words that the reader sees. A hospital can switch off a rule that is `optional`, by its name.
"""

from collections.abc import Callable, Iterator

from triage.diagnoses import Diagnosis, Risk
from triage.modality import Modality
from triage.priority.facts import Facts
from triage.priority.levels import Priority
from triage.priority.phrases import alarming_words
from triage.priority.reasons import Grounds, Rule, Test
from triage.priority.risks import DANGER_WEIGHTS, SUSPECTED_FROM, URGENT_CANCERS, readings
from triage.priority.wording import listed, percent

URGENT, UNASSESSED, SOON, ROUTINE = Priority

REFERRERS_CERTAINTY = SUSPECTED_FROM
"""A referrer's suspicion is ordered like a cancer that the model has just come to suspect."""
SUSPECTED_CANCER = REFERRERS_CERTAINTY * DANGER_WEIGHTS[Risk.MELANOMA]

RULES: dict[str, Rule] = {}
"""By name, in the order in which their reasons are told."""


def rule(priority: Priority, wording: str, *, optional: bool = False) -> Callable[[Test], Test]:
    def register(test: Test) -> Test:
        RULES[test.__name__] = Rule(test.__name__, priority, wording, test, optional)
        return test

    return register


# Urgent


@rule(URGENT, "{who} {cancer}")
def known_urgent_cancer(case: Facts) -> Iterator[Grounds]:
    for who, cancer in _cancers_known(case):
        if cancer in URGENT_CANCERS:
            yield Grounds(DANGER_WEIGHTS[cancer], who=who, cancer=cancer.label)


@rule(URGENT, "{suspicion}")
def model_suspects_urgent_cancer(case: Facts) -> Iterator[Grounds]:
    for cancer, suspicion in case.model_suspects.items():
        if cancer in URGENT_CANCERS:
            yield Grounds(suspicion=suspicion)


@rule(URGENT, "the referrer suspects {cancer}", optional=True)
def referrer_suspects_urgent_cancer(case: Facts) -> Iterator[Grounds]:
    for cancer in case.referrer_suspects:
        if cancer in URGENT_CANCERS:
            yield Grounds(REFERRERS_CERTAINTY * DANGER_WEIGHTS[cancer], cancer=cancer.label)


@rule(URGENT, "the weighted seven-point score is {score}", optional=True)
def seven_point_score(case: Facts) -> Iterator[Grounds]:
    """NICE NG12 refers a pigmented lesion with a score of 3 or more as a suspected cancer."""
    score = case.context.seven_point_score
    if score is not None and score >= case.policy.urgent_seven_point_score:
        yield Grounds(SUSPECTED_CANCER, score=score)


@rule(URGENT, "the patient is immunosuppressed, and the lesion is {changes}", optional=True)
def immunosuppressed(case: Facts) -> Iterator[Grounds]:
    changes = [name for name in ("growing", "bleeding") if getattr(case.context, name)]
    if case.context.immunosuppressed and changes:
        yield Grounds(REFERRERS_CERTAINTY * DANGER_WEIGHTS[Risk.SCC], changes=listed(changes))


@rule(URGENT, "{bcc} at a high-risk site ({site})", optional=True)
def bcc_at_high_risk_site(case: Facts) -> Iterator[Grounds]:
    bcc = _why_bcc(case)
    sites = [site for site in case.sites if case.policy.sites.is_high_risk(site)] if bcc else []
    if sites:
        yield Grounds(bcc=bcc, site=listed(sites))


@rule(URGENT, "{bcc}, and the lesion measures {size} mm", optional=True)
def large_bcc(case: Facts) -> Iterator[Grounds]:
    bcc, size = _why_bcc(case), case.context.size_mm
    if bcc and size is not None and size >= case.policy.large_bcc_mm:
        yield Grounds(bcc=bcc, size=f"{size:g}")


@rule(URGENT, "the referrer marked it urgent", optional=True)
def marked_urgent(case: Facts) -> Iterator[Grounds]:
    """A suspected-cancer pathway, such as a two-week wait, is such a mark."""
    if case.context.referrer_urgent and "referrer_urgent" not in case.record.guessed:
        yield Grounds(SUSPECTED_CANCER)


@rule(URGENT, "the referrer's answer on urgency is unclear, and may mean urgent", optional=True)
def unclear_urgency(case: Facts) -> Iterator[Grounds]:
    if case.context.referrer_urgent and "referrer_urgent" in case.record.guessed:
        yield Grounds(SUSPECTED_CANCER)


# Unassessed


@rule(UNASSESSED, "{cause}")
def not_assessed(case: Facts) -> Iterator[Grounds]:
    if case.findings is None:
        yield Grounds(cause="it has not been assessed")
    elif not case.assessed:
        yield Grounds(cause="no image could be assessed")


# Soon: what people and the model have seen


@rule(SOON, "{who} {cancer}")
def known_cancer(case: Facts) -> Iterator[Grounds]:
    for who, cancer in _cancers_known(case):
        if cancer not in URGENT_CANCERS:
            yield Grounds(DANGER_WEIGHTS[cancer], who=who, cancer=cancer.label)


@rule(SOON, "{suspicion}")
def model_suspects_cancer(case: Facts) -> Iterator[Grounds]:
    for cancer, suspicion in case.model_suspects.items():
        if cancer not in URGENT_CANCERS and cancer is not Risk.MALIGNANT:
            yield Grounds(suspicion=suspicion)


@rule(SOON, "the BCC rule is met")
def bcc_rule(case: Facts) -> Iterator[Grounds]:
    if case.findings and case.findings.bcc_rule and Risk.BCC not in case.model_suspects:
        yield Grounds()


@rule(SOON, "{suspicion}, chiefly {likeliest}")
def model_suspects_some_cancer(case: Facts) -> Iterator[Grounds]:
    """No one cancer reaches its threshold, but together they do."""
    risks = case.findings.risk if case.findings else None
    if risks and list(case.model_suspects) == [Risk.MALIGNANT]:
        cancers = [cancer for cancer in risks if cancer in DANGER_WEIGHTS]
        likeliest = max(cancers, key=lambda cancer: risks[cancer].probability)
        yield Grounds(suspicion=case.model_suspects[Risk.MALIGNANT], likeliest=likeliest.label)


@rule(SOON, "a small risk of melanoma remains ({risk}{basis}, urgent from {threshold})")
def melanoma_near_threshold(case: Facts) -> Iterator[Grounds]:
    """Beside another suspected cancer, it is worth telling only from half of its threshold."""
    if case.findings is None or Risk.MELANOMA in case.model_suspects:
        return
    for basis, scores in readings(case.findings):
        score = scores[Risk.MELANOMA]
        worth_telling = not case.model_suspects or score.probability >= score.threshold / 2
        if score.near and worth_telling:
            risk, threshold = percent(score.probability), percent(score.threshold)
            yield Grounds(risk=risk, basis=basis, threshold=threshold)
            return


@rule(SOON, "the photograph alone could be {cancer} ({risk})")
def worrying_photograph(case: Facts) -> Iterator[Grounds]:
    """A photograph is the weaker witness, so it must be surer to count against the rest."""
    scores = case.findings.risk_alone(Modality.CLINICAL) if case.findings else None
    if scores is None:
        return
    for cancer, score in scores.items():
        worrying = cancer in URGENT_CANCERS and score.probability >= SUSPECTED_FROM
        if worrying and cancer not in case.model_suspects:
            yield Grounds(cancer=cancer.label, risk=percent(score.probability))


# Soon: what the referrer says


@rule(SOON, "the referrer suspects {cancer}", optional=True)
def referrer_suspects_cancer(case: Facts) -> Iterator[Grounds]:
    for cancer in case.referrer_suspects:
        if cancer not in URGENT_CANCERS:
            name = "skin cancer" if cancer is Risk.MALIGNANT else cancer.label
            yield Grounds(REFERRERS_CERTAINTY * DANGER_WEIGHTS[Risk.BCC], cancer=name)


@rule(SOON, "the lesion is growing", optional=True)
def growing(case: Facts) -> Iterator[Grounds]:
    if case.context.growing:
        yield Grounds()


@rule(SOON, "the lesion is bleeding", optional=True)
def bleeding(case: Facts) -> Iterator[Grounds]:
    if case.context.bleeding:
        yield Grounds()


@rule(SOON, "the patient has had a melanoma", optional=True)
def previous_melanoma(case: Facts) -> Iterator[Grounds]:
    if case.context.previous_melanoma:
        yield Grounds()


@rule(SOON, "a lesion that was dealt with has been referred again", optional=True)
def referred_again(case: Facts) -> Iterator[Grounds]:
    if case.record.referred_before:
        yield Grounds()


@rule(SOON, "the referral says {words}", optional=True)
def alarming_note(case: Facts) -> Iterator[Grounds]:
    text = ". ".join([case.context.note or "", *case.record.other_texts])
    words = alarming_words(text, case.policy.alarming_words)
    if words:
        yield Grounds(words=listed([f'"{word}"' for word in words]))


# Soon: where the model cannot be trusted to say that all is well


@rule(SOON, "its dermoscopy could not be assessed")
def dermoscopy_left_out(case: Facts) -> Iterator[Grounds]:
    if case.findings and case.assessed and case.findings.patterns is None:
        left_out = [image.modality for image in case.findings.images if image.problem]
        if Modality.DERMOSCOPIC in left_out:
            yield Grounds()


@rule(SOON, "an image that was sent could not be given to the model")
def image_unread(case: Facts) -> Iterator[Grounds]:
    if case.record.image_unread:
        yield Grounds()


@rule(SOON, "image {numbers} is unlike the pictures that the model learned from")
def unfamiliar_image(case: Facts) -> Iterator[Grounds]:
    images = case.findings.images if case.findings else ()
    numbers = [str(number) for number, image in enumerate(images, start=1) if image.unfamiliar]
    if numbers:
        yield Grounds(numbers=" and image ".join(numbers))


@rule(SOON, "the model has seen few children (age {age})", optional=True)
def child(case: Facts) -> Iterator[Grounds]:
    if case.context.age is not None and case.context.age < case.policy.adult_age:
        yield Grounds(age=case.context.age)


@rule(SOON, "the model has seen few lesions at this site ({site})", optional=True)
def unfamiliar_site(case: Facts) -> Iterator[Grounds]:
    sites = [site for site in case.sites if case.policy.sites.is_unfamiliar(site)]
    if sites:
        yield Grounds(site=listed(sites))


# Routine


@rule(ROUTINE, "no risk reaches its threshold (any cancer {risk})")
def assessed(case: Facts) -> Iterator[Grounds]:
    """Applies to every assessed case, and is told only if no other rule applies."""
    if case.findings and case.findings.risk:
        yield Grounds(risk=percent(case.findings.risk[Risk.MALIGNANT].probability))


def _cancers_known(case: Facts) -> Iterator[tuple[str, Risk]]:
    """The cancers that histology and readers have named, each after the words for who did."""
    said: dict[str, Diagnosis | None] = {
        "histology found": case.record.histology,
        "a reader diagnosed": case.record.readers_diagnosis,
        "a reader suspects": case.record.readers_suspicion,
    }
    for who, diagnosis in said.items():
        if diagnosis and diagnosis.malignant:
            yield who, Risk(diagnosis)


def _why_bcc(case: Facts) -> str | None:
    """The weightiest ground for taking the lesion to be a BCC, if there is one."""
    for who, cancer in _cancers_known(case):
        if cancer is Risk.BCC:
            return f"{who} BCC"
    if Risk.BCC in case.model_suspects:
        return str(case.model_suspects[Risk.BCC])
    if case.findings and case.findings.bcc_rule:
        return "the BCC rule is met"
    if Risk.BCC in case.referrer_suspects:
        return "the referrer suspects BCC"
    return None
