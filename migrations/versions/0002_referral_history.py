"""The referrer's history, lasting reasons, clinical settings, dated images, signs and the order."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0002"
down_revision = "0001"

MOMENT = sa.DateTime(timezone=True)
JSON = sa.JSON().with_variant(JSONB(), "postgresql")
SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

# New columns go at the end, since Postgres then keeps the view's grants and what is built on it.
WORKLIST = """
SELECT
    row_number() OVER (
        ORDER BY
            c.priority = 'urgent' DESC,
            coalesce(c.retake_due_at > CURRENT_TIMESTAMP, FALSE),
            CASE WHEN c.due_at < CURRENT_TIMESTAMP THEN c.overdue_key END NULLS LAST,
            c.priority_order,
            c.danger DESC NULLS FIRST,
            c.due_at,
            c.arrival
    ) AS rank,
    c.case_id, c.status, c.priority, c.due_at, a.bcc_rule, a.patterns, a.risk,
    c.image_notes AS images, c.explanation, c.model_version, c.reason, c.problems, c.revision,
    c.referred_at, c.patient_id, c.age, c.sex, c.site, c.note, c.referrer_urgent, c.retake_due_at,
    a.signs, a.differential, c.referred_again_at, c.other_fields,
    c.referrer, c.suspected_diagnosis, c.seven_point_score, c.size_mm, c.growing, c.bleeding,
    c.immunosuppressed, c.previous_melanoma, c.date_of_birth
FROM cases AS c
LEFT JOIN assessments AS a
    ON a.case_id = c.case_id
    AND a.revision = c.assessed_revision
    AND a.model_version = c.model_version
WHERE c.closed_at IS NULL
ORDER BY rank
"""

NEW_COLUMNS: dict[str, dict[str, Any]] = {
    "cases": {
        "referrer": sa.Text,
        "suspected_diagnosis": sa.Text,
        "seven_point_score": sa.Integer,
        "size_mm": sa.Double,
        "growing": sa.Boolean,
        "bleeding": sa.Boolean,
        "immunosuppressed": sa.Boolean,
        "previous_melanoma": sa.Boolean,
        "date_of_birth": sa.Date,
        "referred_again_at": MOMENT,
        "overdue_key": MOMENT,
        "policy_version": sa.BigInteger,
        "danger_when_closed": sa.Double,
    },
    "images": {"site": sa.Text, "revision": sa.Integer, "sent_at": MOMENT},
    "assessments": {"signs": JSON, "differential": JSON},
}
NEW_REQUIRED_COLUMNS: dict[str, tuple[Any, Any]] = {
    "guessed": (JSON, "[]"),
    "other_fields": (JSON, "{}"),
    "lasting_reasons": (JSON, "[]"),
    "seen_before": (sa.Boolean, sa.false()),
}
CANCER_LABELS = {
    "bcc": "BCC",
    "melanoma": "melanoma",
    "scc": "invasive SCC",
    "scc_in_situ": "SCC in situ",
    "other_malignant": "another skin cancer",
}


def upgrade() -> None:
    for table, columns in NEW_COLUMNS.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind))
    for name, (kind, default) in NEW_REQUIRED_COLUMNS.items():
        op.add_column("cases", sa.Column(name, kind, nullable=False, server_default=default))
    op.create_table(
        "clinical_settings",
        sa.Column("version", SERIAL, primary_key=True),
        sa.Column("at", MOMENT, nullable=False),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("by_hand", sa.Boolean, nullable=False),
        sa.Column("settings", JSON, nullable=False),
    )

    is_sqlite = op.get_bind().dialect.name == "sqlite"
    _keep_each_priority(is_sqlite)
    _date_the_images()
    if is_sqlite:
        op.execute("DROP VIEW worklist")
        op.execute(f"CREATE VIEW worklist AS {WORKLIST}")
    else:
        op.execute(f"CREATE OR REPLACE VIEW worklist AS {WORKLIST}")


def _keep_each_priority(is_sqlite: bool) -> None:
    """A case's stored priority becomes a lasting reason, so that the new rules cannot lower it.

    A guess at urgency and a histology result are left to the rules, as a person may correct them.
    """
    array, record = (
        ("json_array", "json_object") if is_sqlite else ("jsonb_build_array", "jsonb_build_object")
    )
    is_guess = "problems ->> 'referrer_urgent' IS NOT NULL"
    if is_sqlite:
        is_guess = "json_extract(problems, '$.referrer_urgent') IS NOT NULL"
    labels = " ".join(f"WHEN '{name}' THEN '{label}'" for name, label in CANCER_LABELS.items())
    op.execute(f"""
        UPDATE cases SET
            overdue_key = due_at,
            danger_when_closed = CASE WHEN closed_at IS NOT NULL THEN danger END,
            guessed = CASE WHEN {is_guess} THEN {array}('referrer_urgent') ELSE {array}() END,
            lasting_reasons = CASE
                WHEN priority = 'unassessed' THEN {array}()
                WHEN {is_guess} AND reason LIKE 'the referrer marked it urgent%' THEN {array}()
                WHEN reason = 'histology found ' || CASE histology {labels} END THEN {array}()
                ELSE {array}({record}(
                    'rule', 'release_0_1',
                    'priority', priority,
                    'danger', coalesce(danger, 0),
                    'wording', '{{reason}}',
                    'details', {record}('reason', reason)
                ))
            END
    """)


def _date_the_images() -> None:
    """Each referral's event says how many images the case then had, so the first to count one."""
    cases = sa.table("cases", *map(sa.column, ("case_id", "site", "referred_at")))
    images = sa.table(
        "images", *map(sa.column, ("case_id", "position", "site", "revision", "sent_at"))
    )
    events = sa.table("events", sa.column("case_id"), sa.column("at"), sa.column("detail", JSON))
    counts_it = sa.and_(
        events.c.case_id == images.c.case_id,
        events.c.detail["images"].as_integer() > images.c.position,
    )

    def first(value: sa.ColumnElement[Any]) -> sa.ScalarSelect[Any]:
        return sa.select(sa.func.min(value)).where(counts_it).scalar_subquery()

    def of_its_case(value: sa.ColumnElement[Any]) -> sa.ScalarSelect[Any]:
        return sa.select(value).where(cases.c.case_id == images.c.case_id).scalar_subquery()

    brought_by = sa.func.coalesce(first(events.c.detail["revision"].as_integer()), 1)
    sent_at = sa.case((brought_by == 1, of_its_case(cases.c.referred_at)), else_=first(events.c.at))
    site = of_its_case(cases.c.site)
    op.execute(sa.update(images).values(site=site, revision=brought_by, sent_at=sent_at))
