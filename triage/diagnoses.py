"""The diagnoses that the network tells apart, and the risks that they add up to."""

from enum import StrEnum


class Diagnosis(StrEnum):
    BCC = "bcc"
    MELANOMA = "melanoma"
    SCC = "scc"
    SCC_IN_SITU = "scc_in_situ"
    OTHER_MALIGNANT = "other_malignant"
    ACTINIC_KERATOSIS = "actinic_keratosis"
    BENIGN_KERATOSIS = "benign_keratosis"
    DERMATOFIBROMA = "dermatofibroma"
    INFLAMMATORY = "inflammatory"
    NEVUS = "nevus"
    VASCULAR = "vascular"
    OTHER_BENIGN = "other_benign"

    @property
    def malignant(self) -> bool:
        return self in _CANCERS

    @property
    def label(self) -> str:
        if self is Diagnosis.OTHER_BENIGN:
            return "another benign lesion"
        if self in (Diagnosis.INFLAMMATORY, Diagnosis.VASCULAR):
            return f"{self} lesion"
        return Risk(self).label if self.malignant else self.replace("_", " ")


class BroadDiagnosis(StrEnum):
    """All that a labelled folder may know of a lesion."""

    BENIGN = "benign"
    MALIGNANT = "malignant"

    @property
    def malignant(self) -> bool:
        return self is BroadDiagnosis.MALIGNANT


class Risk(StrEnum):
    """A probability that the worklist acts on: one for each cancer, and one for any of them."""

    BCC = "bcc"
    MELANOMA = "melanoma"
    SCC = "scc"
    SCC_IN_SITU = "scc_in_situ"
    OTHER_MALIGNANT = "other_malignant"
    MALIGNANT = "malignant"

    @property
    def diagnoses(self) -> tuple[Diagnosis, ...]:
        return _CANCERS if self is Risk.MALIGNANT else (Diagnosis(self),)

    @property
    def label(self) -> str:
        return _LABELS[self]


_CANCERS = tuple(Diagnosis(risk) for risk in Risk if risk is not Risk.MALIGNANT)
_LABELS = {
    Risk.BCC: "BCC",
    Risk.MELANOMA: "melanoma",
    Risk.SCC: "invasive SCC",
    Risk.SCC_IN_SITU: "SCC in situ",
    Risk.OTHER_MALIGNANT: "another skin cancer",
    Risk.MALIGNANT: "any skin cancer",
}
