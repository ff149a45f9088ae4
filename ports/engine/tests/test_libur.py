"""The C library, through ctypes and through the C example."""

import ctypes
import math
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from ctypes import POINTER, Structure, byref, c_char_p, c_double, c_int, c_uint64, c_void_p
from pathlib import Path

import pytest
from ported_levels import level

import ur

SOURCE = Path(__file__).parents[1]
LIBUR = SOURCE.parents[1] / "dist/libur"
ERRORS = re.findall(r"UR_\w+", re.search(r"typedef enum {(.*?)}", (SOURCE / "ur.h").read_text(), re.S)[1])
DEPTH_ZERO = -32768
SIDES = "light", "dark"
c = ctypes.CDLL(str(LIBUR / "lib/libur.so"))
c.ur_open_with.restype, c.ur_seed.restype = c_void_p, c_uint64
c.ur_message.restype = c.ur_variant.restype = c.ur_evaluator.restype = c_char_p


def ints(names):
    return [(name, c_int) for name in names.split()]


class Rules(Structure):
    _fields_ = [("name", c_char_p), *ints("pieces length rosettes")]


class Pieces(Structure):
    _fields_ = [*ints("count"), ("squares", c_int * 7), *ints("home waiting")]


class Position(Structure):
    _fields_ = [("sides", Pieces * 2), *ints("turn roll winner")]


class Move(Structure):
    _fields_ = ints("src dst capture extra_roll")

    def listed(self):
        return [self.src, self.dst, self.capture, self.extra_roll]


class Choice(Structure):
    _fields_ = [("move", Move), ("win_chance", c_double)]


class Options(Structure):
    _fields_ = [("seconds", c_double), *ints("depth selective level"), ("random", POINTER(c_uint64))]


class Engine:
    """Each call passes `out` last and returns it, or raises the error's name."""

    def __init__(self, variant, evaluator=None):
        self.why = c_char_p()
        self.handle = c_void_p(c.ur_open_with(variant.encode(), evaluator and evaluator.encode(), byref(self.why)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        c.ur_close(self.handle)

    def __call__(self, name, out, *arguments):
        if error := getattr(c, f"ur_{name}")(self.handle, *arguments, None if out is None else byref(out)):
            raise ValueError(ERRORS[error])
        return out

    def best(self, key, **options):
        return self("best_move", Move(), key, byref(Options(**options))).listed()

    def chance(self, key, depth):
        return self("win_chance", c_double(), key, byref(Options(depth=depth))).value

    def notation(self, key):
        return self("notation", ctypes.create_string_buffer(512), key).value.decode()

    def answers_for(self, number, expected):
        rules = self("rules_of", Rules())
        key, moves, choices = c_uint64(int(expected["key"])), (Move * 7)(), (Choice * 7)()
        position = self("position_of", Position(), key)
        rebuilt = self("key_of", c_uint64(), byref(position)).value
        saved = {"position": self.notation(key), "variant": rules.name.decode(), "roll": position.roll, "winner": None}
        for name, side in zip(SIDES, position.sides, strict=True):
            saved[name] = {"squares": side.squares[: side.count], "waiting": side.waiting, "home": side.home}
        position.roll = -1
        unrolled = self("key_of", c_uint64(), byref(position))
        count = self("legal_moves", c_int(), key, moves).value
        assert self("analyse", c_int(), key, byref(Options(depth=1 + number % 3)), choices).value == count
        found = {
            "key": str(rebuilt),
            "saved": saved | {"turn": SIDES[position.turn]},
            "hits": [
                self("hit_chance", c_double(), key, at, (number + at) % (rules.length + 2)).value for at in (0, 1)
            ],
            "moves": [[*move.listed(), str(self("play", c_uint64(), key, move).value)] for move in moves[:count]],
            "level": self.best(key, level=number % 10 + 1, random=ctypes.pointer(seeded(number))),
            "best": [self.best(key, depth=3)],
            "choices": [[*choice.move.listed(), choice.win_chance] for choice in choices[:count]],
            "chances": [self.chance(key, 2), self.chance(unrolled, number % 3 or DEPTH_ZERO)],
        }
        if c.ur_evaluator(self.handle) == b"net":
            found["perfect"] = self("perfect_move", Move(), key).listed()
        if len(expected["best"]) > 1:
            found["best"] += [self.best(key), self.best(key, depth=6, selective=True)]
            found["chances"].append(self.chance(key, 0))
        return found


def seeded(seed):
    return c_uint64(c.ur_seed(c_uint64(int(seed))))


def key_of(**set_up):
    return c_uint64(ur.State(**set_up).key)


def test_results_are_pythons_to_the_last_bit_on_two_threads_at_once(pythons):
    def check(expected):
        with Engine(*expected["load"]) as engine:
            rules, wanted = engine("rules_of", Rules()), expected["rules"]
            squares = range(1, rules.length + 1)
            assert (rules.pieces, c.ur_evaluator(engine.handle).decode()) == (wanted["pieces"], wanted["evaluator"])
            assert [square for square in squares if rules.rosettes >> square & 1] == wanted["rosettes"]
            assert list(engine("roll_chances", (c_double * 7)())) == [*wanted["rollChances"], 0, 0][:7]
            tiles = [engine("tile", c_char_p(), side, square).value.decode() for side in (0, 1) for square in squares]
            assert tiles == expected["tiles"]
            for seed, rolls in expected["rolls"].items():
                stream = seeded(seed)
                assert [engine("roll", c_int(), byref(stream)).value for _ in rolls] == rolls
            for number, answers in enumerate(expected["answers"]):
                assert engine.answers_for(number, answers) == answers

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(check, pythons * 2))


def test_names_are_read_and_refused_as_in_python(names):
    assert 0.2 < sum(map(bool, names.values())) / len(names) < 0.8
    for name, canonical in names.items():
        with Engine(name, "classic") as engine:
            assert (engine("rules_of", Rules()).name.decode() if engine.handle else None) == canonical, name
            assert bool(engine.why.value) == (canonical is None)


def test_notation_is_read_and_refused_as_in_python(notations):
    for variant, texts in notations.items():
        engine, key = Engine(variant), c_uint64()
        for text, notation in texts.items():
            refused = c.ur_parse(engine.handle, text.encode(), byref(key))
            assert (None if refused else engine.notation(key)) == notation, text


def set_up(*squares, home=0, dark=(), dark_home=0, turn=0, roll=-1):
    return byref(Position((Pieces(len(squares), squares, home), Pieces(len(dark), dark, dark_home)), turn, roll))


ROLLED, OVER = key_of(light=[2, 6], dark=[7], roll=1), key_of(light_home=7, turn="dark")
BAD_CALLS = [
    ("UR_NULL_ARGUMENT", "best_move", None, ROLLED, None),
    ("UR_BAD_KEY", "position_of", Position(), c_uint64(2**64 - 1)),
    ("UR_BAD_SQUARE", "key_of", c_uint64(), set_up(16)),
    ("UR_BAD_PIECES", "key_of", c_uint64(), set_up(1, home=7)),
    ("UR_BAD_PIECES", "key_of", c_uint64(), set_up(home=-1)),
    ("UR_TILE_TAKEN", "key_of", c_uint64(), set_up(3, 3)),
    ("UR_TILE_TAKEN", "key_of", c_uint64(), set_up(6, dark=(6,))),
    ("UR_BOTH_WON", "key_of", c_uint64(), set_up(home=7, dark_home=7)),
    ("UR_BAD_TURN", "key_of", c_uint64(), set_up(turn=2)),
    ("UR_BAD_ROLL", "key_of", c_uint64(), set_up(roll=5)),
    ("UR_BAD_ROLL", "with_roll", c_uint64(), ROLLED, -1),
    ("UR_MUST_ROLL", "best_move", Move(), key_of(), None),
    ("UR_GAME_OVER", "with_roll", c_uint64(), OVER, 1),
    ("UR_GAME_OVER", "play", c_uint64(), OVER, Move()),
    ("UR_ILLEGAL_MOVE", "play", c_uint64(), ROLLED, Move()),
    ("UR_ILLEGAL_MOVE", "play", c_uint64(), ROLLED, Move(2, 3, capture=True)),
    ("UR_BAD_DEPTH", "best_move", Move(), ROLLED, byref(Options(depth=33))),
    ("UR_BAD_DEPTH", "win_chance", c_double(), ROLLED, byref(Options(depth=DEPTH_ZERO))),
    ("UR_BAD_SECONDS", "best_move", Move(), ROLLED, byref(Options(seconds=math.nan))),
    ("UR_BAD_LEVEL", "best_move", Move(), ROLLED, byref(Options(level=11))),
    ("UR_OPTIONS_CLASH", "best_move", Move(), ROLLED, byref(Options(level=1, depth=2))),
    ("UR_OPTIONS_CLASH", "win_chance", c_double(), ROLLED, byref(Options(selective=True))),
    ("UR_BAD_SIDE", "tile", c_char_p(), 2, 1),
    ("UR_BAD_SQUARE", "tile", c_char_p(), 0, 0),
    ("UR_BAD_SIDE", "hit_chance", c_double(), ROLLED, -1, 1),
    ("UR_BAD_SQUARE", "hit_chance", c_double(), ROLLED, 0, 16),
    ("UR_NULL_ARGUMENT", "notation", None, ROLLED),
    ("UR_NULL_ARGUMENT", "parse", c_uint64(), None),
    ("UR_BAD_NOTATION", "parse", c_uint64(), b"finkel" * 1000),
    ("UR_BAD_PIECES", "parse", c_uint64(), b"0," * 1000),
    ("UR_BAD_TILE", "parse", c_uint64(), b"0/A3 dark"),
    ("UR_OTHER_VARIANT", "parse", c_uint64(), b"quick 0/0 dark"),
    ("UR_MUST_ROLL", "perfect_move", Move(), key_of()),
]


def test_bad_arguments_give_their_errors_and_leave_the_engine_working():
    engine = Engine("finkel")
    for error, *call in BAD_CALLS:
        with pytest.raises(ValueError, match=error):
            engine(*call)
    with pytest.raises(ValueError, match="UR_NO_ENGINE"):
        Engine("chess").best(ROLLED)
    for other in Engine("finkel,dice=d6"), Engine("finkel", "classic"):
        with pytest.raises(ValueError, match="UR_NO_PERFECT_MOVES"):
            other("perfect_move", Move(), ROLLED)
    assert Engine("finkel", "perfect").why.value == b"the evaluator must be net or classic"
    assert engine.best(ROLLED) == [6, 7, True, False]
    assert (engine.chance(OVER, 0), engine("legal_moves", c_int(9), OVER, (Move * 7)()).value) == (0, 0)
    assert len({c.ur_message(code) for code in range(len(ERRORS) + 1)}) == len(ERRORS) + 1
    assert [c.ur_variant(index) for index in (-1, 0, 6)] == [None, b"finkel", None]


def test_a_timed_search_stops_at_its_time_or_its_depth():
    def chances(**options):
        choices = (Choice * 7)()
        Engine("finkel")("analyse", c_int(), ROLLED, byref(Options(**options)), choices)
        return [choice.win_chance for choice in choices]

    assert chances(seconds=3600, depth=4) == chances(depth=4) != chances(depth=3)
    assert 0 < chances(seconds=0.01)[0] < 1  # It would never reach the greatest depth.


def test_it_needs_only_the_c_library_and_has_no_variables():
    kinds = [line.split()[-2:] for line in output("nm", LIBUR / "lib/libur.a").splitlines() if " " in line]
    needed = {name for kind, name in kinds if kind == "U" and not name.startswith(("ur_", "_GLOBAL", "__stack_chk"))}
    assert needed <= {"calloc", "clock_gettime", "free", "memcpy", "memset", "strcmp"}
    # Tables of pointers lie in .data.rel.ro, which the loader alone writes.
    sections = re.findall(r"^(\.t?(?:data|bss)\S*) +[1-9]", output("size", "-A", LIBUR / "lib/libur.a"), re.M)
    assert {section.removesuffix(".local") for section in sections} == {".data.rel.ro"}


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def example_in_python(variant, evaluator):
    players = [ur.Engine(evaluator).best_move, level(3, 2, ur.Variant(variant), evaluator)]
    dice, state, lines = ur.Dice(variant, seed=1), ur.State(variant), []
    while state.winner is None:
        state = state.with_roll(dice.roll())
        move = players[state.turn is ur.DARK](state)
        lines.append(f"{state.turn} rolls {state.roll}: {move.src}-{move.dst}")
        state = state.play(move)
    return [*lines, f"{state.winner} wins"]


@pytest.mark.parametrize(
    ("compiler", "library"), [("cc -std=c99", "libur.a"), ("cc -std=c99", "libur.so"), ("c++ -x c++", "libur.a")]
)
def test_the_example_plays_pythons_game(tmp_path, compiler, library):
    strict = "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{LIBUR}/include", f"-Wl,-rpath,{LIBUR}/lib"
    output(*compiler.split(), *strict, SOURCE / "example.c", "-x", "none", LIBUR / "lib" / library, cwd=tmp_path)
    assert output(tmp_path / "a.out").splitlines() == example_in_python("finkel", "net")


def test_a_static_program_links_the_corrections_only_if_it_asks(tmp_path):
    output("cc", f"-I{LIBUR}/include", SOURCE / "example.c", LIBUR / "lib/libur.a", cwd=tmp_path)
    linked = output("nm", tmp_path / "a.out")
    assert "ur_nets" in linked and "ur_corrections" not in linked


def test_the_deepest_searches_fit_a_small_stack(tmp_path):
    output("cc", f"-I{LIBUR}/include", "-pthread", SOURCE / "tests/stack.c", LIBUR / "lib/libur.a", cwd=tmp_path)
    assert 10_000 < int(output(tmp_path / "a.out")) < 110_000


CMAKE_PROJECT = f"""
cmake_minimum_required(VERSION 3.16)
project(game C)
find_package(ur 999 QUIET)
if(ur_FOUND)
  message(FATAL_ERROR "too old a version was taken")
endif()
find_package(ur 0.3 REQUIRED)
foreach(kind ur static)
  add_executable(${{kind}} {SOURCE}/example.c)
  target_link_libraries(${{kind}} ur::${{kind}})
endforeach()
"""
VERSIONS = """#include <stdio.h>
#include <ur.h>
int main(void) { printf("%s %s %d", UR_VERSION, ur_version(), UR_VERSION_NUMBER); }
"""


def test_an_installed_copy_serves_cmake_and_pkg_config(tmp_path):
    for _ in range(2):
        output("make", "install-libur", "PREFIX=/opt/ur", f"DESTDIR={tmp_path}/staged", cwd=SOURCE.parents[1])
    prefix = tmp_path / "staged/opt/ur"
    (tmp_path / "CMakeLists.txt").write_text(CMAKE_PROJECT)
    output("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    output("cmake", "--build", "build", cwd=tmp_path)
    for program in "ur", "static":
        assert output(tmp_path / "build" / program).splitlines() == example_in_python("finkel", "net")
    assert "[libur.so.0]" in output("readelf", "--dynamic", tmp_path / "build/ur")

    environment = os.environ | {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
    flags = output("pkg-config", "--cflags", "--libs", f"ur = {ur.__version__}", env=environment)
    assert flags.split() == ["-I/opt/ur/include", "-L/opt/ur/lib", "-lur"]
    (tmp_path / "versions.c").write_text(VERSIONS)
    output("cc", "versions.c", *flags.replace("/opt/ur", str(prefix)).split(), cwd=tmp_path)
    number = int("{:0>2}{:0>2}{:0>2}".format(*ur.__version__.split(".")))
    assert output(tmp_path / "a.out", env=environment) == f"{ur.__version__} {ur.__version__} {number}"


@pytest.mark.slow
def test_a_build_for_arm_plays_pythons_games(tmp_path):
    compiler = "aarch64-linux-gnu-gcc"
    output(sys.executable, SOURCE / "build.py", "libur", "quick", "--dist", tmp_path, env=os.environ | {"CC": compiler})
    output(compiler, "-static", "-Ilibur/include", SOURCE / "example.c", "libur/lib/libur.a", cwd=tmp_path)
    for variant, evaluator in ("quick", "net"), ("finkel,dice=d6,repeat_rolls=6", "classic"):
        assert output("qemu-aarch64", tmp_path / "a.out", variant).splitlines() == example_in_python(variant, evaluator)
    output(compiler, "-static", "-Ilibur/include", SOURCE / "tests/stack.c", "libur/lib/libur.a", cwd=tmp_path)
    assert 10_000 < int(output("qemu-aarch64", tmp_path / "a.out")) < 128_000


def test_house_rules_in_the_portable_build_under_the_sanitizers(tmp_path, monkeypatch):
    monkeypatch.setenv("UR_DATA_DIR", str(tmp_path))
    classic, kept = "finkel,dice=d6,exact_exit=no,path=skiriuk,pieces=3", "finkel,pieces=2,capture_rolls=yes"
    net = ur.train(kept, seed=1, decisions=5000, keep=True)
    flags = "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-DUR_PORTABLE"
    environment = os.environ | {"CFLAGS": " ".join(flags)}
    output(sys.executable, SOURCE / "build.py", "libur", kept, "quick", "--dist", tmp_path, env=environment)
    output("cc", *flags, "-Ilibur/include", SOURCE / "example.c", "libur/lib/libur.a", cwd=tmp_path)
    for variant, evaluator in (classic, "classic"), ("quick", "net"), (kept, net), ("aseb,pieces=2", "classic"):
        assert output(tmp_path / "a.out", variant).splitlines() == example_in_python(variant, evaluator)
    refused = subprocess.run([tmp_path / "a.out", "finkel,rosettes=31"], capture_output=True, text=True)
    assert "name was wrong" in refused.stderr
