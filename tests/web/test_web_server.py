"""The server's guards and limits, `ur serve`, and the requests behind games at one screen."""

import base64
import http.client
import json
import math
import socket
import subprocess
import sys
import threading
from collections import Counter
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from web_client import RefusedError, digest
from web_servers import PATIENCE
from websockets.exceptions import ConnectionClosed, InvalidStatus

import ur
from ur.agents import rungs
from ur.board import _analysis
from ur.cli import main
from ur.records import fair_dice
from ur.records.record import Record
from ur.support.cpu import thread_count
from ur.web import _dispatcher, server


def get(server, path="/", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


def test_the_page_is_served_under_a_policy_that_keeps_it_at_home(server):
    page = get(server)
    assert "The Royal Game of Ur" in page.text
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert get(server, "/main.js").headers["Content-Type"].startswith("text/javascript")
    assert get(server, "/../server.py").status == 404


def test_the_styles_do_without_the_selector_that_firefox_115_lacks():
    styles = {path.name: path.read_bytes() for path in Path(server.__file__).parent.rglob("*.css")}
    assert styles and not [name for name, style in styles.items() if b":has(" in style]


def test_only_known_host_names_are_answered(start_server):
    server = start_server(allowed_hosts=["https://Tunnel.example/"])
    for host in ("localhost:1", "LOCALHOST", "192.168.1.5:8600", "[::1]:8600", "tunnel.example", socket.gethostname()):
        assert get(server, Host=host).status == 200, host
    for host in ("other.example", "localhost.other.example", "127.0.0.1.other.example", "[", ""):
        refusal = get(server, Host=host)
        assert (refusal.status, "--allow-host" in refusal.text) == (403, True), host


def test_only_our_own_page_may_open_a_socket(start_server, connect):
    server = start_server(allowed_hosts=["tunnel.example"])
    assert connect(server, origin="https://tunnel.example").ask("catalogue")["presets"]
    for origin in ("http://other.example", "http://127.0.0.1:1", "null", None):
        with pytest.raises(InvalidStatus, match="403"):
            connect(server, origin=origin)
    assert get(server, Origin="http://other.example").status == 403


def test_a_page_from_another_release_is_told_to_reload(server, connect):
    with pytest.raises(ConnectionClosed, match="Reload"):
        connect(server, protocol=0).receive()


def test_connections_are_limited(start_server, connect):
    server = start_server(connections=1)
    connect(server).ask("catalogue")
    with pytest.raises(ConnectionClosed, match="full"):
        connect(server).receive()


def test_message_size_is_limited(start_server, connect):
    client = connect(start_server(message_bytes=1000))
    client.socket.send("é" * 501)
    assert client.receive() == {"error": "a message may have at most 1,000 bytes"}
    client.socket.send("x" * 2001)
    with pytest.raises(ConnectionClosed, match="too big"):
        client.receive()


def test_message_rate_is_limited_for_each_page(start_server, connect):
    server = start_server(message_burst=3, messages_a_second=0.001)
    client = connect(server)
    for _ in range(3):
        client.ask("ping")
    with pytest.raises(RefusedError, match=r"at most 0\.001 messages a second"):
        client.ask("ping")
    assert connect(server).ask("ping") == {}


def test_search_and_solve_are_limited(server, connect):
    client = connect(server)
    with pytest.raises(RefusedError, match="depth must be from 1 to 9"):
        client.ask("analyse", position="finkel 0/0 light", depth=10)
    with pytest.raises(RefusedError, match="unknown level"):
        client.ask("reply", position="finkel 0/0 light 2", level="classic:30", seed=digest(1), ply=0)
    with pytest.raises(RefusedError, match="too large for the board"):
        client.ask("solve", variant="finkel,path=murray")


@pytest.mark.parametrize("text", ["", "[]", "{", "[" * 10_000, '{"id": true}', b"\0"], ids=range(6))
def test_a_malformed_message_is_refused_and_the_socket_goes_on(server, connect, text):
    client = connect(server)
    client.socket.send(text)
    assert "the server failed" not in client.receive()["error"]
    assert client.ask("ping") == {}


def test_any_value_in_any_field_gets_a_result_or_a_reason(server, seat_two):
    client, _ = seat_two(server)
    position, seed = "quick 2/5 light 2", digest(1)
    game = {"start": "quick 0/0 light", "plies": [{"roll": 2, "move": "0-2"}], "ending": {"reason": "abandoned"}}
    good = {
        **{"position": position, "seed": seed, "ply": 0, "level": "easy", "move": "0-2", "depth": 1, "game": game},
        **{"variant": "quick", "light": [1], "dark": [], "turn": "dark", "roll": 1, "name": "Ann", "number": 1},
        **{"room": client.room, "token": client.token, "link": client.link, "commitment": seed, "secret": seed},
    }
    kinds = "rules view arrange transfer roll move reply chance hint analyse open record review host peek join commit"
    kinds += " reveal play rematch"
    odd = [None, True, -1, 10**30, 1.5, "", "\ud800", "\0", "é", "quick +3/0 dark", "quick 0/0 light", [], [[]], {}]

    @settings(max_examples=400, suppress_health_check=list(HealthCheck))
    @given(
        st.sampled_from(kinds.split()), st.sampled_from([*good, *game, "file", "wins", "seal"]), st.sampled_from(odd)
    )
    def check(kind, field, value):
        try:
            client.ask(kind, **{**good, "game": {**game, field: value}, field: value})
        except RefusedError as refusal:
            assert "the server" not in str(refusal)

    check()


@pytest.mark.parametrize("dice", ["four-binary", "three-binary-0-max", "three-binary", "four-binary-0-max", "d4"])
def test_a_digests_first_byte_gives_these_dice_their_exact_odds(dice):
    variant = ur.Variant(dice=dice)
    rolls = Counter(fair_dice.roll_of(variant, f"{byte:02x}{digest(byte)[2:]}") for byte in range(256))
    assert tuple(rolls[roll] / 256 for roll in range(len(variant.roll_chances))) == variant.roll_chances


@pytest.mark.parametrize("weights", [(0, 1, 1, 1, 1, 1, 1), (1, 2, 0, 3), (100, 1, 0, 0, 0, 0, 154)], ids=str)
def test_each_roll_has_its_share_of_the_digests_to_within_one(weights):
    variant, first = ur.Variant(dice=weights), 0
    for roll, weight in enumerate(weights):
        after = math.ceil(Fraction(sum(weights[: roll + 1]), sum(weights)) * 2**256)
        assert not weight or {fair_dice.roll_of(variant, f"{end:064x}") for end in (first, after - 1)} == {roll}
        first = after


def test_a_seed_and_a_ply_fix_the_roll(server, connect):
    client = connect(server)
    throws = [client.ask("roll", position="finkel 0/0 light", seed=digest(1), ply=ply % 20) for ply in range(40)]
    assert throws[:20] == throws[20:]
    assert len({throw["view"]["roll"] for throw in throws}) > 2
    assert all(throw["view"]["roll"] == sum(throw["tips"]) for throw in throws)


def test_a_view_holds_the_moves_and_the_hit_chances(server, connect):
    view = connect(server).ask("view", position="finkel 4,7/5,9 light 1")
    assert [(move["label"].replace("\xa0", " "), move["capture"], move["extra_roll"]) for move in view["moves"]] == [
        ("enter on 1", False, False),
        ("4 → 5", True, False),
        ("7 → 8", False, True),
    ]
    assert view["risks"] == {"light": {"7": 6 / 16}, "dark": {"5": 1}}


def test_every_level_and_rival_answers_with_its_agents_move(server, connect):
    client = connect(server)
    ur.solve("quick")
    state = ur.State.parse("quick 3,7/6,9 dark 2")
    fields = {"position": state.notation(), "seed": digest(1), "ply": 0}
    for level in ("normal", "hard", "expert", "perfect"):
        assert client.ask("reply", level=level, **fields)["ply"]["move"] == str(ur.agent(level)(state))
    assert len(client.ask("rules", variant="quick")["rivals"]) > 3
    top = ur.agent(rungs(state.variant)[-1])
    assert client.ask("reply", wins=99, **fields)["ply"]["move"] == str(top(state))


def test_a_streak_goes_on_after_a_win_and_ends_after_a_loss(server, connect):
    answer = connect(server).ask("streak", variant="quick", wins=5, best=5, number=8)
    assert answer["before"] == {"wins": 5, "best": 5, "number": 8, "rung": 5, "start": "quick 0/0 dark"}
    assert answer["after"] == {
        "light": {"wins": 6, "best": 6, "number": 9, "rung": 6, "start": "quick 0/0 light"},
        "dark": {"wins": 0, "best": 5, "number": 9, "rung": 0, "start": "quick 0/0 light"},
    }


def test_analysis_gives_lights_chance_and_is_exact_for_small_rules(server, connect):
    client = connect(server)
    answer = client.ask("analyse", position="finkel 13+6/14+6 dark", depth=2)
    assert (answer["exact"], answer["method"]) == (False, "Estimated by looking 2 moves ahead.")
    question = {"position": "quick,pieces=2 13+1/14+1 dark", "depth": 2}
    answer = client.ask("analyse", **question)
    assert (answer["exact"], answer["light"]) == (True, pytest.approx(1 - 74 / 161, abs=1e-4))
    assert client.ask("chance", **question)["light"] == pytest.approx(answer["light"])


def test_a_solve_and_a_review_that_are_stuck_hold_up_no_other_game(server, connect, monkeypatch):
    solving, reviewing, release = threading.Event(), threading.Event(), threading.Event()

    def solve(variant, progress):
        progress(0.25)
        solving.set()
        release.wait(PATIENCE)
        raise ur.UrError("out of memory")

    def review(*arguments, **options):
        reviewing.set()
        release.wait(PATIENCE)
        raise ur.UrError("released")

    monkeypatch.setattr(_dispatcher, "solve", solve)
    monkeypatch.setattr(_analysis, "review", review)
    player, student = connect(server), connect(server)
    player.ask("solve", variant="finkel")
    question = json.dumps({"type": "review", "id": 2, "game": {"start": "finkel 0/0 light", "plies": []}})
    for client in (student, *(connect(server) for _ in range(max(2, thread_count())))):  # More than the workers.
        client.socket.send(question)
    assert solving.wait(PATIENCE) and reviewing.wait(PATIENCE)
    assert player.ask("solve", variant="finkel") == {"solved": False, "done": 0.25, "queued": False}
    assert player.ask("reply", position="quick 0/0 dark 2", level="hard", seed=digest(1), ply=0)["ply"]["dst"] == 2
    assert student.ask("record", game={"start": "quick 0/0 light", "plies": []})["text"]
    release.set()
    assert student.receive()["error"] == "released"
    with pytest.raises(RefusedError, match="out of memory"):
        while True:
            player.ask("solve", variant="finkel")


def test_a_file_is_reviewed_in_any_encoding_up_to_a_limit(start_server, connect):
    client = connect(start_server(plies=2))
    text = "ur record 1\r\nvariant: quick\r\nLight: Зоя\r\n2 0-2\r\n0 pass\r\n"

    def review(text):
        return client.ask("review", file=base64.b64encode(text.encode("utf-16")).decode())

    report = review(text)
    assert (report["sides"]["light"]["name"], [ply["label"] for ply in report["plies"]]) == (
        "Зоя",
        ["enter on 2", "pass"],
    )
    with pytest.raises(RefusedError, match="at most 2 moves"):
        review(text + "1 0-1")
    with pytest.raises(RefusedError, match="line 6.*illegal"):
        review(text + "1 5-6")


@pytest.mark.parametrize("format", ["ur", "json", "rgn"])
def test_a_long_file_is_refused_without_being_replayed(start_server, connect, monkeypatch, format):
    game = ur.Game()
    for _ in range(200):
        game.roll(0)
        game.play("pass")
    file, play, played = base64.b64encode(game.dumps(format).encode()).decode(), Record.play, []
    monkeypatch.setattr(Record, "play", lambda self, move: played.append(move) or play(self, move))
    with pytest.raises(RefusedError, match="at most 5 moves"):
        connect(start_server(plies=5)).ask("open", file=file)
    assert len(played) == 6


def test_only_rgn_has_more_than_one_reading(server, connect):
    def opened(text, **rules):
        answer = connect(server).ask("open", file=base64.b64encode(text.encode()).decode(), **rules)
        return answer.get("problem") or [reading["start"] for reading in answer["readings"]]

    assert opened(ur.Game("blitz").dumps()) == ["blitz 0/0 light"]
    assert opened(ur.Game("finkel,pieces=4").dumps("rgn")) == ["finkel,pieces=4 0/0 light"]
    assert len(opened("1. A@A3")) == len(ur.Variant.presets())
    assert "no piece at A3" in opened("1. A3A2")
    assert opened("1. A3A2", rules="aseb 2/0 light") == ["aseb 2/0 light"]


def test_an_unwanted_analysis_stops_and_is_never_answered(start_server, connect, monkeypatch):
    began, ended = threading.Semaphore(0), threading.Semaphore(0)

    class Watched(ur.Engine):
        def win_chance(self, *arguments, **options):
            began.release()
            chance = super().win_chance(*arguments, **options)
            ended.release()
            return chance

    monkeypatch.setattr(_analysis, "Engine", Watched)
    client = connect(start_server(depth=30, search_seconds=3 * PATIENCE))
    endless = json.dumps({"type": "analyse", "id": 2, "position": "masters 2,4,7,11/1,3,9,12 light", "depth": 30})
    for kind, fields in [("cancel", []), ("analyse", ["light", "choices", "rolls", "exact", "method"])]:
        client.socket.send(endless)
        assert began.acquire(timeout=PATIENCE)
        assert list(client.ask(kind, position="finkel 0/0 light 2", depth=1)) == fields
        assert ended.acquire(timeout=PATIENCE)
    assert client.ask("ping") == {}


@pytest.mark.parametrize(
    ("position", "variant", "expected", "left_out"),
    [
        ("finkel 3,14+2/5 dark 2", "masters", "masters 3,14+2/5 dark 2", 0),
        ("masters 3,16/5 dark 2", "finkel", "finkel 3/5 dark 2", 1),
        ("finkel 1,2,3,4/0+5 light 0", "quick", "quick 1,2,3/+2 light 0", 4),
        ("finkel 13/13 light 0", "aseb", "aseb 13/0 light 0", 1),
        ("finkel 3/5 light 0", "masters", "masters 3/5 light", 0),
    ],
)
def test_a_position_keeps_what_it_can_under_other_rules(server, connect, position, variant, expected, left_out):
    view = connect(server).ask("transfer", position=position, variant=variant)
    assert (view["position"], view["left_out"]) == (expected, left_out)


def test_the_addresses_for_friends(monkeypatch):
    cards = {
        "lo": "127.0.0.1",
        "docker": "172.17.0.1",
        "wifi": "192.168.1.5",
        "idle": "10.0.0.1",
        "self": "169.254.3.3",
    }
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in cards.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "idle") for name in cards})
    assert server._reachable("0.0.0.0") == ["192.168.1.5", "172.17.0.1"]
    assert server._reachable("192.168.1.5") == ["192.168.1.5"]
    assert server._reachable("127.0.0.1") == []


def test_serve_listens_on_loopback_and_stops_quietly(start_server):
    server = start_server(process=True)
    assert get(server).status == 200
    process = psutil.Process(server.process.pid)
    sockets = process.net_connections() if psutil.version_info >= (6,) else process.connections()
    assert {found.laddr.ip for found in sockets if found.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    server.ctrl_c()
    assert "Traceback" not in server.process.communicate(timeout=PATIENCE)[0]
    assert server.process.returncode == 0


def test_serve_says_when_its_port_is_taken(server):
    result = CliRunner().invoke(main, ["serve", "--no-browser", "--port", str(server.port)])
    assert result.exit_code == 1
    assert f"port {server.port}" in result.output and "--port" in result.output


def test_serve_says_what_to_install():
    code = "import sys; sys.modules['starlette'] = None; from ur.cli import main; main(['serve'])"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=PATIENCE)
    assert result.returncode == 1
    assert 'pip install "royal-game-of-ur[web]"' in result.stderr
