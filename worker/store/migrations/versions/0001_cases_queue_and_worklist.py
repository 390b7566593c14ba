"""Cases, their queue, their assessments, and the worklist view."""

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
            c.priority = 'urgent' DESC,
            CASE WHEN c.due_at < CURRENT_TIMESTAMP THEN c.due_at END NULLS LAST,
            c.priority_order,
            c.danger DESC NULLS FIRST,
            c.referred_at,
            c.arrival
    ) AS rank,
    c.case_id, c.status, c.priority, c.due_at, a.bcc_rule, a.patterns, a.risk,
    c.image_notes AS images, c.explanation, c.model_version, c.reason, c.problems, c.revision,
    c.referred_at, c.patient_id, c.age, c.sex, c.site, c.note, c.referrer_urgent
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
    return sa.Column("case_id", sa.Text, sa.ForeignKey("cases.case_id"), nullable=False)


def _where(condition: str) -> dict[str, Any]:
    return {"postgresql_where": sa.text(condition), "sqlite_where": sa.text(condition)}


def upgrade() -> None:
    op.create_table(
        "models",
        *_required(version=sa.Text, active=sa.Boolean, activated_at=MOMENT),
        sa.PrimaryKeyConstraint("version"),
    )
    op.create_index("one_active_model", "models", ["active"], unique=True, **_where("active"))
    op.create_table(
        "cases",
        *_required(arrival=SERIAL, case_id=sa.Text, revision=sa.Integer, referred_at=MOMENT),
        *_optional(patient_id=sa.Text, age=sa.Integer, sex=sa.Text, site=sa.Text, note=sa.Text),
        *_required(referrer_urgent=sa.Boolean, problems=JSON, status=sa.Text),
        *_optional(assessed_revision=sa.Integer, model_version=sa.Text),
        *_required(priority=sa.Text, priority_order=sa.Integer, held=sa.Boolean),
        *_optional(danger=sa.Double),
        *_required(due_at=MOMENT, reason=sa.Text, explanation=sa.Text, image_notes=JSON),
        *_optional(closed_at=MOMENT),
        sa.PrimaryKeyConstraint("arrival"),
        sa.UniqueConstraint("case_id"),
    )
    op.create_index(
        "open_cases", "cases", ["priority_order", "due_at"], **_where("closed_at IS NULL")
    )
    op.create_table(
        "images",
        _of_a_case(),
        *_required(position=sa.Integer, name=sa.Text),
        *_optional(modality=sa.Text, digest=sa.Text, problem=sa.Text),
        sa.PrimaryKeyConstraint("case_id", "position"),
    )
    op.create_table(
        "submissions",
        _of_a_case(),
        *_required(fingerprint=sa.Text),
        sa.PrimaryKeyConstraint("case_id", "fingerprint"),
    )
    op.create_table(
        "jobs",
        _of_a_case(),
        *_required(revision=sa.Integer, lane=sa.Integer, queued_at=MOMENT),
        *_required(available_at=MOMENT, attempts=sa.Integer),
        *_optional(lease_token=sa.Text),
        sa.PrimaryKeyConstraint("case_id"),
    )
    op.create_index("jobs_in_order", "jobs", ["lane", "queued_at"])
    op.create_table(
        "assessments",
        _of_a_case(),
        *_required(revision=sa.Integer, model_version=sa.Text, assessed_at=MOMENT, findings=JSON),
        *_optional(bcc_rule=sa.Boolean, patterns=JSON, risk=JSON),
        *_required(priority=sa.Text, explanation=sa.Text),
        sa.PrimaryKeyConstraint("case_id", "revision", "model_version"),
        sa.ForeignKeyConstraint(["model_version"], ["models.version"]),
    )
    op.create_table(
        "events",
        sa.Column("id", SERIAL, primary_key=True),
        _of_a_case(),
        *_required(at=MOMENT, event=sa.Text, detail=JSON),
    )
    op.create_index("ix_events_case_id", "events", ["case_id"])
    op.execute(WORKLIST)
