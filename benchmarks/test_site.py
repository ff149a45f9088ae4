"""The static site in a browser, from a local host. UR_TEST_SITE names the built site."""

import time

import pytest
from web_browsers import BROWSER, launch
from web_page import ROLL, first_of
from web_servers import SITE, StaticHost

import ur
from ur.solver.formats import urt
from ur.solver.kernels.run import compute
from ur.solver.table import checksums

pytestmark = pytest.mark.skipif(not SITE, reason="run `make site`, and set UR_TEST_SITE=dist/site")

# From the request to the answer, in a worker that has started. That includes the table's checksums and storing it.
SOLVE = """async (variant) => {
  const module = (name) => import(new URL(name, document.querySelector("script[type=module]").src));
  const [{ Engine }, { tables }] = await Promise.all([module("engine.js"), module("tables.js")]);
  const engine = new Engine();
  const solve = (fields) => engine.ask(JSON.stringify({ type: "solve", variant, ...fields }));
  await solve({ variant: "finkel,pieces=1" });
  const started = performance.now();
  const { error } = await solve({ agreed: true });
  if (error) throw new Error(error);
  const seconds = (performance.now() - started) / 1000;
  const [file] = [...(await tables).values()].slice(-1);
  return [seconds, [...new Uint8Array(await file.slice(-4).arrayBuffer())]];
}"""


@pytest.fixture
def host():
    yield (host := StaticHost(SITE))
    host.stop()


@pytest.fixture
def page(tmp_path):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, launch(playwright, BROWSER, tmp_path) as browser:
        yield browser.new_page()


def test_first_visit(benchmark, record_figures, host, page):
    def until_a_move_is_made(arrive):
        started = time.perf_counter()
        arrive()
        first_of(page, ROLL)
        page.keyboard.press("Space")
        if first_of(page, ".option", "#moves li") == ".option":
            page.keyboard.press("ArrowLeft")
            page.keyboard.press("Enter")
        first_of(page, "#moves li")
        return time.perf_counter() - started

    first = benchmark.pedantic(until_a_move_is_made, [lambda: page.goto(host.url)], rounds=1)
    page.wait_for_selector("#offline-use:text-is('Ready')")
    page.evaluate("localStorage.clear()")
    sent = sum(size for _, size in host.sent)
    record_figures(seconds_to_move=first, on_the_next_visit=until_a_move_is_made(page.reload), MB_sent=sent / 1e6)


@pytest.mark.parametrize("variant", ["blitz", "aseb", "finkel", "quick,path=murray,pieces=2"])
def test_solver_against_one_native_thread(benchmark, record_figures, host, page, variant):
    page.goto(host.url)
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    seconds, checksum = page.evaluate(SOLVE, variant)
    table, _ = benchmark.pedantic(compute, [ur.Variant.named(variant)], rounds=1)
    native = benchmark.stats["min"]
    trailer = urt.trailer(urt.header(table.variant, "single"), checksums(table.values))
    assert bytes(checksum) == trailer[-4:], "the browser's table differs"
    record_figures(seconds=seconds, native=native, times=seconds / native)
