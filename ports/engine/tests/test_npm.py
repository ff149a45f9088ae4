"""The npm package, installed from its tarball outside the checkout."""

import functools
import gzip
import json
import re
import shutil
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from web_browsers import launch

import ur

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
PAGE = re.search(r"```html\n(.*?)```", (ROOT / "docs/embedding.md").read_text(encoding="utf-8"), re.S)[1]
PACKAGE = "./node_modules/royal-game-of-ur/index.js"
WORKER = f"""
import {{ load }} from "{PACKAGE}";
const game = await load("quick");
postMessage(game.winChance(game.start()));
"""
TYPES = """
import { load, type Move, type Side } from "royal-game-of-ur";
const game = await load("finkel");
const state = game.state({ light: [2, 6], turn: "dark" }).withRoll(game.dice(1n).roll());
const move: Move = game.analyse(state, { depth: 2 })[0].move;
export const winner: Side | null = game.fromKey(state.play(move).key).winner;
// @ts-expect-error
game.bestMove(state, { deep: 5 });
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    tarball = ROOT / f"dist/royal-game-of-ur-{ur.__version__}.tgz"
    subprocess.check_call(["npm", "install", "--no-audit", "--no-fund", tarball, "vite@6.4.6"], cwd=folder)
    for script in HERE.glob("*.js"):
        shutil.copy(script, folder)
    return folder


@pytest.mark.parametrize("variant", [variant.name for variant in ur.Variant.presets()])
def test_results_are_pythons_to_the_last_bit(project, pythons, variant):
    rolls = {str(seed): [dice.roll() for _ in range(50)] for seed in (-7, 3**90) for dice in [ur.Dice(variant, seed)]}
    expected = pythons(variant) | {"rolls": pythons(variant)["rolls"] | rolls}
    text = subprocess.check_output(["node", "answers.js", variant], cwd=project, input=json.dumps(expected), text=True)
    found = json.loads(text)
    assert found["rolls"] == expected["rolls"]
    for answers, wanted in zip(found["answers"], expected["answers"], strict=True):
        assert answers == wanted


def test_errors_time_limits_and_memory(project):
    subprocess.check_call(["node", "--expose-gc", "behaviour.js"], cwd=project)


def test_the_readme_plays_a_game(project):
    code = re.search(r"```js\n(.*?)```", (project / PACKAGE).with_name("README.md").read_text(), re.S)[1]
    assert "wins" in subprocess.check_output(["node", "--input-type=module", "--eval", code], cwd=project, text=True)


def code_bytes(module):
    """The size of a WebAssembly module without its data section. A section is its kind, its LEB128 size, and that."""
    at = 8
    while True:
        kind, size = module[at], re.match(rb"(?s)[\x80-\xff]*.", module[at + 1 : at + 6])[0]
        length = sum((byte & 127) << 7 * place for place, byte in enumerate(size))
        if kind == 11:
            return len(module) - length
        at += 1 + len(size) + length


def test_the_sizes(project):
    package = (project / PACKAGE).parent
    scripts = sum(script.stat().st_size for script in package.glob("*.js"))
    assert "dependencies" not in json.loads((package / "package.json").read_text())
    for variant in ur.Variant.presets():
        module = (package / f"{variant}.wasm").read_bytes()
        assert scripts + code_bytes(module) < 100_000
        assert scripts + len(gzip.compress(module, 6)) < 3_000_000


def test_the_types(project):
    (project / "use.ts").write_text(TYPES)
    options = "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"
    subprocess.check_call([ROOT / "node_modules/.bin/tsc", *options, "use.ts"], cwd=project)


@pytest.fixture(scope="module")
def visit(project):
    """Opens a page of the project in Chromium, and gives it with the names of the WebAssembly files that it fetches."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=project))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        browser = launch(playwright, "chromium", project)

        def opened(path):
            page, fetched = browser.new_page(), []
            page.on("request", lambda request: fetched.extend(re.findall(r"/([a-z]+)[^/]*\.wasm$", request.url)))
            page.goto(f"http://127.0.0.1:{server.server_port}/{path}")
            return page, fetched

        yield opened
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("path", ["index.html", "dist/index.html"])
def test_the_manuals_page_plays_a_whole_game_as_it_is_and_bundled(project, visit, path):
    page_text = PAGE.replace("500", "0")
    if bundled := path.startswith("dist"):
        page_text = page_text.replace(PACKAGE, "royal-game-of-ur")
    (project / "index.html").write_text(page_text, encoding="utf-8")
    if bundled:
        subprocess.check_call(["npx", "vite", "build", "--base", "./", "--target", "es2022"], cwd=project)
    page, fetched = visit(path)
    page.evaluate("setInterval(() => document.querySelector('button')?.click())")
    page.get_by_text(re.compile("(light|dark) wins")).wait_for()
    assert fetched == ["finkel"]


def test_it_runs_in_a_worker(project, visit):
    (project / "worker.js").write_text(WORKER)
    page, _ = visit("node_modules/")
    ask = "new Promise((done) => { new Worker('/worker.js', { type: 'module' }).onmessage = (e) => done(e.data) })"
    assert page.evaluate(ask) == ur.win_chance(ur.State("quick"))
