"""What is particular to the static site. These run where UR_TEST_SITE names a built one, as under `make test-site`.

Starting Pyodide takes seconds, so each test follows one visitor for a while.
"""

import re
import shutil
import threading

import pytest
from web_browsers import BROWSER
from web_page import (
    CARD,
    ROLL,
    casual_game,
    downloaded,
    expect,
    first_of,
    new_game,
    play_out,
    position,
    press,
    shows,
    stored,
    take_step,
)
from web_servers import PATIENCE, SITE

import ur

# Runs before worker.js, as on a device that gives a worker 250 MB.
LITTLE_MEMORY = b"""{
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * 65536 > 250e6) throw new RangeError("Out of memory");
    return grow.call(this, pages);
  };
}"""
NO_MEMORY = b'WebAssembly.instantiateStreaming = async () => { throw new RangeError("Out of memory"); };'
# Takes the first 2 GB of a worker's addresses, as a solve of Masters does, without touching them.
HIGH_ADDRESSES = b"""addEventListener("message", ({ data: { input } }) => {
  if (String(input).includes('"agreed"') && !globalThis.plays) {
    for (const size of [1.1e9, 1.1e9]) pyodide._module._PyMem_RawMalloc(size);
  }
  globalThis.plays ||= input.plays;
});"""
# A search of depth 9 never ends, and for the games' worker time passes so fast that any solve is slow.
SLOW = b"""addEventListener("message", ({ data: { input } }) => {
  while (String(input).includes('"depth":9'));
  if (input.plays) performance.now = () => 1000 * Performance.prototype.now.call(performance);
});"""

sees_workers = pytest.mark.skipif(BROWSER == "firefox", reason="Playwright lists no workers in a stock Firefox")


def before_worker(script):
    return lambda path, content: script + content if path.endswith("/worker.js") else content


def until(page, condition):
    """Waits for a function of Python's."""
    for _ in range(20 * PATIENCE):
        if condition():
            return
        page.wait_for_timeout(50)
    pytest.fail("it never happened")


def stored_for_offline(page):
    until(page, lambda: page.evaluate("navigator.serviceWorker.controller?.state") == "activated")


def cached(page):
    script = "async () => (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url)"
    return " ".join(page.evaluate(script))


def test_a_first_visit_plays_and_the_next_reviews_with_no_connection(server, open_page):
    arrived, asked = threading.Event(), []
    server.alter = lambda path, content: ("/wasm-" not in path or arrived.wait(PATIENCE)) and content
    game = casual_game("finkel 3,9+4/2,6+4 light", 2, level="expert")

    def listen(page):
        page.context.on("request", lambda request: asked.append(request))

    page = open_page(server.url, {"game": game}, prepare=listen)
    expect(page.locator("#loading")).to_contain_text(re.compile(r"Downloading the engine: [1-9]\d%"))
    arrived.set()
    play_out(page)
    game = ur.Game.load(downloaded(page))
    assert all(ply.move == ur.agent("expert")(ply.state) for ply in game.plies if ply.state.turn is ur.DARK)
    press(page, "New game")
    expect(page.locator("#new-opponent label:has(:disabled)")).to_contain_text("Needs “ur serve”")
    stored_for_offline(page)
    assert sum(size for _, size in server.sent) <= 9e6
    assert all(request.url.removeprefix("blob:").startswith(server.url.split("/games")[0]) for request in asked)
    if BROWSER == "chromium":
        problems = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {problem["errorId"] for problem in problems} <= {"in-incognito"}
    assert b"Mozilla Public License Version 2.0" in (SITE / page.get_attribute("#licences", "href")).read_bytes()

    server.stop()
    page.reload()
    press(page, "Review")
    expect(page.locator("#panel")).to_contain_text("Estimated by looking 5 moves ahead.")
    review = ur.review(game, evaluator="net")
    assert page.locator(".graph circle").count() == len(review.mistakes) > 0
    press(page, "Next mistake")
    expect(page.locator("#verdict")).to_contain_text(f"{100 * review.mistakes[0].loss:.1f} points")

    press(page, "Games")
    press(page, "Your habits")
    expect(page.locator("#costs li").first).to_contain_text("mistake")
    press(page, "Puzzles")
    press(page, "Show the answer")
    expect(page.locator(".arrow.best")).to_have_count(1)

    page.evaluate("location.hash = 'analyse=aseb+2/5+light+1'")
    expect(page.locator("#results")).to_contain_text("The net for these rules could not be downloaded. Check your")
    page.evaluate("location.hash = 'room=abcdefgh'")
    expect(page.locator(CARD)).to_contain_text("run `ur serve`")


@sees_workers
def test_a_large_solve_asks_first_can_be_cancelled_and_is_kept(server, open_page):
    rules, server.alter = "finkel,pieces=4", before_worker(HIGH_ADDRESSES)
    page = open_page(server.url, {"game": casual_game("finkel 0/0 light", level="perfect")}, house=rules)
    expect(page.locator(CARD)).to_contain_text(re.compile(r"about \d+ seconds .* \d{3} MB of memory"))
    assert len(page.workers) == 1
    press(page, "Solve")
    expect(page.locator(CARD)).to_contain_text(re.compile(r"[1-9]%"))
    press(page, "Cancel")
    expect(page.locator("#card h2")).to_have_text("Solve Finkel?")
    until(page, lambda: len(page.workers) == 1)

    new_game(page, "computer", "house", "perfect")
    press(page, "Solve")
    first_of(page, ROLL)
    until(page, lambda: len(page.workers) == 1)
    page.reload()
    first_of(page, ROLL)
    while take_step(page, "#moves li:nth-child(12)"):
        pass
    solution = ur.solve(rules)
    replies = [ply for ply in stored(page, "game")["plies"] if ply["side"] == "dark"]
    assert replies and all(ply["move"] == str(solution.best_move(ur.State.parse(ply["position"]))) for ply in replies)


def test_expert_asks_before_a_large_solve_and_says_what_it_does_without(server, open_page):
    game = casual_game("finkel,pieces=4,safe_rosettes=no 0/0 light", level="expert")
    page = open_page(server.url, {"game": game})
    press(page, "Do without")
    first_of(page, ROLL)
    expect(page.locator("#far small")).to_have_text("Expert, by rules of thumb")
    page.reload()
    press(page, "Solve")
    first_of(page, ROLL)
    expect(page.locator("#far small")).to_have_text("Expert")


@sees_workers
def test_no_study_or_slow_solve_holds_up_a_game(server, open_page):
    server.alter = before_worker(SLOW)
    page = open_page(server.url + "#analyse=aseb+2,6/5+light+1", {"game": casual_game("quick 0/0 light", 2)})
    choices = ur.analyse(ur.State.parse("aseb 2,6/5 light 1"))
    expect(page.locator(".ranking b")).to_have_text([f"{choice.win_chance:.1%}" for choice in choices])
    page.select_option("#depth", "9")
    expect(page.locator("#results")).to_have_text("Thinking…")
    stuck = page.workers[-1]
    page.click("#go-casual")
    page.click(ROLL)
    press(page, "Hint")
    best = ur.solve("quick").analyse(ur.State.parse("quick 0/0 light 2"))[0]
    expect(page.locator("#why")).to_contain_text(f"{best.win_chance:.0%}")
    until(page, lambda: stuck not in page.workers and len(page.workers) == 2)  # Ending a busy worker takes a while.


def test_a_new_release_takes_over_whole_and_keeps_the_game(server, open_page, tmp_path):
    def release(name):
        folder = shutil.copytree(SITE, tmp_path / name)
        old = next(folder.glob("page-*"))
        old.rename(folder / name)
        for file in folder / "index.html", folder / "service-worker.js":
            file.write_bytes(file.read_bytes().replace(old.name.encode(), name.encode()))
        return folder

    update = """async () => {
      const registration = await navigator.serviceWorker.ready;
      await registration.update();
      const next = registration.installing ?? registration.waiting ?? registration.active;
      while (!["activated", "redundant"].includes(next.state)) await new Promise((go) => (next.onstatechange = go));
      return next.state;
    }"""
    page = open_page(server.url, {"game": casual_game("finkel 0/0 light", 2)})
    while take_step(page, "#moves li"):
        pass
    first_of(page, ROLL)
    stored_for_offline(page)
    before, first = position(page), next(SITE.glob("page-*")).name

    server.folder = release("page-damaged")
    (server.folder / "page-damaged/worker.js").write_text("")
    assert page.evaluate(update) == "redundant"
    server.folder, server.sent = release("page-next"), []
    assert page.evaluate(update) == "activated"
    assert not [path for path, _ in server.sent if path.startswith("files/")]
    assert page.evaluate("async () => (await fetch(new URL('worker.js', MAIN))).ok") and first in page.evaluate("MAIN")

    server.stop()
    page.reload()
    shows(page, before)
    assert "page-next" in page.evaluate("MAIN")
    until(page, lambda: first not in cached(page) and "page-damaged" not in cached(page))


def test_each_failure_says_why_and_loses_nothing(server, open_page):
    game = casual_game("finkel 3/5 light", level="perfect")
    no_simd = "if (location.host && !sessionStorage.simd) WebAssembly.validate = () => false"
    page = open_page(server.url, {"game": game}, prepare=lambda page: page.add_init_script(no_simd))
    expect(page.locator("#loading")).to_contain_text("This browser lacks WebAssembly SIMD")
    page.evaluate("sessionStorage.simd = 1")

    def dropping(name):
        return lambda path, content: None if name in path else content

    for server.alter, words in [
        (dropping("/dom.js"), "Part of the page could not be downloaded"),
        (dropping("/wasm-"), "The engine could not be downloaded. Check your connection"),
        (lambda path, content: content[:999] if "/wasm-" in path else content, "The site may have been updated"),
        (dropping("/worker.js"), "Part of the page could not be downloaded"),
        (before_worker(NO_MEMORY), "This device has too little free memory"),
    ]:
        press(page, "Try again")
        expect(page.locator("#loading")).to_contain_text(words)

    server.alter = before_worker(LITTLE_MEMORY)
    press(page, "Try again")
    press(page, "Solve")
    expect(page.locator(CARD)).to_contain_text(re.compile(r"Cannot solve Finkel.* MB of memory"))
    assert {name: stored(page, "game")[name] for name in game} == game
