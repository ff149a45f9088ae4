"""Online games in real browsers, with an honest server and with one whose messages are tampered with."""

import hashlib
import json
import random

import pytest
from click.testing import CliRunner
from reference import ODDS, random_variant
from web_browsers import BROWSER, lacking
from web_client import digest
from web_page import (
    ROLL,
    Relay,
    accept,
    downloaded,
    drawn,
    expect,
    first_of,
    give_up,
    invite,
    new_game,
    play_online,
    position,
    press,
    stored,
    type_over,
)

import ur
from ur.cli import main
from ur.records import fair_dice
from ur.records.verify import verify
from ur.web.server import _reachable


def test_two_browsers_play_through_a_reconnect_and_a_restart(start_server, open_page):
    server = start_server(process=True)
    host = open_page(server.url, forced=True, chance=True, risks=True, name="<i>Ann</i>")
    first_of(host, ROLL)
    host.evaluate(
        "import('/modes/joining.js').then(({ hostOnline }) => hostOnline('finkel,pieces=1'))"
    )  # A short game.
    link = host.input_value("#link")
    guest = accept(open_page(link, phone=True, forced=True, name="Bo"))
    assert guest.evaluate("crypto.subtle") is None
    expect(guest.locator("#far b")).to_have_text("<i>Ann</i>")
    expect(host.locator("#far b")).to_have_text("Bo")
    first_of(host, ROLL)
    assert not host.locator("#chance, .aid, #tools :text-matches('Hint|Undo')").filter(visible=True).count()
    play_online([host, guest], plies=2)

    guest.goto("about:blank")
    expect(host.locator("#far small")).to_have_text("away")
    guest.goto(link)
    expect(host.locator("#far small")).to_have_text("here")
    play_online([host, guest], plies=4)

    assert "Traceback" not in server.stop()
    expect(host.locator("#offline")).to_be_visible()
    start_server(port=server.port)
    play_online([host, guest])

    path = downloaded(guest)
    game = ur.Game.load(path)
    assert game.state.winner is not None
    assert position(host) == position(guest) == game.state.notation()
    assert drawn(host) == drawn(guest) == {side: game.state.pieces(side) for side in ur.Side}
    assert f"Verified {len(game.plies)} rolls" in CliRunner().invoke(main, ["verify", str(path)]).output
    expect((host if game.winner is ur.LIGHT else guest).locator("#card h2")).to_have_text("You win")

    expect(host.locator("#moves li").last).to_be_in_viewport(ratio=0.9)

    host.get_by_role("button", name="Rematch").click()
    expect(guest.locator("#card")).to_contain_text("would like a rematch")
    guest.get_by_role("button", name="Rematch").click()
    first_of(guest, ROLL)
    expect(host.locator("#caption")).to_have_text("Game 2 · House rules (1 piece)")
    expect(host.locator("#status")).to_have_text("Bo to roll")


@pytest.mark.skipif(BROWSER == "chromium", reason="it takes two browsers and an open port: run `make test-firefox`")
def test_a_game_against_chromium_at_this_machines_network_address(start_server, open_page):
    addresses = _reachable("0.0.0.0") or lacking("a network address")
    server = start_server(process=True, host="0.0.0.0")
    at_home = open_page(server.url, variant="finkel,pieces=1")
    link = invite(at_home, "Ann", "house")
    assert link.startswith(f"http://{addresses[0]}:{server.port}/#room=")
    guest = accept(open_page(link, browser="chromium", forced=True, name="Bo"))
    host = open_page(at_home.input_value("#private-link"), forced=True, name="Ann")
    first_of(host, ROLL)
    assert [page.evaluate("isSecureContext") for page in (host, guest)] == [False, False]
    press(host, "Copy private link")
    expect(host.locator("#panel")).to_contain_text("Copied")
    expect(host.locator("#roll")).to_be_focused()
    play_online([host, guest])

    ours, theirs = (ur.Game.load(downloaded(page)) for page in (host, guest))
    assert ours.dumps() == theirs.dumps()
    assert ours.state.winner is not None and verify(ours) == len(ours.plies)
    assert position(host) == position(guest) == ours.state.notation()


def test_a_friend_is_left_only_after_asking(server, open_page, connect):
    host = open_page(server.url)
    link = invite(host, "Ann")
    connect(server, "Bo").join(link.partition("=")[2])
    first_of(host, ROLL)
    press(host, "Copy private link")
    expect(host.locator("#panel")).to_contain_text("Copied")
    expect(host.locator("#roll")).to_be_focused()
    for opponent in "online", "computer":
        new_game(host, opponent)
        expect(host.locator("#confirm")).to_contain_text("the Online tab leads back")
        host.click("#confirm-no")
    assert host.url == link
    give_up(host)
    expect(host.locator("#card h2")).to_have_text("Bo wins")
    assert invite(host, "Ann") != link


@pytest.mark.parametrize("seen_by_server", [True, False])
def test_a_false_reveal_stops_the_game(server, open_page, connect, seen_by_server):
    def lie_to_host(message):
        news = message.get("news", {})
        for holder in (news, *news.get("plies", [])):
            if not holder.get("note", "-").endswith("-"):
                holder["note"] = holder["note"][:-64] + digest("lie")
        return message

    host = open_page(server.url, prepare=None if seen_by_server else Relay(inward=lie_to_host))
    guest = connect(server, "Bo")
    guest.join(invite(host, "Ann").partition("=")[2])
    host.click(ROLL)
    guest.until(lambda news: not news["note"].startswith("-"))
    guest.commit()
    guest.act("reveal", secret=digest("lie") if seen_by_server else guest.secret)
    words = "Bo revealed a secret that does not match" if seen_by_server else "A false reveal: dark's secret"
    expect(host.locator("#card")).to_contain_text(words)
    host.reload()
    expect(host.locator("#card")).to_contain_text(words)
    result = CliRunner().invoke(main, ["verify", str(downloaded(host))])
    assert (result.exit_code, "ply 1: dark's secret does not match" in result.output) == (1, True)


def test_a_dropped_connection_buys_no_new_roll(server, open_page, connect):
    relay = Relay(lambda message: None if message["type"] == "reveal" else message)
    host = open_page(server.url, prepare=relay)
    link = invite(host, "Ann")
    guest = connect(server, "Bo")
    guest.join(link.partition("=")[2])
    host.click(ROLL)
    guest.until(lambda news: not news["note"].startswith("-"))
    guest.commit()
    guest.reveal()
    type_over(host.get_by_role("textbox", name="Your name"), "Ann ")
    host.keyboard.press("Enter")  # The page speaks, so it is awake, and its clock runs.
    expect(host.locator("#status")).to_contain_text("Ann must reveal within")
    host.click("#go-analysis")
    expect(host.locator("#notice")).to_contain_text("Ann must reveal within")
    host.click("#notice-go")
    turn = stored(host, f"room:{guest.room}")["turn"]
    assert relay.values("secret") == {turn["secret"]}

    relay.outward = lambda message: message
    host.reload()
    first_of(host, ".option", "#moves li")
    assert relay.values("secret") == {turn["secret"]}
    roll = (int(digest("dice", guest.link, turn["secret"], guest.secret)[:2], 16) & 15).bit_count()
    expect(host.locator("#total")).to_have_text(str(roll))

    second_tab = host.context.new_page()
    second_tab.goto(link)
    expect(host.locator("#card")).to_contain_text("open in another tab")
    expect(second_tab.locator("#near b")).to_have_text("Ann")


def test_a_seat_stored_by_version_1_plays_on_even_after_its_socket_falls_silent(server, open_page, seat_two):
    host, guest = seat_two(server)
    host.commit()
    game = {"id": host.news["game"], "number": 1, "start": "quick 0/0 light", "rolls": [0, 1, 2, 3, 4]}
    seat = {
        "token": host.token,
        "side": "light",
        "game": {**game, "link": host.link, "plies": [], "rematch": False},
        "turn": {"roller": "light", "secret": host.secret, "dice": None},
        "foul": None,
    }
    relay = Relay()
    page = open_page(
        f"{server.url}#room={host.room}",
        {f"room:{host.room}": seat},
        prepare=lambda page: (page.clock.install(), relay(page)),
    )
    expect(page.locator("#status")).to_have_text("Rolling…")

    sockets = relay.sockets
    relay.inward = lambda message: message if relay.sockets > sockets else None
    guest.commit()
    guest.reveal()
    page.clock.run_for(25_000)
    first_of(page, ".option", "#moves li")
    assert relay.values("secret") == {digest("secret", "Ann", 0)}


def test_the_pages_sha256_and_dice_are_pythons(server, open_page):
    texts = ["é" * 40, *("x" * length for length in range(200))]
    script = "async texts => texts.map((await import('/vendor/js-sha256/sha256.min.js')).sha256)"
    page = open_page(f"{server.url}icon.svg")
    assert page.evaluate(script, texts) == [hashlib.sha256(text.encode()).hexdigest() for text in texts]

    digests = [f"{byte:02x}{digest(byte)[2:]}" for byte in range(256)]
    script = """async ([dice, digests]) => {
      const { throwOf } = await import("/online/rolls.js");
      return JSON.stringify(digests.split(" ").map((digest) => throwOf(dice, digest)));
    }"""
    drawn = [random_variant(random.Random(seed)).dice for seed in range(30)]
    for dice in dict.fromkeys([*ODDS, *drawn]):
        variant = ur.Variant(dice=dice, exact_exit=False)
        expected = [{"tips": fair_dice.tips(variant, one), "roll": fair_dice.roll_of(variant, one)} for one in digests]
        assert json.loads(page.evaluate(script, [dice, " ".join(digests)])) == expected

    words = "async dice => dice.map((await import('/online/rolls.js')).diceInWords)"
    assert page.evaluate(words, ["four-binary-0-max", "d4", "1-2-0-3", "0-0-1"]) == [
        "A roll counts the marked tips of 4 dice, and none counts as 5.",
        "A roll is 1, 2, 3 or 4, each as likely.",
        "A roll is 0 (1 in 6), 1 (2 in 6) or 3 (3 in 6).",
        "A roll is always 2.",
    ]


# Runs the verifier, as light, through one honest ply up to a step, and then gives it altered news.
VERIFIER = """async () => {
  const { Verifier } = await import("/online/verifier.js");
  const { commitment, firstLink, moveSeal, readNote, thrown } = await import("/online/commit-reveal.js");
  const [start, dice, theirSecret] = ["quick 0/0 light", "four-binary", "7".repeat(64)];
  const link = firstLink("g-1", start);
  const theirs = commitment(link, "dark", theirSecret);
  const news = (note, more) => ({ you: "light", game: "g-1", number: 1, start, since: 0, plies: [], note, consents: {},
                                  view: { turn: "light", roll: null }, ending: null, ...more });
  const results = {};
  const attempt = (name, steps, last) => {
    const verifier = new Verifier(name, dice);
    verifier.accept(news("- - - -"));
    const mine = verifier.commitment();
    const early = verifier.secretToReveal();
    const { seed, game, turn } = verifier.verified;
    const note = `${mine} ${turn.secret} ${theirs} ${theirSecret}`;
    const { roll } = thrown(dice, link, readNote(note));
    const ply = { side: "light", roll, move: "0-1", note, seal: moveSeal(seed, game, "0-1") };
    const honest = [
      news(`${mine} - ${theirs} -`),
      news(note, { view: { turn: "light", roll } }),
      news("- - - -", { plies: [ply] }),
    ];
    honest.slice(0, steps).forEach((message) => verifier.accept(message));
    const reloaded = new Verifier(name, "three-binary-0-max");
    reloaded.accept(last({ mine, note, roll, ply }));
    results[name] = [reloaded.verified.foul?.reason ?? "", Boolean(early), Boolean(reloaded.secretToReveal())];
    results.dice = reloaded.verified.dice;
  };
  attempt("honest", 1, ({ mine }) => news(`${mine} - ${theirs} -`));
  attempt("replaced", 1, ({ mine }) => news(`${mine} - ${"8".repeat(64)} -`));
  attempt("not the one", 0, () => news(`${"8".repeat(64)} - ${theirs} -`));
  attempt("in your name", 3, ({ ply }) => news(`${"8".repeat(64)} - - -`, { plies: [ply] }));
  attempt("secrets give", 1, ({ note, roll }) => news(note, { view: { turn: "light", roll: (roll + 1) % 5 } }));
  attempt("whose turn", 1, ({ note, roll }) => news(note, { view: { turn: "dark", roll } }));
  attempt("a move for you", 2, ({ ply }) => news("- - - -", { plies: [{ ...ply, move: "1-2" }] }));
  attempt("taken back", 3, () => news("- - - -"));
  attempt("changed a move", 3, ({ ply }) => news("- - - -", { plies: [{ ...ply, move: "1-2" }] }));
  attempt("did not ask", 2, () => news("- - - -", { game: "g-2", number: 2 }));
  attempt("begun a game", 2, () => news("- - - -", { game: "g-2" }));
  attempt("out of your seat", 1, () => news("- - - -", { you: "dark" }));
  attempt("another tab", 0, ({ mine }) => {
    new Verifier("another tab");
    return news(`${mine} - ${theirs} -`);
  });
  attempt("storage full", 0, ({ mine }) => {
    Storage.prototype.setItem = () => { throw new DOMException("full"); };
    return news(`${mine} - ${theirs} -`);
  });
  return results;
}"""


def test_the_browser_takes_nothing_about_the_dice_on_trust(server, open_page):
    results = open_page(f"{server.url}icon.svg").evaluate(VERIFIER)
    assert results.pop("dice") == "four-binary"
    assert results.pop("honest") == ["", False, True]
    assert results.pop("storage full") == results.pop("another tab") == ["", False, False]
    for words, (reason, revealed_early, revealed) in results.items():
        assert (words in reason, revealed_early, revealed) == (True, False, False), (words, reason)
