from tests.builders import assess, findings
from triage.drift import FEWEST_FOR_DRIFT
from worker.client import Attachment, Referral


def test_the_page_warns_once_enough_cases_have_drifted(client, visitor):
    ada = visitor("ada")

    def page_after(case_ids):
        list(client.submit_many([Referral(case_id, [Attachment(b"x")]) for case_id in case_ids]))
        low = findings().model_copy(update={"risk_rank": 0.1})
        assess(client, **dict.fromkeys(case_ids, low))
        return ada.get("/monitoring").text

    few = page_after([f"A{number}" for number in range(FEWEST_FOR_DRIFT - 1)])
    assert "Risks in the lower half" in few
    assert "Risks are lower than in calibration" not in few
    assert "Risks are lower than in calibration" in page_after(["B"])
