from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from worker.intake.dates import order_shown_by, read_date
from worker.intake.fields import REFERRAL_FIELDS, read_details
from worker.intake.referrals import Attachment, Referral

BORN = date(1970, 5, 21)
NOW = datetime(2027, 3, 20, 12, tzinfo=UTC)


def details(*rows, attachments=()):
    return read_details(Referral("A", attachments, rows), NOW)


@pytest.mark.parametrize(
    ("field", "texts", "value"),
    [
        ("age", ["71", "71.0", "71,5", "71 years", "71Y", "71M", "71f", " 071 ", "7.1E+01"], 71),
        ("age", ["0", "6 months", "6 weeks", "<1"], 0),
        ("age", ["", "N/A", "-", "unknown"], None),
        ("sex", ["F", "female", "Woman"], "female"),
        ("referrer_urgent", ["yes", "Y", "TRUE", "1", "1.0", "x", "Urgent"], True),
        ("referrer_urgent", ["", "no", "FALSE", "0", "-", "not urgent"], False),
        ("age", ["18m", "18 m", "018M", "18 months"], 1),
        ("referrer_urgent", ["2WW", "Two-week wait", "USC", "Urgent (2ww)", "Ja", "S\u00ed"], True),
        ("referrer_urgent", ["nein", "Normal", "Routine, 18 weeks", "non-urgent", "low"], False),
        ("referrer_urgent", ["No preferente", "Pas d'urgence", "Sem urgência"], False),
        ("seven_point_score", ["4", "4.0", "4/9", "4 points"], 4),
        (
            "size_mm",
            ["22", "22mm", "2,2 cm", "8 x 22", "2.2 \u00d7 1 cm", "8mm x 2.2cm", ">22"],
            22,
        ),
        ("size_mm", ["1.25E+01", "\uff11\uff12\uff0e\uff15", "12,5\u00a0mm"], 12.5),
        ("growing", ["yes", "Y", "True", "1", "x", "Yes, doubled in six weeks"], True),
        ("growing", ["no", "N", "False", "0", "No change"], False),
        ("growing", ["", "-", "unknown", "UNK", "not sure"], None),
        ("date_of_birth", ["1970-05-21", "21/05/1970", "5/21/70", "21 May 70", "25709"], BORN),
        ("patient_id", ["007"], "007"),
        ("patient_id", ["unknown", "n/a"], None),
    ],
)
def test_fields_are_read_as_people_type_them(field, texts, value):
    for read in (details({field: text}) for text in texts):
        assert (getattr(read.context, field), read.problems) == (value, {})


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("age", "old", None),
        ("age", "-4", None),
        ("age", "1956", None),
        ("age", "300", None),
        ("sex", "nose", None),
        ("referrer_urgent", "asap", True),
        ("referrer_urgent", "\u2713", True),
        ("referrer_urgent", "routine but ?melanoma", True),
        ("referrer_urgent", "Standard cancer referral", True),
        ("referrer_urgent", "Non, urgent", True),
        ("growing", "0,5 cm en 2 meses", True),
        ("bleeding", "Nein, seit gestern ja", True),
        ("bleeding", "No, only when scratched", True),
        ("bleeding", "never stops", True),
        ("age", "18M", 1),
        ("immunosuppressed", "kidney transplant", True),
        ("seven_point_score", "12", None),
        ("size_mm", "1 inch", None),
        ("date_of_birth", "2031-01-01", None),
        ("date_of_birth", "01/02/1970", date(1970, 2, 1)),
        ("note", "a" * 20_001, "a" * 20_000),
    ],
    ids=lambda value: str(value)[:15],
)
def test_nonsense_is_a_problem_and_errs_towards_being_seen(field, text, value):
    read = details({field: text})
    assert (getattr(read.context, field), list(read.problems)) == (value, [field])


def test_rows_that_disagree_are_read_the_cautious_way():
    read = details(
        {"age": "61", "site": "cheek", "referrer_urgent": "no"},
        {"age": "16", "site": "nose", "referrer_urgent": "yes"},
    )
    context = read.context
    assert (context.age, context.site, context.referrer_urgent) == (16, "cheek; nose", True)
    assert set(read.problems) == {"age", "referrer_urgent"}


def test_an_unknown_modality_is_a_problem():
    assert "'x-ray'" in details(attachments=[Attachment(b"", "x-ray")]).problems["modality"]


@pytest.mark.parametrize(
    "text",
    [
        "2027-02-13",
        "2027/2/13",
        "13/02/2027",
        "2/13/27",
        "13.02.2027",
        "13-Feb-27",
        "13 02 2027",
        "13/02/2027 00.00",
        "20270213",
        "46431",
    ],
)
def test_a_date_means_the_same_however_it_is_spelled(text):
    assert read_date(text, None, NOW) == (datetime(2027, 2, 13).astimezone(), None)


def test_a_zone_is_honoured_and_iso_is_never_turned_round():
    moment = datetime(2027, 1, 2, 7, tzinfo=UTC)
    assert read_date("2027-01-02T09:00+02:00", "day-first", NOW) == (moment, None)
    assert read_date("2027-01-02 09:00 UTC+2", None, NOW) == (moment, None)


def test_an_ambiguous_date_is_named_unless_its_order_is_known():
    assert "day-first or month-first" in read_date("01/02/2027", None, NOW)[1]
    order = order_shown_by(["01/02/2027", "12/25/2026", ""])
    assert read_date("01/02/2027", order, NOW) == (datetime(2027, 1, 2).astimezone(), None)


@pytest.mark.parametrize("text", ["soon", "March", "5", "31/02/2027", "2072-01-01", "1900-01-01"])
def test_a_date_that_cannot_be_right_never_postpones_a_case(text):
    moment, problem = read_date(text, None, NOW)
    assert moment == NOW
    assert repr(text) in problem


@given(st.fixed_dictionaries(dict.fromkeys(REFERRAL_FIELDS, st.text() | st.text("0129/-.:T+ \0"))))
def test_any_text_gives_details_that_can_be_stored(row):
    read = details(row)
    assert read.referred_at <= NOW
    assert not any("\0" in str(v) for v in [*vars(read.context).values(), *read.problems.values()])


@pytest.mark.parametrize(
    ("field", "texts", "value"),
    [
        ("age", ["71 años", "71 anos", "71 ans", "71 Jahre", "71 J.", "71 anni", "71a"], 71),
        ("age", ["18 meses", "18 mois", "18 Monate", "18 mesi"], 1),
        ("sex", ["Mujer", "feminino", "Femme", "weiblich", "W", "femmina"], "female"),
        ("sex", ["Varón", "homem", "Homme", "männlich", "maennlich", "maschio"], "male"),
        ("sex", ["desconocido", "unbekannt"], None),
        ("referrer_urgent", ["Preferente", "Sim", "OUI", "dringend", "Sì", "WAHR", "Alta"], True),
        ("referrer_urgent", ["No urgente", "Não", "FAUX", "elektiv", "programmata"], False),
        ("bleeding", ["No sangra", "No, nunca", "não", "Non", "keine", "FALSCH"], False),
        ("bleeding", ["no sé", "não sei", "ne sait pas", "weiß nicht", "non so"], None),
        (
            "date_of_birth",
            ["21 de mayo de 1970", "21 maio 1970", "21. Mai 1970", "21-mag-70", "le 21 mai 1970"],
            BORN,
        ),
    ],
)
def test_fields_are_read_in_each_language(field, texts, value):
    for text in texts:
        read = details({field: text})
        assert (getattr(read.context, field), read.problems) == (value, {}), text


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("growing", "no último mês", True),
        ("bleeding", "non-stop", True),
        ("bleeding", "No, pero tiene costra", True),
        ("age", "20 j", 0),
    ],
)
def test_words_that_two_languages_share_are_read_the_cautious_way(field, text, value):
    read = details({field: text})
    assert (getattr(read.context, field), read.guessed) == (value, {field})
