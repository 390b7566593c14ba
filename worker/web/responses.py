"""Rendering the page templates. All text is escaped, and times are in the server's time zone."""

from datetime import UTC, datetime, timedelta
from http import HTTPStatus

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from triage.diagnoses import Diagnosis, Risk
from triage.features.wording import notable_in
from triage.patterns import Pattern
from triage.priority import Priority, percent, suspects
from triage.priority.wording import capitalised
from worker.cases import Action
from worker.web.access import case_url, csrf_token


def _local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%d %b %Y, %H:%M}".lstrip("0")


def _span(length: timedelta) -> str:
    hours = abs(length) / timedelta(hours=1)
    if hours < 1:
        return f"{60 * hours:.0f} min"
    return f"{hours:.0f} h" if hours < 47.5 else f"{hours / 24:.0f} days"


_templates = Environment(
    loader=PackageLoader("worker.web"),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {kind.__name__: kind for kind in (Action, Diagnosis, Pattern, Priority, Risk)}
_templates.globals["suspects"] = suspects
_templates.filters |= {
    "case_url": case_url,
    "local": _local_time,
    "notable": notable_in,
    "percent": percent,
    "sentence": capitalised,
    "span": _span,
}


def page(request: Request, template: str, status: int = 200, **values: object) -> HTMLResponse:
    caller = getattr(request.state, "caller", None)
    # The worklist's background refresh must not use up a notice that the reader has yet to see.
    is_from_a_script = "x-csrf-token" in request.headers
    notice = None if is_from_a_script else request.session.pop("notice", None)
    common = {
        "me": caller,
        "notice": notice,
        "last_case_id": request.query_params.get("last"),
        "now": datetime.now(UTC),
        "here": request.url.path,
    }
    text = _templates.get_template(template).render(common, csrf=csrf_token(request), **values)
    return HTMLResponse(text, status)


def go_to(request: Request, url: str, notice: str | None = None) -> RedirectResponse:
    """Redirects the browser. The notice goes in the cookie, so it must not describe a patient."""
    if notice:
        request.session["notice"] = notice
    return RedirectResponse(url, HTTPStatus.SEE_OTHER)
