import re

import pytest
from fastapi import APIRouter

from tests.builders import assess, count, execute, findings, invoke, jpeg
from worker.web import api, case, login, monitoring, pictures, worklist

OPEN = {"/login", "/healthz", "/openapi.json"}
EVERY_ROUTE = [
    (method, route.path_format)
    for module in (api, case, login, monitoring, pictures, worklist)
    for route in module.router.routes
    for method in route.methods
]


def filled(path):
    return path.format(case_id="SECRET", number=1, name="ulceration")


def may(role, method, path):
    if path == "/audit":
        return role == "admin"
    if (method, path) == ("POST", "/api/cases"):
        return role != "reader"
    return role != "intake" or path.startswith(("/api", "/metrics", "/logout"))


def test_the_list_of_routes_is_whole(app):
    routers = [getattr(route, "original_router", None) for route in app.routes]
    direct = {r.path for r, router in zip(app.routes, routers, strict=True) if router is None}
    included = {r.path_format for x in routers if isinstance(x, APIRouter) for r in x.routes}
    assert direct | included == {path for _, path in EVERY_ROUTE} | OPEN | {"/static"}


def test_every_route_as_a_stranger_and_as_each_role(client, visitor):
    client.submit("SECRET", jpeg(), patient_id="SECRET")
    stranger = visitor()
    callers = {role: visitor(role, role, token=True) for role in ("intake", "reader", "admin")}
    for method, path in (route for route in EVERY_ROUTE if route[1] not in OPEN):
        for headers in ({}, {"Authorization": "Bearer guess"}):
            answer = stranger.request(method, filled(path), headers=headers)
            assert answer.status_code == (401 if path.startswith(("/api", "/metrics")) else 303), (
                path
            )
            assert "SECRET" not in answer.text
        for role, caller in callers.items():
            answer = caller.request(method, filled(path), headers={"X-CSRF-Token": caller.csrf()})
            assert answer.status_code < 500
            assert (answer.status_code not in (401, 403)) == may(role, method, path), (role, path)
    for path in OPEN:
        assert stranger.get(path).status_code == 200
        assert "SECRET" not in stranger.get(path).text


def test_no_form_is_taken_without_the_pages_token_and_the_api_takes_no_cookie(client, visitor):
    client.submit("SECRET", jpeg())
    admin = visitor("ada", "admin")
    for method, path in EVERY_ROUTE:
        if path.startswith("/api"):
            assert admin.request(method, filled(path)).status_code == 401
        elif method == "POST":
            assert admin.post(filled(path), data={"csrf": "guessé"}).status_code == 403, path


def test_the_first_start_says_how_to_make_an_account(visitor):
    assert "bcc-triage account add" in visitor().get("/login").text
    visitor("ada")
    assert "account add" not in visitor().get("/login").text


def test_guessing_is_throttled_without_locking_the_owner_out(client, visitor):
    visitor("ada")
    guesser = visitor(client=("192.0.2.1", 1))
    assert [guesser.log_in("Ada", "guess").status_code for _ in range(6)] == [401] * 5 + [429]
    assert guesser.log_in("ada").status_code == 429
    assert visitor().log_in("ada").status_code == 303
    execute(client, "UPDATE login_attempts SET at = '2020-01-01 00:00:00'")
    assert guesser.log_in("ada").status_code == 303


@pytest.mark.parametrize(
    "target", ["//elsewhere.invalid", "/\\elsewhere.invalid", "https://x.invalid"]
)
def test_logging_in_leads_only_to_our_own_pages(visitor, target):
    assert visitor("ada").log_in("ada", next=target).headers["location"] == "/"


def test_a_session_ends_at_logout_at_its_time_and_with_its_account(client, visitor):
    ada, bob, cy = map(visitor, ("ada", "bob", "cy"))
    stolen = visitor(cookies=dict(ada.cookies))
    assert stolen.get("/").status_code == 200
    ada.send_form("/logout")
    execute(client, "UPDATE tokens SET expires_at = '2020-01-01 00:00:00' WHERE account = 'bob'")
    invoke(
        "account",
        "change",
        "cy",
        "--disable",
        TRIAGE_DATABASE_URL=client.service.settings.database_url,
    )
    assert [each.get("/").status_code for each in (stolen, bob, cy)] == [303] * 3


def test_accounts_and_tokens_from_the_command_line(client, visitor, monkeypatch):
    monkeypatch.setenv("TRIAGE_DATABASE_URL", client.service.settings.database_url or "")
    assert (
        "12 characters"
        in invoke("account", "add", "Ada", "--role", "admin", input="short\n").stderr
    )
    invoke("account", "add", "Ada", "--role", "admin", input="correct horse battery\n")
    assert "already" in invoke("account", "add", "ada", "--role", "intake").stderr
    assert visitor().log_in("ADA").status_code == 303
    secret = invoke("account", "add", "portal", "--role", "intake").stdout.strip()
    portal = visitor(headers={"Authorization": f"Bearer {secret}"})
    assert portal.get("/api/worklist").status_code == 200
    assert count(client, f"tokens WHERE digest = '{secret}'") == 0
    invoke("token", "revoke", invoke("token", "list").stdout.split()[0])
    assert portal.get("/api/worklist").status_code == 401
    assert invoke("account", "list").stdout == "ada\tadmin\nportal\tintake\n"


def test_pages_are_not_cached_or_framed_and_load_nothing_from_elsewhere(client, visitor):
    client.submit("A", jpeg())
    assess(client, A=findings(["ulceration"]))
    admin = visitor("ada", "admin", base_url="https://testserver")
    assert re.search("httponly.*secure", admin.log_in("ada").headers["set-cookie"])
    for path in ("/", "/cases/A", "/cases/A/report", "/monitoring", "/audit", "/cases/B"):
        answer = admin.get(path)
        assert answer.headers["cache-control"] == "no-store"
        assert "default-src 'none'" in answer.headers["content-security-policy"]
        assert not re.search(r"https?:|style=|<style| on\w+=|<script>", answer.text)


def test_the_audit_trail_says_who_saw_and_decided_what(client, visitor):
    client.submit("A", jpeg())
    ada = visitor("ada")
    ada.get("/cases/A")
    ada.get("/cases/A/images/1")
    ada.send_form("/cases/A/decision", revision=1, action="clinic")
    trail = visitor("root", "admin").get("/audit?actor=ada&case=A").text
    assert re.findall("<td>ada</td><td>(.*?)</td>", trail) == [
        "reviewed: clinic",
        "saw image 1",
        "saw the case",
    ]
