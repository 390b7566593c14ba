"""How soon a case should be read, and why. `prioritise` is the one place where that is decided.

The rules are in `rules`, and what a hospital can change about them is in `policy`.
"""

from triage.priority.levels import Priority
from triage.priority.policy import Policy
from triage.priority.reasons import Reason
from triage.priority.risks import suspects
from triage.priority.verdict import Verdict, prioritise
from triage.priority.wording import percent

__all__ = ["Policy", "Priority", "Reason", "Verdict", "percent", "prioritise", "suspects"]
