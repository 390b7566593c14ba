"""Showing how referrals would be read, without submitting them."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime

import click

from triage.local_terms import IGNORE, OTHER, LocalTerms
from worker.cli.terminal import counted, printable, tell
from worker.intake.attachments import name_of
from worker.intake.fields import read_details
from worker.intake.manifest import ColumnsRead
from worker.intake.referrals import DateOrder, Referral, Remark
from worker.intake.values import read_modality

_LONGEST_SHOWN = 100
_IN_WORDS = {OTHER: "not known; shown on the case", IGNORE: "ignored"}


def show_reading(
    items: Iterable[Referral | Remark], terms: LocalTerms, date_order: DateOrder | None
) -> int:
    """Returns the number of refusals."""
    referrals = refused = 0
    for item in items:
        if isinstance(item, Referral):
            referrals += 1
            lines = _referral_lines(replace(item, date_order=item.date_order or date_order), terms)
        else:
            refused += item.refusal
            lines = _remark_lines(item)
        for line in lines:
            click.echo(printable(line))
    tell(f"{counted(referrals, 'referral')} read. Nothing was submitted.")
    return refused


def _remark_lines(remark: Remark) -> Iterator[str]:
    if isinstance(remark, ColumnsRead):
        yield f"Columns of {remark.where}"
        width = max(map(len, remark.fields))
        for heading, field in remark.fields.items():
            yield f"  {heading:{width}}  ->  {_IN_WORDS.get(field, field)}"
    if remark.message:
        yield f"{'Not taken' if remark.refusal else 'Note'}: {remark.message}"


def _referral_lines(referral: Referral, terms: LocalTerms) -> Iterator[str]:
    details = read_details(referral, datetime.now(UTC), terms)
    yield f"Case {referral.case_id} ({referral.origin})"
    for attachment in referral.attachments:
        modality = read_modality(attachment.modality) or "the model decides its modality"
        is_there = isinstance(attachment.source, os.PathLike) and os.path.isfile(attachment.source)
        yield f"  image: {_shown(name_of(attachment))} ({modality if is_there else 'not found'})"
    for name, value in details.context.given.items():
        yield f"  {name}: {_shown(value)}"
    if "referred_at" in details.settled:
        yield f"  referred_at: {details.referred_at.astimezone():%Y-%m-%d %H:%M}"
    for name, text in details.other_fields.items():
        yield f"  {name} (not known): {_shown(text)}"
    for problem in details.problems.values():
        yield f"  Problem: {problem}"


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = f"{value:g}" if isinstance(value, float) else str(value)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."
