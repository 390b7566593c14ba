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
from worker.db.entries import CaseDetails, Presence, WorklistEntry
from worker.review.history import current_images, referral_fields, timeline

Rows = list[tuple[str, str]]

_COLOURS: dict[str, str] = {
    Priority.URGENT: "red",
    Priority.UNASSESSED: "magenta",
    Priority.SOON: "yellow",
}
_RULE = {True: "met", False: "not met", None: "-"}
_WIDEST_ID = 32
_LABEL_WIDTH = 26


def worklist_table(entries: Sequence[WorklistEntry]) -> str:
    """Lays out a line of figures for each case, with its explanation under it."""
    if not entries:
        return "No case is open.\n"
    now = datetime.now(UTC)
    rank_width = len(str(entries[-1]["rank"]))
    longest_id = max(len(entry["case_id"]) for entry in entries)
    id_width = min(_WIDEST_ID, max(len("Case"), longest_id))

    def aligned(*cells: str) -> str:
        rank, priority, case_id, due, bcc, melanoma, scc, remarks = cells
        return (
            f"{rank:>{rank_width}}  {priority:10}  {case_id:{id_width}}  {due:16}  "
            f"{bcc:>5}  {melanoma:>8}  {scc:>5}  {remarks}"
        )

    heading = aligned("#", "Priority", "Case", "Due", "BCC", "Melanoma", "SCC", "BCC rule")
    lines = [click.style(heading, bold=True)]
    wrapper = _wrapper(rank_width + 2)
    for entry in entries:
        figures = aligned(*_cells(entry, now))
        lines.append(click.style(figures, fg=_COLOURS.get(entry["priority"]), bold=True))
        lines.append(wrapper.fill(printable(entry["explanation"])))
        lines.append("")

    tally = Counter(entry["priority"] for entry in entries)
    totals = [f"{tally[priority]:,} {priority}" for priority in Priority if tally[priority]]
    lines.append(f"{counted(len(entries), 'case')} shown: {', '.join(totals)}.")
    return "\n".join(lines) + "\n"


def _cells(entry: WorklistEntry, now: datetime) -> list[str]:
    risks = [
        percent(entry["risk"][risk]) if entry["risk"] else "-"
        for risk in (Risk.BCC, Risk.MELANOMA, Risk.SCC)
    ]
    remarks = [_RULE[entry["bcc_rule"]]]
    if entry["status"] != "assessed":
        remarks.append(f"({entry['status']})")
    if entry["retake_due_at"]:
        remarks.append(f"(retake due {_local(entry['retake_due_at'])})")
    deadline = entry["retake_due_at"] or entry["due_at"]
    if deadline < now:
        remarks.append("OVERDUE")
    due = _local(entry["due_at"])
    return [
        str(entry["rank"]),
        entry["priority"],
        entry["case_id"],
        due,
        *risks,
        "  ".join(remarks),
    ]


def case_sheet(case: CaseDetails) -> str:
    """Lays out one case under a title, with a section for each thing that is known of it."""
    place = f"closed {_local(case['closed_at'])}" if case["closed_at"] else f"rank {case['rank']}"
    title = f"{case['case_id']}: {case['priority']}, due {_local(case['due_at'])}, {place}"
    lines = [click.style(title, fg=_COLOURS.get(case["priority"]), bold=True)]
    lines.append(_wrapper(0).fill(printable(case["explanation"])))
    wrapper = _wrapper(2, hanging=_LABEL_WIDTH + 2)
    for heading, rows in _sections(case).items():
        if rows:
            lines += ["", click.style(heading, bold=True)]
        for label, text in rows:
            lines.append(wrapper.fill(printable(f"{label:<{_LABEL_WIDTH}}  {text}")))
    return "\n".join(lines) + "\n"


def _sections(case: CaseDetails) -> dict[str, Rows]:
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
        "Signs": _presences([sign for sign in Sign if sign.reliable], case["signs"] or {}),
        f"Patterns (BCC rule {_RULE[case['bcc_rule']]})": _presences(
            Pattern, case["patterns"] or {}
        ),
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


def _referral(case: CaseDetails) -> Rows:
    rows = [("Referred", _local(case["referred_at"]))]
    if case["referred_again_at"]:
        rows.append(("Referred again", _local(case["referred_again_at"])))
    rows += referral_fields(case)
    if case["second_look"]:
        rows.append(("Second look", case["second_look"]))
    return [*rows, ("Status", f"{case['status']}, revision {case['revision']}")]


def _image_summary(image: ImageNote) -> str:
    parts = []
    description = image["problem"] or image["modality"]
    if description:
        parts.append(description)
    sent_at = image.get("sent_at")  # A case that release 0.1 closed does not have this key.
    if sent_at:
        parts.append(f"sent {_local(datetime.fromisoformat(sent_at))}")
    return ", ".join(parts)


def _risks(risks: Mapping[str, float]) -> Rows:
    return [(risk.label, f"{percent(risks[risk]):>5}") for risk in Risk if risk in risks]


def _presences(names: Iterable[Pattern | Sign], found: Mapping[str, Presence]) -> Rows:
    return [(name.label, _presence(found[name])) for name in names if name in found]


def _colours(shares: Mapping[str, float]) -> str:
    largest_first = sorted(shares, key=lambda colour: -shares[colour])
    return ", ".join(f"{colour} {shares[colour]:.0%}" for colour in largest_first)


def _presence(presence: Presence) -> str:
    probability = presence["probability"]
    verdict = ""
    if presence["present"]:
        verdict = "possible" if probability < POSSIBLE_BELOW else "present"
    return f"{percent(probability):>5}  {verdict}"


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def _wrapper(indent: int, hanging: int = 0) -> textwrap.TextWrapper:
    terminal_width = shutil.get_terminal_size((100, 24)).columns
    return textwrap.TextWrapper(
        width=max(50, min(120, terminal_width)),
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + hanging),
        break_on_hyphens=False,
    )
