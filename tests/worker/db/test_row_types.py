"""mypy takes each query's row type on trust, so these tests compare it with real rows."""

from datetime import UTC, datetime
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

import pytest
from pydantic import TypeAdapter

from tests.builders import (
    add_histology,
    assess,
    decide,
    findings,
    give_role,
    jpeg,
    lease_jobs,
    queue,
    record,
    with_signs,
)
from triage.context import FIELD_TYPES
from worker.accounts import issue_token
from worker.db import accounts, audit, entries, feed, models, reviews, statistics, worklist_pages
from worker.db.worklist_pages import CaseRow, Filters, View

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


def check(value, kind):
    if get_origin(kind) is UnionType and value is not None:
        check(value, get_args(kind)[0])
    elif get_origin(kind) is list:
        for item in value:
            check(item, get_args(kind)[0])
    elif get_origin(kind) is dict:
        for item in value.values():
            check(item, get_args(kind)[1])
    elif is_typeddict(kind):
        check_row(value, kind)
    elif value is None:
        assert kind is Any or kind is object or type(None) in get_args(kind)
    else:
        # An enum is stored as its text, and every other value must have exactly its type.
        TypeAdapter(kind).validate_python(value, strict=not issubclass(kind, str))


def check_row(row, kind):
    columns = get_type_hints(kind)
    if kind in (entries.WorklistEntry, entries.CaseDetails):
        columns |= FIELD_TYPES
    assert type(row) is dict
    assert set(columns) - kind.__optional_keys__ <= set(row) <= set(columns)
    for name, value in row.items():
        check(value, columns[name])


def check_rows(rows, kind):
    rows = list(rows)
    assert rows
    check(rows, list[kind])


@pytest.fixture
def database(client):
    """It has a waiting case, an assessed one, and a discharged one that turned out to be a BCC."""
    for case_id in ("assessed", "missed"):
        client.submit(case_id, jpeg(), patient_id="P", age=70, site="back", size_mm=4.5)
    found = {"assessed": with_signs(findings(melanoma=0.9)), "missed": findings()}
    assess(client, **found)
    give_role(client, "other", "shadow")
    queue(client)
    record(client, lease_jobs(client, version="other"), found)
    decide(client, "missed", "discharge", "nevus")
    add_histology(client, "missed", "bcc")
    client.submit("waiting", jpeg())
    return client.service.database


def test_the_client_returns_plain_dicts_of_their_declared_types(client, database):
    check_rows(client.worklist(), entries.WorklistEntry)
    check_rows(client.second_looks(), entries.SecondLook)
    check_rows(map(client.case, ["assessed", "missed", "waiting"]), entries.CaseDetails)


def test_every_other_query_returns_rows_of_its_declared_type(database):
    database.write(lambda c: accounts.add(c, "portal", "intake", None))
    database.write(lambda c: issue_token(c, "portal"))
    check_row(database.write(lambda c: feed.read_feed(c, 0, 100, None)), feed.FeedPage)
    with database.reading() as connection:
        check_rows(accounts.all_accounts(connection), accounts.Account)
        check_row(accounts.find_enabled(connection, "portal"), accounts.Credentials)
        check_rows(accounts.api_tokens(connection), accounts.ApiToken)
        check_rows(audit.read(connection, 100), audit.AuditRow)
        check_rows(models.all_models(connection), models.ModelRow)
        check_rows(reviews.compared_with(connection, "other"), reviews.ComparedCase)

        for view in (View.OPEN, View.CLOSED):
            rows, _more = worklist_pages.read_page(connection, Filters(view))
            check_rows(rows, CaseRow)
        check_rows(worklist_pages.read_case_and_others(connection, "missed", "P"), CaseRow)

        check_rows(statistics.backlog(connection).values(), statistics.Backlog)
        check_rows(statistics.waiting_times(connection, LONG_AGO).values(), statistics.WaitingTimes)
        check_rows(statistics.agreement(connection, LONG_AGO), statistics.Agreement)
        check_rows(statistics.cancers_placed_in_routine(connection), statistics.MissedCancer)
        check_row(statistics.queue(connection), statistics.JobCounts)
