import html
import io
import re
from datetime import timedelta

import pytest
from PIL import Image

from tests.builders import assess, decide, encode, execute, findings, jpeg, listed, with_signs
from tests.triage.images.forms import dicom
from triage.diagnoses import Diagnosis
from triage.findings import ImageFindings
from triage.images.drawings import draw_lesion
from worker.client import Attachment, Referral
from worker.errors import ReviewError

LONG_AGO = "'2020-01-01 00:00:00'"


def rows(answer):
    return [html.unescape(found) for found in re.findall('data-case="(.*?)"', answer.text)]


def next_case(reader):
    return reader.send_form("/next").headers["location"].removeprefix("/cases/")


def test_filters_search_and_paging(client, three, visitor):
    ada = visitor("ada")
    assert rows(ada.get("/")) == ["A", "B", "C"]
    assert rows(ada.get("/?priority=soon")) == rows(ada.get("/?search=BACK+bcc")) == ["B"]
    assert rows(ada.get("/?search=_")) == []
    client.close_case("C")
    assert "1 closed with this id" in ada.get("/?search=c").text
    assert rows(ada.get("/?view=closed&search=p1")) == ["C"]
    list(client.submit_many([Referral(f"N{number}", []) for number in range(60)]))
    assert rows(ada.get("/")) + rows(ada.get("/?page=2")) == listed(client)


def test_a_claim_holds_against_others_until_it_lapses_or_is_taken_over(client, three, visitor):
    ada, bob = visitor("ada"), visitor("bob")
    assert [next_case(ada), next_case(bob), next_case(ada)] == ["A", "B", "A"]
    refused = bob.send_form("/cases/A/decision", revision=1, action="biopsy", reply="my words")
    assert refused.status_code == 409
    assert all(text in refused.text for text in ("ada is reading", "my words"))
    execute(client, f"UPDATE cases SET claimed_until = {LONG_AGO}")
    assert next_case(bob) == "A"
    ada.send_form("/cases/A/take-over")
    assert bob.send_form("/cases/A/claim").json() == {"taken_by": "ada"}


def test_a_skip_and_a_second_opinion_pass_the_case_to_others(client, three, visitor):
    ada, bob = visitor("ada"), visitor("bob")
    assert ada.send_form("/cases/A/skip").headers["location"] == "/cases/B?last=A"
    asked = ada.send_form("/cases/B/second-opinion", revision=1, reply="Nodular?")
    assert (asked.headers["location"], next_case(bob)) == ("/cases/C?last=B", "A")
    assert listed(client) == ["A", "B", "C"]
    assert rows(bob.get("/?view=second_opinion")) == ["B"]
    assert "ada asks for a second opinion: Nodular?" in bob.get("/cases/B").text


def test_a_decision_takes_the_case_off_and_a_correction_keeps_both(client, three, visitor):
    ada = visitor("ada")
    form = {"revision": 1, "diagnosis": "bcc", "action": "biopsy", "ulceration": "absent"}
    assert ada.send_form("/cases/B/decision", **form).headers["location"] == "/cases/A?last=B"
    assert ada.send_form("/cases/B/decision", **form).status_code == 409
    review = client.case("B")["reviews"][0]["id"]
    ada.send_form("/cases/B/decision", **form | {"review": review, "diagnosis": "scc"})
    ada.send_form("/cases/B/histology", histology="bcc", note="H-27")
    case = client.case("B")
    assert [(r["diagnosis"], r["patterns"]) for r in case["reviews"]] == [
        ("bcc", {"ulceration": False}),
        ("scc", {"ulceration": False}),
    ]
    assert (listed(client), case["histology"]) == (["A", "C"], "bcc")
    assert "Invasive SCC, biopsy" in ada.get("/cases/B/report").text
    assert "Invasive SCC, biopsy; histology: BCC" in ada.get("/cases/A").text


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"diagnosis": "nevus"}, "Choose an action"),
        ({"action": "discharge"}, "Choose a diagnosis"),
        ({"action": "discharge", "diagnosis": "melanoma"}, "melanoma and discharge"),
        ({"action": "discharge", "revision": 0}, "sent something new"),
    ],
)
def test_a_slip_or_a_stale_page_closes_no_case(client, three, visitor, form, cause):
    answer = visitor("ada").send_form("/cases/A/decision", **{"revision": 1} | form)
    assert cause in answer.text
    assert "A" in listed(client)


def test_a_retake_waits_in_view_until_its_image_comes_or_its_deadline_passes(
    client, three, visitor
):
    ada = visitor("ada")
    decide(client, "A", "retake")
    waiting = client.case("A")
    assert waiting["retake_due_at"] - waiting["reviews"][0]["at"] == timedelta(days=2)
    assert (listed(client), next_case(ada)) == (["A", "B", "C"], "B")
    client.submit("A", [], note="The patient comes on Monday.")
    assert rows(ada.get("/?view=retake")) == ["A"]
    execute(client, f"UPDATE cases SET retake_due_at = {LONG_AGO} WHERE case_id = 'A'")
    assert (listed(client)[0], rows(ada.get("/?view=overdue"))) == ("A", ["A"])
    client.submit("A", jpeg(seed=1))
    assert (client.case("A")["retake_due_at"], next_case(ada)) == (None, "A")


def test_a_discharged_cancer_is_flagged_and_monitored(client, three, visitor):
    ada = visitor("ada")
    decide(client, "C", "discharge", "nevus")
    decide(client, "A", "biopsy", "melanoma")
    assert "None, in all" in ada.get("/monitoring").text
    ada.send_form("/cases/C/histology", histology="melanoma")
    assert rows(ada.get("/?view=second_look")) == ["C"]
    text = " ".join(re.sub("<.*?>", " ", ada.get("/monitoring").text).split())
    assert "test readers 100% 1 of 1 100% 1 of 1 100% 1 of 1" in text
    assert "test histology 0% 0 of 1" in text
    assert "C Melanoma histology" in text


def test_a_proven_cancer_stays_flagged_and_high_and_cannot_be_discharged(client, three, visitor):
    ada = visitor("ada")
    decide(client, "C", "discharge", "nevus")
    ada.send_form("/cases/C/histology", histology="melanoma")
    with pytest.raises(ReviewError, match="Histology found melanoma"):
        decide(client, "C", "discharge", "nevus")
    client.submit("C", [], note="New address")
    assert (listed(client)[0], client.case("C")["reason"]) == ("C", "histology found melanoma")
    client.close_case("C")
    assert [case["case_id"] for case in client.second_looks()] == ["C"]


def test_taking_a_case_over_does_not_hide_what_changed_meanwhile(client, three, visitor):
    client.submit("A", [], note="Now bleeding")
    page = visitor("ada").send_form("/cases/A/take-over", revision=1)
    assert 'name="revision" value="1"' in page.text


def test_a_decision_sent_after_the_session_ended_says_that_it_was_not_saved(three, visitor):
    stranger = visitor()
    answer = stranger.send_form("/cases/A/decision", revision=1, action="biopsy")
    assert answer.headers["location"] == "/login?next=%2Fcases%2FA"
    assert "not saved" in stranger.get(answer.headers["location"]).text


def test_users_text_stays_text(client, visitor):
    text = "<img src=x>\"'{{7*7}}"
    client.submit(text, jpeg(), patient_id=text, site=text, note=text)
    assess(client, **{text: findings(bcc=0.9)})
    ada = visitor("ada", "admin")
    url = f"/cases/{next_case(ada)}"
    pages = [ada.get("/"), ada.get("/", params={"search": text})]
    decide(client, text, "biopsy", reply=text)
    for answer in (*pages, ada.get(url), ada.get(f"{url}/report"), ada.get("/audit")):
        assert "<img src=x" not in answer.text
        assert text in html.unescape(answer.text)


def test_images_reach_the_browser_upright_and_without_their_metadata(client, visitor):
    exif, lesion = Image.Exif(), draw_lesion("mole")
    exif[0x0112], exif[0x010E] = 6, "SECRET"
    client.submit("A", [encode(lesion, exif=exif.tobytes()), dicom(lesion), b"junk"])
    ada = visitor("ada")
    for number, size in ((1, (450, 600)), (2, (600, 450))):
        data = ada.get(f"/cases/A/images/{number}").content
        assert Image.open(io.BytesIO(data)).size == size
        assert b"SECRET" not in data + ada.get(f"/cases/A/images/{number}/thumbnail").content
    assert [ada.get(f"/cases/A/images/{n}").status_code for n in (3, 4, 0)] == [422, 404, 404]


def test_every_diagnosis_can_be_chosen(three, visitor):
    page = visitor("ada").get("/cases/A").text
    assert set(re.findall('name="diagnosis" value="(.+?)"', page)) == set(Diagnosis)


def test_the_case_page_shows_the_history_the_signs_and_their_evidence(client, visitor):
    fields = {"size_mm": "2 cm", "growing": "no", "referrer": "Dr Example"}
    referral = Referral("A", [Attachment(jpeg())], [fields], other_fields={"clinic": "<North>"})
    list(client.submit_many([referral]))
    maps = dict.fromkeys(["blue_white_veil", "atypical_vessels", "melanoma"], ((0, 255), (0, 0)))
    more = {
        "images": (ImageFindings(modality="dermoscopic", evidence=maps),),
        "diagnoses": {Diagnosis.NEVUS: 0.3, Diagnosis.MELANOMA: 0.7},
    }
    found = with_signs(findings(melanoma=0.7), blue_white_veil=0.9, atypical_vessels=0.9)
    assess(client, A=found.model_copy(update=more))

    ada = visitor("ada")
    page = ada.get("/cases/A").text
    text = html.unescape(" ".join(re.sub("<.*?>", " ", page).split()))
    assert "Referrer Dr Example Size in mm 20 Growing no Clinic <North>" in text
    assert "Melanoma 70% Nevus 30%" in text
    assert "Blue-white veil seen 90%" in text
    assert "vessels" not in page
    layers = re.findall('data-src="(.*?/evidence/.*?)"', page)
    assert sorted(layer.rpartition("/")[2] for layer in layers) == ["blue_white_veil", "melanoma"]
    assert [ada.get(layer).status_code for layer in layers] == [200, 200]

    case = visitor("bob", token=True).get("/api/cases/A").json()
    assert case["signs"]["blue_white_veil"] == {"probability": 0.9, "present": True}
    assert case["differential"][0] == {"diagnosis": "melanoma", "probability": 0.7}


def test_old_and_new_images_are_dated_and_several_sites_need_a_tick(client, visitor):
    client.submit("A", jpeg(), site="back", referred_at="2026-03-04")
    client.close_case("A")
    client.submit("A", jpeg(seed=1), site="nose")
    ada = visitor("ada")
    old, new = re.findall("(?s)<figcaption>(.*?)</figcaption>", ada.get("/cases/A").text)
    assert ("back, sent 4 Mar 2026" in old, "New." in old, "New." in new) == (True, False, True)
    form = {"revision": 2, "action": "biopsy"}
    assert ada.send_form("/cases/A/decision", **form).status_code == 409
    assert ada.send_form("/cases/A/decision", **form, every_site="on").status_code == 303
