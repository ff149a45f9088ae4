import io
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import ur
from ur.cli import main
from ur.protocol import MAX_LINE, replies

DOC = (Path(__file__).parents[1] / "docs" / "protocol.md").read_text("utf-8")
POSITION = "finkel 2,8/5 light"


def answers(data):
    return [json.loads(reply) for reply in replies(io.BytesIO(data))]


def ask(**request):
    (reply,) = answers(json.dumps(request).encode())
    return reply


@pytest.mark.parametrize(("request_line", "reply"), re.findall(r"^> (.*)\n< (.*)$", DOC, re.MULTILINE))
def test_the_documented_exchanges(request_line, reply):
    pattern = ".*".join(map(re.escape, reply.split("...")))
    assert re.fullmatch(pattern, next(replies(io.BytesIO(request_line.encode()))))


def test_explain_takes_a_move_or_the_runner_up():
    state = ur.State.parse(POSITION).with_roll(3)
    for fields in {}, {"move": "8-11"}, {"depth": 1, "evaluator": "classic"}:
        reply = ask(command="explain", position=POSITION, roll=3, **fields)
        assert reply == {"id": None, "ok": True, **ur.explain(state, **fields).as_dict()}
    assert ask(command="explain", position=POSITION, roll=3, move="8-9")["error"] == "illegal_move"


def test_an_agent_answers_by_its_seed():
    state = ur.State.parse(POSITION).with_roll(1)
    moves = [ask(command="best", position=POSITION, roll=1, agent="level:1", seed=seed)["move"] for seed in range(20)]
    assert moves == [str(ur.agent("level:1", seed=seed)(state)) for seed in range(20)]
    for fields in {"agent": "os:getcwd"}, {"agent": 7}, {"agent": "easy", "depth": 2}, {"seed": 1}:
        assert ask(command="best", position=POSITION, roll=1, **fields)["error"] == "bad_request"


def test_the_engine_takes_a_users_net(tmp_path):
    state = ur.State("finkel,pieces=2", light=[5])
    net = ur.train(state.variant, decisions=2000)
    net.save(tmp_path / "own.urnet")
    requests = "\n".join(json.dumps({"command": "chance", "position": text}) for text in (state.notation(), POSITION))
    output = CliRunner().invoke(main, ["engine", "-e", str(tmp_path / "own.urnet")], input=requests).stdout
    own, other = map(json.loads, output.splitlines())
    assert own["win_chance"] == ur.win_chance(state, evaluator=net) != ur.win_chance(state)
    assert "trained for finkel,pieces=2" in other["message"]


def test_variants_give_enough_to_draw_and_roll():
    assert [variant["name"] for variant in ask(command="variants")["variants"]] == list(map(str, ur.Variant.presets()))
    (masters,) = ask(command="variants", variant="masters,pieces=2")["variants"]
    assert masters["roll_chances"] == [0, 3 / 8, 3 / 8, 1 / 8, 1 / 8]
    assert (masters["tiles"]["dark"][11], masters["start"]) == ("A7", "masters,pieces=2 0/0 light")


def test_searches_answer_as_the_library_does():
    state = ur.State.parse(POSITION)
    choices = ur.analyse(state, 3, roll=3)
    reply = ask(command="analyse", position=POSITION, roll=3, depth=3)
    assert [(move["move"], move["win_chance"]) for move in reply["moves"]] == [(str(m), c) for m, c in choices]
    assert ask(command="best", position=f"{POSITION} 3", depth=3)["move"] == str(choices[0].move)
    assert ask(command="chance", position=POSITION, depth=2)["win_chance"] == ur.win_chance(state, 2)


def test_a_finished_game_has_a_winner_and_no_moves():
    over = ask(command="play", position="quick 14+2/0 light", roll=1, move=14)
    assert (over["winner"], over["light"]) == ("light", {"squares": [], "waiting": 0, "home": 3})
    assert ask(command="moves", position=over["position"])["moves"] == []
    assert ask(command="best", position=over["position"])["error"] == "illegal_move"


@pytest.mark.parametrize(
    ("fields", "error", "message"),
    [
        ({"command": "fly"}, "bad_request", "unknown command"),
        ({"command": "play", "position": None}, "bad_request", "play needs position and move"),
        ({"dept": 3}, "bad_request", "unknown field of best 'dept'"),
        ({"engine": 3}, "bad_request", "unknown field"),
        ({"roll": None}, "bad_request", "must roll first"),
        ({"position": f"{POSITION} 2"}, "bad_request", "roll of 2, but roll is 3"),
        ({"position": "nonsense"}, "notation", "not a position"),
        ({"command": "play", "move": "8-9"}, "illegal_move", "to square 11"),
        ({"command": "analyse", "evaluator": "perfect"}, "not_solved", "ur solve"),
        ({"evaluator": "os:getcwd"}, "bad_request", "unknown evaluator"),
        ({"depth": 99}, "bad_request", "depth must be"),
    ],
)
def test_errors_have_a_kind_a_cause_and_the_id(fields, error, message):
    reply = ask(**{"id": "a", "command": "best", "position": POSITION, "roll": 3, **fields})
    assert message in reply.pop("message")
    assert reply == {"id": "a", "ok": False, "error": error}


@pytest.mark.parametrize("value", [True, -1, 1.5, 10**40, float("nan"), "", "\ud800", [1], {"a": 1}])
def test_any_wrong_value_gets_a_reply(value):
    good = {"command": "analyse", "position": POSITION, "roll": 3, "depth": 1, "evaluator": "classic"}
    assert not any(ask(**good | {field: value})["ok"] for field in good)
    assert not ask(command="play", position=POSITION, roll=3, move=value)["ok"]
    assert not ask(command="variants", variant=value)["ok"]


@pytest.mark.parametrize(
    "line",
    [
        b"hello",
        b"[1]",
        b"\xff\xfe\x00",
        b"\x80",
        b"[" * 60_000,
        b'{"id": 1e999}',
        b"x" * (MAX_LINE + 1),
        b"{} " * MAX_LINE,
    ],
    ids=range(8),
)
def test_a_bad_line_gets_one_error_and_the_next_is_answered(line):
    bad, good = answers(line + b'\n\r\n\xef\xbb\xbf{"ID": 2, "Command": " Hello "}\r\n')
    assert (bad["ok"], bad["id"], bad["error"]) == (False, None, "bad_request")
    assert (good["ok"], good["id"], good["protocol"]) == (True, 2, 1)


def test_the_longest_line_is_answered():
    assert answers(b'{"command": "hello"}'.ljust(MAX_LINE) + b"\n")[0]["ok"]


def test_the_process_answers_each_line_at_once_and_ends_with_its_input():
    with subprocess.Popen(
        [sys.executable, "-m", "ur", "engine"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as engine:
        for line, ok in ((b"oops\n", False), (b'{"command": "hello"}\n', True)):
            engine.stdin.write(line)
            engine.stdin.flush()
            assert json.loads(engine.stdout.readline())["ok"] is ok
    assert engine.returncode == 0


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
@pytest.mark.skipif(not shutil.which("node") and not os.environ.get("CI"), reason="needs Node")
def test_the_documented_node_client_plays_a_game(tmp_path):
    (tmp_path / "client.mjs").write_text(re.search(r"```js\n(.*?)```", DOC, re.DOTALL)[1])
    (tmp_path / "ur").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m ur "$@"\n')
    (tmp_path / "ur").chmod(0o755)
    path = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    output = subprocess.check_output(["node", tmp_path / "client.mjs"], env=os.environ | path, text=True, timeout=60)
    game = ur.Game.loads(output)
    assert game.state.winner is not None


def test_a_whole_number_may_have_a_point():
    reply = ask(command="play", position=POSITION, roll=3.0, move=2.0)
    assert reply["ok"] and reply == ask(command="play", position=POSITION, roll=3, move="2–5")
    assert ask(command="analyse", position=POSITION, roll=3, depth=2.0)["depth"] == 2
    assert ask(command="moves", position=POSITION, roll=2.5)["error"] == "bad_request"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_input_that_is_not_utf_8_is_told_so_once(encoding):
    (reply,) = answers(('{"command": "hello"}\r\n' * 3).encode(encoding))
    assert (reply["error"], reply["message"][:21]) == ("bad_request", "the protocol is UTF-8")
