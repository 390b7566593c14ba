"""Dermoscopic signs of melanoma and of squamous cell carcinoma (SCC)."""

from enum import StrEnum

from triage.diagnoses import Risk


class Sign(StrEnum):
    """The seven-point checklist of dermoscopy, with asymmetry and keratin."""

    BLUE_WHITE_VEIL = "blue_white_veil"
    REGRESSION = "regression"
    IRREGULAR_BLOTCH = "irregular_blotch"
    IRREGULAR_DOTS_GLOBULES = "irregular_dots_globules"
    ATYPICAL_NETWORK = "atypical_network"
    IRREGULAR_STREAKS = "irregular_streaks"
    ATYPICAL_VESSELS = "atypical_vessels"
    ASYMMETRY = "asymmetry"
    KERATIN = "keratin"

    @property
    def label(self) -> str:
        """Its name as an item of a list in a sentence."""
        return _LABELS[self]

    @property
    def risks(self) -> tuple[Risk, ...]:
        """The cancers that it is a sign of."""
        return (Risk.SCC, Risk.SCC_IN_SITU) if self is Sign.KERATIN else (Risk.MELANOMA,)

    @property
    def reliable(self) -> bool:
        """False where the training labels agreed with clinicians too poorly (kappa under 0.4)."""
        return self not in (Sign.IRREGULAR_STREAKS, Sign.ATYPICAL_VESSELS)


_LABELS = {
    Sign.BLUE_WHITE_VEIL: "blue-white veil",
    Sign.REGRESSION: "regression",
    Sign.IRREGULAR_BLOTCH: "an irregular blotch",
    Sign.IRREGULAR_DOTS_GLOBULES: "irregular dots or globules",
    Sign.ATYPICAL_NETWORK: "an atypical network",
    Sign.IRREGULAR_STREAKS: "irregular streaks",
    Sign.ATYPICAL_VESSELS: "atypical vessels",
    Sign.ASYMMETRY: "asymmetry",
    Sign.KERATIN: "keratin",
}
