import pytest

from triage.headings import meaning_of
from triage.local_terms import COLUMNS
from triage.vocabulary import folded_words, languages, words


def test_every_language_has_the_lists_that_a_referral_needs():
    assert list(languages()) == ["en", "de", "es", "fr", "it", "pt"]
    for language in languages().values():
        assert language["sites"].keys() == languages()["en"]["sites"].keys()
        assert language["cancers"].keys() >= {"scc", "bcc"}
        assert {*language["headings"], *language["loose_headings"]} <= set(COLUMNS)
        for lists in language.values():
            assert all(entry and "\n" not in entry for each in lists.values() for entry in each)


@pytest.mark.parametrize(
    "lists",
    [
        ["answers yes, urgency yes", "answers no, urgency no", "answers not_sure"],
        ["sex female", "sex male", "sex other"],
        ["modality dermoscopic", "modality clinical", "modality overview"],
        ["age_units year", "age_units month", "age_units week", "age_units day"],
    ],
)
def test_no_word_means_one_thing_in_one_language_and_another_in_the_next(lists):
    seen = set()
    for alike in lists:
        own = {word for name in alike.split(", ") for word in folded_words(*name.split())}
        assert own & seen == set()
        seen |= own


@pytest.mark.parametrize("column", COLUMNS)
def test_every_listed_heading_stands_for_its_own_column(column):
    headings = [column, *words("headings", column), *words("loose_headings", column)]
    assert [heading for heading in headings if meaning_of(heading).column != column] == []
