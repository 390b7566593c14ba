"""What a rule is, and the reason that it gives when it applies."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from triage.priority.facts import Facts
from triage.priority.levels import Priority


@dataclass(frozen=True)
class Reason:
    """Stored as JSON. It carries its wording, so it can be read after its rule has changed."""

    rule: str
    priority: Priority
    danger: float
    wording: str
    details: Mapping[str, str] = field(default_factory=dict)
    rests_on: Sequence[str] = ()
    """The correctable statements that it was given under. It lapses if one of them is corrected."""

    @property
    def text(self) -> str:
        return self.wording.format_map(self.details)


class Grounds:
    """What a rule yields: the details for its wording, and any danger beyond the model's own."""

    def __init__(self, danger: float = 0, **details: object) -> None:
        self.danger = danger
        self.details = {name: str(value) for name, value in details.items()}


Test = Callable[[Facts], Iterator[Grounds]]


@dataclass(frozen=True)
class Rule:
    name: str
    priority: Priority
    wording: str
    test: Test
    optional: bool
    """Whether a hospital may switch it off."""
