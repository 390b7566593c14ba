"""The kinds of image that a referral can hold."""

from enum import StrEnum


class Modality(StrEnum):
    """In the order of the network's outputs."""

    DERMOSCOPIC = "dermoscopic"
    CLINICAL = "clinical"
