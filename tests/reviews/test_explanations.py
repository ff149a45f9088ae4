import json
import pickle
import random
import re

import pytest
from played import random_game
from reference import random_states, random_variant

import ur
from ur.display.formatting import percentage
from ur.reviews.explanations import explanation
from ur.reviews.reasons import Naming, Writer
from ur.reviews.themes import theme_of

AT = r"(?P<square>\d+) \(\w+\)"
CHANCE = r"(?P<chance>an? [\d.]+% chance|no chance)"
NAMED = r"(?P<named>[\d-]+)"
AGAINST = rf"against (?P<against>[\d.]+%) after {NAMED}"
RISKS = r"(?:(?:an? | and )?[\d.]+%(?: chance of being hit)? on \d+ \(\w+\))+"
STAKE = r"(?:, where a hit would cost (?P<more>\d+) squares rather than (?P<less>\d+))?"
SAVED = r"(?P<saved>, before the extra roll is played)?"


class Claims:
    """Checks each clause that favours `move` over `other`, from the public rules alone."""

    def __init__(self, state, move, other):
        self.state, self.move, self.other, self.me, self.them = state, move, other, state.turn, state.turn.other
        self.variant, self.here, self.there = state.variant, state.play(move), state.play(other)
        rosette, throw = f"the (?:middle rosette|safe rosette on {AT})", f"on {self.me}'s next throw, {AGAINST}"
        capture = rf"captures on {AT}, which sets {self.them} back (\d+) squares?"
        threat = f"threatens {self.them}'s piece on {AT}, with {CHANCE} of a hit if that piece stays, {AGAINST}"
        less = f"risks less, with (?P<here>{RISKS}), against (?P<there>{RISKS}) after {NAMED}{STAKE}{SAVED}"
        self.clauses = [
            ("capture", rf"{capture}(?:, against (\d+) for the capture by {NAMED})?", self.hit),
            ("extra roll", "earns an extra roll", lambda _: self.here.turn is self.me is not self.there.turn),
            ("middle rosette", f"takes {rosette}", self.takes),
            ("middle rosette", f"keeps {rosette}, which {NAMED} gives up", self.keeps),
            ("safety", f"avoids (?P<here>)(?P<there>{RISKS}), which {NAMED} allows{SAVED}", self.shelters),
            ("safety", less, self.shelters),
            ("threat", threat, self.aims),
            ("race", "brings a piece home", lambda _: self.here.home(self.me) > self.there.home(self.me)),
            ("next roll", f"sets up {CHANCE} of an extra roll {throw}", self.sets_up),
            ("next roll", f"leaves {CHANCE} of being blocked {throw}", self.frees),
            ("development", "brings a new piece into play", lambda _: move.src == 0 != other.src),
        ]

    def themes(self, text):
        """Those of the clauses that make up all of `text`."""
        for theme, pattern, holds in self.clauses:
            if found := re.match(rf"{pattern}(?:$| and |\. Playing {self.move} also )", text):
                named = found.groupdict()
                assert named.get("named") in (None, str(self.other))
                assert "saved" not in named or bool(named["saved"]) == self.other.extra_roll
                assert holds(found), (self.state, text)
                return [theme, *(self.themes(text[found.end() :]) if found.end() < len(text) else [])]
        pytest.fail(f"an unknown claim: {text}")

    def hit(self, found):
        lost = [sum(self.state.pieces(self.them)) - sum(after.pieces(self.them)) for after in (self.here, self.there)]
        return int(found["square"]) == self.move.dst and [int(found[2]), int(found[3] or 0)] == lost > lost[::-1]

    def safe(self, found):
        square = int(found["square"] or 8)
        safe = self.variant.safe_rosettes or square in self.variant.safe_squares
        return square if safe and square in self.variant.rosettes else None

    def takes(self, found):
        return self.safe(found) == self.move.dst

    def keeps(self, found):
        return self.safe(found) == self.other.src and self.other.src in self.here.squares(self.me)

    def shelters(self, found):
        """Every risk in which the moves differ is stated, and the move's own have less at stake."""
        here, there = (
            {(at, risk) for at in after.squares(self.me) if (risk := ur.hit_chance(after, self.me, at))}
            for after in (self.here, self.there)
        )
        for words, risks in (found["here"], dict(here - there)), (found["there"], dict(there - here)):
            said = {int(at): chance for chance, at in re.findall(r"([\d.]+%)[a-z ]+(\d+)", words)}
            assert said.keys() == risks.keys() and all(says(said[at], risks[at]) for at in said)
        if found.groupdict().get("more"):
            assert int(found["more"]) == max(there - here)[0] > max(here - there)[0] == int(found["less"])
        return sum(at * risk for at, risk in here) < sum(at * risk for at, risk in there)

    def aims(self, found):
        square = int(found["square"])
        tile = self.variant.tile(self.me, square)
        (target,) = (at for at in self.here.squares(self.them) if self.variant.tile(self.them, at) == tile)
        here, there = (ur.hit_chance(after, self.them, target) for after in (self.here, self.there))
        assert next(self.next_throw(lambda move: move.capture and move.dst == square))
        return target in self.there.squares(self.them) and here > there and both(found, here, there)

    def next_throw(self, counts):
        for after in (self.here, self.there):
            mine = ur.State(self.variant, light=after.pieces("light"), dark=after.pieces("dark"), turn=self.me)
            rolls = [(roll, chance) for roll, chance in enumerate(self.variant.roll_chances) if roll and chance]
            yield sum(chance for roll, chance in rolls if any(map(counts, mine.with_roll(roll).legal_moves())))

    def sets_up(self, found):
        here, there = self.next_throw(lambda move: move.extra_roll)
        return here > there and both(found, here, there)

    def frees(self, found):
        here, there = self.next_throw(lambda move: move == ur.PASS)
        return here < there and both(found, here, there)


def says(words, chance):
    figure = float((re.findall(r"[\d.]+", words) or [0])[0])
    return abs(figure - 100 * chance) <= 0.5 + 1e-9 and (figure == 0) == (chance == 0)


def both(found, here, there):
    return says(found["chance"], here) and says(found["against"], there)


def test_every_stated_fact_is_true_under_any_rules():
    seen = set()
    for seed, variant in enumerate([*ur.Variant.presets(), *(random_variant(random.Random(n)) for n in range(25))]):
        for state in list(random_states(variant, games=1, seed=seed))[:150]:
            if len(moves := state.legal_moves()) > 1:
                best, other = random.Random(state.key).sample(moves, 2)  # The facts hold whichever move is better.
                theme, text, squares = Writer(state).better(best, other)
                said, _, conceded = text.removesuffix(".").partition(f". On the other hand, {other} ")
                assert theme == theme_of(state, best, other)
                if conceded:
                    Claims(state, other, best).themes(conceded)
                if theme == "deeper":
                    assert said == f"No simple fact favours {best} over {other}"
                    assert best.capture <= other.capture and best.extra_roll <= other.extra_roll
                else:
                    assert Claims(state, best, other).themes(said.removeprefix(f"Playing {best} "))[0] == theme
                assert "captures" in text or best.capture == other.capture
                assert ("earns an extra roll" in text) == (best.extra_roll != other.extra_roll)
                tiles = re.findall(r"(\d+) \((\w+)\)", text)
                assert all(variant.tile(state.turn, int(square)) == tile for square, tile in tiles)
                named = set(map(int, re.findall(r"\d+(?= \(|-)|(?<=-)\d+", text)))
                assert set(squares) == {(state.turn, square) for square in named - {0, variant.length + 1}}
                seen.add(theme)
    assert seen == set(ur.THEMES)


@pytest.mark.parametrize(
    ("position", "move", "words"),
    [
        (
            "finkel 3,10+5/3,9,14+4 dark 2",
            "9-11",
            "a 38% chance of being hit on 5 (B1), against 25% on 11 (B7) after 9-11, where a hit would cost 11 squares",
        ),
        ("finkel,path=skiriuk,pieces=2 3,17/5 light 4", "17-21", "hit on 7 (B3), against 38% on 21 (B3) after 17-21"),
        ("finkel,path=skiriuk,pieces=2 13,19/10 light 4", "19-23", "threatens dark's piece on 18 (B6)"),
        ("finkel 5,8/6,9 light 1", "8-9", "back 9 squares, against 6 for the capture by 5-6"),
    ],
)
def test_a_reason_hides_nothing_that_would_mislead(position, move, words):
    assert words in ur.explain(ur.State.parse(position), move, depth=5).text


def reply_in_words(rolled):
    state, move = rolled.state, rolled.children[0].move
    if move == ur.PASS or state.play(move).winner:
        return f"leaves {state.turn} no move" if move == ur.PASS else f"lets {state.turn} win"
    if move.dst > state.variant.length:
        action = "bring a piece home"
    else:
        verb = "capture on" if move.capture else "move to" if move.src else "enter on"
        action = f"{verb} {move.dst} ({state.variant.tile(state.turn, move.dst)})"
    return f"lets {state.turn} {action}{' and roll again' if move.extra_roll else ''}"


@pytest.mark.parametrize(
    ("variant", "evaluator"),
    [("finkel", None), ("blitz,dice=d6", "classic"), ("finkel,path=skiriuk,pieces=2", "perfect")],
)
def test_the_roll_that_a_reason_names_is_true_by_the_tree(variant, evaluator):
    evaluator, told = ur.solve(variant) if evaluator == "perfect" else evaluator, set()
    for state in random_states(ur.Variant.named(variant), games=2, seed=1):
        if len(state.legal_moves()) < 2 or not (why := ur.explain(state, None, 3, evaluator)).margin:
            continue
        moves = {child.move: child for child in ur.tree(state, 3, evaluator).children}
        better, worse = moves[why.best], moves[why.other]
        themes, *rolls = re.split("The next roll that does most for |The difference shows if ", why.text)
        if "On the other hand" in themes or not re.search("%|captures|rosette", themes):
            assert rolls or why.margin < 1e-4 or not (better.children and worse.children), why.text
        for sentence in rolls:
            pairs = list(zip(better.children, worse.children, strict=True))
            if " follows: " in sentence:
                pairs = [pair for pair in pairs if reply_in_words(pair[0]) != reply_in_words(pair[1])]
            here, there = max(pairs, key=lambda pair: pair[0].chance * (pair[0].win_chance - pair[1].win_chance))
            lead = 100 * (here.win_chance - there.win_chance)
            first = re.match(rf"{why.best} is an? {here.roll} \((.*?) of throws\), .* ([\d.]+) points:", sentence)
            if first:
                assert says(first[1], here.chance) and float(first[2]) == pytest.approx(lead, abs=0.01)
            else:
                assert sentence.startswith(f"a {here.roll} follows") and lead > 0
            mine, theirs = reply_in_words(here), reply_in_words(there)
            contrast = f"{why.best} {mine}, but {why.other} {theirs}."
            assert sentence.strip().endswith(f"either move {mine}." if mine == theirs else contrast)
            better, worse = here.children[0], there.children[0]
        if len(rolls) == 1 and "either move" in rolls[0]:  # It stops there only if no later roll shows a difference.
            for here, there in zip(better.children, worse.children, strict=False):
                assert here.win_chance <= there.win_chance or reply_in_words(here) == reply_in_words(there), why.text
        assert {int(square) for square in re.findall(r"(\d+) \([ABC]", why.text)} <= {at for _, at in why.squares}
        told.add(len(rolls))
    assert told == {0, 1, 2}


def test_a_caller_names_the_moves_and_squares():
    state = ur.State.parse("finkel 3/5 light 2")
    naming = Naming(lambda state, move: f"moving to {move.dst}", lambda state, square: f"square {square}")
    why = explanation(state, ur.analyse(state), None, "", naming)
    assert why.text.startswith("Moving to 5 captures on square 5, which")
    assert why.as_dict()["squares"][:2] == [["light", 3], ["light", 5]]


def test_it_says_why_a_capture_is_declined():
    why = ur.explain(ur.State.parse("finkel 2,8+1/5 light 3"), depth=5)
    assert (str(why.best), str(why.other), why.theme, why.loss) == ("0-3", "2-5", "next roll", 0)
    assert 0 < why.margin < 0.001
    assert why.text == (
        "Playing 0-3 sets up a 69% chance of an extra roll on light's next throw, against 6% after 2-5. "
        "On the other hand, 2-5 captures on 5 (B1), which sets dark back 5 squares. "
        "The next roll that does most for 0-3 is a 2 (38% of throws), which gives a lead of 0.05 points: "
        "either move lets dark enter on 2 (C3)."
    )


def test_a_move_is_compared_with_the_best_and_the_best_with_the_runner_up():
    state = ur.State.parse("finkel 2,8+1/5 light 3")
    (best, top), (second, _), (worst, bottom) = ur.analyse(state, 2)
    why = ur.explain(state, ur.Move(worst.src, worst.dst), 2)
    assert (why.best, why.other, why.margin, why.loss) == (best, worst, top - bottom, top - bottom)
    assert ur.explain(state, str(best), 2) == ur.explain(state, depth=2)
    assert ur.explain(state, depth=2).other == second
    assert json.loads(json.dumps(why.as_dict())) == why.as_dict()
    assert why._repr_html_().count("<svg") == 1 and why.method in str(why)


def test_forced_and_equal_moves_are_given_no_reason():
    for roll, text in [(0, "No piece can move, so the turn passes."), (2, "The only legal move is 0-2.")]:
        why = ur.explain(ur.State(roll=roll))
        assert (why.other, why.margin, why.theme, why.text) == (None, 0, None, text)
        assert text in str(why) and text in why._repr_html_()
    why = ur.explain(ur.State.parse("3/5 light 2"), "3-5", 1, lambda state: 0.5)
    assert (why.loss, why.margin, why.text) == (0, 0, "Both 3-5 and 0-2 are equally good.")


def test_it_uses_a_solution_that_is_cached_or_takes_a_moment(cache):
    state = ur.State.parse("finkel,pieces=2 3/5 light 2")
    assert ur.explain(ur.State.parse("finkel,pieces=4 3/5 light 2")).method == "net at depth 5 (estimates)"
    assert not cache.exists()
    first, second = ur.solve(state.variant, cache=False).analyse(state)
    why = ur.explain(state)
    assert (why.method, why.margin) == ("perfect play (exact)", first.win_chance - second.win_chance)
    assert ur.explain(state, depth=2).method == "net at depth 2 (estimates)"


def test_a_review_has_the_same_themes_and_words():
    for ply in pickle.loads(pickle.dumps(ur.review(random_game("quick"), depth=2))).plies:
        why = ur.explain(ply.state, ply.move, 2)
        assert (ply.theme, ply.reason) == (why.theme if ply.loss else None, why.text if ply.verdict else None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["3/5 light 2"], "expected a State"),
        ([ur.State()], "must roll"),
        ([ur.State(light_home=7)], "game is over"),
        ([ur.State(roll=2), "0-3"], "illegal"),
        ([ur.State(roll=2), None, 0], "depth"),
    ],
)
def test_bad_arguments_are_refused(arguments, cause):
    with pytest.raises(ur.UrError, match=cause):
        ur.explain(*arguments)


def test_a_small_chance_is_never_called_impossible():
    chances = 0, 0.00004, 0.004, 0.375, 0.996, 1
    assert list(map(percentage, chances)) == ["0%", "0.004%", "0.4%", "38%", "99.6%", "100%"]
    state = ur.State.parse("finkel,dice=0-249-1 5,9/4 light 1")
    assert "a 0.4% chance of being hit on 6" in Writer(state).better(ur.Move(5, 6), ur.Move(9, 10)).text
