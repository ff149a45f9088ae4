"""Games at one screen, in a real browser."""

import json
import re
import threading
import time

import pytest
from web_browsers import BROWSER, needs_touch
from web_page import (
    CARD,
    ROLL,
    Relay,
    casual_game,
    downloaded,
    drawn,
    expect,
    first_of,
    give_up,
    new_game,
    play_out,
    position,
    press,
    resize,
    saved_game,
    seed_for,
    shows,
    stored,
    take_step,
    type_over,
)
from web_servers import PATIENCE

import ur


def target(page, move, end="from"):
    return page.locator(f'[data-move="{move}"] .target.{end}')


def test_a_whole_game_against_the_computer_by_keyboard(server, open_page):
    page = open_page(server.url, {"game": casual_game("quick 0/0 light", 2, level="hard")})
    for _ in range(6):
        take_step(page)
    first_of(page, ROLL, ".option")
    before = position(page)
    page.reload()
    shows(page, before)
    play_out(page)

    game = ur.Game.load(downloaded(page))
    won = game.winner is ur.LIGHT
    assert game.state.winner is not None
    assert (position(page), drawn(page)) == (game.state.notation(), {side: game.state.pieces(side) for side in ur.Side})
    assert all(ply.move == ur.agent("hard")(ply.state) for ply in game.plies if ply.state.turn is ur.DARK)
    assert page.locator("#moves li").count() == len(game.plies)
    expect(page.locator("#card h2")).to_have_text("You win" if won else "Computer wins")
    expect(page.locator("#spoken")).to_contain_text("bear off")

    page.get_by_role("button", name="Review").click()
    mistakes = ur.review(game).mistakes
    shows(page, mistakes[0].state.notation())
    expect(page.locator("#verdict")).to_contain_text(f"{100 * mistakes[0].loss:.1f} points")
    assert page.locator(".graph circle").count() == len(mistakes)

    page.locator("#panel").get_by_role("button", name="Analyse").click()
    page.select_option("#rules", "aseb")
    expect(page.locator("#caption")).to_have_text("Aseb")
    page.get_by_role("button", name="Return to the review").click()
    shows(page, mistakes[0].state.notation())

    page.get_by_role("button", name="Back").click()
    page.get_by_role("button", name="Play again").click()
    expect(page.locator("#caption")).to_have_text("Game 2 · Quick")
    expect(page.locator("#score")).to_have_text("1 – 0" if won else "0 – 1")
    assert stored(page, "game")["start"] == "quick 0/0 dark"


def test_a_mouse_previews_and_no_impatience_moves_twice(server, open_page):
    game = casual_game("finkel 2,6/7 light", 2, 1, 0)
    page = open_page(server.url, {"game": game}, motion=True, pace="quick")
    first_of(page, ROLL)
    page.evaluate("""() => {
      for (const key of [" ", " ", "Enter", "ArrowRight", "Enter", "r"]) {
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      }
    }""")
    shows(page, "finkel 2,6/7 light 2")
    assert (page.locator(".die .tip").count(), page.locator(".die").count()) == (2, 4)
    assert page.locator(".option .dot").count() == page.locator(".option .glow").count() == 2
    target(page, "2-4").hover()
    expect(page.locator('[data-move="2-4"] .ghost')).to_be_visible()
    expect(page.locator('[data-move="6-8"] .ghost')).to_be_hidden()
    target(page, "2-4").dblclick()
    shows(page, "finkel 4,6/7 light")

    page.dblclick("#roll")
    expect(page.locator(".tray-glow")).to_be_visible()
    target(page, "6-7", "to").click()
    shows(page, "finkel 4,7/0 dark")
    page.click("#roll")
    shows(page, "finkel 4,7/0 light")
    assert [ply["move"] for ply in stored(page, "game")["plies"]] == ["2-4", "6-7", "pass"]
    heard = page.text_content("#spoken")
    assert all(words in heard for words in ("Light rolled 2.", "rolls again", "captures", "Dark cannot move"))


@needs_touch
def test_touch_play_on_a_phone(server, open_page):
    page = open_page(server.url, {"game": casual_game("finkel 1,5/0 light", 3, 2)}, phone=True)
    page.tap(ROLL)
    target(page, "0-3").tap()
    expect(page.locator("#status")).to_have_text("Tap again to move")
    target(page, "1-4").tap()
    expect(page.locator(".option.selected")).to_have_attribute("data-move", "1-4")
    assert stored(page, "game")["plies"] == []
    target(page, "1-4").tap()
    shows(page, "finkel 4,5/0 light")
    page.tap(ROLL)
    target(page, "5-7").tap()
    tile = target(page, "5-7", "to").bounding_box()
    target(page, "5-7", "to").tap()
    shows(page, "finkel 4,7/0 dark")

    def corner(side, square):
        return page.locator(f'.piece[data-side="{side}"][data-square="{square}"]').first.bounding_box()

    assert corner("light", 7)["y"] > corner("light", 4)["y"] and corner("light", 0)["x"] > corner("dark", 0)["x"]
    assert tile["width"] >= 44
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("#roll")).to_be_in_viewport(ratio=1)

    resize(page, 740, 360)
    expect(page.locator("#board")).to_have_attribute("viewBox", "-74 -161 856 533")
    assert corner("light", 7)["x"] > corner("light", 4)["x"] and corner("light", 0)["y"] > corner("dark", 0)["y"]
    expect(page.locator("#roll")).to_be_in_viewport(ratio=1)


def test_aids_and_settings(server, open_page):
    page = open_page(server.url, {"game": casual_game("finkel 3,7/5 light", 2, 1, 1, level="hard")})
    for setting in ("Show the route", "Win-chance bar", "Hit chances", "Play forced moves for me"):
        page.get_by_label(setting).check()
    page.reload()
    expect(page.locator(".step")).to_have_count(14)
    expect(page.locator(".badge")).to_have_text(["38%", "38%"])
    chance = ur.win_chance(ur.State.parse("finkel 3,7/5 light"), 3)
    expect(page.locator("#chance span").first).to_have_text(f"You {chance:.0%}")

    page.click(ROLL)
    page.get_by_role("button", name="Hint").click()
    best = ur.best_move(ur.State.parse("finkel 3,7/5 light 2"))
    expect(page.locator(".option.selected")).to_have_attribute("data-move", str(best))
    page.keyboard.press("Enter")
    first_of(page, ROLL)
    page.keyboard.press("u")
    shows(page, "finkel 3,7/5 light 2")
    expect(page.locator("#moves li")).to_have_count(0)

    page.get_by_label("Hint and undo").uncheck()
    expect(page.get_by_role("button", name="Hint")).to_be_hidden()
    page.get_by_role("button", name="How to play").click()
    expect(page.locator("#help-odds span")).to_have_text(["1 in 16", "4 in 16", "6 in 16", "4 in 16", "1 in 16"])
    page.keyboard.press("Escape")
    give_up(page)
    expect(page.locator("#chance span, #chance small")).to_have_text(["You 0%", "100%", "To win, at the end"])


def test_a_streak_won_and_then_lost(server, open_page):
    entries = {
        "streak:quick": saved_game("quick 13+2/0 light", 2, wins=0, best=0),
        "place": {"mode": "streak", "variant": "quick"},
    }
    page = open_page(server.url, entries, chance=True, risks=True)
    page.click(ROLL)
    for _ in range(2):
        shows(page, "quick 13+2/0 light 2")
        expect(page.locator("#total")).to_have_text("2")
        page.reload()
    first_of(page, ".option")
    assert not page.locator("#chance, .aid, #tools :text-matches('Hint|Undo')").filter(visible=True).count()
    first_rival = page.text_content("#far b")
    page.get_by_label("Play forced moves for me").check()
    first_of(page, CARD)
    page.reload()
    expect(page.locator("#score")).to_have_text("Streak 1")
    page.get_by_role("button", name="Next rival").click()
    expect(page.locator("#far b")).not_to_have_text(first_rival)
    first_of(page, ROLL)

    # Skip to the end of the second game.
    game = stored(page, "streak:quick")
    assert game["start"] == "quick 0/0 dark"
    game.update(start="quick 0/14+2 dark", position="quick 0/14+2 dark", plies=[], seed=seed_for(1))
    page.evaluate("text => localStorage.setItem('ur:streak:quick', text)", json.dumps({"version": 1, "value": game}))
    page.reload()
    expect(page.locator("#card")).to_contain_text("Your run ends at 1 win.")
    page.get_by_role("button", name="New run").click()
    page.reload()
    expect(page.locator("#far b")).to_have_text(first_rival)
    expect(page.locator("#streak, #best")).to_have_text(["0", "1"])


def test_giving_up_ends_a_run_and_a_second_tab_takes_over(server, open_page):
    page = open_page(server.url, {"streak:aseb": saved_game("aseb 0/0 light", 2, wins=3, best=3)})
    new_game(page, "streak", "aseb")
    expect(page.locator("#score")).to_have_text("Streak 3")
    second = page.context.new_page()
    second.goto(server.url)
    give_up(second)
    expect(second.locator("#streak, #best")).to_have_text(["0", "3"])
    page.get_by_role("button", name="Play here").click()
    expect(page.locator("#card")).to_contain_text("Your run ends at 3 wins.")
    new_game(page, "streak", "aseb")
    first_of(page, ROLL)
    assert page.is_hidden("#card") and page.locator("#streak, #best").all_inner_texts() == ["0", "3"]


def test_perfect_starts_at_once_under_a_preset_and_otherwise_shows_its_solve(start_server, open_page, monkeypatch):
    seen = threading.Event()

    def solve(variant, progress):
        progress(0.4)
        seen.wait(PATIENCE)
        return ur.solve(variant)

    monkeypatch.setattr("ur.web._dispatcher.solve", solve)
    page = open_page(start_server().url)
    new_game(page, "computer", "masters", "perfect")
    while take_step(page, "#moves .chip.dark"):
        pass
    page = open_page(start_server().url, {"game": casual_game("quick,dice=d4 0/0 light", level="perfect")})
    expect(page.locator("#card")).to_contain_text("40%")
    seen.set()
    expect(page.locator("#card")).to_be_hidden()
    while take_step(page, "#moves .chip.dark"):
        pass
    assert page.text_content("#far small") == "Perfect"


def test_a_position_is_set_up_and_a_saved_game_opened(server, open_page, tmp_path):
    page = open_page(server.url, {"analysis": "finkel 0/0 light"})
    page.get_by_role("button", name="Analyse").click()
    for tile in ("A2", "B1", "B1", "C4"):
        page.get_by_role("button", name=f"Tile {tile}").click()
    shows(page, "finkel 3/1,5 light")
    page.select_option("#dark-home", "2")
    shows(page, "finkel 3/1,5+2 light")
    page.click("#rolled-2")
    choices = ur.analyse(ur.State.parse("finkel 3/1,5+2 light 2"))
    expect(page.locator(".ranking b")).to_have_text([f"{choice.win_chance:.1%}" for choice in choices])
    for typed, refused in [("finkel 8/8 light", True), ("finkel 8/7 light", False)]:
        type_over(page.locator("#notation"), typed)
        page.keyboard.press("Enter")
        first_of(page, "#typo:not([hidden])" if refused else f'#board[data-position="{typed}"]')
        assert page.is_visible("#typo") == refused
    type_over(page.locator("#notation"), "masters 12/12 d 1")
    page.keyboard.press("Enter")
    shows(page, "masters 12/12 dark 1")
    expect(page.locator(".die")).to_have_count(3)

    name = "<img src=x onerror=alert(1)>"
    game = ur.Game("finkel,path=murray", light=name)
    game.roll(2)
    game.play("0-2")
    game.save(tmp_path / "good.ur")
    (tmp_path / "bad.ur").write_text(game.dumps() + "1 7-8\n")
    page.set_input_files("#file", tmp_path / "bad.ur")
    expect(page.locator("#opening")).to_contain_text("Cannot open bad.ur Line")
    expect(page.locator("#opening-rules")).to_be_hidden()
    page.set_input_files("#file", {"name": "d0.png", "mimeType": "image/png", "buffer": bytes(700_001)})
    expect(page.locator("#opening")).to_contain_text("Cannot open d0.png It is too large")
    page.set_input_files("#file", {"name": "d1.png", "mimeType": "image/png", "buffer": b"\x89PNG\r\n\x1a\n\0\0\0\r"})
    expect(page.locator("#opening-text")).to_contain_text("another kind of file")
    page.set_input_files("#file", tmp_path / "good.ur")
    shows(page, game.state.notation())
    assert page.is_hidden("#opening")
    expect(page.locator("#near b")).to_have_text(name)
    assert page.locator("main img").count() == 0
    page.reload()
    press(page, "Games")
    expect(page.locator("#games-list .tag")).to_have_text("good.ur")
    expect(page.locator("#games-list small")).to_contain_text("House rules (Murray path)")


def test_a_finished_game_that_is_undone_is_kept_apart_from_what_follows(server, open_page):
    page = open_page(server.url, {"game": casual_game("quick 2,5/14+2 light", 1, 1, level="easy")})
    play_out(page)
    press(page, "Undo")
    first_of(page, ".option")
    give_up(page)
    press(page, "Games")
    expect(page.locator("#games-list small")).to_contain_text(["You lost", "Result undone"])
    page.locator("#games-list").get_by_role("button", name="Review").last.click()
    expect(page.locator("#moves li")).to_have_count(2)


def test_an_unfinished_game_is_replaced_only_after_asking(server, open_page):
    page = open_page(server.url, {"game": casual_game("finkel 0/0 light", 2)})
    while take_step(page, "#moves li"):
        pass
    first_of(page, ROLL)
    game = stored(page, "game")
    new_game(page, "two", "aseb")
    expect(page.locator("#confirm")).to_contain_text("will end")
    page.click("#confirm-no")
    page.click("#go-analysis")
    expect(page.locator("#notation")).to_have_value(game["position"])
    press(page, "‹ Return to the game")
    first_of(page, ROLL)
    page.goto(f"{server.url}#analyse=finkel+3/5+light")
    page.get_by_role("button", name="Play from here").click()
    expect(page.locator("#confirm")).to_be_visible()
    assert stored(page, "game") == game
    page.get_by_role("button", name="Start anyway").click()
    first_of(page, ROLL)
    assert stored(page, "game")["start"] == "finkel 3/5 light"


def test_the_game_in_play_outlasts_a_new_one_that_cannot_be_played(start_server, open_page, monkeypatch):
    def refuse(*arguments, **options):
        raise ur.UrError("a file is missing")

    page = open_page(start_server().url, {"game": casual_game("finkel 3/5 light", 2)})
    first_of(page, ROLL)
    game = stored(page, "game")
    monkeypatch.setattr("ur.agents.agent", refuse)
    monkeypatch.setattr("ur.web._dispatcher.solve", refuse)
    for level in "expert", "perfect":
        new_game(page, "computer", "quick", level)
        expect(page.locator("#card")).to_contain_text("A file is missing.")
        press(page, "Go back")
        first_of(page, ROLL)
        assert (position(page), stored(page, "game")) == ("finkel 3/5 light", game)


def test_a_screen_that_waits_for_the_server_leaves_nothing_of_the_last(start_server, open_page):
    server, relay = start_server(), Relay()
    page = open_page(server.url, {"game": casual_game("finkel 3/5 light", 2)}, prepare=relay)
    first_of(page, ROLL)
    game = stored(page, "game")
    relay.outward = lambda message: None
    ways = [lambda tab=tab: page.click(f"#go-{tab}") for tab in ("streak", "analysis", "casual")]
    for leave in [*ways, *[lambda: new_game(page, "online")] * 2]:
        leave()
        assert page.evaluate("document.getElementById('tools').matches(':empty, [inert] *')")
        expect(page.locator("#card")).to_have_text("Loading…")
        assert page.is_hidden("#board")

    server.stop()
    relay.sent.clear()
    relay.outward = lambda message: message
    start_server(port=server.port)
    first_of(page, "#link")
    assert [message["type"] for message in relay.sent].count("host") == 1
    assert stored(page, "game") == game


def test_what_a_later_release_stored_is_left_alone(server, open_page):
    page = open_page(server.url)
    first_of(page, ROLL)
    later = '{"version": 3, "value": "unknown"}'
    page.evaluate("text => localStorage.setItem('ur:game', text)", later)
    page.reload()
    while take_step(page, "#moves li"):
        pass
    assert page.evaluate("localStorage.getItem('ur:game')") == later


def test_space_rolls_after_a_dialog_or_a_setting(server, open_page):
    page = open_page(server.url, {"game": casual_game("finkel 0/0 light", 0, 0, 0, 0)})
    detours = [
        lambda: (press(page, "How to play"), page.keyboard.press("Escape")),
        lambda: (press(page, "New game"), press(page, "Cancel")),
        lambda: page.get_by_text("Show the route", exact=True).click(),
        lambda: page.get_by_label("Hit chances").click(),
    ]
    for count, detour in enumerate(detours, 1):
        first_of(page, ROLL)
        detour()
        expect(page.locator("#roll")).to_be_focused()
        page.keyboard.press("Space")
        expect(page.locator("#moves li")).to_have_count(count)
    page.get_by_label("Pace").click()
    page.keyboard.press("Escape")
    page.keyboard.press("Space")
    first_of(page, ".option")
    page.get_by_label("Hit chances").press("Space")  # Reached by keyboard, a control keeps its keys.
    assert [stored(page, "settings")[name] for name in ("route", "risks")] == [True, False]


def test_two_players_each_get_their_route_and_give_up_for_themselves(server, open_page):
    page = open_page(server.url, {"game": casual_game("finkel 5/7 light", 2)}, route=True, risks=True)
    expect(page.locator(".badge")).to_have_text(["38%"])
    lights_first = page.locator(".step").first.get_attribute("transform")
    page.click(ROLL)
    expect(page.locator(".badge")).to_have_text(["100%"])

    page.clock.install()
    page.clock.pause_at(time.time() + 5)  # The move's animation cannot end.
    target(page, "0-2").click()
    first_of(page, "#moves li")
    press(page, "Give up")
    expect(page.locator("#confirm-text")).to_have_text("Give up this game for Dark?")
    press(page, "Keep playing")
    page.clock.resume()
    shows(page, "finkel 2,5/7 dark")
    assert page.locator(".step").first.get_attribute("transform") != lights_first


def test_two_tabs_share_their_settings(server, open_page):
    page = open_page(server.url + "#analyse")
    second = page.context.new_page()
    second.goto(server.url + "#analyse")
    second.get_by_label("Show the route").check()
    expect(page.get_by_label("Show the route")).to_be_checked()
    page.get_by_label("Hit chances").check()
    assert [stored(page, "settings")[name] for name in ("route", "risks")] == [True, True]


def test_these_tests_hear_of_errors_and_of_breaches_of_the_policy(server, open_page, problems):
    page = open_page(server.url)
    faults = {
        "thrown": "setTimeout(() => { throw new Error('thrown'); })",
        "rejected": "Promise.reject(new Error('rejected'))",
        "inline style": "document.body.setAttribute('style', 'color: red')",
    }
    for words, script in faults.items():
        page.evaluate(f"() => {{ {script}; }}")
        deadline = time.monotonic() + PATIENCE
        while not problems and time.monotonic() < deadline:
            page.wait_for_timeout(20)
        assert words in problems.pop()


def test_a_newcomer_is_shown_the_way_until_a_piece_is_home(server, open_page):
    page = open_page(server.url, {"settings": {"pace": "instant"}, "game": casual_game("blitz 14/5 light", 1)})
    expect(page.locator("#board .arrow.route")).to_have_count(1)
    press(page, "How to play")
    expect(page.locator("#help-path .step")).to_have_count(14)
    expect(page.locator("#help-lessons b")).to_have_text(["A rosette.", "A capture.", "Bearing off."])
    expect(page.locator("#help-lessons")).to_contain_text("can still be captured")
    page.keyboard.press("Escape")
    while take_step(page, "#moves li"):
        pass
    shows(page, "blitz +1/5 dark")
    assert (page.locator("#board .route").count(), page.locator("#board .tray-label").count()) == (0, 1)
    expect(page.get_by_label("Show the route")).not_to_be_checked()


def test_a_route_that_leaves_by_the_end_of_the_board_stays_in_its_frame(server, open_page):
    page = open_page(server.url, {"game": casual_game("finkel,path=skiriuk 0/0 light")}, route=True)
    resize(page, 390, 720)
    expect(page.locator("#board")).to_have_attribute("viewBox", "-161 -74 522 856")
    route, frame = (page.locator(part).bounding_box() for part in ("#board .route .head", "#board"))
    assert route["y"] >= frame["y"] - 2


def test_a_hint_points_at_the_board_and_leaves_its_size(server, open_page):
    state = ur.State.parse("finkel 8/7 light 1")
    page = open_page(server.url, {"game": casual_game(state.notation(), level="easy")})
    for width, height in (1280, 800), (390, 720), (667, 331):
        resize(page, width, height)
        page.reload()
        first_of(page, ".option")
        before = page.locator("#board").bounding_box()
        # In Firefox, Playwright's own click first scrolls the button to the middle of the screen.
        page.get_by_role("button", name="Hint").dispatch_event("click")
        expect(page.locator("#hint")).to_contain_text("Entering on 1 keeps the middle rosette")
        expect(page.locator("#hint")).to_be_in_viewport(ratio=0.99)
        assert page.locator("#board").bounding_box() == before
    assert sorted(page.locator("#over .step").all_text_contents()) == ["1", "8", "9"]
    expect(page.locator("#over .arrow.best, #over .arrow.played")).to_have_count(2)
    assert not re.search(r"[A-C]\d", page.text_content("#spoken"))


# Notes each sound that is asked of Web Audio: a knock, or the pitch of a note.
LISTENER = """
window.heard = [];
for (const kind of [AudioBufferSourceNode, OscillatorNode]) {
  const { start } = kind.prototype;
  kind.prototype.start = function (...rest) {
    heard.push(this.frequency?.value ?? "knock");
    start.apply(this, rest);
  };
}"""


@pytest.mark.skipif(BROWSER == "firefox", reason="with no sound device, Firefox keeps Web Audio suspended")
def test_a_game_ends_with_sound_and_steps_back_under_its_result(server, open_page):
    game = casual_game("quick 12+2/0 light", 2, 1)
    page = open_page(server.url, {"game": game}, prepare=lambda page: page.add_init_script(LISTENER))
    take_step(page)
    first_of(page, ".option")
    assert page.evaluate("heard") == []
    page.get_by_label("Sound").check()
    play_out(page)
    heard = page.evaluate("heard")
    assert "knock" in heard and heard[-5:] == sorted(set(heard[-5:]))  # The winner's notes rise.

    page.keyboard.press("Escape")
    expect(page.locator("#card")).to_be_hidden()
    for words, pieces in ("Light rolled 2: 12 → 14", (14, 15, 15)), ("The start", (12, 15, 15)):
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#status")).to_have_text(words)
        assert drawn(page)[ur.LIGHT] == pieces
    page.locator("#moves button").last.click()
    shows(page, stored(page, "game")["position"])
    press(page, "Result")
    expect(page.locator("#card h2")).to_have_text("Light wins")


@needs_touch
def test_a_phone_is_led_below_the_board_and_takes_large_text(server, open_page):
    page = open_page(f"{server.url}#streak=quick", phone=True)
    page.tap("#more")
    expect(page.locator(".ladder")).to_be_in_viewport()
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    for tab in "streak", "casual", "analysis":
        page.tap(f"#go-{tab}")
        first_of(page, f"[data-mode={tab}]")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.eval_on_selector_all("nav button", "tabs => tabs.every(tab => tab.scrollWidth <= tab.clientWidth + 1)")

    resize(page, 667, 331)
    page.goto("about:blank")
    page.goto(f"{server.url}#analyse=finkel+1,3,6,8,10/5,7,12+light+1")
    expect(page.locator(".ranking li").nth(4)).to_be_in_viewport(ratio=0.99)
