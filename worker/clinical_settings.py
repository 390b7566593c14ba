"""The clinical settings, which live once, in the database, with every change on record.

A person changes them by command, and that may lower cases. A process may also bring values in
its environment. Those can fill in or tighten a setting that no person has set, and lower nothing.
"""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from difflib import get_close_matches
from functools import cached_property, lru_cache

from pydantic import ValidationError
from sqlalchemy import Connection

from triage.priority import Policy
from triage.priority.rules import RULES
from worker.db import audit
from worker.db.clinical_settings import Change, add_change, load_changes
from worker.db.database import Database, Lock, lock
from worker.errors import SettingsError

Values = Mapping[str, object]

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PolicyHistory:
    changes: Sequence[Change] = ()

    @property
    def version(self) -> int:
        return self.changes[-1].version if self.changes else 0

    @cached_property
    def policy(self) -> Policy:
        return _policy_from(self.values)

    @property
    def values(self) -> dict[str, object]:
        """The settings that are not left to their defaults."""
        latest = {name: value for each in self.changes for name, value in each.settings.items()}
        return {name: value for name, value in latest.items() if value is not None}

    @property
    def set_by_hand(self) -> set[str]:
        return {name for change in self.changes if change.by_hand for name in change.settings}

    def replaced_by_a_person(self, version: int | None) -> Policy | None:
        """The policy of that version, if a person has changed the settings since."""
        since = version or 0
        if not any(change.by_hand and change.version > since for change in self.changes):
            return None
        return PolicyHistory([each for each in self.changes if each.version <= since]).policy

    def after(self, settings: Values) -> "PolicyHistory":
        """As it would be if a person set these. Raises if they are not valid."""
        change = Change(self.version + 1, datetime.now(UTC), "", True, _checked(self, settings))
        return PolicyHistory([*self.changes, change])


def load_policy(connection: Connection) -> PolicyHistory:
    return PolicyHistory(load_changes(connection))


def hold_policy(connection: Connection) -> PolicyHistory:
    """No change can commit until this transaction ends, so a change never overlooks a case."""
    lock(connection, Lock.CLINICAL_SETTINGS, shared=True)
    return load_policy(connection)


def change_by_hand(connection: Connection, settings: Values, actor: str) -> None:
    """A value of None goes back to the default."""
    lock(connection, Lock.CLINICAL_SETTINGS)
    _record(connection, _checked(load_policy(connection), settings), actor, by_hand=True)


def adopt_environment(database: Database, wanted: Values) -> None:
    """Stores what it may of a process's own values, and warns of each that is not in force."""
    if not wanted:
        return

    def adopt(connection: Connection) -> None:
        lock(connection, Lock.CLINICAL_SETTINGS)
        settings = _adoptable(load_policy(connection), wanted)
        if settings:
            _record(connection, settings, audit.local_user(), by_hand=False)

    if _adoptable(database.read(load_policy), wanted):
        database.write(adopt)
    in_force = database.read(load_policy).policy
    for name, value in wanted.items():
        if not _same(getattr(in_force, name), value):
            cause = (
                f"TRIAGE_{name.upper()} disagrees with the database, whose value is used; "
                f"unset it, or run `bcc-triage settings set {name} VALUE`"
            )
            _log.warning("clinical_setting_disagrees", extra={"cause": cause})


def as_text(value: object) -> str:
    """As `settings set` would take it."""
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return f"{value:g}" if isinstance(value, float) else str(value)


def _adoptable(history: PolicyHistory, wanted: Values) -> dict[str, object]:
    stored = history.values
    settings = {}
    for name in wanted.keys() - history.set_by_hand:
        value = _more_cautious(stored[name], wanted[name]) if name in stored else wanted[name]
        if name not in stored or not _same(stored[name], value):
            settings[name] = value
    try:
        return _checked(history, settings)
    except SettingsError:
        return {}  # they do not fit the stored ones, which stay


def _more_cautious(stored: object, wanted: object) -> object:
    """The shorter time, or both lists of sites."""
    if isinstance(stored, list) and isinstance(wanted, tuple):
        return list(dict.fromkeys([*stored, *wanted]))
    assert isinstance(stored, float | int)
    assert isinstance(wanted, float | int)
    return min(stored, wanted)


def _same(one: object, other: object) -> bool:
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return set(one) == set(other)
    return one == other


def _checked(history: PolicyHistory, settings: Values) -> dict[str, object]:
    """The same settings, in the form in which they are stored."""
    for name in settings.keys() - Policy.model_fields.keys():
        meant = get_close_matches(name, Policy.model_fields, n=1)
        hint = f"{meant[0]} is" if meant else "`bcc-triage settings` lists them"
        raise SettingsError(f"{name} is not a clinical setting; {hint}")
    merged = {**history.values, **settings}
    try:
        policy = Policy.model_validate({n: v for n, v in merged.items() if v is not None})
    except ValidationError as error:
        first = error.errors()[0]
        where = f"{first['loc'][0]}: " if first["loc"] else ""
        raise SettingsError(where + first["msg"].removeprefix("Value error, ")) from None
    for name in policy.rules_off if "rules_off" in settings else ():
        if name not in RULES or not RULES[name].optional:
            raise SettingsError(
                f"{name} is not a rule that can be switched off; see `bcc-triage settings rules`"
            )
    stored = policy.model_dump(mode="json")
    return {name: None if value is None else stored[name] for name, value in settings.items()}


def _record(connection: Connection, settings: Values, actor: str, *, by_hand: bool) -> None:
    add_change(connection, settings, actor, by_hand=by_hand)
    for name, value in settings.items():
        shown = "its default" if value is None else as_text(value) or "nothing"
        source = "" if by_hand else ", from the environment"
        audit.record(connection, actor, f"set {name} to {shown}{source}")


def _policy_from(values: Values) -> Policy:
    return _parse_policy(json.dumps(values, sort_keys=True))


@lru_cache(maxsize=32)
def _parse_policy(document: str) -> Policy:
    """Every write of a case needs the policy, and it seldom changes."""
    return Policy.model_validate_json(document)
