import pytest

from triage.diagnoses import Diagnosis
from triage.diagnosis_names import diagnosis_named


@pytest.mark.parametrize(
    ("texts", "diagnosis"),
    [
        ("MEL; Melanoma, NOS; Melanoma in situ; Melanoma metastasis; Mélanome", "melanoma"),
        ("Melanoma Invasive, Associated with a nevus; lentigo maligna", "melanoma"),
        ("BCC; Basal cell carcinoma, Nodular; carcinoma basocelular", "bcc"),
        ("Squamous cell carcinoma, Invasive; Keratoacanthoma", "scc"),
        ("Squamous cell carcinoma in situ, Bowens disease; Bowen's disease", "scc_in_situ"),
        ("akiec; ACK; Solar or actinic keratosis; queratosis actínica", "actinic_keratosis"),
        ("bkl; SEK; Seborrhoeic keratosis; Solar lentigo; Alterswarze", "benign_keratosis"),
        ("nv; NEV; melanocytic naevus; Nevus, Atypical, Dysplastic, or Clark; Nävus", "nevus"),
        ("vasc; Hemangioma", "vascular"),
        ("Malignant epidermal proliferations; maligno", "malignant"),
        ("Benign melanocytic proliferations; basal cell papilloma; non-malignant", "benign"),
        ("?melanoma; BCC or SCC; melanoma or nevus; not melanoma; Indeterminate; AIMP", None),
    ],
)
def test_a_diagnosis_is_read_as_people_spell_it(texts, diagnosis):
    for text in texts.split("; "):
        assert diagnosis_named(text) == diagnosis, text


def test_our_own_names_stand_for_themselves():
    assert [diagnosis_named(each) for each in Diagnosis] == list(Diagnosis)
