"""Review, trying again and analysis, in a real browser."""

import re

import pytest
from web_browsers import needs_touch
from web_page import (
    ROLL,
    casual_game,
    cut_off,
    downloaded,
    expect,
    first_of,
    give_up,
    new_game,
    press,
    resize,
    shows,
    stored,
    type_over,
)

import ur

RULES = "finkel,pieces=2"


def careless_game(variant, plies=60):
    """Both sides play their worst moves."""
    game = ur.Game(variant, seed=3, light="Ann", dark="Bo")
    while not game.over and len(game.plies) < plies:
        game.roll()
        game.play(ur.analyse(game.state, 2)[-1].move)
    return game


def open_file(page, text, name="game.ur"):
    first_of(page, "nav:not([inert])")
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": text.encode()})


@pytest.fixture
def reviewing(server, open_page):
    """A page in the review of a game that it played as dark, and Python's exact review of that game."""
    game = careless_game(RULES)
    plies = [{"roll": ply.state.roll, "move": str(ply.move)} for ply in game.plies]
    recent = {
        "source": {"game": {"start": game.start.notation(), "plies": plies, "light": "Ann", "dark": "Bo"}},
        **{"variant": RULES, "names": {"light": "Ann", "dark": "Bo"}, "winner": None, "own": "dark"},
    }
    page = open_page(f"{server.url}#review=one", {"recent:one": recent})
    expect(page.locator("#panel")).to_contain_text("Exact")
    return page, ur.review(game)


def test_a_review_agrees_with_analysis_and_survives_reload_and_back(reviewing):
    page, review = reviewing
    resize(page, 1280, 800)
    press(page, "Last move")
    expect(page.locator("#moves li").last).to_be_in_viewport(ratio=0.9)
    assert (
        page.locator("#moves").bounding_box()["height"] > 8 * page.locator("#moves li").first.bounding_box()["height"]
    )
    for ply in review.plies:
        if ply.verdict or ply.loss or abs(ply.luck) < 0.0005:
            page.locator("#moves button").nth(ply.number - 1).dispatch_event("click")
            first_of(page, f'#board[data-position="{ply.state.notation()}"]')
            assert not re.search(r"\d-\d|[−+]0\.0 |0\.0 points worse", page.inner_text("#verdict").replace("10.0", ""))

    ply = next(ply for ply in review.mistakes if ply.side is ur.DARK)
    page.locator("#moves button").nth(ply.number - 1).click()
    light, dark, roll = f"{1 - ply.after_roll:.0%}", f"{ply.after_roll:.0%}", ply.state.roll
    bar = page.locator("#chance span, #chance small")
    expect(bar).to_have_text([f"Ann {light}", f"You {dark}", f"To win, before you play the {roll}"])
    expect(page.locator("#verdict")).to_contain_text(
        f"This move cuts your chance from {ply.after_roll:.1%} to {ply.win_chance:.1%}"
    )
    expect(page).to_have_url(re.compile(f"#review=one&ply={ply.number}$"))
    page.reload()
    shows(page, ply.state.notation())

    page.locator("#panel").get_by_role("button", name="Analyse").click()
    expect(page.locator("#results p")).to_have_text("Dark's chance of winning after each move:")
    expect(bar).to_have_text([f"Light {light}", f"Dark {dark}", f"To win, before Dark plays the {roll}"])
    page.go_back()
    expect(page.locator("#verdict")).to_contain_text(ply.verdict.title())
    page.keyboard.press("ArrowLeft")
    for _ in range(2):
        page.click("#go-analysis")
        first_of(page, ".ranking")
    shows(page, review.plies[ply.number - 2].state.notation())
    expect(page.locator("#near")).to_have_attribute("data-side", "dark")
    press(page, "‹ Return to the review")
    expect(page).to_have_url(re.compile(f"#review=one&ply={ply.number - 1}$"))

    worse = 'async (losses) => losses.map((await import(new URL("panels/figures.js", MAIN))).worse)'
    assert [text[:3] for text in page.evaluate(worse, [0.0499, 0.05, 0.0249, 0.0099, 0.0399])] == [
        *("4.9", "5.0", "2.4", "0.9", "4.0")
    ]


def test_a_review_opens_at_its_first_mistake_and_steps_among_them(reviewing):
    page, review = reviewing
    everyones = [ply.state.notation() for ply in review.mistakes]
    own = [ply.state.notation() for ply in review.mistakes if ply.side is ur.DARK]
    assert everyones[:2] != own[:2]
    shows(page, everyones[0])
    expect(page.locator("#near b, #far b, th[scope=row]")).to_have_text(["You", "Ann", "Ann", "You"])
    expect(page.locator("figcaption")).to_contain_text("Chance to win● inaccuracy● mistake● blunder")
    for key, notation in ("m", everyones[1]), ("p", everyones[0]), ("End", review.game.state.notation()):
        page.keyboard.press(key)
        shows(page, notation)
    assert not re.search("Bo|Player|Light|Dark", page.inner_text("main"))
    press(page, "First move")
    shows(page, review.plies[0].state.notation())
    page.get_by_label("Stop only at my mistakes").check()
    for key, index in ("m", 0), ("m", 1), ("p", 0), ("p", -1):
        page.keyboard.press(key)
        shows(page, own[index])


def test_each_of_your_mistakes_is_set_again(reviewing):
    page, review = reviewing
    first, second, *rest = (ply for ply in review.mistakes if ply.side is ur.DARK)
    press(page, "Try again")
    shows(page, first.state.notation())
    expect(page.locator("#caption")).to_have_text(f"Mistake 1 of {2 + len(rest)}")
    assert not page.locator("#over .arrow, #chance, #moves").filter(visible=True).count()
    page.locator(f'[data-move="{first.move}"] .target.from').click()
    expect(page.locator("#status")).to_contain_text(first.verdict)
    expect(page.locator("#verdict")).to_contain_text(f"{100 * first.loss:.1f} points worse")
    assert page.locator(".arrow.best").count() == 0
    press(page, "Again")
    page.locator(f'[data-move="{first.best}"] .target.from').click()
    expect(page.locator("#status")).to_have_text("The best move")
    press(page, "Next ›")
    shows(page, second.state.notation())
    press(page, "Show the answer")
    expect(page.locator("#verdict")).to_contain_text(f"you win {second.after_roll:.1%}")
    expect(page.locator(".arrow.best")).to_have_count(1)


def test_playing_on_keeps_the_side_the_roll_the_series_and_the_last_game(server, open_page):
    page = open_page(server.url, {"game": casual_game("quick 0/0 light", 2, level="normal")})
    give_up(page)
    expect(page.locator("#score")).to_have_text("0 – 1")
    page.goto(f"{server.url}#analyse=quick+2,6/3,7+dark+3")
    press(page, "Play from here")
    first_of(page, ".option")
    shows(page, "quick 2,6/3,7 dark 3")
    expect(page.locator('#near[data-side="dark"] b, #score, #total')).to_have_text(["You", "Practice", "3"])
    page.locator('[data-move="7-10"] .target.from').click()
    first_of(page, "#moves .chip.light")
    give_up(page)
    game = ur.Game.load(downloaded(page))
    assert (game.plies[0].state.notation(), game.result) == ("quick 2,6/3,7 dark 3", "dark resigned")

    new_game(page, "computer", "quick", "normal")
    expect(page.locator("#score, #caption")).to_have_text(["0 – 1", "Game 2 · Quick"])
    first_of(page, ROLL)
    press(page, "Games")
    expect(page.locator("#games-list strong")).to_have_text(["Normal computer – You", "You – Normal computer"])
    expect(page.locator("#games-list .tag")).to_have_text(["Practice"])
    page.locator("#games-list").get_by_role("button", name="Review").last.click()
    expect(page.locator("#status")).to_have_text("You gave up")


def test_a_move_opens_to_its_rolls_and_one_is_stepped_into(server, open_page):
    page = open_page(f"{server.url}#analyse=finkel+2,6,9/3,7+light+2", depth="3")
    page.locator(".ranking button").last.click()
    shows(page, "finkel 2,6,11/3,7 dark")
    rolls = ur.tree(ur.State.parse("finkel 2,6,11/3,7 dark"), 3).children
    expect(page.locator("#results p")).to_have_text("Light's chance after 9 → 11, by dark's roll:")
    expect(page.locator(".next-rolls b")).to_have_text([f"{1 - roll.win_chance:.1%}" for roll in rolls])
    expect(page.locator(".next-rolls li").nth(3)).to_contain_text(re.compile(r"Roll 3 \(25%\).*3\s→\s6 capture"))
    page.locator(".next-rolls button").nth(3).click()
    shows(page, "finkel 2,6,11/3,7 dark 3")
    expect(page.locator("ol.ranking b")).to_have_text([f"{move.win_chance:.1%}" for move in rolls[3].children])
    press(page, "Undo")
    expect(page.locator(".next-rolls li")).to_have_count(5)


def test_an_edit_loses_nothing_else(start_server, open_page):
    server = start_server(depth=30, search_seconds=600)  # No search at this depth ever ends by itself.
    page = open_page(f"{server.url}#analyse=finkel+0/0+light", depth="30")
    type_over(page.locator("#notation"), "finkel 3,7/5 dark")
    page.click("#rolled-2", delay=100)
    shows(page, "finkel 3,7/5 dark 2")
    page.select_option("#light-home", "2")
    page.select_option("#rules", "aseb")
    shows(page, "aseb 3,7+2/5 dark 2")
    page.select_option("#depth", "2")
    expect(page.locator(".ranking li")).to_have_count(2)

    type_over(page.locator("#notation"), "aseb 3,7/5 drak")
    page.click("#rolled-1")
    expect(page.locator("#typo")).to_contain_text("drak")
    expect(page.locator("#results")).to_contain_text("not a position")
    expect(page.locator("#notation")).to_have_value("aseb 3,7/5 drak")
    press(page, "Undo")
    expect(page.locator("#notation")).to_have_value("aseb 3,7+2/5 dark 2")
    press(page, "Undo")
    expect(page).to_have_url(f"{server.url}#analyse=finkel+3,7%2B2/5+dark+2")
    assert stored(page, "analysis") == "finkel 3,7+2/5 dark 2"

    type_over(page.locator("#notation"), "quick 2,8/5 light")
    page.click("#rolled-3", delay=150)
    shows(page, "quick 2,8/5 light 3")
    type_over(page.locator("#notation"), "+3/0 dark")
    page.keyboard.press("Enter")
    shows(page, "quick +3/0 dark")
    page.select_option("#dark-home", "3")
    expect(page.locator("#toast")).to_be_visible()
    expect(page.locator("#dark-home")).to_have_value("0")
    page.select_option("#depth", "30", force=True)
    expect(page.locator("#panel")).to_contain_text("Exact")
    page.select_option("#rules", "masters")
    expect(page.locator("#results")).to_have_text("Thinking…")
    expect(page.locator("#panel")).not_to_contain_text("Exact")


def test_rgn_is_read_under_the_rules_that_it_fits_or_those_that_are_typed(server, open_page):
    page = open_page(server.url, variant="masters")
    open_file(page, re.sub(r"\[Ur\..*\n", "", careless_game("aseb", 120).dumps("rgn")), "long.rgn")
    expect(page.locator("#score, #caption")).to_have_text(["Review", "Aseb"])
    open_file(page, "1. A@A3", "short.rgn")
    press(page, "Blitz")
    expect(page.locator("#caption")).to_have_text("Blitz")
    open_file(page, '{"notation_version": 2, "sta', "cut.json")
    expect(page.locator("#opening-text")).to_contain_text("damaged or cut short")
    open_file(page, "1. A3A2", "middle.rgn")
    expect(page.locator("#opening-text")).to_contain_text("no piece at A3")
    type_over(page.locator("#opening-rules"), "masters 2/0 light")
    page.keyboard.press("Enter")
    shows(page, "masters 3/0 dark")


@needs_touch
def test_a_phone_shows_the_words_with_the_board_and_scrolls_from_the_graph(server, open_page):
    page = open_page(f"{server.url}#analyse=aseb+1,3,6,9,12/2,5+light+1", phone=True)
    expect(page.locator(".ranking li")).to_have_count(5)
    for part in ("#board", ".ranking", "#tools"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    for control in ("#open-help", "#rolled-1", "#editor rect", ".ranking button"):
        box = page.locator(control).first.bounding_box()
        assert min(box["width"], box["height"]) >= 39.5, control

    page.tap("#more")
    type_over(page.locator("#notation"), "1/2 dark")
    page.keyboard.press("Enter")
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)

    open_file(page, careless_game("finkel").dumps())
    page.get_by_role("button", name="Next mistake").tap()
    expect(page.locator("#verdict")).to_contain_text("points worse")
    for part in ("#board", "#verdict"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)

    expect(page.locator("#more")).to_be_in_viewport(ratio=0.99)
    page.tap("#more")
    dot = page.locator(".graph circle").last.bounding_box()
    page.touchscreen.tap(dot["x"] + 16, dot["y"])
    last = page.locator("#moves .row").filter(has=page.locator(".inaccuracy, .mistake, .blunder")).last
    expect(last).to_have_attribute("aria-current", "true")
    page.get_by_role("button", name="Next mistake").tap()

    page.tap("#more")
    box, marked = page.locator(".graph").bounding_box(), page.inner_text("#moves [aria-current]")
    fingers = page.context.new_cdp_session(page)
    for kind, drop in [("touchStart", 0), ("touchMove", 8), ("touchMove", 60), ("touchEnd", None)]:
        points = [] if drop is None else [{"x": box["x"] + 0.8 * box["width"], "y": box["y"] + 10 + drop}]
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert page.inner_text("#moves [aria-current]") == marked
    page.locator(".graph").tap()
    expect(page.locator("#moves [aria-current]")).not_to_have_text(marked, use_inner_text=True)
    expect(page.locator("#verdict")).to_be_in_viewport(ratio=0.99)


@needs_touch
def test_no_name_or_button_is_cut_on_a_phone(server, open_page):
    game = ur.Game("finkel,pieces=2,dice=d6", light="Wilhelmina Featherstonehaugh", dark="Normal computer")
    page = open_page(server.url, phone=True, chance=True)
    first_of(page, ROLL)
    assert not cut_off(page)
    page.click("#go-streak")
    expect(page.locator("#far b")).to_have_text("Shepherd")
    assert not cut_off(page)
    open_file(page, game.dumps())
    first_of(page, "#verdict")
    assert not cut_off(page)
