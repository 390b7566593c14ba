"""The schema. The migrations build it, and a test checks that the two agree."""

from datetime import UTC, date, datetime
from types import NoneType
from typing import Any, get_args

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    column,
    func,
    table,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from triage.context import FIELD_TYPES

SCHEMA_REVISION = "0002"


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no time zone, so it is put back on reading."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


Json = JSON(none_as_null=True).with_variant(JSONB(none_as_null=True), "postgresql")
# SQLite numbers rows only in a column declared exactly INTEGER.
Serial = BigInteger().with_variant(Integer(), "sqlite")

metadata = MetaData()


def _where(condition: str) -> dict[str, Any]:
    """Gives the options that make an index a partial one, on both databases."""
    return {"postgresql_where": text(condition), "sqlite_where": text(condition)}


def _referral_field(name: str) -> Column[Any]:
    """Makes the column for one field of `Context`, from the field's type."""
    sql_types = {str: Text, int: Integer, float: Double, bool: Boolean, date: Date}
    python_types = get_args(FIELD_TYPES[name]) or (FIELD_TYPES[name],)
    return Column(name, sql_types[python_types[0]], nullable=NoneType in python_types)


def _case_id_column(**options: Any) -> Column[str]:
    """Makes a column that refers to a case. The row is deleted with that case."""
    owner = ForeignKey("cases.case_id", ondelete="CASCADE")
    return Column("case_id", Text, owner, nullable=False, **options)


key_values = Table(
    "facts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

clinical_settings = Table(
    "clinical_settings",
    metadata,
    Column("version", Serial, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("actor", Text, nullable=False),
    Column("by_hand", Boolean, nullable=False),
    Column("settings", Json, nullable=False),
)

models = Table(
    "models",
    metadata,
    Column("version", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("since", Moment, nullable=False),
    Column("replaced", Text),
    Column("palette", Json, nullable=False),
    Index("one_active_model", "role", unique=True, **_where("role = 'active'")),
)

cases = Table(
    "cases",
    metadata,
    Column("arrival", Serial, primary_key=True),
    Column("case_id", Text, nullable=False, unique=True),
    Column("revision", Integer, nullable=False),
    Column("referred_at", Moment, nullable=False),
    *map(_referral_field, FIELD_TYPES),
    Column("guessed", Json, nullable=False),
    Column("other_fields", Json, nullable=False),
    Column("referred_again_at", Moment),
    Column("seen_before", Boolean, nullable=False),
    Column("problems", Json, nullable=False),
    Column("status", Text, nullable=False),
    Column("assessed_revision", Integer),
    Column("model_version", Text),
    Column("priority", Text, nullable=False),
    Column("priority_order", Integer, nullable=False),
    Column("held", Boolean, nullable=False),
    Column("danger", Double),
    Column("due_at", Moment, nullable=False),
    Column("overdue_key", Moment),
    Column("reason", Text, nullable=False),
    Column("lasting_reasons", Json, nullable=False),
    Column("policy_version", BigInteger),
    Column("explanation", Text, nullable=False),
    Column("image_notes", Json, nullable=False),
    Column("closed_at", Moment),
    Column("danger_when_closed", Double),
    Column("sender", Text),
    Column("checked_by", Text),
    Column("claimed_by", Text),
    Column("claimed_until", Moment),
    Column("opinion_for", Text),
    Column("retake_due_at", Moment),
    Column("second_look", Text),
    Column("review_id", BigInteger),
    Column("histology", Text),
    Column("suspicion", Text),
    Index("open_cases", "arrival", **_where("closed_at IS NULL")),
    Index("closed_cases", "closed_at", **_where("closed_at IS NOT NULL")),
    Index("second_looks", "arrival", **_where("second_look IS NOT NULL")),
    Index("cases_with_histology", "histology", **_where("histology IS NOT NULL")),
    Index("cases_of_a_patient", "patient_id"),
)

images = Table(
    "images",
    metadata,
    _case_id_column(primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("modality", Text),
    Column("digest", Text, index=True),
    Column("problem", Text),
    Column("mask", Text),
    Column("site", Text),
    Column("revision", Integer),
    Column("sent_at", Moment),
    Index("masks", "mask", **_where("mask IS NOT NULL")),
)

loose_images = Table("loose_images", metadata, Column("digest", Text, primary_key=True))
"""Stored files that no case may need any more."""

submissions = Table(
    "submissions",
    metadata,
    _case_id_column(primary_key=True),
    Column("fingerprint", Text, primary_key=True),
)

jobs = Table(
    "jobs",
    metadata,
    _case_id_column(primary_key=True),
    Column("shadow", Text, primary_key=True),
    Column("lane", Integer, nullable=False),
    Column("queued_at", Moment, nullable=False),
    Column("available_at", Moment, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("delays", Integer, nullable=False),
    Column("lease_token", Text),
    Index("jobs_in_order", "shadow", "lane", "queued_at"),
)

reprocessing_runs = Table(
    "passes",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("selection", Json, nullable=False),
    Column("reached", BigInteger, nullable=False),
    Column("last", BigInteger, nullable=False),
)
"""The unfinished runs. Each walks the cases in order of arrival, from `reached` up to `last`."""

workers = Table(
    "workers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("seen_at", Moment, nullable=False),
    Column("cannot_run", Json, nullable=False),
)

assessments = Table(
    "assessments",
    metadata,
    _case_id_column(primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("model_version", Text, ForeignKey("models.version"), primary_key=True),
    Column("assessed_at", Moment, nullable=False, index=True),
    Column("in_shadow", Boolean, nullable=False),
    Column("findings", Json, nullable=False),
    Column("bcc_rule", Boolean),
    Column("patterns", Json),
    Column("signs", Json),
    Column("differential", Json),
    Column("risk", Json),
    Column("own_priority", Text, nullable=False),
    Column("priority", Text, nullable=False),
    Column("explanation", Text, nullable=False),
)

events = Table(
    "events",
    metadata,
    Column("id", Serial, primary_key=True),
    _case_id_column(index=True),
    Column("at", Moment, nullable=False),
    Column("event", Text, nullable=False),
    Column("detail", Json, nullable=False),
)

feed = Table(
    "feed",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("position", BigInteger),
    _case_id_column(index=True),
    Column("at", Moment, nullable=False),
    Column("event", Text, nullable=False),
    Column("detail", Json, nullable=False),
    Index("feed_in_order", "position", unique=True, **_where("position IS NOT NULL")),
    Index("feed_to_number", "id", **_where("position IS NULL")),
)

reviews = Table(
    "reviews",
    metadata,
    Column("id", Serial, primary_key=True),
    _case_id_column(index=True),
    Column("revision", Integer, nullable=False),
    Column("at", Moment, nullable=False, index=True),
    Column("reader", Text, nullable=False),
    Column("diagnosis", Text),
    Column("action", Text, nullable=False),
    Column("reply", Text, nullable=False),
    Column("patterns", Json, nullable=False),
    Column("corrects", BigInteger),
    Column("priority", Text, nullable=False),
    Column("model_version", Text),
    Column("bcc_rule", Boolean),
    Column("days_waited", Double, nullable=False),
    Column("on_time", Boolean, nullable=False),
    Index("reviews_of_routine", "id", **_where("priority = 'routine'")),
)
"""The columns from `priority` onwards record how the case stood when it was first read."""

skips = Table(
    "skips",
    metadata,
    _case_id_column(primary_key=True),
    Column("reader", Text, primary_key=True),
    Column("until", Moment, nullable=False),
)

accounts = Table(
    "accounts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("password_hash", Text),
    Column("enabled", Boolean, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("account", Text, ForeignKey("accounts.name"), nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("expires_at", Moment),
)
"""An API token lasts until it is revoked. A browser's session is a token that expires."""

login_attempts = Table(
    "login_attempts",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("key", Text, nullable=False, index=True),
    Column("at", Moment, nullable=False),
)

audit = Table(
    "audit",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("case_id", Text, index=True),
)

next_due = func.coalesce(cases.c.retake_due_at, cases.c.due_at)
"""A case is overdue once this has passed."""

waiting_since = func.coalesce(cases.c.referred_again_at, cases.c.referred_at)

latest_review = reviews.c.id == cases.c.review_id

current_assessment = (
    (assessments.c.case_id == cases.c.case_id)
    & (assessments.c.revision == cases.c.assessed_revision)
    & (assessments.c.model_version == cases.c.model_version)
)

_fixed_columns = (
    cases.c.case_id,
    cases.c.status,
    cases.c.priority,
    cases.c.due_at,
    assessments.c.bcc_rule,
    assessments.c.patterns,
    assessments.c.risk,
    cases.c.image_notes.label("images"),
    cases.c.explanation,
    cases.c.model_version,
    cases.c.reason,
    cases.c.problems,
    cases.c.revision,
    cases.c.referred_at,
    cases.c.patient_id,
    cases.c.age,
    cases.c.sex,
    cases.c.site,
    cases.c.note,
    cases.c.referrer_urgent,
    cases.c.retake_due_at,
    assessments.c.signs,
    assessments.c.differential,
    cases.c.referred_again_at,
    cases.c.other_fields,
)
_fixed_names = {each.name for each in _fixed_columns}
listed_columns = (
    *_fixed_columns,
    *(cases.c[name] for name in FIELD_TYPES if name not in _fixed_names),
)
"""The worklist's columns. A new referral field comes last, where a migration can add it."""

worklist = table(
    "worklist", column("rank", Integer), *(column(c.name, c.type) for c in listed_columns)
)
"""The view of open cases. Its definition, and so the list's order, is in the migrations."""
