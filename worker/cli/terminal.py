"""Writing users' text to a terminal as text."""

import re

import click

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return _CONTROLS.sub(" ", text)


def tell(message: str) -> None:
    """Progress and remarks go to standard error, which leaves standard output to the data."""
    click.echo(printable(message), err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
