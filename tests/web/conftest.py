import functools
import json
from contextlib import ExitStack

import pytest
from web_browsers import BROWSER, launch
from web_client import Client
from web_servers import PATIENCE, SITE, ProcessServer, StaticHost, ThreadServer

collect_ignore = ["test_browser_online.py", "test_browser_seats.py"] if SITE else ["test_site.py"]

# The mosaic and the lighting are not painted, which is slow with no graphics card.
BEFORE_THE_PAGE = """(entries) => {
  Object.defineProperty(window, "MAIN", { get: () => document.querySelector("script[type=module]").src });
  delete Crypto.prototype.subtle;
  delete Crypto.prototype.randomUUID;
  if (location.protocol === "http:" && !localStorage.length) Object.assign(localStorage, entries);
  document.adoptedStyleSheets = [new CSSStyleSheet()];
  document.adoptedStyleSheets[0].replaceSync("#background, body::before { display: none }");
}"""
DESKTOP = {"viewport": {"width": 1024, "height": 640}}
PHONE = {"viewport": {"width": 360, "height": 660}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def start_server(tmp_path, monkeypatch):
    """Starts servers that share this test's own data folder and table cache."""
    monkeypatch.setenv("UR_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("UR_CACHE_DIR", str(tmp_path / "cache"))
    servers = []

    def start(process=False, **options):
        if SITE:
            pytest.skip("this test needs a server")
        servers.append(ProcessServer(**options) if process else ThreadServer(**options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def server(start_server):
    """A server that lets a script play faster than a person can, or else the static site."""
    if SITE:
        yield (host := StaticHost(SITE))
        host.stop()
    else:
        yield start_server(messages_a_second=10_000)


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
def browsers(tmp_path_factory):
    """Gives the browser of a name, which is launched on first use."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright, ExitStack() as stack:
        yield functools.cache(lambda name: stack.enter_context(launch(playwright, name, tmp_path_factory.mktemp(name))))


@pytest.fixture
def problems():
    """What the test's pages threw, and their breaches of the content security policy. Any of them fails the test."""
    problems = []
    yield problems
    assert not problems


@pytest.fixture
def open_page(browsers, start_server, problems):
    """Opens a URL in a browser of its own, with `stored` entries, and without `crypto.subtle`, as over plain HTTP."""
    contexts = []

    def open_page(url, stored=None, phone=False, motion=False, prepare=None, browser=BROWSER, **settings):
        entries = {"settings": {"pace": "instant", "route": False, "sound": False, **settings}, **(stored or {})}
        texts = {f"ur:{name}": json.dumps({"version": 1, "value": value}) for name, value in entries.items()}
        context = browsers(browser).new_context(
            **(PHONE if phone else DESKTOP), reduced_motion="no-preference" if motion else "reduce"
        )
        contexts.append(context)
        context.set_default_timeout(1000 * PATIENCE)
        context.add_init_script(f"({BEFORE_THE_PAGE})({json.dumps(texts)})")
        context.on("weberror", lambda error: problems.append(error.error.stack))
        context.on("console", lambda message: "Security Policy" in message.text and problems.append(message.text))
        page = context.new_page()
        if prepare:
            prepare(page)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
