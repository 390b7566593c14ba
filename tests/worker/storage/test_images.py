import errno
import os

import pytest

from worker.client import Client
from worker.errors import StorageError


def test_a_damaged_image_is_noticed_and_a_resubmission_repairs_it(client, tmp_path):
    files = client.service.store
    digest = files.put_image(b"one")
    next(tmp_path.rglob(digest)).write_bytes(b"onf")
    with pytest.raises(StorageError, match="has changed"):
        files.get_image(digest)
    assert files.get_image(files.put_image(b"one")) == b"one"


def test_other_users_cannot_read_patient_data(tmp_path):
    with Client(data_dir=tmp_path) as client:
        client.submit("A", b"one")
    assert {(tmp_path / name).stat().st_mode & 0o077 for name in ("images", "triage.sqlite")} == {0}


def test_an_unmounted_store_takes_nothing_that_the_remount_would_hide(client, tmp_path):
    with Client(
        database_url=client.service.settings.database_url, image_store=tmp_path / "share"
    ) as own:
        own.submit("A", b"one")
        (tmp_path / "share").rename(tmp_path / "away")
        (tmp_path / "share").mkdir()
        with pytest.raises(StorageError, match="Is it mounted"):
            own.submit("B", b"two")
    assert (len(client.worklist()), list((tmp_path / "share").iterdir())) == (1, [])


def test_a_full_store_takes_no_case_and_leaves_no_part_of_a_file(client, tmp_path, monkeypatch):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    client.submit("A", b"one")
    with monkeypatch.context() as full:
        full.setattr(os, "fsync", no_space)
        with pytest.raises(StorageError, match="No space left"):
            client.submit("B", b"two")
    assert (len(client.worklist()), list(tmp_path.rglob("*.part"))) == (1, [])
    assert client.submit("B", b"two").outcome == "new"
