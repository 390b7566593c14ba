"""The worklist and a case, laid out for a terminal."""

import shutil
import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime

import click

from triage.diagnoses import Diagnosis, Risk
from triage.explanation import POSSIBLE_BELOW
from triage.features.wording import notable_in
from triage.patterns import Pattern
from triage.priority import Priority, percent
from triage.signs import Sign
from worker.cases import ImageNote
from worker.cli.terminal import counted, printable
from worker.db.database import Entry
from worker.review.history import current_images, referral_fields, timeline

Rows = list[tuple[str, str]]

_COLOURS = {Priority.URGENT: "red", Priority.UNASSESSED: "magenta", Priority.SOON: "yellow"}
_RULE = {True: "met", False: "not met", None: "-"}
_WIDEST_ID = 32


def worklist_table(entries: Sequence[Entry]) -> str:
    """A line of figures for each case, with its explanation under it."""
    if not entries:
        return "No case is open.\n"
    now = datetime.now(UTC)
    rank_width = len(str(entries[-1]["rank"]))
    id_width = min(_WIDEST_ID, max(4, *(len(entry["case_id"]) for entry in entries)))
    line = f"{{:>{rank_width}}}  {{:10}}  {{:{id_width}}}  {{:16}}  {{:>5}}  {{:>8}}  {{:>5}}  {{}}"
    heading = line.format("#", "Priority", "Case", "Due", "BCC", "Melanoma", "SCC", "BCC rule")
    lines = [click.style(heading, bold=True)]
    wrapper = _wrapper(rank_width + 2)
    for entry in entries:
        figures = line.format(*_cells(entry, now))
        lines += [
            click.style(figures, fg=_COLOURS.get(entry["priority"]), bold=True),
            wrapper.fill(printable(entry["explanation"])),
            "",
        ]
    tally = Counter(entry["priority"] for entry in entries)
    shares = ", ".join(
        f"{tally[priority]:,} {priority}" for priority in Priority if tally[priority]
    )
    return "\n".join([*lines, f"{counted(len(entries), 'case')} shown: {shares}.\n"])


def _cells(entry: Entry, now: datetime) -> list[str]:
    risks = [
        percent(entry["risk"][risk]) if entry["risk"] else "-"
        for risk in (Risk.BCC, Risk.MELANOMA, Risk.SCC)
    ]
    last = _RULE[entry["bcc_rule"]]
    if entry["status"] != "assessed":
        last += f"  ({entry['status']})"
    if entry["retake_due_at"]:
        last += f"  (retake due {_local(entry['retake_due_at'])})"
    if (entry["retake_due_at"] or entry["due_at"]) < now:
        last += "  OVERDUE"
    due = _local(entry["due_at"])
    return [entry["rank"], entry["priority"], entry["case_id"], due, *risks, last]


def case_sheet(case: Entry) -> str:
    standing = (
        f"closed {_local(case['closed_at'])}" if case["closed_at"] else f"rank {case['rank']}"
    )
    title = f"{case['case_id']}: {case['priority']}, due {_local(case['due_at'])}, {standing}"
    lines = [click.style(title, fg=_COLOURS.get(case["priority"]), bold=True)]
    lines.append(_wrapper(0).fill(printable(case["explanation"])))
    wrapper = _wrapper(2, hanging=28)
    for heading, rows in _sections(case).items():
        if rows:
            lines += ["", click.style(heading, bold=True)]
            lines += [wrapper.fill(printable(f"{name:<26}  {value}")) for name, value in rows]
    return "\n".join(lines) + "\n"


def _sections(case: Entry) -> dict[str, Rows]:
    images = list(enumerate(current_images(case), start=1))
    return {
        "Referral": _referral(case),
        "Images": [
            (f"{number}. {image['name']}", _image_summary(image))
            for number, image in enumerate(case["images"], start=1)
        ],
        "Risks": _risks(case["risk"] or {}),
        "Differential": [
            (Diagnosis(each["diagnosis"]).label, f"{percent(each['probability']):>5}")
            for each in case["differential"] or ()
        ],
        "Signs": _found([sign for sign in Sign if sign.reliable], case["signs"] or {}),
        f"Patterns (BCC rule {_RULE[case['bcc_rule']]})": _found(Pattern, case["patterns"] or {}),
        "Main colours of the lesion": [
            (f"Image {number}", _colours(image.colours))
            for number, image in images
            if image.colours
        ],
        "Measurements (they do not set the priority)": [
            (f"Image {number}", "; ".join(notable_in(image.measurements)))
            for number, image in images
            if image.measurements and image.measurements.notable
        ],
        "History": [(_local(at), what) for at, what in timeline(case)],
    }


def _referral(case: Entry) -> Rows:
    rows = [("Referred", _local(case["referred_at"]))]
    if case["referred_again_at"]:
        rows.append(("Referred again", _local(case["referred_again_at"])))
    rows += referral_fields(case)
    if case["second_look"]:
        rows.append(("Second look", case["second_look"]))
    return [*rows, ("Status", f"{case['status']}, revision {case['revision']}")]


def _image_summary(image: ImageNote) -> str:
    sent_at = image.get("sent_at")
    sent = sent_at and f"sent {_local(datetime.fromisoformat(sent_at))}"
    return ", ".join(filter(None, [image["problem"] or image["modality"], sent]))


def _risks(risks: Mapping[str, float]) -> Rows:
    return [(risk.label, f"{percent(risks[risk]):>5}") for risk in Risk if risk in risks]


def _found(names: Iterable[Pattern | Sign], found: Mapping[str, Entry]) -> Rows:
    return [
        (name.label, f"{percent(found[name]['probability']):>5}  {_presence(**found[name])}")
        for name in names
        if name in found
    ]


def _colours(shares: Mapping[str, float]) -> str:
    largest_first = sorted(shares, key=lambda colour: -shares[colour])
    return ", ".join(f"{colour} {shares[colour]:.0%}" for colour in largest_first)


def _presence(probability: float, present: bool) -> str:
    if not present:
        return ""
    return "possible" if probability < POSSIBLE_BELOW else "present"


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def _wrapper(indent: int, hanging: int = 0) -> textwrap.TextWrapper:
    width = max(50, min(120, shutil.get_terminal_size((100, 24)).columns))
    return textwrap.TextWrapper(
        width, " " * indent, " " * (indent + hanging), break_on_hyphens=False
    )
