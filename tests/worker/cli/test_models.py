import pytest

from tests.builders import invoke, jpeg
from triage.bundle import read_bundle


def test_shadow_compare_promote_and_roll_back_from_the_command_line(other_bundle, tmp_path):
    (tmp_path / "A.jpg").write_bytes(jpeg())
    invoke("run", tmp_path / "A.jpg")
    old, new = read_bundle().version, read_bundle(other_bundle).version
    invoke("shadow", other_bundle)
    assert f"Model {new} would assess 1 case" in invoke("reprocess", "--dry-run").stdout
    assert "run `reprocess`" in invoke("compare").stderr
    invoke("reprocess")
    assert "1 of 1 case would get another priority" in invoke("compare").stdout
    invoke("promote", new)
    invoke("reprocess", "--open", "--since", "2020-01-01")
    assert invoke("show", "A").stdout.startswith("A: urgent")
    assert old in invoke("rollback").stderr
    assert "1 case to see" in invoke("models").stdout
    (tmp_path / "data" / "bundles" / new / "bundle.json").unlink()
    assert "cannot read" in invoke("promote", new).stderr
    next((tmp_path / "data").glob("images/*/*")).unlink()
    assert invoke("doctor", "--only", "images").stdout.endswith("the images of: A\n")


@pytest.mark.parametrize("command", [["promote", "nothing"], ["shadow", "--stop"]])
def test_a_model_that_cannot_take_the_role_is_an_error(command):
    invoke("promote")
    assert invoke(*command).exit_code == 1
