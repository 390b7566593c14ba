"""Logs: one JSON object a line from a service, and a plain line from a command.

An exception's text can quote a case, so only its type and its place in the code are kept.
"""

import json
import logging
import traceback
from datetime import UTC, datetime

_USUAL = {*vars(logging.makeLogRecord({})), "message", "color_message", "data"}


def log_as_a_service() -> None:
    _log_through(_Json())
    logging.captureWarnings(True)
    for name in ("worker", "celery.apps.worker"):
        logging.getLogger(name).setLevel(logging.INFO)


def log_as_a_command() -> None:
    _log_through(_Plain())


def _log_through(formatter: logging.Formatter) -> None:
    (handler := logging.StreamHandler()).setFormatter(formatter)
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)


def _details(record: logging.LogRecord) -> dict[str, object]:
    details = {name: value for name, value in vars(record).items() if name not in _USUAL}
    if record.exc_info and (error := record.exc_info[1]):
        frames = traceback.extract_tb(error.__traceback__)[-6:]
        details |= {"error": type(error).__name__, "at": [f"{f[0]}:{f[1]}" for f in frames]}
    return details


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        at = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": at, "level": record.levelname.lower(), "event": record.getMessage().strip()}
        return json.dumps(line | {"logger": record.name, **_details(record)}, default=str)


class _Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        event = record.getMessage()
        words = event.replace("_", " ") if event.isidentifier() else event
        return ": ".join([words, *map(str, _details(record).values())])
