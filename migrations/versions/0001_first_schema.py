"""Cases and their worklist, the queue, reviews, and accounts."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0001"
down_revision = None

MOMENT = sa.DateTime(timezone=True)
JSON = sa.JSON().with_variant(JSONB(), "postgresql")
SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

WORKLIST = """
CREATE VIEW worklist AS
SELECT
    row_number() OVER (
        ORDER BY
            coalesce(c.retake_due_at > CURRENT_TIMESTAMP, FALSE),
            c.priority = 'urgent' DESC,
            CASE WHEN c.due_at < CURRENT_TIMESTAMP THEN c.due_at END NULLS LAST,
            c.priority_order,
            c.danger DESC NULLS FIRST,
            c.referred_at,
            c.arrival
    ) AS rank,
    c.case_id, c.status, c.priority, c.due_at, a.bcc_rule, a.patterns, a.risk,
    c.image_notes AS images, c.explanation, c.model_version, c.reason, c.problems, c.revision,
    c.referred_at, c.patient_id, c.age, c.sex, c.site, c.note, c.referrer_urgent, c.retake_due_at
FROM cases AS c
LEFT JOIN assessments AS a
    ON a.case_id = c.case_id
    AND a.revision = c.assessed_revision
    AND a.model_version = c.model_version
WHERE c.closed_at IS NULL
ORDER BY rank
"""


def _required(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in types.items()]


def _optional(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name, kind in types.items()]


def _of_a_case() -> sa.Column[str]:
    owner = sa.ForeignKey("cases.case_id", ondelete="CASCADE")
    return sa.Column("case_id", sa.Text, owner, nullable=False)


def _table(name: str, key: str, *columns: sa.Column[Any]) -> None:
    op.create_table(name, *columns, sa.PrimaryKeyConstraint(*key.split()))


def _index(table: str, columns: str, name: str = "", only: str = "", unique: bool = False) -> None:
    where = sa.text(only) if only else None
    op.create_index(
        name or f"ix_{table}_{columns}",
        table,
        columns.split(),
        unique=unique,
        postgresql_where=where,
        sqlite_where=where,
    )


def upgrade() -> None:
    _cases()
    _queue()
    _reading()
    _access()
    op.execute(WORKLIST)


def _cases() -> None:
    _table("facts", "name", *_required(name=sa.Text, value=sa.Text))
    _table(
        "models",
        "version",
        *_required(version=sa.Text, role=sa.Text, since=MOMENT, palette=JSON),
        *_optional(replaced=sa.Text),
    )
    _index("models", "role", "one_active_model", "role = 'active'", unique=True)
    _table(
        "cases",
        "arrival",
        sa.Column("case_id", sa.Text, nullable=False, unique=True),
        *_required(arrival=SERIAL, revision=sa.Integer, referred_at=MOMENT),
        *_optional(patient_id=sa.Text, age=sa.Integer, sex=sa.Text, site=sa.Text, note=sa.Text),
        *_required(referrer_urgent=sa.Boolean, problems=JSON, status=sa.Text),
        *_optional(assessed_revision=sa.Integer, model_version=sa.Text, checked_by=sa.Text),
        *_required(priority=sa.Text, priority_order=sa.Integer, held=sa.Boolean),
        *_required(due_at=MOMENT, reason=sa.Text, explanation=sa.Text, image_notes=JSON),
        *_optional(danger=sa.Double, closed_at=MOMENT, sender=sa.Text),
        *_optional(claimed_by=sa.Text, claimed_until=MOMENT, opinion_for=sa.Text),
        *_optional(retake_due_at=MOMENT, second_look=sa.Text),
        *_optional(review_id=sa.BigInteger, histology=sa.Text, suspicion=sa.Text),
    )
    _index("cases", "arrival", "open_cases", "closed_at IS NULL")
    _index("cases", "closed_at", "closed_cases", "closed_at IS NOT NULL")
    _index("cases", "arrival", "second_looks", "second_look IS NOT NULL")
    _index("cases", "histology", "cases_with_histology", "histology IS NOT NULL")
    _index("cases", "patient_id", "cases_of_a_patient")
    _table(
        "images",
        "case_id position",
        _of_a_case(),
        *_required(position=sa.Integer, name=sa.Text),
        *_optional(modality=sa.Text, digest=sa.Text, problem=sa.Text, mask=sa.Text),
    )
    _index("images", "digest")
    _index("images", "mask", "masks", "mask IS NOT NULL")
    _table("loose_images", "digest", *_required(digest=sa.Text))
    _table("submissions", "case_id fingerprint", _of_a_case(), *_required(fingerprint=sa.Text))
    _table(
        "assessments",
        "case_id revision model_version",
        _of_a_case(),
        sa.Column("model_version", sa.Text, sa.ForeignKey("models.version"), nullable=False),
        *_required(revision=sa.Integer, assessed_at=MOMENT, in_shadow=sa.Boolean, findings=JSON),
        *_optional(bcc_rule=sa.Boolean, patterns=JSON, risk=JSON),
        *_required(own_priority=sa.Text, priority=sa.Text, explanation=sa.Text),
    )
    _index("assessments", "assessed_at")
    for name, more in (("events", []), ("feed", _optional(position=sa.BigInteger))):
        happened = _required(id=SERIAL, at=MOMENT, event=sa.Text, detail=JSON)
        _table(name, "id", _of_a_case(), *happened, *more)
        _index(name, "case_id")
    _index("feed", "position", "feed_in_order", "position IS NOT NULL", unique=True)
    _index("feed", "id", "feed_to_number", "position IS NULL")


def _queue() -> None:
    _table(
        "jobs",
        "case_id shadow",
        _of_a_case(),
        *_required(shadow=sa.Text, lane=sa.Integer, queued_at=MOMENT, available_at=MOMENT),
        *_required(attempts=sa.Integer, delays=sa.Integer),
        *_optional(lease_token=sa.Text),
    )
    _index("jobs", "shadow lane queued_at", "jobs_in_order")
    _table(
        "passes",
        "id",
        *_required(id=SERIAL, selection=JSON, reached=sa.BigInteger, last=sa.BigInteger),
    )
    _table("workers", "name", *_required(name=sa.Text, seen_at=MOMENT, cannot_run=JSON))


def _reading() -> None:
    _table(
        "reviews",
        "id",
        _of_a_case(),
        *_required(id=SERIAL, revision=sa.Integer, at=MOMENT, reader=sa.Text, action=sa.Text),
        *_required(reply=sa.Text, patterns=JSON, priority=sa.Text),
        *_required(days_waited=sa.Double, on_time=sa.Boolean),
        *_optional(diagnosis=sa.Text, corrects=sa.BigInteger),
        *_optional(model_version=sa.Text, bcc_rule=sa.Boolean),
    )
    _index("reviews", "case_id")
    _index("reviews", "at")
    _index("reviews", "id", "reviews_of_routine", "priority = 'routine'")
    _table("skips", "case_id reader", _of_a_case(), *_required(reader=sa.Text, until=MOMENT))


def _access() -> None:
    _table(
        "accounts",
        "name",
        *_required(name=sa.Text, role=sa.Text, enabled=sa.Boolean),
        *_optional(password_hash=sa.Text),
    )
    _table(
        "tokens",
        "digest",
        sa.Column("account", sa.Text, sa.ForeignKey("accounts.name"), nullable=False),
        *_required(digest=sa.Text, created_at=MOMENT),
        *_optional(expires_at=MOMENT),
    )
    _table("login_attempts", "id", *_required(id=SERIAL, key=sa.Text, at=MOMENT))
    _index("login_attempts", "key")
    _table(
        "audit",
        "id",
        *_required(id=SERIAL, at=MOMENT, actor=sa.Text, action=sa.Text),
        *_optional(case_id=sa.Text),
    )
    _index("audit", "case_id")
