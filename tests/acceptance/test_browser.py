import os
import shutil
import socket
from contextlib import suppress

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.servers import free_port
from tests.builders import count, invoke, jpeg, listed, wait_until
from worker.client import Attachment, Client

PASSWORD = "correct horse battery"
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture
def site(service):
    """`serve` by itself, on SQLite, with three assessed cases."""
    port = free_port()
    server = service.start("serve", "--port", port)
    wait_until(lambda: "account add" in service.log)
    invoke("account", "add", "ada", "--role", "reader", input=PASSWORD)
    with Client() as client:
        pair = [Attachment(jpeg("bcc"), "dermoscopic"), Attachment(jpeg("bcc", 1), "clinical")]
        client.submit("BCC/1", pair, site="nose", referred_at="2026-01-01", referrer_urgent=True)
        for case_id in ("MOLE-1", "MOLE-2"):
            client.submit(case_id, Attachment(jpeg(), "dermoscopic"))
        wait_until(lambda: count(client, "assessments") == 3)
        yield client, port
    server.terminate()
    assert server.wait(60) == 0
    assert "BCC/1" not in service.log


@pytest.fixture
def page(site):
    with sync_playwright() as playwright:
        options = {"args": OFFLINE, "chromium_sandbox": False if os.geteuid() == 0 else None}
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), **options)
        page, complaints = browser.new_page(base_url=f"http://127.0.0.1:{site[1]}"), []
        page.on(
            "console", lambda message: message.type == "error" and complaints.append(message.text)
        )
        page.on("pageerror", complaints.append)
        page.clock.install()
        page.goto("/")
        page.get_by_label("Name").fill("ada")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        expect(page.locator("[data-case]")).to_have_count(3)
        page.wait_for_load_state()
        yield page
        browser.close()
        assert complaints == []


def test_a_reader_takes_a_case_checks_its_evidence_and_decides_by_keyboard(site, page):
    client, _ = site
    page.keyboard.press("n")
    expect(page.get_by_role("heading", level=1)).to_have_text("BCC/1")
    page.wait_for_load_state()
    evidence = page.locator("img[data-src*=evidence]").first
    expect(evidence).to_be_hidden()
    for key, layer in (("e", evidence), ("q", page.locator("[data-layer=quantised]"))):
        page.keyboard.press(key)
        expect(layer).to_be_visible()
        expect(layer).not_to_have_js_property("naturalWidth", 0)
    page.keyboard.press("l")
    expect(page.locator("[data-layer=outline]").first).to_be_visible()
    page.locator(".frame").first.click()
    expect(page.locator(".frame.zoomed")).to_have_count(1)

    page.locator("[name=ulceration][value=absent]").click()
    page.locator("[name=maple_leaf][value=present]").click(click_count=2)
    page.keyboard.type("1btBook a biopsy.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("MOLE-1")
    page.get_by_role("link", name="Worklist").click()
    expect(page.locator("[data-case]")).to_have_count(2)

    (review,) = client.case("BCC/1")["reviews"]
    assert (review["diagnosis"], review["action"], review["reply"]) == (
        "bcc",
        "biopsy",
        "Book a biopsy.",
    )
    assert (review["patterns"], listed(client)) == ({"ulceration": False}, ["MOLE-1", "MOLE-2"])


def test_a_refresh_does_not_move_the_row_under_the_pointer(site, page):
    client, _ = site
    row = page.locator("[data-case='MOLE-2']")
    row.hover()
    before = row.bounding_box()
    client.close_case("BCC/1")
    page.clock.run_for(16_000)
    expect(page.locator("[data-case='BCC/1']")).to_have_class("gone")
    assert row.bounding_box() == before
    page.mouse.move(0, 0)
    expect(page.locator("[data-case]")).to_have_count(2)


def test_an_oversized_upload_is_refused_while_it_streams(site):
    client, port = site
    token = invoke("account", "add", "portal", "--role", "intake").stdout.strip()
    head = (
        f"POST /api/cases HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\n"
        "Content-Length: 2000000000\r\nContent-Type: multipart/form-data; boundary=x\r\n\r\n"
        '--x\r\nContent-Disposition: form-data; name="case_id"\r\n\r\nHUGE\r\n'
        '--x\r\nContent-Disposition: form-data; name="image"; filename="a.jpg"\r\n\r\n'
    )
    megabytes = 0
    with socket.create_connection(("127.0.0.1", port), 30) as connection, suppress(ConnectionError):
        connection.sendall(head.encode())
        while (megabytes := megabytes + 1) < 500:
            connection.sendall(bytes(10**6))
    assert 100 < megabytes < 150
    assert "over the limit of 100 MB" in client.case("HUGE")["explanation"]
