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


@pytest.mark.parametrize(
    ("texts", "cancer"),
    [
        ("mélanome, Melanomverdacht, V.a. malignes Melanom, schwarzer Hautkrebs", "melanoma"),
        ("carcinoma epidermoide, CEC, carcinome épidermoïde, Plattenepithelkarzinom", "scc"),
        ("carcinoma espinocelular, carcinoma squamocellulare, Bowen-Karzinom, Spinaliom", "scc"),
        ("enfermedad de Bowen, carcinoma espinocelular in situ, Morbus Bowen", "scc_in_situ"),
        ("carcinoma basocelular, CBC, carcinome baso-cellulaire, Basalzellkarzinom", "bcc"),
        ("C43.9, NMM, lentigo maligne, Verdacht eines Aderhautmelanoms", "melanoma"),
        ("Ca. escamoso, suspicion de CE, carcinomi spinocellulari", "scc"),
        ("ca baso, carcinomas basocelulares, carcinomes basocellulaires", "bcc"),
        ("cáncer de piel, weißer Hautkrebs, lesão maligna, cancro", "malignant"),
        ("quiste epidermoide, nevo, kératose séborrhéique, Muttermal", None),
    ],
)
def test_a_suspected_diagnosis_is_read_in_each_language(texts, cancer):
    for text in texts.split(", "):
        assert cancers_named(text) == ([cancer] if cancer else []), text


@pytest.mark.parametrize(
    ("note", "words"),
    [
        ("Ruego valoración PREFERENTE, sospecha de cáncer", ["PREFERENTE", "sospecha de cáncer"]),
        ("Avaliar com urge\u0302ncia", ["urgência"]),
        ("Incluir no fast track", ["fast track"]),
        ("Sangrou no melanoma", ["melanoma"]),
        ("À voir au plus vite, mélanome ?", ["au plus vite", "mélanome"]),
        ("Größer geworden, bitte schnellstmöglich", ["schnellstmöglich"]),
        ("Da vedere al più presto", ["al più presto"]),
        ("V.a. MM, bitte zeitnah", ["V.a. MM", "zeitnah"]),
        ("Prioridad alta, sospecha de MM", ["Prioridad alta", "sospecha de MM"]),
        ("Sangra: no. Urgente", ["Urgente"]),
        ("No urgente. Não é urgente. Pas d'urgence. Nicht dringend. Senza urgenza", []),
    ],
)
def test_alarming_words_are_found_in_each_language(note, words):
    assert alarming_words(note) == words


def test_a_hospital_can_add_alarming_words():
    assert alarming_words("Código rojo", ("codigo rojo",)) == ["Código rojo"]
