"""Applying the rules to a case, and keeping what they said before."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from triage.context import Context
from triage.findings import Findings
from triage.priority.facts import CaseRecord, Facts
from triage.priority.levels import Priority
from triage.priority.policy import Policy
from triage.priority.reasons import Reason
from triage.priority.risks import danger_of
from triage.priority.rules import RULES
from triage.sites import Sites

_NO_RECORD = CaseRecord()


@dataclass(frozen=True)
class Verdict:
    priority: Priority
    danger: float | None
    """Orders the cases of one priority, highest first. None is unknown, and goes before all."""
    reasons: tuple[Reason, ...]
    """Those that apply now, the most pressing first."""
    lasting: tuple[Reason, ...] = field(repr=False)
    """What the case's next verdict must be given as `earlier`."""

    @property
    def held(self) -> bool:
        """Whether only a reason from before calls for this priority."""
        return self.priority.outranks(self.reasons[0].priority)

    @property
    def deciding(self) -> list[Reason]:
        """The reasons that call for this priority. An urgent case also says if it is unassessed."""
        candidates = self.lasting if self.held else self.reasons
        told = (self.priority, Priority.UNASSESSED)
        return [reason for reason in candidates if reason.priority in told]

    @property
    def reason(self) -> str:
        return "; ".join(dict.fromkeys(reason.text for reason in self.deciding))


def prioritise(
    findings: Findings | None,
    context: Context,
    policy: Policy | Sites,
    record: CaseRecord = _NO_RECORD,
    earlier: Sequence[Reason] = (),
) -> Verdict:
    """The priority of a case, from everything that is known of it.

    `findings` is None before the first assessment. `Sites` alone stand for the default policy with
    those sites. `earlier` is the last verdict's `lasting`: those reasons go on counting, so a new
    image, model or detail cannot lower the case. A reason that rests on a histology result, a
    decision or a guess lasts only until a person corrects that.
    """
    if isinstance(policy, Sites):
        policy = _default_policy(policy)
    case = Facts(findings, context, record, policy)
    reasons = _apply_rules(case)

    correctable = case.correctable
    firm = _apply_rules(case.without_correctable()) if correctable else reasons
    provisional = [replace(each, rests_on=correctable) for each in reasons if each not in firm]
    uncorrected = [each for each in earlier if set(each.rests_on) <= set(correctable)]
    lasting = _merge([*firm, *provisional], uncorrected)

    counted = [*reasons, *lasting]
    priority = min((reason.priority for reason in counted), key=lambda each: each.order)
    danger = max(reason.danger for reason in counted) if case.assessed else None
    return Verdict(priority, danger, tuple(reasons), tuple(lasting))


def still_standing(earlier: Sequence[Reason], case: Facts, old_policy: Policy) -> list[Reason]:
    """The lasting reasons that are left once a person has changed the policy to the case's own.

    The change withdraws the reasons of a rule that is now off, or that applied under the old policy
    and does not under the new. What an earlier model or referral gave rise to stays.
    """
    before = {reason.rule for reason in _apply_rules(replace(case, policy=old_policy))}
    after = {reason.rule for reason in _apply_rules(case)}
    withdrawn = (before - after) | set(case.policy.rules_off)
    return [reason for reason in earlier if reason.rule not in withdrawn]


@cache
def _default_policy(sites: Sites) -> Policy:
    return Policy.with_sites(sites)


def _apply_rules(case: Facts) -> list[Reason]:
    """Never empty, since a case either is assessed or is not."""
    model_danger = danger_of(case.findings) if case.findings else 0
    reasons = []
    for rule in RULES.values():
        if rule.optional and rule.name in case.policy.rules_off:
            continue
        for grounds in rule.test(case):
            # Combined like two independent chances, so the model still orders equal grounds.
            danger = model_danger + grounds.danger * max(0, 1 - model_danger)
            reasons.append(Reason(rule.name, rule.priority, danger, rule.wording, grounds.details))
    return sorted(reasons, key=lambda reason: reason.priority.order)


def _merge(current: Sequence[Reason], earlier: Sequence[Reason]) -> list[Reason]:
    """Each rule's latest reasons, with the highest danger that the rule has ever given."""

    def key(reason: Reason) -> tuple[str, ...]:
        return reason.rule, *reason.rests_on

    highest: dict[tuple[str, ...], float] = defaultdict(float)
    for reason in earlier:
        highest[key(reason)] = max(reason.danger, highest[key(reason)])
    renewed = [
        replace(reason, danger=max(reason.danger, highest[key(reason)]))
        for reason in current
        if reason.priority is not Priority.UNASSESSED  # it ends with the first assessment
    ]
    applying = set(map(key, current))
    return renewed + [reason for reason in earlier if key(reason) not in applying]
