"""Online rooms, as the server keeps them."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest
from web_client import RefusedError, digest, play_move, throw, throw_until_a_move

import ur
from ur.records.verify import verify
from ur.support.folders import data_dir
from ur.web._dispatcher import Dispatcher
from ur.web.online.store import Store

FACTS = "game number start names score note revealed view ending winner rematch consents you"


def facts(client):
    return [client.plies, *(client.news[key] for key in FACTS.split())]


@pytest.mark.parametrize("variant", ["quick", "masters,pieces=2"])
def test_a_whole_game_verifies_and_the_rematch_alternates(server, seat_two, variant):
    host, guest = seat_two(server, variant)
    while not host.news["winner"]:
        play_move(host, guest)
    game = ur.Game.loads(guest.record())
    assert (verify(game), str(game.winner), game.name(ur.DARK)) == (len(host.plies), host.news["winner"], "Bo")
    assert host.room not in guest.record()

    first_id = host.news["game"]
    host.act("rematch")
    assert guest.until(lambda news: news["rematch"])["number"] == 1
    guest.act("rematch")
    news = host.until(lambda news: news["number"] == 2)
    assert (game.start.turn, news["view"]["turn"], host.plies) == (ur.LIGHT, "dark", [])
    assert news["score"] == {str(game.winner): 1, str(game.winner.other): 0}
    assert news["game"] != first_id
    assert news["consents"] == {"light": digest("seal", "Ann", "rematch"), "dark": digest("seal", "Bo", "rematch")}


def test_a_third_person_only_watches(start_server, seat_two, connect):
    server = start_server(watchers=1)
    host, guest = seat_two(server)
    third = connect(server, "Cy")
    third.join(host.room)
    assert (third.news["you"], third.news["names"]) == (None, {"light": "Ann", "dark": "Bo"})
    mover = throw_until_a_move(host, guest)
    with pytest.raises(RefusedError, match="no seat"):
        third.act("play", link=mover.link, move=mover.news["view"]["moves"][0]["move"])
    with pytest.raises(RefusedError, match="no seat"):
        third.act("resign")
    with pytest.raises(RefusedError, match="at most 1 people may watch"):
        connect(server, "Di").join(host.room)
    assert host.token not in json.dumps(third.news)


def test_a_short_token_gets_no_seat(server, connect):
    with pytest.raises(RefusedError, match="64 hexadecimal digits"):
        connect(server).ask("host", variant="quick", token="1234", name="")


def test_the_steps_of_a_ply_come_in_order(server, seat_two):
    host, guest = seat_two(server)
    with pytest.raises(RefusedError, match="must roll"):
        host.act("play", move="0-2")
    host.commit()
    host.commit()
    with pytest.raises(RefusedError, match="cannot be replaced"):
        host.act("commit", commitment=digest("another"))
    with pytest.raises(RefusedError, match="only when both"):
        host.reveal()
    with pytest.raises(RefusedError, match="after the game"):
        host.act("rematch")

    mover = throw_until_a_move(host, guest)
    move, link = mover.news["view"]["moves"][0]["move"], mover.link
    with pytest.raises(RefusedError, match="not your turn"):
        (guest if mover is host else host).act("play", move=move)
    with pytest.raises(RefusedError, match="illegal"):
        mover.act("play", move="9")
    mover.act("play", move=move)
    with pytest.raises(RefusedError, match="has passed"):
        mover.act("play", move=move, link=link)


def test_a_secret_is_held_back_and_withholding_the_other_forfeits(start_server, seat_two):
    server = start_server(reveal_seconds=0.3)
    host, guest = seat_two(server)
    host.commit()
    guest.commit()
    host.reveal()
    assert host.secret not in json.dumps(guest.until(lambda news: news["revealed"]))
    guest.ask("ping")
    news = host.until(lambda news: news["ending"])
    assert (news["winner"], news["ending"]["reason"]) == ("light", "forfeited")
    with pytest.raises(RefusedError, match="dark forfeited"):
        guest.reveal()


def test_the_clock_runs_only_against_a_page_that_is_here_and_awake(server, seat_two):
    host, guest = seat_two(server)
    host.commit()
    guest.commit()
    guest.reveal()
    assert host.until(lambda news: news["revealed"])["seconds_left"] is None
    host.ask("ping")
    assert 60 < guest.until(lambda news: news["seconds_left"])["seconds_left"] <= 120
    host.act("leave")
    assert guest.until(lambda news: news["present"] == ["dark"])["seconds_left"] is None
    host.join(host.room)
    host.ask("ping")
    assert host.news["seconds_left"] is not None
    host.reveal()
    assert host.until(lambda news: news["revealed"] != ["dark"])["seconds_left"] is None


def test_a_page_that_falls_asleep_forfeits_nothing_and_gains_nothing(start_server, seat_two):
    host, guest = seat_two(start_server(heartbeat_seconds=0.1))
    guest.awake = False
    host.commit()
    guest.commit()
    host.reveal()
    assert host.news["seconds_left"] is None  # A commitment does not show that the page stayed awake.
    guest.ask("ping")
    host.until(lambda news: news["seconds_left"])
    news = host.until(lambda news: news["asleep"] == ["dark"])
    assert (news["seconds_left"], news["ending"]) == (None, None)

    assert host.secret not in json.dumps(guest.until(lambda news: "dark" in news["asleep"]))
    guest.act("leave")
    guest.join(guest.room)
    with pytest.raises(RefusedError, match="cannot be replaced"):
        guest.act("commit", commitment=digest("another"))
    guest.reveal()
    assert host.until(lambda news: host.plies or news["view"]["roll"])["ending"] is None


def test_heartbeats_go_on_while_a_slow_request_holds_up_the_pings(start_server, connect, monkeypatch):
    async def answer_after_three(self, page, message):
        while client.heartbeats < 3:
            await asyncio.sleep(0.01)
        return {}

    client = connect(start_server(heartbeat_seconds=0.05))
    monkeypatch.setattr(Dispatcher, "answer", answer_after_three)
    assert client.ask("hint") == {} and client.heartbeats >= 3


def test_a_false_reveal_forfeits_and_its_record_shows_it(server, seat_two):
    host, guest = seat_two(server)
    host.commit()
    guest.commit()
    host.reveal()
    guest.act("reveal", secret=digest("a better one"))
    assert host.until(lambda news: news["ending"])["winner"] == "light"
    with pytest.raises(ur.UrError, match="ply 1: dark's secret does not match"):
        verify(ur.Game.loads(host.record()))


@pytest.mark.parametrize("moment", ["committed", "revealed", "rolled", "resigned", "rematch"])
def test_a_room_survives_a_restart_at_any_moment(start_server, seat_two, connect, moment):
    server = start_server()
    host, guest = seat_two(server)
    for _ in range(3):
        play_move(host, guest)
    if moment in ("committed", "revealed"):
        host.commit()
        guest.commit()
        if moment == "revealed":
            guest.reveal()
    else:
        throw_until_a_move(host, guest)
        if moment != "rolled":
            guest.act("resign")
            host.act("rematch")
        if moment == "rematch":
            guest.act("rematch")
    host.join(host.room)
    server.stop()

    returned = connect(start_server(), "Ann")
    returned.join(host.room)
    returned.ask("ping")
    assert facts(returned) == facts(host)
    assert (returned.news["seconds_left"] is not None) == (moment == "revealed")


def test_a_game_is_called_off_only_before_a_move_or_after_an_absence(start_server, seat_two, connect):
    server = start_server()
    host, guest = seat_two(server)
    with pytest.raises(RefusedError, match="has been accepted"):
        host.act("withdraw_invitation")
    guest.act("call_off")
    news = host.until(lambda news: news["ending"])
    assert (news["winner"], ur.Game.loads(host.record()).ending.reason) == (None, "abandoned")

    for player, act in (host, "rematch"), (host, "withdraw_rematch"), (guest, "rematch"):
        player.act(act)
    assert host.until(lambda news: news["rematch"] == ["dark"])["number"] == 1
    host.act("rematch")
    for player in host, guest:
        player.until(lambda news: news["number"] == 2)
    play_move(host, guest)
    assert host.news["call_off_in"] is None
    guest.act("leave")
    waiting = host.until(lambda news: news["call_off_in"])["call_off_in"]
    with pytest.raises(RefusedError, match="long been away"):
        host.act("call_off")
    host.join(host.room)  # Coming back to an empty room does not restart the wait.
    assert 500 < host.news["call_off_in"] < waiting <= 600
    guest.join(guest.room)
    assert host.until(lambda news: "dark" in news["present"])["call_off_in"] is None


def test_a_seat_follows_its_newest_tab(server, seat_two, connect):
    host, guest = seat_two(server)
    connect(server, "Ann").join(host.room)
    assert "another tab" in host.until(lambda news: "dismissed" in news)["dismissed"]
    guest.join(guest.room)
    assert guest.news["present"] == ["dark", "light"]


def test_a_device_that_comes_back_by_itself_leaves_the_seat_where_it_went(start_server, seat_two, connect):
    server = start_server()
    first, _ = seat_two(server)
    second = connect(server, "Ann")
    second.device, second.name = digest("another"), "Whoever last used it"
    second.join(first.room)
    assert (second.news["moved"], second.news["names"]["light"]) == (True, "Ann")
    with pytest.raises(RefusedError, match="not in that game"):
        first.act("resign")
    server.stop()

    returned = connect(start_server(), "Ann")
    with pytest.raises(RefusedError, match="on another device"):
        returned.join(first.room, resume=True)
    returned.join(first.room)
    returned.join(first.room, resume=True)
    assert (returned.news["you"], returned.news["moved"]) == ("light", False)


def test_a_page_is_in_several_rooms_up_to_a_limit(start_server, connect):
    server = start_server(rooms_a_page=2)
    host, guest = connect(server, "Ann"), connect(server, "Bo")
    first, _ = host.host(), host.host()
    guest.join(first)
    assert guest.news["present"] == ["dark", "light"]
    assert host.until(lambda news: "dark" in news["names"])["room"] == first
    with pytest.raises(RefusedError, match="at most 2 online games"):
        host.host()


def test_rooms_are_limited_and_idle_ones_expire(start_server, connect):
    client = connect(start_server(rooms=1))
    client.host()
    with pytest.raises(RefusedError, match="at most 1 online games"):
        client.host()

    server = start_server(idle_seconds=0.05)
    host, guest = connect(server, "Ann"), connect(server, "Bo")
    room = host.host()
    guest.join(room)
    assert "expired" in host.until(lambda news: "dismissed" in news)["dismissed"]
    with pytest.raises(RefusedError, match="no such game"):
        guest.join(room)


def test_a_game_that_reaches_the_limit_of_plies_stops(start_server, seat_two):
    host, guest = seat_two(start_server(plies=2))
    while not host.news["ending"]:
        throw(host, guest) if host.news["view"]["roll"] is None else play_move(host, guest)
    assert (len(host.plies), host.news["winner"]) == (2, None)


def test_names_are_one_short_line(server, connect):
    client = connect(server, " <b>Ann</b>\n\x1b ")
    client.host()
    assert client.news["names"] == {"light": "<b>Ann</b> \ufffd"}
    for name in "", "You":
        client.act("rename", name=name)
        assert client.news["names"] == {"light": "Host"}
    with pytest.raises(RefusedError, match="at most 30 characters"):
        connect(server, "x" * 31).host()


def test_what_could_not_be_stored_did_not_happen(server, seat_two, monkeypatch):
    def fail(self, room):
        raise sqlite3.OperationalError("database or disk is full")

    host, guest = seat_two(server)
    with monkeypatch.context() as patch, pytest.raises(RefusedError, match="disk is full"):
        patch.setattr(Store, "save", fail)
        host.act("resign")
    guest.until(lambda news: "dismissed" in news)
    guest.join(guest.room)
    assert guest.news["ending"] is None


def test_a_store_of_version_1_opens(start_server, connect):
    """These rows, as version 1 wrote them, must open in every release."""
    link = digest("ur-dice-1", f"{digest('room', 'old')[:32]}-2", "quick 0/0 dark")
    secrets = {"light": "1" * 64, "dark": "2" * 64}
    note = " ".join(f"{digest('commit', link, side, secret)} {secret}" for side, secret in secrets.items())
    roll = (int(digest("dice", link, *secrets.values())[:2], 16) & 15).bit_count()
    room = {
        "variant": "quick",
        "seats": {"light": ["Ann", digest("seat", digest("token", "Ann"))], "dark": ["Bo", "0" * 64]},
        "wins": {"light": 0, "dark": 1},
        "number": 2,
        "note": "- - - -",
        "ending": {"reason": "resigned", "loser": "light", "note": ""},
        "rematch": ["dark"],
    }
    with closing(sqlite3.connect(data_dir() / "online.sqlite3")) as db, db:
        db.execute("PRAGMA user_version = 1")
        db.execute("CREATE TABLE rooms (id TEXT PRIMARY KEY, expires, facts)")
        db.execute("CREATE TABLE plies (room, number, move, note, PRIMARY KEY (room, number))")
        db.execute("INSERT INTO rooms VALUES ('old', 1e12, ?)", [json.dumps(room)])
        db.execute("INSERT INTO plies VALUES ('old', 1, ?, ?)", [f"0-{roll}", note])
    client = connect(start_server(), "Ann")
    client.join("old")
    assert (client.news["you"], client.news["score"]) == ("light", {"light": 0, "dark": 2})
    assert client.news["view"]["pieces"] == {"light": [0, 0, 0], "dark": [0, 0, roll]}
    assert (client.news["rematch"], client.plies[0]["seal"]) == (["dark"], None)
    client.act("rematch")
    assert client.news["consents"] == {"dark": None, "light": digest("seal", "Ann", "rematch")}


def test_whatever_the_pages_cannot_send_again_waits_for_the_disk(server, seat_two, monkeypatch):
    save, waited = Store.save, []

    def watched(self, room):
        save(self, room)
        waited.append(self._db.execute("PRAGMA synchronous").fetchone() == (2,))

    monkeypatch.setattr(Store, "save", watched)
    host, guest = seat_two(server)
    play_move(host, guest)
    assert waited.count(True) == 3 + len(host.plies)  # The room, its two joins, and each ply.
    host.commit()
    guest.act("resign")
    assert waited[-2:] == [False, True]


def test_a_newer_or_broken_store_is_refused_and_left_alone(start_server):
    path = data_dir() / "online.sqlite3"
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 3")
    for content, reason in [(path.read_bytes(), "a later release"), (b"no database" * 20, "not a database")]:
        path.write_bytes(content)
        with pytest.raises(ur.UrError, match=reason):
            start_server()
        assert path.read_bytes() == content
