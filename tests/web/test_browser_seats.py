"""No online game is lost by leaving, by a crash, or by going to another screen or device."""

import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner
from web_browsers import needs_touch
from web_client import RefusedError
from web_page import (
    CARD,
    ROLL,
    Relay,
    accept,
    downloaded,
    expect,
    first_of,
    give_up,
    invite,
    new_game,
    play_online,
    position,
    press,
    resize,
    shows,
    stored,
    type_over,
)

from ur.cli import main
from ur.support.folders import data_dir


def room_of(link):
    return link.partition("=")[2]


def test_a_roll_waits_for_a_player_who_has_left_and_goes_on_from_any_screen(server, open_page, connect):
    host = open_page(server.url)
    link = invite(host, "Ann")
    guest = connect(server, "Bo")
    guest.join(room_of(link))
    watcher = open_page(link)
    expect(watcher.locator("#status")).to_have_text("Ann to roll")
    expect(watcher.locator("#display")).to_contain_text("You are watching")
    assert watcher.locator(f"{ROLL}, .option, #give-up").count() == 0
    guest.act("leave")
    host.click(ROLL)
    for page in (host, watcher):
        expect(page.locator("#status")).to_have_text("Waiting for Bo to come back")

    host.goto("about:blank")
    guest.join(guest.room)
    guest.until(lambda news: news["present"] == ["dark"])
    guest.commit()
    guest.reveal()
    assert guest.until(lambda news: news["revealed"])["seconds_left"] is None
    expect(watcher.locator("#status")).to_have_text("Waiting for Ann to come back")

    host.goto(f"{server.url}#play")
    guest.until(lambda news: news["view"]["roll"] is not None or guest.plies)
    expect(host.locator("#far b")).to_have_text("Computer")
    expect(host.locator("#go-online.due")).to_have_count(0 if guest.plies else 1)


def test_a_seat_outlasts_stale_storage_and_moves_by_its_private_link(server, open_page):
    relay = Relay()
    host = open_page(server.url, prepare=relay)
    link = invite(host, "Ann", "masters")
    entry, private = f"ur:room:{room_of(link)}", host.input_value("#private-link")
    as_taken = host.evaluate("name => localStorage.getItem(name)", entry)
    guest = open_page(link, name="Bo")
    expect(guest.locator("#card")).to_contain_text("3 dice, and none counts as 4")
    expect(host.locator("#far small")).to_have_text("invited")  # Opening the link takes no seat.
    accept(guest)
    first_of(host, ROLL)
    play_online([host, guest], plies=3)

    # As when the browser is killed before it has written its storage.
    host.goto(f"{server.url}icon.svg")
    host.evaluate("([name, text]) => localStorage.setItem(name, text)", [entry, as_taken])
    host.goto(link)
    play_online([host, guest], plies=5)

    seed = stored(host, entry[3:])["seed"]
    other = open_page(private.replace(seed, seed[::-1]))
    for mistyped in None, private.replace("room=", "room=x"), f"{link}&seat=":
        if mistyped:
            other.goto("about:blank")
            other.goto(mistyped)
        expect(other.locator("#card p")).to_contain_text(["private link is incomplete or mistyped", "Copy it again"])
    other.goto(private)
    expect(other.locator("#near")).to_have_text("Annyou")
    expect(other.locator("#panel form input")).to_have_value("Ann")
    expect(other.locator("#link-offer")).to_be_hidden()
    expect(host.locator("#card")).to_contain_text("on another device")
    assert other.url == link
    play_online([other, guest], plies=7)
    give_up(guest)
    press(other, "Rematch")
    press(guest, "Rematch")
    expect(other.locator("#caption")).to_have_text("Game 2 · Masters")
    first_of(guest, ROLL)
    play_online([guest, other], plies=2)

    press(host, "Rejoin")
    shows(host, position(guest))
    give_up(host)
    assert "Verified" in CliRunner().invoke(main, ["verify", str(downloaded(host))]).output
    assert relay.values("seal") and seed not in json.dumps(relay.sent)

    new_game(other, "online")  # It lost the seat while the game was under way, and is asked nothing.
    first_of(other, "#link")


def test_what_was_offered_is_withdrawn_and_a_friend_who_leaves_costs_no_loss(start_server, open_page, connect):
    server = start_server(away_seconds=1)
    host, guest = open_page(server.url), connect(server, "Bo")
    room = room_of(invite(host, "Ann"))
    resize(host, 667, 331)
    assert host.locator("#card").bounding_box()["y"] >= host.locator("header").bounding_box()["height"]
    expect(host.locator("#card .actions")).to_be_in_viewport(ratio=0.99)
    press(host, "Withdraw")
    expect(host.locator("#far b")).to_have_text("Computer")
    assert host.is_hidden("#go-online") and room not in host.evaluate("JSON.stringify(localStorage)")
    with pytest.raises(RefusedError, match="withdrawn"):
        guest.join(room)

    guest.join(room_of(invite(host, "Ann", "masters")))  # These dice have no zero.
    host.click(ROLL)
    guest.until(lambda news: not news["note"].startswith("-"))
    guest.commit()
    guest.reveal()
    expect(host.locator("#call-off")).to_be_enabled()
    host.locator(".target.from").click()
    expect(host.locator("#call-off")).to_be_hidden()
    guest.act("leave")
    press(host, "Call off")
    press(host, "Call it off")
    expect(host.locator("#card")).to_contain_text("called off after a player's long absence")
    assert host.inner_text("#score").split() == ["0", "–", "0"]

    guest.join(guest.room)
    for offer, rematch in [("Rematch", ["light"]), ("Withdraw", []), ("Rematch", ["light"])]:
        press(host, offer)
        guest.until(lambda news, rematch=rematch: news["rematch"] == rematch)


def test_a_roll_that_a_power_cut_loses_is_made_again_the_same(start_server, open_page, connect):
    server = start_server()
    host = open_page(server.url)
    room = room_of(invite(host, "Ann", "masters"))

    def answer_the_roll(guest):
        guest.join(room)
        guest.commit()
        guest.until(lambda news: not news["note"].startswith("-"))
        guest.reveal()
        return guest

    answer_the_roll(connect(server, "Bo"))
    move = host.get_attribute(".option", "data-move")
    server.stop()
    with closing(sqlite3.connect(data_dir() / "online.sqlite3")) as db, db:
        db.execute("UPDATE rooms SET facts = json_set(facts, '$.note', '- - - -')")
    host.locator(".target.from").click()
    guest = answer_the_roll(connect(start_server(port=server.port), "Bo"))
    guest.until(lambda news: guest.plies)
    assert guest.plies[0]["move"] == move
    expect(host.locator("#moves li")).to_have_count(1)


def test_links_that_lead_nowhere_or_to_other_games_cost_no_seat(server, open_page, connect, seat_two):
    host = open_page(server.url)
    link = invite(host, "Ann")
    guest = connect(server, "Bo")
    guest.join(room_of(link))
    first_of(host, ROLL)
    host.evaluate("""() => {
      for (let n = 0; n < 40; n++) {
        const value = { side: n % 2 ? "light" : null };
        localStorage.setItem(`ur:room:other${n}`, JSON.stringify({ version: 2, saved: Date.now() + 1, value }));
      }
    }""")
    host.goto(link[:-3])
    expect(host.locator("#card h2")).to_have_text("Game not found")
    expect(host.locator("#card button")).to_have_text(["New game"])
    host.goto(f"{server.url}#room={seat_two(server)[0].room}")
    expect(host.locator("#panel")).to_contain_text("you are watching")
    guest.ask("ping")
    assert guest.news["present"] == ["dark", "light"]
    names = host.evaluate("Object.keys(localStorage).filter((name) => name.startsWith('ur:room:'))")
    assert len(names) == 2 + 12 + 3 and f"ur:room:{room_of(link)[:-3]}" not in names
    host.click("#go-online")
    first_of(host, ROLL)
    assert host.url == link


def test_a_dead_socket_is_noticed_and_its_page_does_not_take_back_a_seat_that_moved(server, open_page, connect):
    relay = Relay()
    first = open_page(server.url, prepare=lambda page: (page.clock.install(), relay(page)))
    guest = connect(server, "Bo")
    guest.join(room_of(invite(first, "Ann")))
    first_of(first, ROLL)
    relay.inward = relay.outward = lambda message: None
    first.click(ROLL)
    first.clock.run_for(11_000)
    expect(first.locator("#status")).to_have_text("Waiting for the connection")
    expect(first.locator("#far small")).to_be_empty()
    give_up(first)

    second = open_page(first.input_value("#private-link"))
    first_of(second, ROLL)
    relay.inward = relay.outward = lambda message: message
    first.clock.run_for(14_000)
    expect(first.locator("#card")).to_contain_text("on another device")
    second.click(ROLL)
    assert guest.until(lambda news: not news["note"].startswith("-"))["ending"] is None

    press(first, "Rejoin")
    expect(second.locator("#card")).to_contain_text("on another device")
    guest.commit()
    guest.reveal()
    assert first_of(first, CARD, ".option", "#moves li") != CARD  # The resignation was dropped.


def test_every_invitation_and_game_is_followed(start_server, open_page, connect):
    server = start_server(heartbeat_seconds=0.5)
    host = open_page(server.url)
    first = invite(host, "Ann")
    new_game(host, "online")
    expect(host.locator("#link")).not_to_have_value(first)
    second = host.input_value("#link")
    host.reload()
    expect(host.locator("#other-games button")).to_have_text(["An open invitation"])
    bo, cy = connect(server, "Bo"), connect(server, "Cy")
    bo.join(room_of(first))
    expect(host.locator("#notice")).to_contain_text("Game 1 against Bo has begun")
    expect(host.locator("#other-games button")).to_have_text(["Bo: your turn"])
    expect(host).to_have_title("● Your turn · The Royal Game of Ur")
    host.click("#go-online.due")
    first_of(host, ROLL)
    assert host.url == first

    bo.awake = False
    host.click(ROLL)
    expect(host.locator("#far small, #status")).to_have_text(["asleep", "Bo's device is not answering"])
    cy.join(room_of(second))
    press(host, "Go to the game")
    expect(host.locator("#far b")).to_have_text("Cy")
    bo.commit()
    bo.until(lambda news: news["revealed"] == ["light"])


@needs_touch
def test_enter_joins_and_the_private_link_is_offered_until_it_is_kept(server, open_page, connect):
    host = connect(server, "Ann")
    guest = open_page(f"{server.url}#room={host.host()}", phone=True)
    type_over(guest.locator("#card input"), "Bo")
    guest.keyboard.press("Enter")
    assert host.until(lambda news: "dark" in news["names"])["names"]["dark"] == "Bo"
    expect(guest.locator("#offered-link")).to_have_value(guest.input_value("#private-link"))
    guest.reload()
    for part in "#link-offer", "#roll":
        expect(guest.locator(part)).to_be_in_viewport(ratio=0.99)
    press(guest, "Copy")
    expect(guest.locator("#link-offer")).to_contain_text("Copied")
    guest.reload()
    expect(guest.locator("#status")).to_have_text("Ann to roll")
    expect(guest.locator("#link-offer")).to_be_hidden()


@needs_touch
def test_what_is_done_offline_arrives_and_a_rematch_is_announced(server, open_page):
    relay = Relay()
    host = open_page(server.url, prepare=relay, phone=True)
    guest = accept(open_page(invite(host, "Ann", "masters"), name="Bo"))  # These dice have no zero.
    host.tap(ROLL)
    first_of(host, ".option")
    relay.outward = lambda message: None
    host.locator(".target.from").tap()
    expect(host.locator("#status")).to_have_text("Tap again to move")
    host.locator(".target.from").tap()
    expect(host.locator("#status")).to_contain_text("You rolled")
    give_up(host)
    expect(host.locator("#status")).to_contain_text("You gave up")
    relay.outward = lambda message: message
    host.reload()
    expect(guest.locator("#card h2")).to_have_text("You win")
    expect(guest).to_have_title("The Royal Game of Ur")

    type_over(guest.get_by_role("textbox", name="Your name"), "Bea")
    guest.keyboard.press("Enter")
    expect(host.locator("#card h2")).to_have_text("Bea wins")

    press(host, "Review")
    expect(host.locator("#score")).to_have_text("Review")
    expect(host.locator("#notice")).to_be_hidden()
    press(guest, "Rematch")
    expect(host.locator("#notice")).to_contain_text("Bea would like a rematch")
    expect(host.locator("#open-new")).to_be_in_viewport(ratio=0.99)
    press(guest, "Review")
    press(host, "Go to the game")
    press(host, "Rematch")
    expect(guest.locator("#notice")).to_contain_text("Game 2 against Ann has begun")
    press(guest, "Go to the game")
    first_of(guest, ROLL)
