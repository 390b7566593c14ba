"""Logs: one JSON object a line from a service, and a plain line from a command.

An exception's text can quote a case, so only its type and its place in the code are kept.
"""

import json
import logging
import traceback
from datetime import UTC, datetime

_STANDARD_ATTRIBUTES = {*vars(logging.makeLogRecord({})), "message", "color_message", "data"}


def log_as_a_service() -> None:
    _log_through(_JsonFormatter())
    logging.captureWarnings(True)
    for name in ("worker", "celery.apps.worker"):
        logging.getLogger(name).setLevel(logging.INFO)


def log_as_a_command() -> None:
    _log_through(_PlainFormatter())


def _log_through(formatter: logging.Formatter) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(formatter)
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)


def _details(record: logging.LogRecord) -> dict[str, object]:
    details = {
        name: value for name, value in vars(record).items() if name not in _STANDARD_ATTRIBUTES
    }
    error = record.exc_info[1] if record.exc_info else None
    if error:
        frames = traceback.extract_tb(error.__traceback__)[-6:]
        details["error"] = type(error).__name__
        details["at"] = [f"{frame.filename}:{frame.lineno}" for frame in frames]
    return details


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        at = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": at, "level": record.levelname.lower(), "event": record.getMessage().strip()}
        return json.dumps(line | {"logger": record.name, **_details(record)}, default=str)


class _PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        event = record.getMessage()
        words = event.replace("_", " ") if event.isidentifier() else event
        return ": ".join([words, *map(str, _details(record).values())])
