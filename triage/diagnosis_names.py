"""A lesion's proven diagnosis, from the words in which a table gives it."""

from triage.csv_tables import keyword
from triage.diagnoses import Diagnosis, Risk
from triage.priority.phrases import cancers_named, mentions

BENIGN, MALIGNANT = "benign", "malignant"


def diagnosis_named(text: str) -> str | None:
    """The value of a `Diagnosis`, or `BENIGN` or `MALIGNANT` if that is all that it says.

    None if it names nothing that we know, is unsure ("?melanoma"), or names two cancers.
    A cancer that is named with a benign lesion, as in "melanoma arising in a nevus", is the answer.
    """
    if "?" in text or mentions(text, "diagnoses", "uncertain"):
        return None
    if keyword(text) in (*Diagnosis, BENIGN, MALIGNANT):
        return keyword(text)
    if mentions(text, "diagnoses", "not_malignant"):
        return BENIGN
    cancers = [cancer for cancer in cancers_named(text) if cancer is not Risk.MALIGNANT]
    # "Melanoma metastasis" is melanoma, though any other metastasis is another cancer.
    if Risk.MELANOMA in cancers:
        cancers = [cancer for cancer in cancers if cancer is not Risk.OTHER_MALIGNANT]
    if cancers:
        is_one = len(cancers) == 1 and not mentions(text, "diagnoses", "alternative")
        return cancers[0].value if is_one else None
    if cancers_named(text):
        return None if mentions(text, "diagnoses", BENIGN) else MALIGNANT

    kinds = [each.value for each in Diagnosis if mentions(text, "diagnoses", each)]
    if len(kinds) == 1:
        return kinds[0]
    return BENIGN if kinds or mentions(text, "diagnoses", BENIGN) else None
