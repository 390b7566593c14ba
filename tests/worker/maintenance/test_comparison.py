from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from triage.diagnoses import Diagnosis
from worker.maintenance.comparison import _accuracy, _Outcome

risks = st.lists(st.sampled_from([None, 0.0, 0.1, 0.5, 0.9, 1.0]), min_size=1, max_size=8)


@given(risks, risks)
def test_the_auc_agrees_with_scikit_learn_and_counts_no_risk_as_the_highest(cancers, benign):
    outcomes = [_Outcome(Diagnosis.BCC, "soon", risk) for risk in cancers]
    outcomes += [_Outcome(Diagnosis.NEVUS, "soon", risk) for risk in benign]
    truth = [True] * len(cancers) + [False] * len(benign)
    expected = roc_auc_score(truth, [1 if risk is None else risk for risk in cancers + benign])
    assert abs(float(_accuracy(outcomes)["AUC for cancer"]) - expected) < 0.001
