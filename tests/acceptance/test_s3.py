import json

import fsspec
import pytest

from scripts.servers import S3, find_program
from tests.builders import count, jpeg, wait_until
from tests.conftest import running
from worker.client import Client
from worker.errors import StorageError


@pytest.fixture
def s3():
    if not find_program("weed"):
        pytest.skip(
            "SeaweedFS is not installed; scripts/install-servers.sh gets it with micromamba"
        )
    yield from running(S3)


def test_machines_with_no_common_folder_share_images_and_models_through_s3(
    service, hospital, s3, other_bundle, tmp_path, monkeypatch
):
    for name, value in s3.environment().items():
        monkeypatch.setenv(name, value)
    bucket = fsspec.filesystem("s3", use_listings_cache=False)
    bucket.mkdir("lesions")
    monkeypatch.setenv("TRIAGE_IMAGE_STORE", "s3://lesions/triage")
    assert service.run("promote", other_bundle).returncode == 0
    service.start("worker", TRIAGE_DATA_DIR=str(tmp_path / "another machine"))
    with Client() as client:
        client.submit("A", jpeg())
        client.submit("B", jpeg("bcc"))
        wait_until(lambda: count(client, "assessments") == 2)
        assert service.run("erase", "--yes", "B").returncode == 0
        (entry,) = json.loads(service.run("worklist", "--format", "json").stdout)
        assert (entry["status"], entry["priority"]) == ("assessed", "urgent")
        assert len(bucket.find("lesions/triage/images")) == 1
        assert not list(tmp_path.rglob("images"))

        s3.stop()
        with pytest.raises(StorageError) as caught:
            client.submit("C", jpeg())
        assert s3.password not in str(caught.value)
        assert count(client, "cases") == 1
