import pytest

from worker.client import Client
from worker.errors import StorageError
from worker.store.files import FileStore


def test_a_damaged_image_is_noticed_and_a_resubmission_repairs_it(tmp_path):
    files = FileStore(tmp_path)
    digest = files.put_image(b"one")
    next(tmp_path.rglob(digest)).write_bytes(b"onf")
    with pytest.raises(StorageError, match="has changed"):
        files.get_image(digest)
    assert files.get_image(files.put_image(b"one")) == b"one"


def test_other_users_cannot_read_patient_data(tmp_path):
    with Client(data_dir=tmp_path) as client:
        client.submit("A", b"one")
    assert {(tmp_path / name).stat().st_mode & 0o077 for name in ("images", "triage.sqlite")} == {0}
