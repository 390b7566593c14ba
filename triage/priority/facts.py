"""Everything that is known of a case, as the rules see it."""

from dataclasses import dataclass, replace
from functools import cached_property

from triage.context import Context
from triage.diagnoses import Diagnosis, Risk
from triage.findings import Findings
from triage.priority.phrases import cancers_named
from triage.priority.policy import Policy
from triage.priority.risks import Suspicion, suspicions

_NOTHING_GIVEN = Context()


@dataclass(frozen=True)
class CaseRecord:
    """What a hospital knows of a case beyond its findings and the referrer's fields."""

    histology: Diagnosis | None = None
    readers_diagnosis: Diagnosis | None = None
    """That of the decision which stands."""
    readers_suspicion: Diagnosis | None = None
    """A cancer that a reader named when asking for a retake or a second opinion."""
    referred_before: bool = False
    image_unread: bool = False
    """An image was sent that may be a good one, and the model could not be given it."""
    image_sites: tuple[str, ...] = ()
    """The sites that single images were sent with."""
    other_texts: tuple[str, ...] = ()
    """What the referral says in fields that we do not know."""
    guessed: frozenset[str] = frozenset()
    """The context's fields whose text was unclear, and was read the cautious way."""


@dataclass(frozen=True)
class Facts:
    findings: Findings | None
    """None before the first assessment."""
    context: Context
    record: CaseRecord
    policy: Policy

    @property
    def assessed(self) -> bool:
        return self.findings is not None and self.findings.risk is not None

    @cached_property
    def model_suspects(self) -> dict[Risk, Suspicion]:
        """The risks that reach their thresholds, the likeliest first."""
        return suspicions(self.findings) if self.findings else {}

    @cached_property
    def referrer_suspects(self) -> list[Risk]:
        return cancers_named(self.context.suspected_diagnosis or "")

    @cached_property
    def sites(self) -> list[str]:
        """Every site that the case has been sent with. Several rows' sites are joined by "; "."""
        named = [*(self.context.site or "").split("; "), *self.record.image_sites]
        return [site for site in dict.fromkeys(named) if site]

    @property
    def correctable(self) -> list[str]:
        """The statements that a person may yet correct: histology, a decision, and our guesses."""
        record = self.record
        statements = [f"guessed {name}" for name in sorted(record.guessed)]
        if record.histology:
            statements.append(f"histology {record.histology}")
        if record.readers_diagnosis:
            statements.append(f"diagnosis {record.readers_diagnosis}")
        return statements

    def without_correctable(self) -> "Facts":
        record = self.record
        not_given = {name: getattr(_NOTHING_GIVEN, name) for name in record.guessed}
        return replace(
            self,
            context=replace(self.context, **not_given),
            record=replace(record, histology=None, readers_diagnosis=None, guessed=frozenset()),
        )
