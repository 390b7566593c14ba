import re

import pytest
from starlette.testclient import TestClient

from worker.accounts import hash_password, issue_token
from worker.db import accounts
from worker.web.app import create_app

PASSWORD = "correct horse battery"
HASH = hash_password(PASSWORD)


class Visitor(TestClient):
    def csrf(self, path="/login"):
        return re.search('name="csrf" content="(.+?)"', self.get(path).text)[1]

    def send_form(self, path, **fields):
        return self.post(path, data={"csrf": self.csrf(), **fields})

    def log_in(self, name, password=PASSWORD, **fields):
        return self.send_form("/login", name=name, password=password, **fields)


@pytest.fixture
def app(client):
    return create_app(client.service)


@pytest.fixture
def visitor(client, app):
    """A stranger, or an account by its session and, with `token`, by its token."""

    def visitor(name=None, role="reader", token=False, **options):
        browser = Visitor(app, follow_redirects=False, **options)
        if name:
            client.service.database.write(lambda c: accounts.add(c, name, role, HASH))
        if name and (token or role == "intake"):
            secret = client.service.database.write(lambda c: issue_token(c, name))
            browser.headers["Authorization"] = f"Bearer {secret}"
        elif name:
            assert browser.log_in(name).status_code == 303
        return browser

    return visitor
