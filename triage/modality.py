"""The kinds of image that a referral can hold."""

from enum import StrEnum


class Modality(StrEnum):
    DERMOSCOPIC = "dermoscopic"
    CLINICAL = "clinical"
    OVERVIEW = "overview"
    """Shows the reader where the lesion is. It is not assessed."""


CLOSE_UPS = (Modality.DERMOSCOPIC, Modality.CLINICAL)
"""The kinds that are assessed."""
