"""The npm package, installed from its tarball outside the checkout."""

import contextlib
import functools
import gzip
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import threading
import time
import urllib.request
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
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
# What a program under each tool does, and the answer.
ASK = "load('quick', OPTIONS).then((game) => String(game.winChance(game.start())))"
IMPORT = 'import { load } from "royal-game-of-ur";'
ANSWER = str(ur.win_chance(ur.State("quick")))
SEEDED_GAME = """
const game = await load("finkel");
const [dice, rivals] = [game.dice(1), { light: game.level(2, -7), dark: game.level(8, 3n ** 90n) }];
for (let state = game.start(); !state.winner; state = state.play(rivals[state.turn].move(state))) {
  state = state.withRoll(dice.roll());
  console.log(String(state));
}
"""
READ_ALL = """
const [names, notations] = JSON.parse((await import("node:fs")).readFileSync(0, "utf8"));
const orNull = async (read) => { try { return await read(); } catch { return null; } };
for (const name in names) names[name] = await orNull(async () => (await load(name, { evaluator: "classic" })).variant);
for (const [name, texts] of Object.entries(notations)) {
  const game = await load(name);
  for (const text in texts) texts[text] = await orNull(() => String(game.parse(text)));
}
console.log(JSON.stringify([names, notations]));
"""
TYPES = """
import { load, type Move, type Side } from "royal-game-of-ur";
const game = await load("finkel");
const state = game.state({ light: [2, 6], turn: "dark" }).withRoll(game.dice(1n).roll());
const move: Move = game.analyse(state, { depth: 2 })[0].move;
export const winner: Side | null = game.fromKey(state.play(move).key).winner;
const other = await load("quick", { evaluator: "classic", url: "/ur/" });
export const tile: string = other.tile("dark", other.level(5, 1).move(other.fromJSON(state.toJSON())).dst);
// @ts-expect-error
game.bestMove(state, { deep: 5 });
"""


def install(folder, *tools):
    (folder / "package.json").write_text('{"type": "module"}')
    tarball = ROOT / f"dist/royal-game-of-ur-{ur.__version__}.tgz"
    subprocess.check_call(["npm", "install", "--no-audit", "--no-fund", tarball, *tools], cwd=folder)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    install(folder, "vite@6.4.6", "esbuild@0.25.12")
    for script in HERE.glob("*.js"):
        shutil.copy(script, folder)
    return folder


def node(folder, *arguments, given=None):
    return subprocess.check_output(["node", *arguments], cwd=folder, input=json.dumps(given), text=True)


def evaluated(folder, code, given=None):
    return node(folder, "--input-type=module", "--eval", code, given=given)


def test_results_are_pythons_to_the_last_bit(project, pythons):
    for found, expected in zip(json.loads(node(project, "answers.js", given=pythons)), pythons, strict=True):
        for answers, wanted in zip(found["answers"], expected["answers"], strict=True):
            assert answers == wanted
        assert found == expected


def test_names_and_notation_are_read_as_in_python(project, names, notations):
    given = [dict(list(names.items())[:300]), notations]
    assert json.loads(evaluated(project, IMPORT + READ_ALL, given)) == given


def test_a_levels_seed_starts_pythons_stream(project):
    rivals = {ur.LIGHT: ur.agent("level:2", seed=-7), ur.DARK: ur.agent("level:8", seed=3**90)}
    dice, state, expected = ur.Dice(seed=1), ur.State(), []
    while not state.winner:
        state = state.with_roll(dice.roll())
        expected.append(state.notation())
        state = state.play(rivals[state.turn](state))
    assert evaluated(project, IMPORT + SEEDED_GAME).splitlines() == expected


def test_errors_time_limits_and_memory(project):
    subprocess.check_call(["node", "--expose-gc", "behaviour.js"], cwd=project)


def test_the_readme_plays_a_game(project):
    code = re.search(r"```js\n(.*?)```", (project / PACKAGE).with_name("README.md").read_text(), re.S)[1]
    assert "wins" in evaluated(project, code)


def test_the_sizes(project):
    package = (project / PACKAGE).parent
    code = sum(len(gzip.compress(file.read_bytes(), 6)) for file in [*package.glob("*.js"), package / "ur.wasm"])
    assert "dependencies" not in json.loads((package / "package.json").read_text())
    assert code < 60_000
    for variant in ur.Variant.presets():
        assert code + (package / f"{variant}.bin").stat().st_size < 3_000_000


def test_the_types(project):
    (project / "use.ts").write_text(TYPES)
    options = "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"
    subprocess.check_call([ROOT / "node_modules/.bin/tsc", *options, "use.ts"], cwd=project)


@pytest.fixture(scope="module")
def visit(project):
    """Opens a page in Chromium, by default one of the project, and lists the package's files that it fetches."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=project))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        browser = launch(playwright, "chromium", project)

        def opened(path, origin=f"http://127.0.0.1:{server.server_port}"):
            page, fetched = browser.new_page(), []
            page.on(
                "request", lambda request: fetched.extend(re.findall(r"/([a-z]+)[^/]*\.(?:wasm|bin)$", request.url))
            )
            page.goto(f"{origin}/{path}")
            return page, fetched

        yield opened
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("path", ["index.html", "dist/index.html"])
def test_the_manuals_page_plays_saves_and_changes_rules_as_it_is_and_bundled(project, visit, path):
    page_text = PAGE.replace("800", "0")
    if bundled := path.startswith("dist"):
        page_text = page_text.replace(PACKAGE, "royal-game-of-ur")
    (project / "index.html").write_text(page_text, encoding="utf-8")
    if bundled:
        subprocess.check_call(["npx", "vite", "build", "--base", "./", "--target", "es2022"], cwd=project)
    page, fetched = visit(path)
    expect(page.locator("#board div")).to_have_count(20)
    page.evaluate("window.playing = setInterval(() => document.querySelector('#moves button')?.click())")
    page.get_by_text(re.compile("(light|dark) wins")).wait_for()
    page.evaluate("clearInterval(playing)")

    for rules, shown in [("finkel,pieces=9", "from 1 to 7"), ("aseb, pieces=2, dice=d6", "light: 2 waiting, 0 home")]:
        page.get_by_label("Rules").fill(rules)
        page.get_by_text("New game").click()
        page.get_by_text(shown).wait_for()
    assert fetched == ["ur", "finkel"]
    page.locator("#moves button").click()
    page.locator("#moves button").first.wait_for()
    before = page.inner_html("body")
    page.reload()
    page.locator("#moves button").first.wait_for()
    assert (page.inner_html("body"), page.get_by_label("Rules").input_value()) == (before, "aseb,pieces=2,dice=d6")


def test_only_what_is_asked_for_is_fetched_and_only_once(visit):
    page, fetched = visit("node_modules/")
    for options, files in [("evaluator: 'classic'", ["ur"]), ("", ["quick"]), ("perfect: true", ["quick"]), ("", [])]:
        fetched.clear()
        page.evaluate(
            f"import('/{PACKAGE}').then((ur) => Promise.all([1, 2].map(() => ur.load('quick', {{{options}}}))))"
        )
        assert fetched == files


def test_it_runs_in_a_worker(project, visit):
    (project / "worker.js").write_text(WORKER)
    page, _ = visit("node_modules/")
    ask = "new Promise((done) => { new Worker('/worker.js', { type: 'module' }).onmessage = (e) => done(e.data) })"
    assert page.evaluate(ask) == ur.win_chance(ur.State("quick"))


def asking(options="{}"):
    """An expression that promises `ANSWER`, or the message of an error."""
    return ASK.replace("OPTIONS", options) + ".catch((error) => error.message)"


def test_esbuild_in_its_default_formats(project, visit):
    (project / "main.js").write_text(f"{IMPORT} globalThis.ask = (url) => {asking('{ url }')};")
    for options in ["--outfile=page.js"], ["--outfile=server.cjs", "--platform=node"]:
        subprocess.check_call(["npx", "esbuild", "--bundle", "main.js", *options], cwd=project)
    assert node(project, "--eval", "require('./server.cjs'); ask().then(console.log)").strip() == ANSWER
    (project / "copied").mkdir()
    for name in "ur.wasm", "quick.bin":
        shutil.copy((project / PACKAGE).with_name(name), project / "copied")
    page, _ = visit("copied/")
    page.add_script_tag(url="/page.js")
    assert page.evaluate("ask('/copied')") == ANSWER
    assert re.search("no import.meta.url.*pass that folder as { url }", page.evaluate("ask()"))


@contextlib.contextmanager
def serving(folder, command):
    """Runs a tool's server, with `PORT` in the command for a free port, and gives its origin."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = ["npx", *command.replace("PORT", str(port)).split()]
    with subprocess.Popen(words, cwd=folder, stdin=subprocess.DEVNULL, start_new_session=True) as server:
        try:
            deadline = time.monotonic() + 120
            while not is_listening(port):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            os.killpg(server.pid, signal.SIGTERM)


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
        return response.read().decode()


@pytest.mark.parametrize("version", ["6.4.6", pytest.param("7.3.8", marks=pytest.mark.slow)])
def test_vites_development_server(tmp_path, visit, version):
    install(tmp_path, f"vite@{version}")
    script = f"{IMPORT} document.querySelector('p').textContent = await {asking()};"
    (tmp_path / "index.html").write_text(f'<p></p><script type="module">{script}</script>')
    with serving(tmp_path, "vite --host 127.0.0.1 --port PORT") as origin:
        page, _ = visit("", origin)
        expect(page.locator("p")).to_have_text(ANSWER, timeout=60_000)


@pytest.mark.slow
def test_a_route_of_next_js(tmp_path, monkeypatch):
    monkeypatch.setenv("NEXT_TELEMETRY_DISABLED", "1")
    install(tmp_path, "next@15.5.31", "react@19", "react-dom@19")
    (tmp_path / "app/chance").mkdir(parents=True)
    (tmp_path / "app/chance/route.js").write_text(
        f"{IMPORT} export const GET = async () => new Response(await {asking()});"
    )
    subprocess.check_call(["npx", "next", "build"], cwd=tmp_path)
    with serving(tmp_path, "next start --hostname 127.0.0.1 --port PORT") as origin:
        assert fetch(f"{origin}/chance") == ANSWER


@pytest.mark.slow
def test_cloudflares_runtime(tmp_path):
    """workerd runs the bundle, with the kinds of module that Wrangler gives .wasm and .bin files."""
    install(tmp_path, "workerd@1.20250718.0", "esbuild@0.25.12")
    (tmp_path / "main.js").write_text(f"""{IMPORT}
        import module from "./ur.wasm";
        import net from "./quick.bin";
        const ask = (options) => {asking("options")};
        const answers = () => Promise.all([ask({{ module, files: {{ "quick.bin": net }} }}), ask({{}})]);
        export default {{ fetch: async () => Response.json(await answers()) }};
    """)
    (tmp_path / "config.capnp").write_text("""
        using Workerd = import "/workerd/workerd.capnp";
        const config :Workerd.Config = (
          services = [(name = "main", worker = (compatibilityDate = "2025-07-01", modules = [
            (name = "worker.js", esModule = embed "worker.js"),
            (name = "ur.wasm", wasm = embed "node_modules/royal-game-of-ur/ur.wasm"),
            (name = "quick.bin", data = embed "node_modules/royal-game-of-ur/quick.bin"),
          ]))],
          sockets = [(name = "http", http = (), service = "main")],
        );
    """)
    options = "--bundle", "--format=esm", "--external:*.wasm", "--external:*.bin", "--outfile=worker.js"
    subprocess.check_call(["npx", "esbuild", "main.js", *options], cwd=tmp_path)
    with serving(tmp_path, "workerd serve config.capnp --socket-addr http=127.0.0.1:PORT") as origin:
        for _ in range(2):
            answer, refusal = json.loads(fetch(origin))
            assert answer == ANSWER
            assert "pass ur.wasm as { module }" in refusal
