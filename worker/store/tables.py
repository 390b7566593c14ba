"""The schema. `migrations/` builds it, and a test holds the two equal."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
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
    table,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

SCHEMA_REVISION = "0001"


class Moment(TypeDecorator[datetime]):
    """A time in UTC, also on SQLite, which keeps no zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


Json = JSON(none_as_null=True).with_variant(JSONB(none_as_null=True), "postgresql")
# SQLite numbers rows only in a column declared exactly INTEGER.
Serial = BigInteger().with_variant(Integer(), "sqlite")

metadata = MetaData()

models = Table(
    "models",
    metadata,
    Column("version", Text, primary_key=True),
    Column("active", Boolean, nullable=False),
    Column("activated_at", Moment, nullable=False),
    Index(
        "one_active_model",
        "active",
        unique=True,
        postgresql_where=text("active"),
        sqlite_where=text("active"),
    ),
)

cases = Table(
    "cases",
    metadata,
    Column("arrival", Serial, primary_key=True),
    Column("case_id", Text, nullable=False, unique=True),
    Column("revision", Integer, nullable=False),
    Column("referred_at", Moment, nullable=False),
    Column("patient_id", Text),
    Column("age", Integer),
    Column("sex", Text),
    Column("site", Text),
    Column("note", Text),
    Column("referrer_urgent", Boolean, nullable=False),
    Column("problems", Json, nullable=False),
    Column("status", Text, nullable=False),
    Column("assessed_revision", Integer),
    Column("model_version", Text),
    Column("priority", Text, nullable=False),
    Column("priority_order", Integer, nullable=False),
    Column("held", Boolean, nullable=False),
    Column("danger", Double),
    Column("due_at", Moment, nullable=False),
    Column("reason", Text, nullable=False),
    Column("explanation", Text, nullable=False),
    Column("image_notes", Json, nullable=False),
    Column("closed_at", Moment),
    Index(
        "open_cases",
        "priority_order",
        "due_at",
        postgresql_where=text("closed_at IS NULL"),
        sqlite_where=text("closed_at IS NULL"),
    ),
)

images = Table(
    "images",
    metadata,
    Column("case_id", Text, ForeignKey("cases.case_id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("modality", Text),
    Column("digest", Text),
    Column("problem", Text),
)

submissions = Table(
    "submissions",
    metadata,
    Column("case_id", Text, ForeignKey("cases.case_id"), primary_key=True),
    Column("fingerprint", Text, primary_key=True),
)

jobs = Table(
    "jobs",
    metadata,
    Column("case_id", Text, ForeignKey("cases.case_id"), primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("lane", Integer, nullable=False),
    Column("queued_at", Moment, nullable=False),
    Column("available_at", Moment, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("lease_token", Text),
    Index("jobs_in_order", "lane", "queued_at"),
)

assessments = Table(
    "assessments",
    metadata,
    Column("case_id", Text, ForeignKey("cases.case_id"), primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("model_version", Text, ForeignKey("models.version"), primary_key=True),
    Column("assessed_at", Moment, nullable=False),
    Column("findings", Json, nullable=False),
    Column("bcc_rule", Boolean),
    Column("patterns", Json),
    Column("risk", Json),
    Column("priority", Text, nullable=False),
    Column("explanation", Text, nullable=False),
)

events = Table(
    "events",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("case_id", Text, ForeignKey("cases.case_id"), nullable=False, index=True),
    Column("at", Moment, nullable=False),
    Column("event", Text, nullable=False),
    Column("detail", Json, nullable=False),
)

current_assessment = (
    (assessments.c.case_id == cases.c.case_id)
    & (assessments.c.revision == cases.c.assessed_revision)
    & (assessments.c.model_version == cases.c.model_version)
)

listed_columns = (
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
)

worklist = table(
    "worklist", column("rank", Integer), *(column(c.name, c.type) for c in listed_columns)
)
"""The view of open cases. Its definition, and so the list's order, is in the migrations."""
