import pytest

from triage.priority.phrases import alarming_words, cancers_named


@pytest.mark.parametrize(
    ("texts", "cancers"),
    [
        (["melanoma", "?MM", "Lentigo maligna", "malignant melanoma", "melonoma"], ["melanoma"]),
        (["SCC", "squamous cell carcinoma", "Keratoacanthoma", "cSCC"], ["scc"]),
        (["scc_in_situ", "Bowen's disease", "SCC (in situ)"], ["scc_in_situ"]),
        (["bcc", "Basal-cell carcinoma", "BCC, 12 mm", "12-mm BCC"], ["bcc"]),
        (["?BCC, exclude melanoma"], ["melanoma", "bcc"]),
        (["Merkel", "other_malignant"], ["other_malignant"]),
        (["non-melanoma skin cancer", "malignant"], ["malignant"]),
        (["", "melanocytic naevus", "seborrhoeic keratosis", "melasma", "AK"], []),
    ],
)
def test_a_suspected_diagnosis_is_read_as_referrers_write_it(texts, cancers):
    assert [cancers_named(text) for text in texts] == [cancers] * len(texts)


@pytest.mark.parametrize(
    ("note", "words"),
    [
        ("transplant patient, doubled in six weeks, bleeding, ?melanoma", ["melanoma"]),
        ("Please see ASAP, two week wait, ?SCC", ["ASAP", "two week wait", "SCC"]),
        ("?MM, 6 mm", ["MM"]),
        ("Not urgent, but exclude squamous cell carcinoma", ["squamous cell carcinoma"]),
        ("Non-urgent. A 6 MM mole on the muscle of an insurgent", []),
    ],
)
def test_a_notes_alarming_words_are_quoted_as_they_were_typed(note, words):
    assert alarming_words(note) == words
