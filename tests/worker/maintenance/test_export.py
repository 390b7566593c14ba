from tests.builders import assess, decide, findings, invoke, jpeg
from triage.diagnoses import Diagnosis
from triage.patterns import Pattern
from triage.training.dataset import read_labelled_folder
from worker.client import Attachment, Client
from worker.review.decisions import add_histology


def test_reviewed_cases_become_a_labelled_folder_with_only_what_readers_said(tmp_path):
    views = [Attachment(jpeg("bcc", seed), "dermoscopic") for seed in range(2)]
    answers = {"ulceration": True, "maple_leaf": False}
    with Client() as client:
        client.submit("SECRET1", views[0], patient_id="SECRET", age=70, site="=nose")
        client.submit("SECRET2", views, patient_id="SECRET")
        client.submit("unread", views[0])
        found = findings(["ulceration", "ovoid_nests"])
        assess(client, SECRET1=found, SECRET2=found, unread=found)
        decide(client, "SECRET1", "biopsy", "bcc", patterns=answers)
        decide(client, "SECRET2", "biopsy", "bcc", patterns=answers)
        client.service.database.write(
            lambda c: add_histology(c, "SECRET2", Diagnosis.SCC, "", "ada")
        )
    assert "2 cases with 3 images" in invoke("export", tmp_path / "out").stderr

    single, *pair = images = read_labelled_folder(tmp_path / "out")
    assert [image.diagnosis for image in images] == ["bcc", "scc", "scc"]
    assert str(single.shows(Pattern)) == "[nan, 1.0, nan, nan, 0.0, nan, nan]"
    assert {str(image.shows(Pattern)) for image in pair} == {"[nan, nan, nan, nan, 0.0, nan, nan]"}
    assert len({(image.group_id, image.split) for image in images}) == 1
    table = (tmp_path / "out" / "images.csv").read_text()
    assert "SECRET" not in table
    assert "=" not in table
    assert "not empty" in invoke("export", tmp_path / "out").stderr
    command = ["evaluate", tmp_path / "out", "--split", "all", "--out", tmp_path / "report"]
    assert invoke(*command).exit_code == 0
