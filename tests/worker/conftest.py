import pytest

from tests.builders import assess, findings, jpeg


@pytest.fixture
def three(client):
    for case_id, site in {"A": "calf", "B": "back", "C": "back"}.items():
        client.submit(case_id, jpeg(), site=site, patient_id="P1")
    assess(client, A=findings(melanoma=0.9), B=findings(["ulceration"], bcc=0.9), C=findings())
