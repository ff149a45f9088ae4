import json
import os
import shutil

import pytest
from web_client import Client
from web_servers import PATIENCE, ProcessServer, ThreadServer

# Chromium would otherwise load its address bar's own pages for each window, which costs more than ours does.
ARGUMENTS = ["--disable-gpu", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup"]
DESKTOP = {"viewport": {"width": 1024, "height": 640}}
PHONE = {"viewport": {"width": 360, "height": 660}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def start_server(tmp_path, monkeypatch):
    """Starts servers that share this test's own data folder and table cache."""
    monkeypatch.setenv("UR_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("UR_CACHE_DIR", str(tmp_path / "cache"))
    servers = []

    def start(process=False, **options):
        servers.append(ProcessServer(**options) if process else ThreadServer(**options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def server(start_server):
    """A server that lets a script play faster than a person can."""
    return start_server(messages_a_second=10_000)


@pytest.fixture
def connect(start_server):
    clients = []

    def connect(*arguments, **options):
        clients.append(Client(*arguments, **options))
        return clients[-1]

    yield connect
    for client in clients:
        client.close()


@pytest.fixture
def seat_two(connect):
    def seat(server, variant="quick"):
        host, guest = connect(server, "Ann"), connect(server, "Bo")
        guest.join(host.host(variant))
        return host, guest

    return seat


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the browser tests need `chromium` on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=ARGUMENTS)
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser, start_server):
    """Opens a URL in a browser of its own, with `stored` entries, and without `crypto.subtle`, as over plain HTTP.

    The test fails if the page throws, breaks its content security policy or asks another host for anything.
    """
    contexts, problems = [], []

    def open_page(url, stored=None, phone=False, motion=False, prepare=None, **settings):
        entries = {"settings": {"pace": "instant", **settings}, **(stored or {})}
        items = [
            {"name": f"ur:{name}", "value": json.dumps({"version": 1, "value": value})}
            for name, value in entries.items()
        ]
        origin = "/".join(url.split("/")[:3])
        context = browser.new_context(
            **(PHONE if phone else DESKTOP),
            reduced_motion="no-preference" if motion else "reduce",
            storage_state={"cookies": [], "origins": [{"origin": origin, "localStorage": items}]},
        )
        contexts.append(context)
        context.set_default_timeout(1000 * PATIENCE)
        context.add_init_script("delete Crypto.prototype.subtle; delete Crypto.prototype.randomUUID")
        context.on("weberror", lambda error: problems.append(error.error.stack))
        context.on("console", lambda message: "Security Policy" in message.text and problems.append(message.text))
        context.on("request", lambda request: origin in request.url or problems.append(request.url))
        page = context.new_page()
        if prepare:
            prepare(page)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems
