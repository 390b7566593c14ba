"""The DICOM receiver: images a second from DCMTK's storescu, each stored and committed."""

import io
import socket
import subprocess
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from PIL import Image
from pydicom import Dataset, uid
from pydicom.dataset import FileMetaDataset
from pydicom.encaps import encapsulate

from benchmarks.harness import heading, hospital, row, running, scalar, seconds
from scripts.servers import find_program, free_port

IMAGES_A_STUDY = 2


def run(images, count=600):
    """No worker runs, so this is the receiver, Postgres and the senders alone."""
    heading("Dermoscopy as", "Senders", "Images a second")
    for name, is_compressed in (("JPEG", True), ("Uncompressed", False)):
        for senders in (1, 4):
            row(name, senders, _rate(images["dermoscopic"], is_compressed, senders, count))


def _rate(jpegs, is_compressed, senders, count):
    port = free_port()
    with (
        tempfile.TemporaryDirectory() as folder,
        hospital() as client,
        running("dicom-receiver", "--port", port) as receiver,
    ):
        files = _write_studies(Path(folder), jpegs, is_compressed, count)
        _wait_for(receiver, port)
        share = -(-count // senders)
        shares = [files[start : start + share] for start in range(0, count, share)]
        taken = seconds(_send, shares, port, is_compressed)
        assert scalar(client, "SELECT count(*) FROM images") == count
    return count / taken


def _write_studies(folder, jpegs, is_compressed, count):
    files = []
    for number, jpeg in enumerate(islice(cycle(jpegs), count)):
        study = number // IMAGES_A_STUDY
        dataset = Dataset()
        dataset.file_meta = FileMetaDataset()
        dataset.SOPClassUID = uid.DermoscopicPhotographyImageStorage
        dataset.StudyInstanceUID = f"2.25.{study + 1}"
        dataset.AccessionNumber = f"A{study}"
        dataset.PatientID = f"P{study}"
        dataset.Modality = "DMS"
        dataset.BodyPartExamined = "BACK"
        dataset.set_pixel_data(np.asarray(Image.open(io.BytesIO(jpeg)).convert("RGB")), "RGB", 8)
        if is_compressed:
            dataset.PixelData = encapsulate([jpeg])
            dataset.PhotometricInterpretation = "YBR_FULL_422"
            dataset.file_meta.TransferSyntaxUID = uid.JPEGBaseline8Bit
        files.append(folder / f"{number}.dcm")
        dataset.save_as(files[-1], enforce_file_format=True)
    return files


def _wait_for(receiver, port):
    while receiver.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise SystemExit("the receiver did not start")


def _send(shares, port, is_compressed):
    storescu = find_program("storescu")
    if not storescu:
        raise SystemExit("storescu is not installed; run scripts/install-servers.sh tests")
    command = [storescu, "--required", "--call", "BCC-TRIAGE", "127.0.0.1", str(port)]
    if is_compressed:
        command.append("--propose-jpeg8")
    processes = [subprocess.Popen([*command, *files]) for files in shares]
    statuses = [process.wait() for process in processes]
    assert not any(statuses)
