import zipfile
from datetime import UTC, date, datetime
from itertools import permutations

import pytest
from pydicom import Dataset, uid

from tests.builders import assess, execute, findings, listed
from tests.triage.images.forms import study_image
from worker.client import Attachment, Referral
from worker.intake.dicom_tags import read_tags
from worker.intake.paths import read_paths


@pytest.fixture
def send(client, tmp_path):
    """Submits the files together, as a folder, and returns the receipts."""

    def send(*files):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        for number, data in enumerate(files):
            (folder / f"IM{number}").write_bytes(data)
        items = read_paths([folder], tmp_path)
        return list(client.submit_many([item for item in items if isinstance(item, Referral)]))

    return send


def summary(client):
    return {entry["case_id"]: (entry["site"], len(entry["images"])) for entry in client.worklist()}


def test_a_study_is_one_case_with_what_its_tags_say(client, send):
    tags = {
        "PatientBirthDate": "19550131",
        "PatientSex": "F",
        "BodyPartExamined": "EAR",
        "Laterality": "L",
        "StudyDate": "20250130",
        "StudyTime": "0930",
        "TimezoneOffsetFromUTC": "+0100",
        "SpecificCharacterSet": "ISO_IR 100",
        "ReferringPhysicianName": "Núñez^Ana^^Dr",
    }
    send(study_image(Modality="XC", **tags), study_image(Modality="DMS", **tags))
    (case,) = client.worklist()
    names = ("case_id", "patient_id", "age", "sex", "site", "referrer", "date_of_birth")
    expected = ["ACC1", "P1", 69, "female", "left ear", "Dr Ana Núñez", date(1955, 1, 31)]
    assert [case[name] for name in names] == expected
    assert case["referred_at"] == datetime(2025, 1, 30, 8, 30, tzinfo=UTC)
    assert [image["modality"] for image in case["images"]] == ["clinical", "dermoscopic"]
    assert not case["problems"]
    assert "SECRET" not in str(client.case("ACC1"))


def test_a_camera_image_alone_is_left_for_the_model_to_name(client, send):
    send(study_image(Modality="XC"))
    assert client.worklist()[0]["images"][0]["modality"] is None


@pytest.mark.parametrize("one_at_a_time", [False, True])
@pytest.mark.parametrize(
    "labels",
    [
        [{"BodyPartExamined": "NOSE"}, {"BodyPartExamined": "BACK"}],
        [{"BodyPartExamined": "EAR", "Laterality": side} for side in "LR"],
        [{"BodyPartExamined": "BACK", "TrackingID": name} for name in ("L1", "L2")],
    ],
)
def test_each_lesion_of_a_study_is_one_case_in_any_order(client, send, labels, one_at_a_time):
    for number, order in enumerate(sorted(set(permutations([0, 0, 1, 1])))):
        study = {"AccessionNumber": f"A{number}", "StudyInstanceUID": f"2.25.{number + 1}"}
        files = [study_image(**study, **labels[lesion]) for lesion in order]
        for together in [[file] for file in files] if one_at_a_time else [files]:
            send(*together)
        assert {receipt.outcome for receipt in send(*files)} == {"unchanged"}
    assert [count for _, count in summary(client).values()] == [2] * 12
    assert not any("; " in site for site, _ in summary(client).values())


def test_a_late_image_joins_its_case_and_reopens_it(client, send):
    send(study_image())
    client.close_case("ACC1")
    (receipt,) = send(study_image(BodyPartExamined="NOSE"))
    assert (receipt.outcome, summary(client)) == ("revised", {"ACC1": ("nose", 2)})


def test_an_image_that_could_be_of_two_lesions_is_put_with_neither(client, send):
    send(study_image(BodyPartExamined="NOSE"), study_image(BodyPartExamined="BACK"), study_image())
    expected = {"ACC1": ("nose", 1), "ACC1-back": ("back", 1), "ACC1-unplaced": (None, 1)}
    assert summary(client) == expected
    assert "do not say which" in client.case("ACC1-unplaced")["explanation"]


@pytest.mark.parametrize("other", [{"PatientID": "P2"}, {"StudyInstanceUID": "2.25.2"}])
def test_an_accession_number_that_is_used_twice_merges_nothing(client, send, other):
    for tags in ({}, other, {}, other):
        send(study_image(**tags))
    assert [count for _, count in summary(client).values()] == [2, 2]


def test_a_study_with_no_accession_number_is_still_one_case(client, send):
    for _ in range(2):
        send(study_image(AccessionNumber=""))
    assert list(summary(client).values()) == [(None, 2)]


def test_a_study_joins_the_referral_that_was_made_under_its_accession_number(client, send):
    client.submit("ACC1", [], patient_id="P1", site="tip of nose", age=40, referrer_urgent="yes")
    send(study_image(BodyPartExamined="NOSE", PatientAge="041Y"))
    (case,) = client.worklist()
    assert (case["site"], case["age"], case["referrer_urgent"]) == ("tip of nose", 40, True)


def test_tags_fill_in_a_referral_and_replace_nothing_in_it(client):
    image = study_image(PatientID="943 476", PatientAge="071Y", PatientSex="F", Modality="DMS")
    for _ in range(2):
        receipt = client.submit("A", image, patient_id="943476", age=70, site="back")
    case = client.case("A")
    assert (receipt.outcome, receipt.problems) == ("unchanged", ())
    assert (case["age"], case["sex"], case["site"]) == (70, "female", "back")
    assert case["other_fields"]["accession_number"] == "ACC1"


def test_another_patients_file_is_shown_on_the_case_and_fills_in_nothing(client):
    receipt = client.submit("A", Attachment(study_image(PatientAge="071Y")), patient_id="P2")
    assert "is of patient P1" in receipt.problems[0]
    client.submit("A", [], patient_id="P2", note="later")
    case = client.case("A")
    assert "is of patient P1, and this case is of patient P2" in case["explanation"]
    assert case["age"] is None


def test_files_that_the_first_release_listed_and_a_reader_closed_stay_closed(client, send):
    files = [study_image(), study_image()]
    for number, data in enumerate(files):
        client.submit(f"IM{number}", data)
        client.close_case(f"IM{number}")
    execute(client, "UPDATE cases SET other_fields = '{}'")
    assert ([receipt.outcome for receipt in send(*files)], listed(client)) == (["unchanged"], [])


def test_a_zipped_export_gives_its_study_and_passes_over_its_reports(client, tmp_path):
    report = Dataset()
    report.SOPClassUID, report.StudyInstanceUID = uid.BasicTextSRStorage, "2.25.1"
    report.save_as(tmp_path / "SR", implicit_vr=True, little_endian=True)
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.write(tmp_path / "SR", "SR")
        archive.writestr("S1/IM1", study_image())
        archive.writestr("S2/IM1", study_image()[132:])
    remark, referral = read_paths([tmp_path / "export.zip"], tmp_path)
    assert remark.message == f"{tmp_path}/export.zip/SR is a DICOM file but not an image"
    assert (referral.case_id, len(referral.attachments)) == ("ACC1", 2)


def test_a_coded_region_is_exacter_than_the_body_part():
    region = Dataset()
    region.CodeMeaning = "Skin of lower eyelid"
    image = study_image(BodyPartExamined="FACE", AnatomicRegionSequence=[region], Laterality="R")
    assert read_tags(image).site == "right skin of lower eyelid"


def test_a_side_alone_is_no_site():
    assert read_tags(study_image(BodyPartExamined="SKIN", Laterality="L")).site == ""


def test_an_anonymisers_placeholders_are_not_an_age(client, send):
    send(study_image(PatientAge="000Y", PatientBirthDate="18000101"))
    case = client.case("ACC1")
    assert (case["age"], case["date_of_birth"]) == (None, None)


@pytest.mark.parametrize("is_in_a_sequence", [False, True])
@pytest.mark.parametrize(("priority", "is_urgent"), [("STAT", True), ("ROUTINE", False)])
def test_a_requests_priority_counts(client, send, priority, is_urgent, is_in_a_sequence):
    request = Dataset()
    request.RequestedProcedurePriority = priority
    tags = {"RequestedProcedurePriority": priority}
    send(study_image())
    send(study_image(**({"RequestAttributesSequence": [request]} if is_in_a_sequence else tags)))
    assert (client.case("ACC1")["priority"] == "urgent") == is_urgent


def test_every_images_remarks_are_read_like_a_note(client, send):
    send(study_image(ImageComments="Polarised"))
    send(study_image(ImageComments="Polarised", ReasonForTheRequestedProcedure="?melanoma"))
    assess(client, ACC1=findings())
    case = client.case("ACC1")
    assert case["other_fields"]["dicom_remarks"] == "Polarised; ?melanoma"
    assert case["priority"] == "soon"
