"""The four priorities."""

from enum import StrEnum


class Priority(StrEnum):
    """Most pressing first."""

    URGENT = "urgent"
    UNASSESSED = "unassessed"
    SOON = "soon"
    ROUTINE = "routine"

    @property
    def order(self) -> int:
        """0 for the most pressing."""
        return _ORDER[self]

    def outranks(self, other: "Priority") -> bool:
        return self.order < other.order


_ORDER = {priority: order for order, priority in enumerate(Priority)}
