"""The seven dermoscopic patterns and the BCC rule (Serrano et al. 2022, Table 1)."""

from collections.abc import Collection
from enum import StrEnum


class Pattern(StrEnum):
    PIGMENT_NETWORK = "pigment_network"
    ULCERATION = "ulceration"
    OVOID_NESTS = "ovoid_nests"
    BLUE_GRAY_GLOBULES = "blue_gray_globules"
    MAPLE_LEAF = "maple_leaf"
    SPOKE_WHEEL = "spoke_wheel"
    ARBORIZING_TELANGIECTASIA = "arborizing_telangiectasia"

    @property
    def label(self) -> str:
        return _LABELS[self]


BCC_PATTERNS = tuple(pattern for pattern in Pattern if pattern is not Pattern.PIGMENT_NETWORK)

_LABELS = {
    Pattern.PIGMENT_NETWORK: "pigment network",
    Pattern.ULCERATION: "ulceration",
    Pattern.OVOID_NESTS: "blue-gray ovoid nests",
    Pattern.BLUE_GRAY_GLOBULES: "blue-gray globules",
    Pattern.MAPLE_LEAF: "maple-leaf areas",
    Pattern.SPOKE_WHEEL: "spoke-wheel areas",
    Pattern.ARBORIZING_TELANGIECTASIA: "arborizing telangiectasia",
}


def bcc_rule(present: Collection[Pattern]) -> bool:
    """Menzies' rule (section 2.5.4): no pigment network, and at least one of the other six."""
    return Pattern.PIGMENT_NETWORK not in present and any(p in present for p in BCC_PATTERNS)
