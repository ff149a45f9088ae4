import contextlib
import json
import pickle
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from played import VARIANTS, random_game, scripted

import ur

FORMATS = ["ur", "json", "rgn"]
SAMPLES = "finkel finkel2p blitz masters aseb custom unfinished resigned abandoned from_position".split()  # noqa: SIM905

VERSION_1 = """\
ur record 1
variant: quick
start: quick 3+1/5 dark
Event: Club night #4
"result": "  kept "
Light: Ann Lee
Dark: 李雷

1. dark  0 pass
2. light 2 3-5x  # got one
3. dark  4 0-4*
4. dark  1  # "two\\nlines"

result: dark forfeited  # too slow
"""


def version_1_game():
    tags = {"Event": "Club night #4", "result": "  kept "}
    game = ur.Game(start="quick 3+1/5 dark", light="Ann Lee", dark="李雷", tags=tags)
    for roll, move, note in [(0, "pass", ""), (2, "3-5", "got one"), (4, "0-4", ""), (1, None, "two\nlines")]:
        game.roll(roll)
        game.note = note
        if move:
            game.play(move)
    game.end("forfeited", ur.DARK, note="too slow")
    return game


def test_version_1_stays_readable():
    assert ur.Game.loads(VERSION_1) == version_1_game()
    assert version_1_game().dumps() == VERSION_1


def test_a_pickle_holds_the_versioned_record():
    assert VERSION_1.encode() in pickle.dumps(version_1_game())


def test_a_record_typed_in_haste():
    typed = """
        # from Friday
        UR  Record 1
        Variant : Quick
        start: 3+1/5 d
        LIGHT:   Ann   Lee

        0
        2) L: 2: a2-B1
        dark 4 in
        1
    """
    game = ur.Game.loads(typed)
    assert [ply[:2] for ply in game.plies] == [ply[:2] for ply in version_1_game().plies]
    assert (game.state, game.name(ur.LIGHT), game.name(ur.DARK)) == (version_1_game().state, "Ann Lee", "Dark")


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_whole_games_round_trip(variant, format):
    game = random_game(variant, start=ur.State(variant, turn=ur.DARK), light="Ann")
    assert ur.Game.loads(game.dumps(format)) == game


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    "ending", [None, ("resigned", "dark"), ("forfeited", "light"), ("abandoned", "dark"), ("abandoned",)]
)
@pytest.mark.parametrize("roll", [None, 1])
@pytest.mark.parametrize(("turn", "plies"), [("light", 0), ("dark", 0), ("light", 7)])
def test_every_way_of_stopping_round_trips(turn, plies, roll, ending, format):
    game = random_game(plies=plies, start=ur.State(turn=turn))
    if roll:
        game.roll(roll)
    game.note = "unplayed"
    if ending:
        game.end(*ending, note="why")
    assert ur.Game.loads(game.dumps(format)) == game


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("start", ["finkel 0/0 light", "quick +3/5 dark"])
def test_games_with_no_ply_round_trip(start, format):
    assert ur.Game.loads(ur.Game(start=start).dumps(format)) == ur.Game(start=start)


@pytest.mark.parametrize(("format", "plies"), [("ur", 0), ("json", 1), ("rgn", 1)])
def test_a_last_roll_with_no_move_is_a_pass_in_royalur_formats(format, plies):
    assert len(ur.Game.loads(ur.Game(start="0/0 light 0").dumps(format)).plies) == plies


awkward = st.text() | st.text(' "\\#:[]\n\r\t\x1b\x85\u2028\ufeffn1l') | st.sampled_from(["Variant", "l 1", "LIGHT"])


@settings(max_examples=150)
@given(awkward, awkward, awkward)
def test_any_text_survives_in_tags_and_notes(key, value, note):
    game = ur.Game(tags={key: value})
    game.roll(2)
    game.note = note
    game.play("0-2")
    game.end("abandoned", note=note)
    for format in FORMATS:
        assert ur.Game.loads(game.dumps(format).encode()) == game


@pytest.mark.parametrize(
    ("name", "first"), [("a.ur", "ur record"), ("a.JSON", "{"), ("a.rgn", "["), ("a", "ur record")]
)
def test_the_suffix_picks_the_format_and_the_content_reveals_it(tmp_path, name, first):
    version_1_game().save(tmp_path / name)
    assert (tmp_path / name).read_text("utf-8").startswith(first)
    assert ur.Game.load((tmp_path / name).rename(tmp_path / "misnamed.rgn")) == version_1_game()


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\r\n", "\r", "  \n\n\t"])
def test_encodings_and_line_ends_make_no_difference(format, encoding, newline):
    text = version_1_game().dumps(format)
    text = json.dumps(json.loads(text), indent=1, ensure_ascii=False) if format == "json" else text
    assert ur.Game.loads(f"\n{text}\n".replace("\n", newline).encode(encoding)) == version_1_game()


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("change", [str.upper, str.lower, lambda text: text.replace(" ", " \t ")])
def test_letter_case_and_spaces_make_no_difference(format, change):
    game = random_game("aseb")
    text = change(game.dumps(format)).replace("TRUE", "true").replace("FALSE", "false")
    assert ur.Game.loads(text) == game


@pytest.mark.parametrize("format", FORMATS)
def test_a_record_pasted_with_its_code_fence(format):
    assert ur.Game.loads(f"```text\n{version_1_game().dumps(format)}\n```\n") == version_1_game()


@pytest.mark.parametrize("name", SAMPLES)
def test_royalur_games_load_to_their_results_and_round_trip(reference_data, name):
    folder = reference_data / "games"
    game = ur.Game.load(folder / f"{name}.json")
    assert json.loads((folder / "expected.json").read_text())[f"{name}.json"] == {
        "plies": len(game.plies),
        "winner": game.winner and str(game.winner),
        "light_home": game.state.home(ur.LIGHT),
        "dark_home": game.state.home(ur.DARK),
    }
    assert all(ur.Game.loads(game.dumps(format)) == game for format in FORMATS)
    from_rgn = ur.Game.load(folder / f"{name}.rgn", game.variant, start=game.start)
    assert (from_rgn.plies, from_rgn.state, from_rgn.tags) == (game.plies, game.state, game.tags)
    assert from_rgn.result == ("abandoned" if name == "resigned" else game.result)  # RGN does not say who gave up.


@pytest.mark.parametrize("name", SAMPLES)
def test_we_write_what_royalur_writes(reference_data, name):
    path = reference_data / "games" / f"{name}.json"
    game = ur.Game.load(path)
    theirs = json.loads(path.read_text())
    assert json.loads(game.dumps("json")) == {"metadata": {}} | theirs
    ours = "".join(line for line in game.dumps("rgn").splitlines(keepends=True) if not line.startswith("[Ur."))
    assert ours.lstrip() == path.with_suffix(".rgn").read_text()


@pytest.mark.parametrize("name", ["finkel2p", "blitz", "masters", "aseb", "custom", "from_position"])
def test_rgn_under_the_wrong_rules_is_reported(reference_data, name):
    with pytest.raises(ur.IllegalMoveError, match="RGN does not say its rules"):
        ur.Game.load(reference_data / "games" / f"{name}.rgn")


def test_a_won_game_of_fewer_pieces_does_not_pass_for_an_abandoned_one():
    rgn = "1. A@A1 * A1B4 * B4B8 / C@C2\n2. B8A+#"
    assert ur.Game.loads(rgn, "finkel,pieces=1").result == "light won"
    with pytest.raises(ur.IllegalMoveError, match="whole game of finkel,pieces=1"):
        ur.Game.loads(rgn)


@pytest.mark.parametrize("format", FORMATS)
def test_a_record_that_contradicts_the_caller_is_refused(format):
    text = version_1_game().dumps(format)
    with pytest.raises(ur.UrError, match="rules are quick, not blitz"):
        ur.Game.loads(text, "blitz")
    with pytest.raises(ur.UrError, match=r"starts from quick 3\+1/5 dark, not from quick 0/0 light"):
        ur.Game.loads(text, start=ur.State("quick"))


def test_json_version_1_and_a_roll_before_its_move():
    game = scripted("finkel 3/5 light", (2, "3-5"))
    record = json.loads(game.dumps("json"))
    record["notation_version"] = 1
    del record["metadata"]
    record["initial_state"]["board"]["pieces"]["B1"] = {"owner": "D", "index": 4}
    record["states"][0]["move"]["src"] = {"owner": "L", "index": 2}
    record["states"].insert(0, {"type": "roll", "turn": "L", "roll": {"value": 2}, "moves": [{"dest": 2}]})
    assert ur.Game.loads(json.dumps(record)) == game


HEAD = "ur record 1\nvariant: finkel\n"
TWO_PLIES = scripted("finkel 3/5 light", (2, "3-5"), (1, "0-1")).dumps("json")


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        (HEAD + "2 0-2\n\n3 0-3\n2 0-2", ur.IllegalMoveError, "line 6: 0-2 is illegal: light's own piece"),
        (HEAD + "4 0-4\ndark 1 0-1", ur.IllegalMoveError, "line 4: it is light's turn, not dark's, after an extra"),
        (HEAD + "2 pass", ur.IllegalMoveError, "line 3: light cannot pass"),
        (HEAD + "2\n3 0-3", ur.IllegalMoveError, "line 4: .* lacks the move"),
        (HEAD + "7 0-7", ur.UrError, "line 3: a roll of 7 is impossible"),
        (HEAD + "hello", ur.NotationError, "line 3: 'hello' is neither"),
        (HEAD + "2 0-2\nresult: light won", ur.NotationError, "line 4: .* its moves give 'unfinished'"),
        (HEAD + "result: abandoned\n2 0-2", ur.NotationError, "line 4: nothing may follow"),
        (HEAD + "Light: a\nlight: b", ur.NotationError, "line 4: .* twice"),
        (HEAD + "2 0-2\nvariant: blitz", ur.NotationError, "line 4: .* before the first ply"),
        ("ur record 1\nrules: blitz\n2 0-2", ur.NotationError, "does not give its rules"),
        ("ur record 2\n", ur.NotationError, "version 2.*upgrade"),
        (" \n", ur.NotationError, "empty"),
        ("hello", ur.NotationError, "not a game record"),
        (HEAD.encode() + b"Light: Zo\xeb", ur.NotationError, "line 3 is not UTF-8"),
        ("1. A@A2 / C@C2\n2. A@A2", ur.IllegalMoveError, "line 2, ply 3: 0-3 is illegal"),
        ("1. A@A1 * / C@C2", ur.IllegalMoveError, "line 1, ply 2: it is light's turn"),
        ("1. 2 -- / C@C2", ur.IllegalMoveError, "light cannot pass"),
        ("1. A@A2x", ur.IllegalMoveError, "captures nothing"),
        ("1. A@B4", ur.IllegalMoveError, "no roll takes light"),
        ("1. A@A2# / C@C2", ur.NotationError, "nothing may follow"),
        (TWO_PLIES.replace('"dest":-1', '"dest":-2'), ur.IllegalMoveError, "ply 2: 0-2 is illegal"),
        (TWO_PLIES.replace(',"captured":-5', ""), ur.IllegalMoveError, 'ply 1: .*"captured": -5'),
        (
            TWO_PLIES.replace('"wait4roll","time":0,"turn":"L"}]', '"win","winner":"L"}]'),
            ur.NotationError,
            "unfinished",
        ),
        (TWO_PLIES.replace('"A2"', '"A3"'), ur.NotationError, "wrong tile"),
        (TWO_PLIES.replace('"pieces":6', '"pieces":5'), ur.NotationError, "add up to 7"),
        (TWO_PLIES[:-9], ur.NotationError, "not valid JSON"),
        ('{"a":' + "9" * 5000 + "}", ur.NotationError, "too many digits"),
        ('{"a":' * 100_000, ur.NotationError, "nested more than"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_faults_are_refused_with_their_place_and_reason(text, error, message):
    with pytest.raises(error, match=message):
        ur.Game.loads(text)


def test_the_size_limit_holds_for_reading_and_writing(tmp_path):
    path = tmp_path / "big.ur"
    path.write_bytes(HEAD.ljust(10_000_000).encode())
    assert ur.Game.load(path) == ur.Game()
    path.write_bytes(HEAD.ljust(10_000_001).encode())
    with pytest.raises(ur.NotationError, match="big.ur: a record is at most 10 MB"):
        ur.Game.load(path)
    with pytest.raises(ur.UrError, match="over 10 MB"):
        ur.Game(light="a" * 10_000_000).save(path)
    assert path.stat().st_size == 10_000_001


def mutated(text, chooser):
    scraps = [
        "",
        "null",
        "[]",
        "{}",
        '"',
        "-1",
        "99",
        "1.5",
        "true",
        "\\",
        "\n",
        "#",
        "/",
        ":",
        "\0",
        "٣",
        "²",
        "\ud800",
    ]
    for _ in range(chooser.randint(1, 3)):
        at, other = chooser.randrange(len(text) + 1), chooser.randrange(len(text) + 1)
        scrap = chooser.choice([*scraps, *[text[other : other + chooser.randint(1, 12)]] * 10])
        text = text[:at] + scrap + text[at + chooser.choice([0, 1, 1, 2, 8]) :]
    return text


@pytest.mark.parametrize("format", FORMATS)
def test_fuzzed_records_load_soundly_or_raise_ur_errors(format):
    chooser, loaded = random.Random(1), 0
    texts = [version_1_game().dumps(format), random_game("finkel,pieces=1").dumps(format)]
    for _ in range(1500):
        try:
            game = ur.Game.loads(mutated(chooser.choice(texts), chooser))
        except ur.UrError:
            continue
        loaded += 1
        assert ur.Game.loads(game.dumps().encode()) == game
    assert 0 < loaded < 1500


def places(value):
    """Every (container, key) within a JSON value."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def test_a_wrong_type_anywhere_in_json_raises_only_ur_errors():
    record, refused = json.loads(version_1_game().dumps("json")), 0
    for container, key in list(places(record)):
        right = container[key]
        for container[key] in (None, True, -1, 0, 10**30, 1.5, float("nan"), "", "x", [], [[]], {}, {"a": {}}):
            try:
                ur.Game.loads(json.dumps(record)).dumps()
            except ur.UrError:
                refused += 1
        container[key] = right
    assert refused > 500


@given(st.binary(max_size=40))
def test_random_bytes_are_refused(data):
    with pytest.raises(ur.UrError):
        ur.Game.loads(data + b"?")


def test_fuzzed_positions_parse_soundly_or_raise_ur_errors():
    chooser, states = random.Random(2), []
    for _ in range(1500):
        with contextlib.suppress(ur.UrError):
            states.append(ur.State.parse(mutated("finkel,pieces=4 2,B4+1/5 dark 3", chooser)))
    assert states
    assert all(ur.State.parse(state.notation()) == state for state in states)


@pytest.mark.parametrize("key", ["light", "DARK", "l"])
@pytest.mark.parametrize("text", ["2 0-2", "0", "0 pass", "4 0-4*  # good", "2: 0", "3 A3-B1", "2 in", "0-2"])
def test_a_ply_typed_with_a_colon_is_not_a_name(key, text):
    for before in ("", "1 0-1\n"):
        with pytest.raises(ur.NotationError, match="drop the colon"):
            ur.Game.loads(f"ur record 1\nvariant: quick\n{before}{key}: {text}")
    game = ur.Game(tags={key: text, "Ann": text})
    assert ur.Game.loads(game.dumps()) == game


def test_only_tags_that_look_like_plies_need_quotes():
    head = "ur record 1\nvariant: quick\n"
    tags = ur.Game.loads(head + "light: 2 Fast\ndark: 42\nRound: 2\nScore: 3-1").tags
    assert tags == {"Light": "2 Fast", "Dark": "42", "Round": "2", "Score": "3-1"}
    with pytest.raises(ur.NotationError, match="drop the colon"):
        ur.Game.loads(head + "Ann: 2 0-2")


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("joint", ["\n", "\n\ufeff"])
@pytest.mark.parametrize("over", [False, True])
def test_two_games_in_a_file_are_refused(format, joint, over):
    game = ur.Game.loads("ur record 1\nvariant: finkel\n2 0-2\n3 0-3\n1 0-1\n0 pass")
    if over:
        game.end("abandoned")
    with pytest.raises(ur.UrError, match="a file holds one game"):
        ur.Game.loads(game.dumps(format) + joint + game.dumps(format))


@pytest.mark.parametrize("given", [None, "blitz"])
def test_rgn_under_the_wrong_rules_names_the_presets_that_fit(reference_data, given):
    with pytest.raises(ur.UrError, match="try the variant royalur-blitz, which it fits"):
        ur.Game.load(reference_data / "games" / "blitz.rgn", given)
    with pytest.raises(ur.UrError, match="give the right ones"):
        ur.Game.loads("1. B2B3", given)


@pytest.mark.parametrize("format", ["ur", "rgn"])
@pytest.mark.parametrize("first", [0, 1])
def test_a_record_cut_anywhere_never_gives_another_roll_or_move(format, first):
    opening = [(0, "pass")] * 10 * first
    game = scripted("aseb 1,11/2 light", *opening, (1, "11-12"), (3, "12-15"), (2, "2-4"))
    text, loaded = game.dumps(format), 0
    for end in range(text.index("1. "), len(text) + 1):
        with contextlib.suppress(ur.UrError):
            cut = ur.Game.loads(text[:end])
            loaded += 1
            assert cut.plies == game.plies[: len(cut.plies)]
            assert cut.state.roll is None or cut.state == game.plies[len(cut.plies)].state
    assert loaded > len(game.plies)
    assert ur.Game.loads(text.strip()) == game


def test_a_cut_is_named_and_a_typed_last_line_is_no_cut():
    head = "ur record 1\nstart: 1,11/0 light\n1. light 0 pass\n2. dark 0 pass\n"
    for cut in ("3", "3. light 1 1", "3. light 1 11-1"):
        with pytest.raises(ur.NotationError, match="line 5: the record is cut short"):
            ur.Game.loads(head + cut)
    for typed in (head + "3. light 1 1\n", head + "1 1", head.replace("2. dark ", "") + "3. light 1 1"):
        assert ur.Game.loads(typed).plies[-1].move == ur.Move(1, 2)
    assert ur.Game.loads(HEAD + "1").state.roll == 1


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "Light: Ann – Lee\n2 0–2\n0 —\n1 2 → 3",
        "[Light “Ann – Lee”]\n1. A@A3 / 0 —\n2. A3A2",
        "[“Light” „Ann – Lee“]\n1. A@A3 / 0 –\n2. A3A2",
    ],
)
def test_a_record_from_a_word_processor(text):
    game = ur.Game.loads(text)
    assert ([str(ply.move) for ply in game.plies], game.name(ur.LIGHT)) == (["0-2", "pass", "2-3"], "Ann – Lee")


@pytest.mark.parametrize("format", FORMATS)
def test_curly_quotes_within_a_name_are_kept(format):
    assert ur.Game.loads(ur.Game(light="“Ann”").dumps(format)).name(ur.LIGHT) == "“Ann”"


def test_a_result_in_the_present_tense():
    won = "ur record 1\nstart: 14+6/0 light\n1 14-15\nresult: "
    assert ur.Game.loads(won + "Light wins.").result == "light won"
    assert ur.Game.loads(HEAD + "result: dark resigns").result == "dark resigned"
    with pytest.raises(ur.NotationError, match="its moves give 'light won'"):
        ur.Game.loads(won + "dark wins")


def test_json_has_one_kind_of_number():
    floats = json.dumps(json.loads(TWO_PLIES, parse_int=float))
    assert '"value": 2.0' in floats and ur.Game.loads(floats) == ur.Game.loads(TWO_PLIES)
    with pytest.raises(ur.UrError, match="whole number, not 2.5"):
        ur.Game.loads(floats.replace('"value": 2.0', '"value": 2.5'))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("1. a5a1+ a1b2 / 0-", "before July 2024"),
        ("[Event x]\n\n1. 0- / c5c3", "before July 2024"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a game record.*another kind of file$"),
        ('{"name": "ur"}', "this JSON is not a game record"),
        ('["a", "b"]', "not a game record"),
        ("[1, 2]", "not a game record"),
        ('{"initial_state": {}}', 'lacks "notation_version"'),
        ("{“states”: []}", "curly quotes"),
    ],
)
def test_another_kind_of_file_is_named(data, message):
    with pytest.raises(ur.NotationError, match=message):
        ur.Game.loads(data)


@pytest.mark.parametrize(
    ("key", "value", "written"),
    [
        ("TimeControl", "5+3", "Ur.TimeControl"),
        ("TimeControl", "30 seconds per move", "TimeControl"),
        ("StartTime", "2026-02-30T10:00:00Z", "Ur.StartTime"),
        ("StartTime", "2026-02-03T10:00:00.5Z", "StartTime"),
        ("EndTime", "2026-02-03", "Ur.EndTime"),
        ("Ur.EndTime", "late", "Ur.Ur.EndTime"),
        ("Ur.TimeControl", "no time control", "Ur.TimeControl"),
    ],
)
def test_a_tag_that_royalur_could_not_parse_travels_under_another_name(key, value, written):
    game = ur.Game(tags={key: value})
    assert json.loads(game.dumps("json"))["metadata"] == {written: value}
    assert ur.Game.loads(game.dumps("json")) == game


@pytest.mark.parametrize("format", FORMATS)
def test_no_control_character_is_written_raw(format):
    game = ur.Game(tags={"a\0": "\x1b[2J\t\x9b\u202e\ud800 \\u0041"})
    assert game.dumps(format).replace("\n", "").isprintable()
    assert ur.Game.loads(game.dumps(format)) == game


def test_a_loaded_game_goes_on_with_seeded_dice(tmp_path):
    def rolls(game, count):
        for _ in range(count):
            game.roll()
            game.play(game.state.legal_moves()[0])
        return [ply.state.roll for ply in game.plies]

    game = ur.Game(seed=1)
    rolls(game, 5)
    game.save(tmp_path / "a.ur")
    from_text, from_file = ur.Game.loads(game.dumps(), seed=1), ur.Game.load(tmp_path / "a.ur", seed=1)
    assert rolls(from_text, 30) == rolls(from_file, 30) == rolls(game, 30)


def test_a_null_tag_is_absent():
    assert ur.Game.loads(TWO_PLIES.replace('"metadata":{}', '"metadata":{"Event":null,"Site":"Ur"}')).tags == {
        "Site": "Ur"
    }


COMMENTED = """# Friday's game
ur record 1
# house	rules
variant: quick
# who won the toss
Light: Ann

# the opening
1. light 4 0-4*  # a note
#a blunder follows
2. light 1 4-5

# she had to leave
result: light resigned
# the end
"""


def test_comments_are_kept_where_they_stood(tmp_path):
    (path := tmp_path / "game.ur").write_text(COMMENTED)
    game = ur.Game.load(path)
    game.save(path)
    assert path.read_text() == game.copy().dumps() == pickle.loads(pickle.dumps(game)).dumps() == COMMENTED
    assert game == ur.Game.loads(game.dumps("json"))
    del game.tags["Light"]
    for _ in range(3):
        game.undo()
    assert re.findall("^#.*", game.dumps(), re.MULTILINE) == re.findall("^#.*", COMMENTED, re.MULTILINE)


def test_comments_beside_other_lines_and_after_the_last_ply_are_kept():
    game = ur.Game.loads("ur record 1 # a\nvariant: quick # b\nstart: 2/0 light # c\n0\n# d\n1 0-1\n# e\n")
    game.roll(1)
    assert game.dumps() == (
        "# a\nur record 1\n# b\nvariant: quick\n# c\nstart: quick 2/0 light\n\n"
        "1. light 0 pass\n# d\n2. dark  1 0-1\n# e\n3. light 1\n"
    )
    won = ur.Game.loads("ur record 1\nstart: finkel,pieces=1 14/0 light\n1 14-15\nresult: light won # at last\n")
    assert won.dumps().endswith("# at last\nresult: light won\n")


def test_royalurs_clock_times_and_metadata_go_from_json_to_json():
    record = json.loads(ur.Game.loads(COMMENTED).dumps("json"))
    for index, state in enumerate([record["initial_state"], *record["states"]]):
        state["time"] = 1500 * index + 7
    record["states"][0]["metadata"]["Thought"] = "long"
    game = pickle.loads(pickle.dumps(ur.Game.loads(json.dumps(record))))
    assert json.loads(game.dumps("json")) == record
    game.undo(), game.undo(), game.play("0-1")
    assert [state["time"] for state in json.loads(game.dumps("json"))["states"]] == [1507] * 3


@pytest.mark.parametrize("turn", ["1. l 4: hand-a1", "1. e4 e5"])
def test_another_format_with_tags_is_not_taken_for_rgn(turn):
    with pytest.raises(ur.NotationError, match=f"line 2: this is not a game record that ur reads.*{turn}.*ur record 1"):
        ur.Game.loads(f"[rules finkel]\n{turn}\n[result light]\n")
