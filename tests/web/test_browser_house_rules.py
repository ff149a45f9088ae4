"""House rules and the ten levels, in a real browser."""

import pytest
from web_browsers import needs_touch
from web_page import (
    ROLL,
    Relay,
    accept,
    casual_game,
    downloaded,
    expect,
    first_of,
    give_up,
    invite,
    play_online,
    press,
    saved_game,
    shows,
    stored,
    take_step,
    type_over,
)
from web_servers import SITE

import ur
from ur.records.verify import verify

DEADLOCK = "finkel,path=skiriuk,pieces=1,dice=0-1,rosettes=5+6 5/22 light"


def test_house_rules_from_the_form_to_the_review(server, open_page):
    relay = Relay()
    page = open_page(server.url, prepare=relay)
    press(page, "New game")
    page.check('#new input[value="house"]')
    expect(page.locator('#new input[value="house"]')).to_have_css("border-top-color", "rgb(230, 181, 82)")
    page.select_option("[name=dice]", label="Your own weights")
    for typed in "0.5", "-1":
        type_over(page.locator("#house-weights input").nth(1), typed)
        expect(page.locator("#house-problem")).to_contain_text("Each weight must be a small whole number")
    type_over(page.locator("#house-weights input").nth(1), "0")
    press(page, "Start")
    expect(page.locator("#house-problem")).to_contain_text("could not leave: switch off “Exact roll to get home”")

    page.get_by_label("Exact roll").uncheck()
    expect(page.locator("#house-problem")).to_be_hidden()
    page.select_option("[name=path]", "masters")
    page.check('#new input[value="perfect"]')
    expect(page.locator("#new-note")).to_contain_text("too large for the board to solve")
    press(page, "Start")
    page.check('#new input[value="expert"]')
    expect(page.locator("#new-note")).to_contain_text("Expert may be no stronger than Hard")

    type_over(page.locator("[name=pieces]"), "9")
    expect(page.locator("#house-problem")).to_have_text("Each side has from 1 to 7 pieces.")
    type_over(page.locator("[name=pieces]"), "2")
    page.select_option("[name=dice]", "d6")
    for tile in "C1", "B2":
        page.get_by_label(f"Rosette on {tile}").click()
    page.get_by_label("Level 7").check()
    press(page, "Start")
    rules = ur.Variant(path="masters", pieces=2, dice="d6", exact_exit=False, rosettes=(6, 8, 12))
    shows(page, f"{rules} 0/0 light")
    expect(page.locator("#far small")).to_have_text("Level 7")
    page.click(ROLL)
    first_of(page, ".option")
    expect(page.locator(".die .pip")).to_have_count(int(page.inner_text("#total")))
    while take_step(page, "#moves .chip.dark"):
        pass
    assert SITE or relay.values("level") == {"level:7"}

    press(page, "How to play")
    expect(page.locator("#help-odds span")).to_have_text(["1 in 6"] * 6)
    assert page.is_hidden("#help-avoid") and page.is_visible("#help-trail")
    page.keyboard.press("Escape")
    give_up(page)
    press(page, "Review")
    expect(page.locator("#panel")).to_contain_text("Exact")
    assert ur.Game.load(downloaded(page)).variant is rules
    press(page, "New game")
    expect(page.locator("[name=dice]")).to_have_value("d6")
    expect(page.locator("#house-rosettes [aria-pressed=true]")).to_have_text(
        ["6", "8", "12", "16"], use_inner_text=True
    )


@needs_touch
def test_a_finger_brings_home_the_piece_that_it_chose_and_a_link_analyses_any_roll(server, open_page):
    rules = ur.Variant("finkel,dice=four-binary-0-max,exact_exit=no")
    page = open_page(server.url, {"game": casual_game(f"{rules} 12,14/0 light 5")}, phone=True)
    page.tap('[data-move^="12-"] .from')
    page.tap('[data-move^="12-"] .to')
    shows(page, f"{rules} 14+1/0 dark")

    page.goto(f"{server.url}#analyse=finkel,dice=1-0-0-2-0-0-3,exact_exit=no,rosettes=2%2B6+13/0+light+6")
    expect(page.locator("[id^=rolled-]")).to_have_text(["–", "0", "3", "6"])
    expect(page.locator(".ranking")).to_contain_text("13 → home")
    expect(page.locator("#dice")).to_have_text("6")
    expect(page.locator("#exact")).to_be_visible()


@needs_touch
def test_a_path_that_crosses_itself_hides_no_dot_and_no_number(server, open_page):
    page = open_page(server.url, {"game": casual_game("finkel,path=skiriuk 7,15/2 light 3")}, phone=True, route=True)
    page.tap('[data-move="7-10"] .from')
    steps = page.eval_on_selector_all(
        ".step", "all => all.map(step => [step.getAttribute('transform'), step.textContent])"
    )
    assert sorted(map(int, "·".join(dict(steps).values()).split("·"))) == list(range(1, 24))
    dot = page.locator('[data-move="7-10"] .to').bounding_box()
    page.touchscreen.tap(dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2)
    shows(page, "finkel,path=skiriuk 10,15/2 dark")


def test_new_game_opens_at_once_with_no_server(start_server, open_page, problems):
    server = start_server()
    page = open_page(server.url, {"game": casual_game("quick 0/0 light")}, variant="quick,dice=d6")
    first_of(page, ROLL)
    server.stop()
    first_of(page, "#offline:not([hidden])")
    banner = page.locator("#offline").bounding_box()
    assert banner["y"] + banner["height"] <= page.locator("header").bounding_box()["y"]
    press(page, "New game")
    expect(page.locator("#new-note")).to_contain_text("House rules need the server")
    press(page, "Start")
    press(page, "Cancel")
    start_server(port=server.port)
    expect(page.locator("[name=dice]")).to_have_value("d6")
    assert page.is_hidden("#new") and stored(page, "game")["variant"] == "quick"
    # Firefox reports a refused socket as an error of the page, though no script has thrown.
    problems[:] = [problem for problem in problems if "establish a connection" not in problem]


def test_a_game_that_cannot_end_is_stopped_and_does_not_count(start_server, open_page):
    endless, stuck = "finkel,pieces=2,dice=0-0-0-0-0-0-1,exact_exit=no", DEADLOCK.split()[0]
    entries = {"game": casual_game(f"{endless} 0/0 light"), f"streak:{stuck}": saved_game(DEADLOCK, wins=2, best=2)}
    page = open_page(start_server(plies=3).url, entries, forced=True)
    while take_step(page):
        pass
    expect(page.locator("#card")).to_contain_text("Nobody has won in 3 moves")

    page.evaluate("hash => location.hash = hash", f"streak={stuck.replace('+', '%2B')}")
    expect(page.locator("#card")).to_contain_text("Neither side can ever move again")
    press(page, "Play again")
    first_of(page, ROLL)
    assert stored(page, f"streak:{stuck}")["wins"] == 2


def test_both_players_are_shown_weighted_dice_and_check_their_rolls(server, open_page):
    host = open_page(server.url, variant="quick,dice=1-2-0-0-0-3")
    guest = open_page(invite(host, "Ann", "house"))
    words = "A roll is 0 (1 in 6), 1 (2 in 6) or 5 (3 in 6)."
    expect(guest.locator("#card")).to_contain_text(words)
    expect(host.locator("#online-dice")).to_contain_text(words)
    play_online([host, accept(guest)], 3)
    give_up(host)
    assert verify(ur.Game.load(downloaded(guest))) >= 3


@pytest.mark.skipif(SITE, reason="the site asks first")
def test_house_rules_are_solved_for_expert_and_puzzles_or_the_rival_says_what_it_plays_by(server, open_page, cache):
    first, second, large = "finkel,pieces=4,safe_rosettes=no", "finkel,pieces=4,dice=d6", "masters,safe_rosettes=yes"
    streak = {f"streak:{large}": saved_game(f"{large} 0/0 light", wins=4, best=4)}
    page = open_page(server.url, {"game": casual_game(f"{first} 0/0 light", level="expert"), **streak})
    first_of(page, ROLL)
    expect(page.locator("#far small")).to_have_text("Expert")
    page.evaluate(f"location.hash = 'puzzle={second} 3/5 light 2'")
    first_of(page, ".option")
    assert ur.solver.cached(first) and ur.solver.cached(second)
    page.evaluate(f"location.hash = 'streak={large}'")
    expect(page.locator("#far small")).to_have_text("Plays by rules of thumb")


def test_safe_squares_and_special_rolls_from_the_form_to_an_online_game(server, open_page):
    rules = ur.Variant("quick,safe_squares=6,entry_rolls=1+2,repeat_rolls=3")
    page = open_page(server.url, {"game": casual_game(f"{rules} 2,7/0 light 3")}, variant="quick,repeat_rolls=3")
    expect(page.locator("#status")).to_have_text("Entry needs a 1 or 2")
    expect(page.locator("#background .safe")).to_have_count(1)
    take_step(page)
    expect(page.locator("#moves [title*='rolls again for the 3']")).to_have_count(1)

    press(page, "New game")
    expect(page.get_by_label("Safe square on A1")).to_be_disabled()
    page.get_by_label("Safe square on B2").click()
    for roll in "1234":
        page.locator("#house-entry_rolls").get_by_text(roll).click()
    expect(page.locator("#house-problem")).to_contain_text("No piece could ever enter")
    for roll in "12":
        page.locator("#house-entry_rolls").get_by_text(roll).click()
    press(page, "Start")
    expect(page.locator("#new")).to_be_hidden()
    assert stored(page, "settings")["variant"] == rules.name

    host = open_page(server.url, variant=rules.name)
    guest = accept(open_page(invite(host, "Ann", "house")))
    expect(guest.locator("#background .safe")).to_have_count(1)
    play_online([host, guest], 4)
    give_up(host)
    game = ur.Game.load(downloaded(guest))
    assert game.variant is rules and verify(game) >= 4
