import pytest

from tests.builders import assess, count, decide, execute, findings, invoke, listed
from worker.client import Attachment, Client, ConflictError
from worker.db import tables
from worker.errors import StorageError
from worker.maintenance.erasure import erase, erase_expired


def stored(client):
    return sorted(p.read_bytes() for p in client.service.settings.data_dir.glob("images/*/*"))


def test_erasing_leaves_no_trace_and_spares_an_image_that_another_case_has(client):
    images = [Attachment(b"own", mask=b"mask"), b"shared"]
    client.submit("SECRET", images, patient_id="SECRET", note="SECRET")
    client.submit("B", b"shared")
    assess(client, SECRET=findings(), B=findings())
    decide(client, "SECRET", "biopsy", reply="SECRET")
    assert erase(client.service, ["SECRET", "unknown"], "test") == ["SECRET"]
    assert (stored(client), listed(client)) == ([b"shared"], ["B"])
    with client.service.database.reading() as connection:
        rows = [connection.execute(t.select()).all() for t in tables.metadata.sorted_tables]
    assert "SECRET" not in str(rows)
    assert not any(
        b"SECRET" in p.read_bytes() for p in client.service.settings.data_dir.glob("*.sqlite*")
    )
    assert count(client, "audit WHERE action = 'erased'") == 1


def test_no_case_is_committed_with_an_image_that_an_erasure_has_just_deleted(client, monkeypatch):
    client.submit("A", b"same")
    put_image = client.service.store.put_image

    def erased_meanwhile(data):
        digest = put_image(data)
        erase(client.service, ["A"], "test")
        return digest

    monkeypatch.setattr(client.service.store, "put_image", erased_meanwhile)
    with pytest.raises(StorageError, match="send it again"):
        client.submit("B", b"same")
    client.submit("B", b"same")
    assert (listed(client), stored(client)) == (["B"], [b"same"])


def test_retention_takes_only_cases_closed_long_enough_and_refused_files(client):
    for case_id in ("open", "recent", "old", "flagged"):
        client.submit(case_id, case_id.encode(), patient_id="1", referred_at="2020-01-01")
    with pytest.raises(ConflictError):
        client.submit("open", b"refused", patient_id="2")
    client.close_case("recent")
    execute(client, "UPDATE cases SET closed_at = referred_at WHERE case_id IN ('old', 'flagged')")
    execute(client, "UPDATE cases SET second_look = 'worse' WHERE case_id = 'flagged'")
    assert erase_expired(client.service, "test") == 0
    with Client(database_url=client.service.settings.database_url, retention_days=30) as keeping:
        assert erase_expired(keeping.service, "test") == 1
    assert stored(client) == [b"flagged", b"open", b"recent"]


def test_the_command_asks_first():
    with Client() as client:
        client.submit("A", b"x")
        assert (invoke("erase", "A", input="n\n").exit_code, listed(client)) == (1, ["A"])
        assert (invoke("erase", "A", "--yes").exit_code, listed(client)) == (0, [])
