"""The receiver as a process of its own, with DCMTK and Orthanc as the senders."""

import json
import socket
import subprocess

import pytest
from pydicom import uid

from scripts.servers import Orthanc, find_program, free_port
from tests.builders import count, invoke, wait_until
from tests.triage.images.forms import study_image
from tests.triage.images.test_decoding import LESION, difference
from worker.client import Client
from worker.db.cases import load_cases


def run(name, *arguments):
    program = find_program(name)
    assert program, f"{name} is not installed; run scripts/install-servers.sh tests"
    command = [program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


class Receiver:
    def __init__(self, service, *options):
        self.folder = service.folder
        self.port = free_port()
        self.process = service.start("dicom-receiver", "--port", self.port, *options)
        wait_until(lambda: "Receiving as" in service.log or self.process.poll() is not None)

    def echo(self, *options, called="BCC-TRIAGE"):
        return run("echoscu", "--call", called, *options, "127.0.0.1", self.port)

    def store(self, files, *options):
        address = ("127.0.0.1", self.port)
        return run(
            "storescu", "-v", "--required", "--call", "BCC-TRIAGE", *options, *address, *files
        )

    def write(self, *instances):
        paths = [self.folder / f"{uid.generate_uid()}.dcm" for _ in instances]
        for path, data in zip(paths, instances, strict=True):
            path.write_bytes(data)
        return paths


def stored(client, case_id):
    case = client.service.database.read(lambda c: load_cases(c, [case_id]))[case_id]
    return [client.service.store.get_image(image.digest) for image in case.images]


def test_what_was_answered_with_success_survives_a_kill_and_a_late_image_joins(service, hospital):
    receiver = Receiver(service)
    first, late = receiver.write(study_image(BodyPartExamined="NOSE"), study_image())
    assert receiver.echo().returncode == 0
    assert receiver.store([first]).returncode == 0
    hospital.close_case("ACC1")
    assert receiver.store([first]).returncode == 0
    assert hospital.worklist() == []
    assert receiver.store([late]).returncode == 0
    service.kill(receiver.process)
    (case,) = hospital.worklist()
    assert (case["patient_id"], case["site"], len(stored(hospital, "ACC1"))) == ("P1", "nose", 2)
    assert not any(word in service.log for word in ("SECRET", "ACC1", "P1"))


def test_each_of_dcmtks_encodings_arrives_as_the_same_picture(service, hospital):
    receiver = Receiver(service)
    encodings = [
        ("dcmconv", "+ti", "--propose-implicit"),
        ("dcmconv", "+tb", "--propose-big"),
        ("dcmconv", "+td", "--propose-deflated"),
        ("dcmcrle", "+un", "--propose-rle"),
        ("dcmcjpeg", "+eb", "--propose-jpeg8"),
        ("dcmcjpeg", "+ee +bt", "--propose-jpeg12"),
        ("dcmcjpeg", "+e1", "--propose-lossless"),
        ("dcmcjpls", "+el", "--propose-jls-lossless"),
    ]
    for program, encoding, proposal in encodings:
        (path,) = receiver.write(study_image(LESION))
        assert run(program, *encoding.split(), path, f"{path}.out").returncode == 0
        assert receiver.store([f"{path}.out"], proposal).returncode == 0
    assert [difference(data) < 2 for data in stored(hospital, "ACC1")] == [True] * len(encodings)


def test_senders_that_race_fill_one_case_and_are_told_when_it_is_full(service, hospital):
    receiver = Receiver(service)
    files = receiver.write(*(study_image() for _ in range(33)))
    command = [
        find_program("storescu"),
        "-R",
        "-aec",
        "BCC-TRIAGE",
        "127.0.0.1",
        str(receiver.port),
    ]
    senders = [subprocess.Popen([*command, *files[start:32:4]]) for start in range(4)]
    assert [sender.wait() for sender in senders] == [0] * 4
    assert "OutOfResources" in receiver.store(files[32:]).stderr
    (case,) = hospital.worklist()
    assert len(case["images"]) == 32
    assert "More than 32 images" in case["explanation"]


def test_a_failing_database_or_store_is_never_answered_with_success(service, hospital, postgres):
    receiver = Receiver(service)
    files = receiver.write(study_image())
    postgres.stop()
    try:
        assert "OutOfResources" in receiver.store(files).stderr
    finally:
        postgres.start()
    marker = next(service.folder.glob("data/**/store-id"))
    marker.rename(marker.with_name("unmounted"))
    assert "OutOfResources" in receiver.store(files).stderr
    marker.with_name("unmounted").rename(marker)
    assert receiver.store(files).returncode == 0
    assert count(hospital, "cases") == 1


def test_a_study_that_orthanc_forwards_is_assessed(service, hospital):
    receiver = Receiver(service)
    service.start("worker")
    tags = {"PatientAge": "071Y", "BodyPartExamined": "NOSE"}
    photograph = {"Modality": "XC", "SOPClassUID": uid.VLPhotographicImageStorage}
    files = receiver.write(
        study_image(LESION, uid.JPEGBaseline8Bit, Modality="DMS", **tags),
        study_image(LESION, **photograph, **tags),
    )
    Orthanc(service.folder / "orthanc").forward(files, receiver.port)
    wait_until(lambda: hospital.case("ACC1")["status"] == "assessed")
    (case,) = hospital.worklist()
    assert (case["age"], case["site"]) == (71, "nose")
    assert [image["problem"] for image in case["images"]] == [None, None]
    receiver.process.terminate()
    assert receiver.process.wait(60) == 0


def test_only_a_listed_title_at_its_own_address_is_let_in(service):
    receiver = Receiver(service, "--allow", "PACS@127.0.0.1", "--allow", "CAMERA@127.0.0.2")
    assert receiver.echo("--aetitle", "PACS").returncode == 0
    assert "Calling AE Title Not Recognized" in receiver.echo("--aetitle", "CAMERA").stderr
    assert "Called AE Title Not Recognized" in receiver.echo("-aet", "PACS", called="X").stderr
    with socket.create_connection(("127.0.0.1", receiver.port), 60, ("127.0.0.3", 0)) as stranger:
        assert stranger.recv(1) == b""
    assert service.log.count("dicom_sender_refused") == 3


@pytest.mark.parametrize(
    ("allowed", "cause"), [([], "name each sender"), (["PACS"], "needs an IP")]
)
def test_beyond_loopback_the_senders_addresses_must_be_listed(allowed, cause):
    from worker.dicom.senders import read_senders
    from worker.errors import SettingsError

    with pytest.raises(SettingsError, match=cause):
        read_senders(allowed, "0.0.0.0")


def test_tls_turns_away_plain_and_unknown_senders_and_a_silent_one_stops_nobody(service):
    pairs = {}
    for name in ("receiver", "pacs", "stranger"):
        key, certificate = pairs[name] = [
            service.folder / f"{name}.{end}" for end in ("key", "pem")
        ]
        request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={name}"]
        run("openssl", *request, "-keyout", key, "-out", certificate)
    key, certificate = pairs["receiver"]
    options = ["--certificate", certificate, "--key", key, "--client-ca", pairs["pacs"][1]]
    receiver = Receiver(service, *options)
    files = receiver.write(study_image())

    def store_as(name):
        return receiver.store(files, "+tls", *pairs[name], "-pw", "+cf", certificate).returncode

    with Client() as client, socket.create_connection(("127.0.0.1", receiver.port)):
        assert receiver.store(files).returncode != 0
        assert store_as("stranger") != 0
        assert client.worklist() == []
        assert store_as("pacs") == 0
        assert len(client.worklist()) == 1


def test_a_real_study_is_one_urgent_case(shared_data):
    (case,) = json.loads(invoke("run", shared_data / "faults/study", "--format", "json").stdout)
    names = ("patient_id", "age", "sex", "site", "priority")
    assert [case[name] for name in names] == ["PAT-A", 71, "female", "nose", "urgent"]


def test_an_oversized_instance_is_named_on_its_case_and_a_vast_one_is_dropped(service, hospital):
    receiver = Receiver(service)
    (large,) = receiver.write(study_image(PixelData=bytes(101_000_000)))
    assert "OutOfResources" in receiver.store([large]).stderr
    assert "over the limit of 100 MB" in hospital.case("ACC1")["explanation"]
    large.write_bytes(study_image(PixelData=bytes(410_000_000), AccessionNumber="ACC2"))
    assert receiver.store([large]).returncode != 0
    large.unlink()
    assert (receiver.echo().returncode, count(hospital, "cases")) == (0, 1)
    assert "dicom_instance_too_large" in service.log
