from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import findings, no_findings, scores, seen_alone
from triage.context import Context
from triage.diagnoses import Diagnosis, Risk
from triage.findings import ImageFindings
from triage.patterns import Pattern
from triage.priority import Policy, percent, prioritise
from triage.priority.facts import CaseRecord
from triage.priority.rules import RULES
from triage.sites import Sites


def verdict(found, **context):
    return prioritise(found, Context(**context), Sites())


@pytest.mark.parametrize(
    ("found", "context", "priority", "reason"),
    [
        (findings(["pigment_network"], melanoma=0.6), {}, "urgent", "melanoma is suspected"),
        (findings(melanoma=0.2), {}, "urgent", "melanoma cannot be ruled out"),
        (findings(scc=0.5), {}, "urgent", "invasive SCC"),
        (findings(other_malignant=0.5), {}, "urgent", "another skin cancer"),
        (findings(bcc=0.9), {"site": "Left lower eyelid"}, "urgent", "high-risk site"),
        (findings(["ulceration"]), {"site": "nose"}, "urgent", "rule is met at a high-risk"),
        (findings(), {"referrer_urgent": True}, "urgent", "the referrer"),
        (None, {"referrer_urgent": True}, "urgent", "the referrer"),
        (no_findings(), {"referrer_urgent": True}, "urgent", "no image could be assessed"),
        (None, {}, "unassessed", "has not been assessed"),
        (no_findings(), {"age": 5}, "unassessed", "no image could be assessed"),
        (findings(["maple_leaf"]), {}, "soon", "the BCC rule is met"),
        (findings(bcc=0.9), {"site": "forearm"}, "soon", "BCC is suspected"),
        (findings(["pigment_network"], bcc=0.9), {}, "soon", "BCC is suspected"),
        (findings(bcc=0.9, dermoscopy=False), {}, "soon", "BCC is suspected"),
        (findings(scc_in_situ=0.4), {}, "soon", "SCC in situ"),
        (findings(malignant=0.3), {}, "soon", "skin cancer is suspected"),
        (findings(), {"age": 0}, "soon", "children"),
        (findings(), {"age": 17}, "soon", "children"),
        (findings(), {"site": "big toenail"}, "soon", "at this site"),
        (findings(), {"site": "oral_genital"}, "soon", "at this site"),
        (findings(), {"age": 18, "site": "nose"}, "routine", "no risk reaches"),
        (findings(melanoma=0.19), {}, "soon", "a small risk of melanoma remains"),
        (findings(melanoma=0.09, scc=0.19), {}, "routine", "no risk reaches"),
        (findings(["ulceration", "pigment_network"]), {}, "routine", "no risk reaches"),
    ],
)
def test_the_most_pressing_rule_sets_the_priority(found, context, priority, reason):
    assert verdict(found, **context).priority == priority
    assert reason in verdict(found, **context).reason


@pytest.mark.parametrize(
    ("context", "priority", "reason"),
    [
        ({"suspected_diagnosis": "?Melanoma"}, "urgent", "the referrer suspects melanoma"),
        ({"suspected_diagnosis": "BCC vs SCC"}, "urgent", "the referrer suspects invasive SCC"),
        ({"seven_point_score": 3}, "urgent", "seven-point score is 3"),
        ({"immunosuppressed": True, "growing": True}, "urgent", "immunosuppressed"),
        ({"immunosuppressed": True, "bleeding": True}, "urgent", "lesion is bleeding"),
        ({"suspected_diagnosis": "bcc", "size_mm": 20}, "urgent", "measures 20 mm"),
        ({"suspected_diagnosis": "bcc", "site": "back; ear"}, "urgent", "high-risk site (ear)"),
        ({"suspected_diagnosis": "bcc", "size_mm": 19.5}, "soon", "the referrer suspects BCC"),
        ({"suspected_diagnosis": "Bowen's"}, "soon", "SCC in situ"),
        ({"growing": True}, "soon", "the lesion is growing"),
        ({"bleeding": True, "immunosuppressed": False}, "soon", "the lesion is bleeding"),
        ({"previous_melanoma": True}, "soon", "has had a melanoma"),
        ({"note": "Doubled, ?Melanoma. See URGENTLY"}, "soon", 'says "Melanoma" and "URGENTLY"'),
        ({"seven_point_score": 2, "size_mm": 40, "immunosuppressed": True}, "routine", "no risk"),
        ({"suspected_diagnosis": "naevus", "note": "Not urgent. 6 mm."}, "routine", "no risk"),
    ],
)
def test_the_referrers_history_raises_a_case_that_looks_harmless(context, priority, reason):
    assert verdict(findings(), **context).priority == priority
    assert reason in verdict(findings(), **context).reason


def test_size_counts_for_a_bcc_that_only_the_model_suspects():
    assert verdict(findings(bcc=0.9), size_mm=25).priority == "urgent"


@pytest.mark.parametrize("who", ["histology", "readers_diagnosis", "readers_suspicion"])
@pytest.mark.parametrize(("site", "priority"), [("nose", "urgent"), ("back", "soon")])
def test_the_site_counts_for_a_bcc_that_a_person_names(who, site, priority):
    record = CaseRecord(**{who: Diagnosis.BCC})
    assert prioritise(findings(), Context(site=site), Policy(), record).priority == priority


@pytest.mark.parametrize(
    ("policy", "priority"),
    [
        (Policy(), "urgent"),
        (Policy(urgent_seven_point_score=4), "routine"),
        (Policy(rules_off="growing, seven_point_score"), "routine"),
    ],
)
def test_a_hospital_can_switch_a_rule_off_or_change_its_number(policy, priority):
    assert prioritise(findings(), Context(seven_point_score=3), policy).priority == priority


def test_the_rules_on_what_was_seen_cannot_be_switched_off():
    policy = Policy(rules_off=tuple(RULES))
    assert prioritise(findings(melanoma=0.9), Context(), policy).priority == "urgent"


def test_the_manual_names_every_rule():
    manual = (Path(__file__).parents[3] / "docs" / "worklist.md").read_text()
    assert [name for name in RULES if f"`{name}`" not in manual] == []


def test_age_and_sex_do_not_lower_what_the_images_alone_would_get():
    found = findings().model_copy(update={"risk_without_context": scores(bcc=0.3)})
    assert verdict(found).reason == "BCC is suspected (30% from the images alone)"


def test_a_photograph_does_not_lower_what_dermoscopy_and_the_context_would_get():
    found = findings().model_copy(update={"risk_without_photographs": scores(scc=0.3)})
    assert verdict(found).reason == "invasive SCC is suspected (30% without the photograph)"


def test_an_unfamiliar_picture_is_not_left_in_routine():
    image = ImageFindings(modality="dermoscopic", unfamiliar=True)
    result = verdict(findings().model_copy(update={"images": (image,)}))
    assert (result.priority, result.reason[:17]) == ("soon", "image 1 is unlike")


def test_an_outvoted_photograph_keeps_its_case_out_of_routine():
    photograph = seen_alone("clinical", melanoma=0.3)
    result = verdict(findings().model_copy(update={"images": (photograph,)}))
    assert result.priority == "soon"
    assert "photograph alone could be melanoma" in result.reason


def test_a_calm_photograph_does_not_undo_worrying_dermoscopy():
    dermoscopy = seen_alone("dermoscopic", scc=0.3)
    result = verdict(findings(scc=0.18).model_copy(update={"images": (dermoscopy,)}))
    assert result.priority == "urgent"
    assert "30% on dermoscopy alone" in result.reason


def test_melanoma_is_more_dangerous_than_scc_and_scc_than_bcc():
    melanoma, scc, bcc = (verdict(findings(**{r: 0.8})).danger for r in ("melanoma", "scc", "bcc"))
    assert melanoma > scc > bcc
    assert verdict(no_findings()).danger is None


@given(
    st.fixed_dictionaries({str(risk): st.floats(0, 1) for risk in Risk}),
    st.sampled_from(Risk),
    st.sets(st.sampled_from(Pattern)),
    st.sampled_from([None, "nose", "back", "nail"]),
)
def test_neither_a_higher_risk_nor_the_rule_ever_lowers_a_case(risks, raised, patterns, site):
    plain = verdict(findings(**risks), site=site)
    worse = verdict(findings(patterns, **risks | {str(raised): 1.0}), site=site)
    assert worse.priority.order <= plain.priority.order
    assert worse.danger >= plain.danger


@pytest.mark.parametrize(
    ("probability", "text"),
    [(0, "<0.1%"), (0.042, "4.2%"), (0.0999, "10%"), (0.5, "50%"), (0.996, ">99%")],
)
def test_percentages_claim_no_certainty(probability, text):
    assert percent(probability) == text


@pytest.mark.parametrize(("lost", "priority"), [("dermoscopic", "soon"), (None, "routine")])
def test_a_calm_photograph_does_not_stand_in_for_dermoscopy_that_was_left_out(lost, priority):
    found = findings(dermoscopy=False)
    images = (*found.images, ImageFindings(modality=lost, problem="it is blurred"))
    assert verdict(found.model_copy(update={"images": images})).priority == priority
