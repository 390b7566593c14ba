import pytest

from triage.patterns import BCC_PATTERNS, Pattern, bcc_rule


@pytest.mark.parametrize(
    ("present", "met"),
    [
        ([], False),
        ([Pattern.PIGMENT_NETWORK], False),
        *(([pattern], True) for pattern in BCC_PATTERNS),
        *(([pattern, Pattern.PIGMENT_NETWORK], False) for pattern in BCC_PATTERNS),
        (BCC_PATTERNS, True),
        (list(Pattern), False),
    ],
)
def test_the_rule_needs_a_bcc_pattern_and_no_network(present, met):
    assert bcc_rule(present) is met
