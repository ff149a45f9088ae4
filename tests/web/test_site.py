"""What is particular to the static site. These run where UR_TEST_SITE names a built one, as under `make test-site`.

Starting Pyodide takes seconds, so each test follows one visitor for a while.
"""

import json
import re
import shutil
import threading
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest
from test_browser_coaching import kept_game
from web_browsers import BROWSER, needs_touch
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
    type_over,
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
  if (String(input).includes('"depth":9')) {
    console.log("stuck");
    while (true);
  }
  if (input.plays) performance.now = () => 1000 * Performance.prototype.now.call(performance);
});"""

# The bytes of the table for two pieces and four binary dice are gone from the disk.
UNREADABLE = b"""{
  const { readAsArrayBuffer } = FileReaderSync.prototype;
  FileReaderSync.prototype.readAsArrayBuffer = function (blob) {
    const bytes = readAsArrayBuffer.call(this, blob);
    if (new TextDecoder().decode(bytes).includes("finkel,pieces=2\\0")) throw new DOMException("", "NotReadableError");
    return bytes;
  };
}"""
NOTE_MOUNTS = """{
  const { postMessage } = Worker.prototype;
  window.mounts = [];
  Worker.prototype.postMessage = function (message) {
    if (message.action === "mount") mounts.push(message.input.path);
    postMessage.call(this, message);
  };
}"""
RESTORE_TABLES = """async ([{ database, version, store, keys }, contents]) => {
  const opening = indexedDB.open(database, version);
  opening.onupgradeneeded = () => {
    const tables = opening.result.createObjectStore(store);
    keys.forEach((key, index) => tables.put(new Blob([new Uint8Array(contents[index])]), key));
  };
  await new Promise((resolve) => (opening.onsuccess = resolve));
  opening.result.close();
}"""
LARGE = "finkel,safe_rosettes=no"
MISSING = "The computer player for these rules could not be downloaded."
CLEAR_CACHES = "async () => Promise.all((await caches.keys()).map((name) => caches.delete(name)))"
RELEASED = Path(__file__).parents[1] / "released/v3/site"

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
    expect(page.locator("#offline-use")).to_have_text("Ready")


def analyse(page, notation):
    page.evaluate("position => (location.hash = 'analyse=' + position)", notation.replace(" ", "+"))


def released_tables(server, change=lambda content: content):
    """Prepares a page with the tables that the site of 41bbf43 stored."""
    layout = json.loads((RELEASED / "indexeddb.json").read_bytes())
    contents = [list(change((RELEASED / Path(key).name).read_bytes())) for key in layout["keys"]]

    def restore(page):
        page.goto(server.url + "icon-192.png")
        page.evaluate(RESTORE_TABLES, [layout, contents])

    return restore


def test_a_first_visit_plays_and_the_next_reviews_with_no_connection(server, open_page):
    arrived, asked = threading.Event(), []
    server.alter = lambda path, content: ("/wasm-" not in path or arrived.wait(PATIENCE)) and content
    game = casual_game("finkel 3,9+4/2,6+4 light", 2, level="expert")

    def listen(page):
        page.context.on("request", lambda request: asked.append(request))

    page = open_page(server.url, {"game": game, "recent:1": kept_game(1, rules="finkel")[1]}, prepare=listen)
    expect(page.locator("#loading")).to_contain_text(re.compile(r"Downloading the engine: [1-9]\d%"))
    promised = float(re.fullmatch(r"([\d.]+) MB in all, and only this once.", page.inner_text("#loading-size"))[1])
    arrived.set()
    play_out(page)
    game = ur.Game.load(downloaded(page))
    assert all(ply.move == ur.agent("expert")(ply.state) for ply in game.plies if ply.state.turn is ur.DARK)
    stored_for_offline(page)
    assert sum(size for _, size in server.sent) <= 9e6 and promised <= 8.0
    assert sum(dict(server.sent).values()) / 1e6 == pytest.approx(promised, abs=0.2)
    assert not [path for path, _ in server.sent if "perfect" in path or "manual" in path]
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
    expect(page.locator("#verdict")).to_contain_text(f"{100 * review.mistakes[0].loss:.1f} points")

    press(page, "Share")
    page.goto(page.input_value("#game-link"))
    expect(page.locator("#game-link")).to_be_hidden()
    expect(page.locator(".graph circle")).to_have_count(len(review.mistakes))
    press(page, "Games")
    backup = downloaded(page, "Back up")
    assert len(json.loads(backup.read_bytes())["content"]["games"]) == 3
    page.set_input_files("#backup", backup)
    expect(page.locator("#opening-text")).to_contain_text("0 games added")
    press(page, "Close")
    press(page, "Your habits")
    expect(page.locator("#costs li").first).to_contain_text("mistake")
    press(page, "Puzzles")
    press(page, "Show the answer")
    expect(page.locator(".arrow.best")).to_have_count(1)

    analyse(page, "aseb 2/5 light 1")
    expect(page.locator("#results")).to_contain_text(f"{MISSING} Check your connection")
    page.evaluate("location.hash = 'room=abcdefgh'")
    expect(page.locator(CARD)).to_contain_text("run `ur serve`")


@sees_workers
def test_a_large_solve_asks_first_can_be_cancelled_and_is_kept(server, open_page):
    rules, server.alter = "finkel,pieces=4,safe_rosettes=no", before_worker(HIGH_ADDRESSES)
    page = open_page(server.url, {"game": casual_game(f"{LARGE} 0/0 light", level="perfect")}, variant=LARGE)
    expect(page.locator(CARD)).to_contain_text(re.compile(r"about \d+ seconds .* \d{3} MB of memory"))
    assert len(page.workers) == 1
    press(page, "Solve")
    expect(page.locator(CARD)).to_contain_text(re.compile(r"[1-9]%"))
    press(page, "Cancel")
    expect(page.locator("#card h2")).to_have_text(re.compile(r"Solve .*\?"))
    until(page, lambda: len(page.workers) == 1)

    press(page, "New game")
    type_over(page.locator("#house:enabled [name=pieces]"), "4")
    page.check('#new input[value="perfect"]')
    press(page, "Start")
    expect(page.locator("#card h2")).to_contain_text("4 pieces")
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


@sees_workers
def test_perfect_needs_no_solve_and_fetches_its_corrections_once(server, open_page):
    def fetched():
        return [path.rpartition("-")[0] for path, _ in server.sent if "perfect" in path]

    page = open_page(server.url, {"game": casual_game("finkel,pieces=5 2,6/3,7 light", 2, level="perfect")})
    for variant in "finkel", "masters", None:
        first_of(page, ROLL, ".option")
        play_out(page, "#moves li:nth-child(8)")
        replies = [ply for ply in stored(page, "game")["plies"] if ply["side"] == "dark"]
        assert replies and all(ply["move"] == str(ur.perfect_move(ur.State.parse(ply["position"]))) for ply in replies)
        if variant:
            new_game(page, "computer", variant, "perfect")
            press(page, "Start anyway")
            shows(page, f"{variant} 0/0 light")
    assert fetched() == ["files/finkel-perfect", "files/masters-perfect"]
    assert len(page.workers) == 1 and page.is_hidden("#tables")

    stored_for_offline(page)
    server.stop()
    page.add_init_script(NOTE_MOUNTS)
    page.reload()
    analyse(page, "finkel 2,6/7 light 1")
    first_of(page, ".ranking")
    assert "finkel.urfix" in page.evaluate("mounts.join()")  # So that no review calls a move of Perfect's a mistake.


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
    # The page says "Thinking…" before the worker has the study, and never sends one that is cancelled by then.
    with page.expect_console_message(lambda message: message.text == "stuck"):
        page.select_option("#depth", "9")
    expect(page.locator("#results")).to_have_text("Thinking…")
    stuck = page.workers[-1]
    page.click("#go-casual")
    page.click(ROLL)
    press(page, "Hint")
    best = ur.solve("quick").analyse(ur.State.parse("quick 0/0 light 2"))[0]
    expect(page.locator("#hint")).to_contain_text(f"{best.win_chance:.0%}")
    until(page, lambda: stuck not in page.workers and len(page.workers) == 2)  # Ending a busy worker takes a while.


def test_a_new_release_takes_over_whole_and_keeps_the_game(server, open_page, tmp_path):
    def release(name):
        folder = shutil.copytree(SITE, tmp_path / name, ignore=shutil.ignore_patterns("manual"))
        old = next(folder.glob("page-*"))
        old.rename(folder / name)
        for file in folder / "index.html", folder / "service-worker.js":
            file.write_bytes(file.read_bytes().replace(old.name.encode(), name.encode()))
        return folder

    update = """async (goal) => {
      const registration = await navigator.serviceWorker.ready;
      await registration.update();
      const next = registration.installing ?? registration.waiting ?? registration.active;
      while (![goal, "redundant"].includes(next.state)) await new Promise((go) => (next.onstatechange = go));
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
    assert page.evaluate(update, "activated") == "redundant"
    server.folder, server.sent = release("page-next"), []
    worker = server.folder / "service-worker.js"
    whole = worker.read_text()
    worker.write_text(whole.replace("await skipWaiting();", ""))  # As when the old one is still busy.
    assert page.evaluate(update, "installed") == "installed"
    page.reload()
    stored_for_offline(page)
    assert f"ur {server.url}page-next/" in page.evaluate("caches.keys()")
    worker.write_text(whole)
    assert page.evaluate(update, "activated") == "activated"
    assert not [path for path, _ in server.sent if path.startswith("files/")]
    assert page.evaluate("async () => (await fetch(new URL('worker.js', MAIN))).ok") and first in page.evaluate("MAIN")

    server.alter = lambda path, content: None
    page.reload()
    shows(page, before)
    assert "page-next" in page.evaluate("MAIN")
    stored_for_offline(page)
    assert page.evaluate("caches.keys()") == [f"ur {server.url}page-next/"]

    page.evaluate(CLEAR_CACHES)  # The host has another release by now, so this one's files cannot be fetched again.
    server.folder, server.alter = SITE, lambda path, content: content
    page.reload()
    assert first in page.evaluate("MAIN")


def test_each_failure_says_why_and_loses_nothing(server, open_page):
    game = casual_game(f"{LARGE} 3/5 light", level="perfect")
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
        (lambda path, content: 503 if "/wasm-" in path else content, "The site answered with error 503. Try again"),
        (dropping("/worker.js"), "Part of the page could not be downloaded"),
        (before_worker(NO_MEMORY), "This device has too little free memory"),
    ]:
        press(page, "Try again")
        expect(page.locator("#loading")).to_contain_text(words)

    server.alter = before_worker(LITTLE_MEMORY)
    press(page, "Try again")
    press(page, "Solve")
    expect(page.locator(CARD)).to_contain_text(re.compile(r"Cannot solve .* MB of memory"))
    assert {name: stored(page, "game")[name] for name in game} == game


def test_offline_use_survives_dropped_connections_and_a_cleared_cache(server, open_page):
    flaky = {"files/finkel-", "icon-512.png"}

    def drop_until_told(path, content):
        return None if any(path.startswith(name) for name in flaky) else content

    server.alter = drop_until_told
    kept = {f"recent:{variant}": kept_game(1, rules=variant)[1] for variant in ("finkel", "aseb")}
    page = open_page(server.url, {"game": casual_game("finkel 0/0 light", 2, level="expert"), **kept})
    expect(page.locator("#offline-use")).to_have_text("Not ready: trying again")
    flaky.remove("icon-512.png")
    until(page, lambda: page.evaluate("navigator.serviceWorker.controller !== null"))
    assert page.inner_text("#offline-use") != "Ready"
    flaky.clear()
    stored_for_offline(page)
    play_out(page, "#moves li:nth-child(2)")
    first_of(page, ROLL)
    game = stored(page, "game")

    page.evaluate(CLEAR_CACHES)
    page.reload()
    stored_for_offline(page)
    server.stop()
    page.reload()
    first_of(page, ROLL)
    new_game(page, "computer", "aseb", "expert")
    press(page, "Start anyway")
    expect(page.locator(CARD)).to_contain_text(f"Cannot start this game{MISSING}")
    assert stored(page, "game") == game
    press(page, "Games")
    press(page, "Your habits")
    expect(page.locator("#left-out")).to_contain_text(f"Not judged: 1 game. {MISSING}")
    expect(page.locator("#habits .figures")).to_contain_text(" won of 1")


def test_tables_of_the_last_release_open_serve_every_tab_and_can_be_deleted(server, open_page):
    state = ur.State.parse("finkel,pieces=2,dice=1-30 2,6/7 light 1")  # These rules are never solved unasked.
    solution = ur.Solution.load(RELEASED / "bell_2_1-30_safe_rosette_single.urt")
    page = open_page(server.url + "#analyse", prepare=released_tables(server))
    analyse(page, state.notation())
    expect(page.locator("#panel")).to_contain_text("Exact, with perfect play.")
    expect(page.locator(".ranking b")).to_have_text([f"{choice.win_chance:.1%}" for choice in solution.analyse(state)])

    other = page.context.new_page()
    other.goto(server.url + "#analyse=finkel,pieces=1+2/5+light+1")
    expect(page.locator("#tables summary")).to_have_text("Solved rules (3)")
    other.click("#tables summary")
    other.locator("#tables p", has_text="1-30").get_by_role("button", name="Delete").click()
    expect(page.locator("#tables summary")).to_have_text("Solved rules (2)")
    analyse(page, f"{state.variant} 2,6/8 light 1")
    expect(page.locator("#panel")).to_contain_text("Estimated by looking")

    analyse(other, state.notation())
    press(other, "Solve for exact values")
    press(other, "Solve")
    expect(page.locator("#tables summary")).to_have_text("Solved rules (3)")
    page.select_option("#depth", "3")
    expect(page.locator("#panel")).to_contain_text("Exact, with perfect play.")


def test_a_table_that_is_unreadable_or_damaged_is_dropped(server, open_page):
    def damage(content):
        return content[:999] + bytes(9) + content[1008:] if b"1-30" in content[:256] else content

    server.alter = before_worker(UNREADABLE)
    page = open_page(server.url + "#analyse", prepare=released_tables(server, damage))
    expect(page.locator("#tables summary")).to_have_text("Solved rules (2)")
    analyse(page, "finkel,pieces=2,dice=1-30 2,6/7 light 1")
    expect(page.locator("#panel")).to_contain_text("Estimated by looking")
    expect(page.locator("#tables summary")).to_have_text("Solved rules (1)")
    state = ur.State.parse("finkel,pieces=2 2,6/7 light 1")
    analyse(page, state.notation())
    choices = ur.solve(state.variant).analyse(state)
    expect(page.locator(".ranking b")).to_have_text([f"{choice.win_chance:.1%}" for choice in choices])


@needs_touch
@sees_workers
def test_a_phone_is_offered_no_huge_solve_and_has_one_copy_of_a_table(server, open_page):
    server.alter = before_worker(b'globalThis.hasTable = () => exists("/tables");')
    page = open_page(server.url + "#analyse=finkel+2,6/7+light+1", phone=True)
    first_of(page, ".ranking")
    assert page.is_hidden("#exact")
    touch_points = page.evaluate("navigator.maxTouchPoints")
    assert {worker.evaluate("navigator.maxTouchPoints") for worker in page.workers} == {touch_points} != {0}

    analyse(page, "finkel,pieces=5 2,6/7 light 1")
    press(page, "Solve for exact values")
    press(page, "Solve")
    expect(page.locator("#panel")).to_contain_text("Exact, with perfect play.")
    until(page, lambda: len(page.workers) == 2)
    assert [worker.evaluate("hasTable()") for worker in page.workers] == [True, False]


def test_the_manual_lies_beside_the_board_and_every_link_leads_somewhere(server):
    pages = {path.relative_to(SITE).as_posix(): path.read_text(encoding="utf-8") for path in SITE.rglob("*.html")}
    assert {"index.html", "manual/tutorial.html", "manual/online.html", "manual/search.html"} < pages.keys()
    for name, text in pages.items():
        links = [urlsplit(urljoin(server.url + name, link)) for link in re.findall(r'(?:href|src)="([^"]*)"', text)]
        targets = {link.path.removeprefix("/games/ur/") for link in links if link.netloc == urlsplit(server.url).netloc}
        assert [target for target in targets if not (SITE / target).exists() or target.startswith("/")] == [], name
        assert ("manual/index.html" if name == "index.html" else "") in targets, name
