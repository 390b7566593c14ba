"""Cancers and urgency in a referrer's own words."""

import re
from difflib import get_close_matches

from triage.diagnoses import Risk

_MOST_QUOTED = 3


def _words(pattern: str) -> re.Pattern[str]:
    """Whole words, in any letter case. A space stands for any run of spaces, `-` and `_`."""
    spaced = pattern.replace(" ", r"[\s_-]{0,3}")
    return re.compile(rf"(?<![^\W_])(?:{spaced})(?![^\W_])", re.IGNORECASE)


_MELANOMA = r"m[eé]lanom\w{0,4}|lentigo maligna|lmm|ssmm?"
_SCC = r"c?sccs?|squamous( cell)?( carcinoma)?|keratoacanthoma|(e?spino|escamo)c?el+ular"
_CANCER_PATHWAY = (
    r"2 w w|2 ww|tww|(2|two) (weeks?|wks?) (wait|rule|referral)|u?usc|fast track"
    r"|suspected (skin )?cancer|cancer pathway|red flag"
)
_URGENCY = r"urgen(t|tly|cy|te|cia)|dringend|asap|emergency|expedited?|as soon as possible"

# In this order, and each takes its words away, so "SCC in situ" is not an invasive SCC as well.
_CANCER_NAMES = (
    (Risk.MALIGNANT, _words(r"non melanoma( skin cancer)?|nmsc")),
    (Risk.SCC_IN_SITU, _words(rf"({_SCC})[\W_]{{0,3}}in situ|in situ ({_SCC})|sccis|bowens?|iec")),
    (Risk.MELANOMA, _words(rf"(malignant )?({_MELANOMA})|mm|lm|mel")),
    (Risk.SCC, _words(rf"{_SCC}|ka")),
    (Risk.BCC, _words(r"[sn]?bccs?|basal cell( carcinoma)?|basaliom\w?|basocel+ular|rodent ulcer")),
    (Risk.OTHER_MALIGNANT, _words(r"merkel|mcc|\w{0,30}sarcoma|lymphoma|other malignant")),
    (Risk.MALIGNANT, _words(r"cancer|carcinoma|malignan(t|cy)")),
)
_MILLIMETRES = re.compile(r"\d[\s-]{0,3}mm", re.IGNORECASE)
_PATHWAY = _words(_CANCER_PATHWAY)
_ALARMING = _words(rf"{_URGENCY}|{_CANCER_PATHWAY}|{_MELANOMA}|{_SCC}|(?<=\?)mm|(?<=\?\s)mm")
_DENIED = _words(rf"(not|non|no) (an? )?({_URGENCY}|{_CANCER_PATHWAY})|non melanoma")


def cancers_named(diagnosis: str) -> list[Risk]:
    """The cancers in a suspected diagnosis, such as "?BCC, exclude melanoma"."""
    diagnosis = _MILLIMETRES.sub(" ", diagnosis)  # so that any "MM" left is malignant melanoma
    named = []
    for cancer, names in _CANCER_NAMES:
        diagnosis, count = names.subn(" ", diagnosis)
        if count:
            named.append(cancer)
    if get_close_matches("melanoma", re.findall(r"\w+", diagnosis.lower()), cutoff=0.85):
        named.append(Risk.MELANOMA)  # mistyped
    return list(dict.fromkeys(named))


def names_a_cancer_pathway(text: str) -> bool:
    """Whether it asks for a suspected-cancer pathway, such as "2WW"."""
    return bool(_PATHWAY.search(_DENIED.sub(" ", text)))


def alarming_words(text: str) -> list[str]:
    """The first few words that speak of urgency, melanoma or SCC, as they were typed.

    "Not urgent" is passed over, but "no history of melanoma" is not: a person must read that.
    """
    found = (match.group() for match in _ALARMING.finditer(_DENIED.sub(" ", text)))
    return list(dict.fromkeys(found))[:_MOST_QUOTED]
