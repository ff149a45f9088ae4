"""Puzzles, habits and reasons, in a real browser."""

import base64
import re

from web_browsers import needs_touch
from web_page import Relay, casual_game, cut_off, expect, first_of, position, press, resize, shows, stored

import ur

RULES = "finkel,pieces=2"


def answer(page, index):
    """Plays the best move, or with -1 the worst, and returns the library's explanation of it."""
    first_of(page, ".option")
    state = ur.State.parse(position(page))
    move = ur.analyse(state, evaluator=ur.solve(RULES) if state.variant.name == RULES else None)[index].move
    page.locator(f'[data-move="{move}"]').dispatch_event("click")
    return ur.explain(state, move)


def as_shown(text):
    text = re.sub(r"(\d+) \([A-C]\d+\)", r"square \1", text)
    for move, name in (r"0-(\d+)", r"entering on \1"), (r"(\d+)-15", r"bearing off from \1"):
        text = re.sub(rf"\b{move}", name, re.sub(rf"Playing {move}", name.capitalize(), text))
    return re.sub(r"\b(\d+)-(\d+)", r"\1 → \2", text)


def kept_game(seed, pick=-1, rules=RULES, **changes):
    """Dark always plays the move of rank `pick`, and light the best."""
    game = ur.Game(rules, seed=seed)
    while not game.over:
        game.roll()
        game.play(ur.analyse(game.state, 1)[pick if game.state.turn is ur.DARK else 0].move)
    plies = [{"roll": ply.state.roll, "move": str(ply.move)} for ply in game.plies]
    source = {"game": {"start": game.start.notation(), "plies": plies}}
    summary = {"variant": rules, "names": {}, "winner": str(game.winner), "own": "dark"}
    return game, {"source": source, **summary, **changes}


def mistakes_in(*games):
    """Dark's, costliest first."""
    plies = sorted((ply for game in games for ply in ur.review(game).mistakes), key=lambda ply: -ply.loss)
    return list(dict.fromkeys(ply.state.notation() for ply in plies if ply.side is ur.DARK))


def test_puzzles_are_judged_explained_and_follow_the_results(server, open_page):
    page = open_page(server.url, {"puzzles": {"steps": 2}})
    press(page, "Puzzles")
    expect(page.locator("#caption")).to_have_text("Difficulty 1 · Finkel")
    assert not page.locator("#over .arrow, #chance, #lesson").filter(visible=True).count()
    why = answer(page, 0)
    shows(page, why.state.play(why.best).notation())
    expect(page.locator("#verdict.right strong:has(.mark)")).to_have_text("Right")
    expect(page.locator("#status, #solved, #difficulty")).to_have_text(["The best move", "1", "2 of 5"])
    expect(page.locator("#verdict")).to_contain_text(as_shown(why.text))

    page.select_option("#theme", "safety")
    expect(page.locator("#caption")).to_have_text("Difficulty 2 · Finkel")
    second, link = position(page), page.input_value("#puzzle-link")
    assert ur.Puzzle(ur.State.parse(second)).theme == "safety"
    page.reload()
    shows(page, second)
    why = answer(page, -1)
    expect(page.locator("#verdict")).to_contain_text(as_shown(why.text))
    expect(page.locator("#verdict.wrong strong:has(.mark)")).to_have_text("Wrong")
    shows(page, why.state.play(why.other).notation())
    expect(page.locator("#over .arrow.wrong, #over .arrow.best")).to_have_count(2)
    expect(page).to_have_url(link)
    page.reload()
    answer(page, 0)
    expect(page.locator("#status")).to_have_text("The best move")
    expect(page.locator(".figures span, #difficulty")).to_have_text(["1 of 2 solved", "0 in a row", "1 of 5"])

    page.clock.set_fixed_time("2030-01-01T23:59:00Z")
    press(page, "Puzzle of the day")
    shows(page, ur.puzzles("finkel", 1, seed=21915, difficulty=3)[0].state.notation())
    expect(page.locator("#caption")).to_have_text("Jan 1, 2030 · Finkel")
    answer(page, 0)
    press(page, "Today's puzzle: ✓ Solved")
    answer(page, -1)
    expect(page.locator("#verdict.wrong")).to_be_visible()
    expect(page.locator("#caption")).to_have_text("Jan 1, 2030 · ✓ Solved")
    page.goto(link)
    shows(page, second)
    page.click("#go-analysis")
    expect(page.locator("#why")).to_have_text(as_shown(ur.explain(why.state).text))
    press(page, "‹ Return to the puzzle")
    page.select_option("#source", "mine")
    expect(page.locator("#card")).to_contain_text("once you have finished a game")


@needs_touch
def test_the_reason_in_an_analysis_needs_no_scrolling_on_a_phone(server, open_page):
    page = open_page(f"{server.url}#analyse=finkel+1,3,6,8,10/5,7,12+light+1", phone=True)
    expect(page.locator("#why")).to_contain_text("→")
    for width, height in (320, 568), (667, 331):
        resize(page, width, height)
        for part in "#why", "#board", ".ranking li:first-child":
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert not cut_off(page)


@needs_touch
def test_habits_lead_to_puzzles_and_everything_fits_a_phone(server, open_page):
    games, kept = zip(*(kept_game(seed, -1) for seed in (1, 2)), strict=True)
    entries = {
        "recent:one": kept[0],
        "recent:two": kept[1],
        "game": casual_game(f"{RULES} 3,7/5 light 2", level="easy"),
    }
    page = open_page(server.url, entries, phone=True)
    first_of(page, ".option")
    press(page, "Hint")
    why = ur.explain(ur.State.parse(position(page)), evaluator=ur.solve(RULES))
    expect(page.locator("#hint")).to_have_text(as_shown(f"{why.text} After {why.best}, you win {why.win_chance:.0%}."))
    page.evaluate("document.getElementById('go-online').style.setProperty('display', 'block', 'important')")
    assert not cut_off(page)

    for width in 621, 701, 851, 1001, 1101:  # The narrowest of each layout of the top bar.
        resize(page, width, 664)
        assert page.evaluate("document.querySelector('header').scrollWidth") == width

    report = ur.habits(games, ur.DARK)
    costliest = report.rows()[0]
    press(page, "Games")
    press(page, "Your habits")
    expect(page.locator("#costs li").first).to_contain_text(
        re.compile(f"{costliest['theme']} {costliest['mistakes']} mistakes?{50 * costliest['loss']:.1f}", re.IGNORECASE)
    )
    expect(page.locator(".trend circle")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    page.locator("#costs button").first.tap()
    first_of(page, ".option")
    puzzle = ur.Puzzle(ur.State.parse(position(page)))
    assert (puzzle.theme, puzzle.state.variant.name) == (costliest["theme"], RULES)
    assert not cut_off(page)

    page.go_back()
    press(page, "Practise your mistakes")
    for notation in mistakes_in(*games)[:2]:
        shows(page, notation)
        press(page, "Show the answer")
        press(page, "Next ›")
    assert stored(page, "puzzles")["tried"] == 2


def test_habits_count_only_finished_games_of_ones_own_and_judge_each_once(start_server, open_page):
    (game, real), (_, other) = kept_game(1), kept_game(2)
    file = {"file": base64.b64encode(game.dumps().encode()).decode()}
    entries = {
        "recent:real": real,
        "recent:copy": {**real, "source": file, "own": None, "names": {"dark": "Bo"}},
        "recent:practice": {**other, "practice": True, "winner": "dark"},
        "recent:unfinished": {**other, "winner": None},
        "recent:no-move": {**other, "source": {"game": {"start": game.start.notation(), "plies": []}}},
        **{f"recent:offline{number}": kept_game(number, rules="aseb,pieces=1")[1] for number in range(3)},
    }

    def without_aseb(message):
        """As the site, when the download for these rules is missing."""
        return {**message, "game": None} if "aseb" in message.get("game", {}).get("start", "") else message

    relay = Relay(without_aseb)
    page = open_page(f"{start_server().url}#habits", entries, prepare=relay, name="Bo")
    for _ in range(2):
        expect(page.locator("#habits .figures")).to_contain_text(f"{int(game.winner is ur.DARK)} won of 1")
        expect(page.locator("#left-out")).to_contain_text(re.compile("Left out: 3 games.* Not judged: 3 games"))
        page.reload()
    first_of(page, "#costs")
    judged = [message for message in relay.sent if message["type"] == "judge"]
    assert len([message for message in judged if "aseb" not in message.get("game", {}).get("start", "")]) == 2
    assert len(judged) == 2 + 3 * 2


def test_each_theme_leads_to_a_puzzle_when_games_mix_rules(server, open_page):
    few = kept_game(1)[1], *(kept_game(seed, rules="blitz,pieces=1")[1] for seed in (1, 2))
    page = open_page(f"{server.url}#habits", {f"recent:{index}": game for index, game in enumerate(few)})
    page.locator("#costs button").first.click()
    first_of(page, ".option")
    assert position(page).startswith(RULES)


def test_my_mistakes_are_mine_can_be_skipped_and_are_missed_by_looking(server, open_page):
    (game, mine), (strangers, theirs) = kept_game(1), kept_game(2, own=None)
    first, second, *rest = mistakes_in(game)
    assert set(mistakes_in(strangers)) - set(mistakes_in(game))
    results = dict.fromkeys(rest, True)
    entries = {"recent:mine": mine, "recent:theirs": theirs, "puzzles": {"mine": True, "results": results}}
    page = open_page(f"{server.url}#puzzle", entries)
    for notation in first, second:
        shows(page, notation)
        press(page, "Next ›")
    expect(page.locator("#card")).to_contain_text("That was your last mistake.")

    press(page, "Puzzles")
    shows(page, first)
    page.click("#go-analysis")
    press(page, "‹ Return to the puzzle")
    answer(page, 0)
    expect(page.locator("#verdict.right")).to_be_visible()
    progress = stored(page, "puzzles")
    assert (progress["tried"], progress["solved"], progress["results"][first]) == (1, 0, False)


def test_rules_that_have_no_puzzles_block_no_others(server, open_page):
    (game, mine), (_, large) = kept_game(1), kept_game(1, rules="finkel,path=murray,dice=d6")
    del large["source"]["game"]["plies"][40:]
    results = dict.fromkeys(mistakes_in(game)[:-1], True)
    entries = {"recent:mine": mine, "recent:large": large, "puzzles": {"mine": True, "results": results}}
    page = open_page(f"{server.url}#puzzle", entries, variant=large["variant"])
    shows(page, mistakes_in(game)[-1])
    page.select_option("#source", "")
    expect(page.locator("#card")).to_contain_text("need their perfect play")
    press(page, "Set another kind")
    expect(page.locator("#caption")).to_contain_text("· Finkel")


def test_habits_say_which_games_are_exact_and_an_accuracy_has_one_decimal_at_most(start_server, open_page):
    games = kept_game(1)[1], kept_game(2)[1], kept_game(3, rules="aseb")[1]
    page = open_page(f"{start_server().url}#habits", {f"recent:{index}": game for index, game in enumerate(games)})
    for words in "2 games: Exact, with perfect play.", "1 game: Estimated by looking":
        expect(page.locator("#habits")).to_contain_text(words)
    written = "async all => all.map((await import(new URL('panels/figures.js', MAIN))).accuracyInWords)"
    assert page.evaluate(written, [0.554, 0.9967, 0.999999]) == ["55%", "99.7%", "100%"]
