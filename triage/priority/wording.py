"""Figures and lists as they are written in a sentence."""

from collections.abc import Sequence


def percent(probability: float) -> str:
    """Never 0% or 100%, which would claim a certainty that the model does not have."""
    if probability < 0.001:
        return "<0.1%"
    if probability > 0.99:
        return ">99%"
    return f"{probability:.1%}" if probability < 0.0995 else f"{probability:.0%}"


def listed(names: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} and {names[-1]}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves "BCC" as it is."""
    return text[:1].upper() + text[1:]
