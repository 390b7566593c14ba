import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import findings, no_findings, with_signs
from triage.context import Context
from triage.explanation import explain, explain_priority
from triage.findings import ImageFindings, Score
from triage.patterns import BCC_PATTERNS, Pattern
from triage.priority import prioritise
from triage.sites import Sites


def said(found, site="back"):
    return " ".join(explain(found, Context(site=site), Sites()))


@pytest.mark.parametrize(
    ("found", "text"),
    [
        (no_findings(), ""),
        (findings(), "Dermoscopy shows none of the seven patterns: the BCC rule is not met."),
        (
            findings(["pigment_network"]),
            "Dermoscopy shows a pigment network and no BCC pattern: the BCC rule is not met.",
        ),
        (
            findings(["ulceration", "maple_leaf", "spoke_wheel"], bcc=0.9),
            "Dermoscopy shows ulceration, maple-leaf areas and spoke-wheel areas, "
            "with no pigment network: the BCC rule is met.",
        ),
        (
            findings(["ulceration", "pigment_network"]),
            "Dermoscopy shows ulceration, but also a pigment network: the patterns conflict, "
            "and the BCC rule is not met.",
        ),
        (
            findings(["ulceration"]),
            "Dermoscopy shows ulceration, with no pigment network: the BCC rule is met. "
            "The BCC risk (1.0%) disagrees with the rule: it is below its threshold.",
        ),
        (
            findings(bcc=0.8),
            "Dermoscopy shows none of the seven patterns: the BCC rule is not met. "
            "The BCC risk (80%) disagrees with the rule: it is above its threshold.",
        ),
        (
            findings(bcc=0.8, dermoscopy=False),
            "There is no usable dermoscopic image, so the BCC rule was not applied.",
        ),
    ],
)
def test_the_explanation_says_what_the_findings_say(found, text):
    assert said(found) == text


def test_a_pattern_that_is_less_likely_than_not_is_called_possible():
    found = findings(bcc=0.9)
    found.patterns[Pattern.ULCERATION] = Score(probability=0.3, threshold=0.2)
    assert "shows possible ulceration" in said(found)


def test_a_vague_site_is_flagged_only_where_bcc_is_suspected():
    assert "The site (face) is not precise" in said(findings(bcc=0.9), "face")
    assert "No site is given" in said(findings(bcc=0.9), None)
    assert "site" not in said(findings(), "face")


def test_a_guessed_modality_is_owned_up_to():
    guessed = (ImageFindings(modality="clinical", modality_inferred=True),)
    assert "read as a photograph" in said(findings().model_copy(update={"images": guessed}))


@given(st.sets(st.sampled_from(Pattern)))
def test_exactly_the_bcc_patterns_that_were_found_are_named(present):
    text = said(findings(present))
    assert {p for p in BCC_PATTERNS if p.label in text} == present - {Pattern.PIGMENT_NETWORK}


def why(found, **context):
    return " ".join(explain_priority(prioritise(found, Context(**context), Sites())))


def test_it_leads_with_the_cancer_and_its_reliable_signs():
    signs = {"asymmetry": 0.6, "blue_white_veil": 0.9, "irregular_blotch": 0.8}
    found = with_signs(findings(melanoma=0.66), atypical_vessels=0.99, keratin=0.9, **signs)
    assert why(found) == (
        "Urgent. Melanoma is suspected (66%): blue-white veil, an irregular blotch and asymmetry."
    )


def test_an_urgent_case_names_each_of_its_other_reasons_once():
    assert why(findings(bcc=0.9), site="nose", age=9) == (
        "Urgent. BCC is suspected (90%) at a high-risk site (nose). "
        "Also: the model has seen few children (age 9)."
    )


def test_a_photograph_that_became_an_overview_is_not_said_to_have_had_no_modality():
    images = (ImageFindings(modality="overview", modality_inferred=True),)
    text = said(findings().model_copy(update={"images": images}))
    assert "Image 1 does not look like a close-up, and was kept as an overview." in text
