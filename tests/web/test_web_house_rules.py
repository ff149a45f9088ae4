"""House rules, the ten levels and kept nets, as the server answers for them."""

from pathlib import Path

import pytest
from web_client import RefusedError, digest, play_move

import ur
from ur.board.solutions import Solutions
from ur.evaluation.kept import keep
from ur.records.verify import verify
from ur.solver import cache
from ur.support import memory
from ur.web import _dispatcher
from ur.web.online.room import Room

ENDLESS = "finkel,pieces=2,dice=0-0-0-0-0-0-1,exact_exit=no"  # Each side enters on 6, and captures the other.


@pytest.mark.parametrize("dice", ["d6", "four-binary-0-max", "1-2-0-3"])
def test_an_online_game_verifies(server, seat_two, dice):
    players = seat_two(server, f"quick,dice={dice},rosettes=2+6")
    for _ in range(6):
        play_move(*players)
    game = ur.Game.loads(players[0].record())
    assert game.variant.dice == dice and verify(game) == len(game.plies) >= 6


def test_an_online_game_stops_at_a_deadlock():
    start = ur.State.parse("finkel,path=skiriuk,pieces=1,dice=0-1,rosettes=5+6 5/22 light")
    room, secret = Room("room", start.variant, 2000), digest(1)
    room.game = ur.Game(start=start)
    sides = [room.sit(token, "") for token in "ab"]
    for side in sides:
        room.commit(side, room.link, digest("commit", room.link, side, secret))
    for side in sides:
        room.reveal(side, room.link, secret)
    assert room.news(0)["ending"] == {"reason": "abandoned", "loser": None, "note": "Neither side can ever move again."}


def test_endless_rules_are_studied_by_search_and_their_solve_is_refused(start_server, connect):
    client = connect(start_server(messages_a_second=10_000))
    position = f"{ENDLESS} 0/0 light 6"
    assert client.ask("hint", position=position)["move"] == "0-6"
    assert not client.ask("analyse", position=position, depth=9)["exact"]
    with pytest.raises(RefusedError, match="^a game under these rules may never end[^=]*$"):
        while not client.ask("solve", variant=ENDLESS)["solved"]:
            pass


def test_a_lack_of_memory_is_told_without_the_rules_raw_name(server, connect, monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 0)
    client = connect(server)
    with pytest.raises(RefusedError, match="^solving these rules needs .* of memory"):
        while not client.ask("solve", variant="quick,dice=d6")["solved"]:
            pass


def test_a_slow_solve_is_stopped_and_not_begun_again_unasked(start_server, connect, monkeypatch):
    client = connect(start_server(messages_a_second=10_000, small_solve_seconds=0, house_solve_seconds=0))
    begun = []
    monkeypatch.setattr(_dispatcher, "solve", lambda *given, **more: begun.append(1) or ur.solve(*given, **more))
    for _ in range(2):
        assert not client.ask("analyse", position="quick,dice=1-1 0/0 light", depth=1)["exact"]
    assert len(begun) == 1
    with pytest.raises(RefusedError, match="stops a solve after 0 seconds"):
        while not client.ask("solve", variant="quick,dice=1-1")["solved"]:
            pass


def test_the_solve_is_offered_for_presets_and_small_rules(server, connect):
    client = connect(server)
    names = "masters", "finkel,dice=d6", "masters,dice=d6", "finkel,path=murray"
    assert [client.ask("rules", variant=name)["solvable"] for name in names] == [True, True, False, False]
    state = ur.State.parse("finkel,pieces=2,dice=d6 3,7/5 light 2")
    while not client.ask("solve", variant=state.variant.name)["solved"]:
        pass
    reply = client.ask("reply", position=state.notation(), level="perfect", seed=digest(1), ply=0)
    assert reply["ply"]["move"] == str(ur.solve(state.variant).best_move(state))


def test_the_oldest_tables_that_the_server_solved_make_room_and_no_others(start_server, connect):
    names = [f"quick,pieces=2,rosettes={square}" for square in range(1, 8)]
    own, adopted, replaced, *others = paths = [Path(cache.path_of(ur.Variant.named(name), "single")) for name in names]
    ur.solve(names[0])
    room = 2.5 * own.stat().st_size

    def visit(name):  # Each has a new server, since the marks must outlast one.
        connect(start_server(table_bytes=room)).ask("chance", position=f"{name} 0/0 light")

    for name in names[:3]:
        visit(name)
    ur.solve(names[1])
    ur.solve(names[2], cache=False).save(replaced)
    for name in names[3:]:
        visit(name)
    assert [path for path in paths if path.exists()] == [own, adopted, replaced, *others[-2:]]
    room = 0
    visit(names[3])
    assert [path for path in paths if path.exists()] == [own, adopted, replaced, others[0]]


def test_a_kept_net_serves_analysis_hints_and_review_and_expert(server, connect, monkeypatch, cache):
    client, state = connect(server), ur.State.parse("finkel,pieces=2,dice=d6 3,7/5 light 2")
    net = ur.train(state.variant, seed=1, decisions=2000, solution=False, margins=False)
    monkeypatch.setattr(Solutions, "_solve", lambda *request: None)  # As if the rules were large.
    ask = {"position": state.notation(), "depth": 2, "level": "expert", "seed": digest(1), "ply": 0}
    before = client.ask("analyse", **ask)
    keep(net)
    found = client.ask("analyse", **ask)
    assert found["light"] == ur.analyse(state, 2, evaluator=net)[0].win_chance != before["light"]
    assert "net that you trained" in found["method"] and "net" not in before["method"]
    assert client.ask("hint", **ask)["win_chance"] == ur.analyse(state, evaluator=net)[0].win_chance
    game = {"start": state.notation(), "plies": [{"roll": 2, "move": "3-5"}]}
    assert "net that you trained" in client.ask("review", game=game)["method"]
    reply = client.ask("reply", **ask)
    assert (reply["ply"]["move"], reply["basis"]) == (
        str(ur.best_move(state, evaluator=net)),
        "by the net that you trained",
    )


def test_the_computer_asks_for_a_solve_of_seconds_and_never_starts_one_itself(server, connect, cache):
    client, state = connect(server), ur.State.parse("finkel,pieces=4,safe_rosettes=no 3,7/5 light 2")
    ask = {"variant": state.variant.name, "position": state.notation(), "seed": digest(1), "ply": 0}
    assert client.ask("opponent", **ask, level="hard") == {"basis": None, "solve": False}
    for computer in {"level": "expert"}, {"level": "level:3"}, {"wins": 9}:
        assert client.ask("opponent", **ask, **computer) == {"basis": "by rules of thumb", "solve": True}
        assert client.ask("reply", **ask, **computer)["basis"] == "by rules of thumb"
    assert not client.ask("opponent", variant="masters,safe_rosettes=yes", level="expert")["solve"]
    assert not cache.exists()
    best = ur.solve(state.variant).best_move(state)
    assert client.ask("opponent", **ask, level="expert") == {"basis": None, "solve": False}
    assert client.ask("reply", **ask, level="expert")["ply"]["move"] == str(best)
