"""Menzies' rule for pigmented BCC, as Serrano et al. 2022 apply it (section 2.5.4)."""

from collections.abc import Collection

from triage.dermoscopy.patterns import BCC_PATTERNS, Pattern


def bcc_rule(present: Collection[Pattern]) -> bool:
    """No pigment network, and at least one of the six other patterns."""
    return Pattern.PIGMENT_NETWORK not in present and any(p in present for p in BCC_PATTERNS)
