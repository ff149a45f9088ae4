"""RoyalUr's tables."""

import json
import struct

import numpy as np
import pytest

import ur
from ur.rules.royalur import settings_of, variant_from_settings
from ur.solver.formats._residual import largest_residual
from ur.solver.table import Table

TWO = "finkel,pieces=2"


def parts(data):
    """A file's header, map sizes, keys and 16-bit values."""
    end = 8 + int.from_bytes(data[4:8], "big")
    sizes = np.frombuffer(data, ">i4", int.from_bytes(data[end : end + 4], "big"), end + 4)
    keys = np.frombuffer(data, ">u4", sizes.sum(), end + 4 + sizes.nbytes)
    values = np.frombuffer(data, ">u2", offset=end + 4 + sizes.nbytes + keys.nbytes)
    return json.loads(data[8:end]), sizes, keys.astype(np.int64), values.astype(np.int64)


def load(folder, header, keys, values, value_type=">u2"):
    text = json.dumps(header).encode()
    head = b"RGU\0" + struct.pack(">i", len(text)) + text + struct.pack(">2i", 1, len(keys))
    (folder / "made").write_bytes(head + keys.astype(">u4").tobytes() + values.astype(value_type).tobytes())
    return ur.Solution.load(folder / "made")


def saved(variant, folder):
    solution = ur.solve(variant, cache=False)
    solution.save(folder / "table.RGU")
    return solution, (folder / "table.RGU").read_bytes()


def test_royalurs_table_agrees_with_ours_everywhere(reference_data):
    theirs = ur.Solution.load(reference_data / "finkel2p.rgu")
    ours = ur.solve(TWO, cache=False, precision="double")
    assert theirs.variant is ours.variant
    assert np.abs(np.frombuffer(theirs._table.values, "u2") / 65535 - np.frombuffer(ours._table.values)).max() < 1e-5


def test_saving_reproduces_royalurs_table(reference_data, tmp_path):
    header, sizes, keys, values = parts(saved(TWO, tmp_path)[1])
    their_header, their_sizes, their_keys, their_values = parts((reference_data / "finkel2p.rgu").read_bytes())
    assert header["game_settings"] == their_header["game_settings"]
    assert np.array_equal(sizes, their_sizes) and np.array_equal(keys, their_keys)
    assert np.abs(values - their_values).max() <= 1


def test_keys_of_the_standard_board(tmp_path):
    solution, data = saved(TWO, tmp_path)
    _, _, keys, values = parts(data)
    assert (len(keys), keys[0], values[0], keys[5115], keys[-1]) == (12_990, 1, 65535, 0x00041B90, 0x04800000)
    assert values[5115] / 65535 == solution.win_chance(ur.State(TWO, light=[2, 8], dark=[10, 14]))


@pytest.mark.parametrize(
    ("variant", "light", "dark", "key"),
    [
        # With one piece, a segment's codes from 0 stand for the digits 0, 1, 2, 10, 12, 20...
        ("masters,pieces=1", 13, 1, 2 << 4 | 0b1000),  # C8 is the last tile of the second segment.
        ("masters,pieces=1", 4, 14, 1 << 16 | 3 << 4),  # B8 is the one before it.
        ("masters,pieces=1", 10, 15, 2 << 10 | 1 << 4),  # Dark's 15 is C8.
        ("aseb,pieces=1", 15, 10, 1 << 10 | 5 << 4),
    ],
)
def test_keys_of_two_segments(tmp_path, variant, light, dark, key):
    solution, data = saved(variant, tmp_path)
    _, _, keys, values = parts(data)
    assert values[keys == key] / 65535 == [solution.win_chance(ur.State(variant, light=[light], dark=[dark]))]


@pytest.mark.parametrize("variant", ["quick", "masters,pieces=2", "aseb,pieces=2"])
def test_a_table_round_trips_through_rgu(tmp_path, variant):
    solution, _ = saved(variant, tmp_path)
    loaded = ur.Solution.load(tmp_path / "table.RGU")
    assert loaded.variant is solution.variant and loaded._table.values == solution._table.values


def test_the_older_layout_and_spellings_are_read(tmp_path):
    solution, data = saved(TWO, tmp_path)
    header, _, keys, values = parts(data)
    digits = [np.base_repr(code, 3) for code in range(3**8)]
    two, seven = ([text for text in digits if max(map(text.count, "12")) <= pieces] for pieces in (2, 7))
    recoded = np.array([seven.index(text) for text in two])
    old_keys = keys >> 16 << 19 | recoded[keys >> 6 & 1023] << 6 | keys & 63
    assert old_keys[-1] == 0x24000000
    settings = header["game_settings"] | {"board_shape": "Standard", "paths": "Bell", "dice": "FourBinary"}
    assert load(tmp_path, {"game_settings": settings}, old_keys, values)._table.values == solution._table.values


@pytest.mark.parametrize(("name", "value_type"), [("f32", ">f4"), ("f64", ">f8")])
def test_floats_are_percentages(tmp_path, name, value_type):
    solution, data = saved(TWO, tmp_path)
    header, _, keys, values = parts(data)
    loaded = load(tmp_path, header | {"value_type": name}, keys, values / 655.35, value_type)
    assert loaded.win_chance(ur.State(TWO)) == pytest.approx(solution.win_chance(ur.State(TWO)), abs=1e-7)
    with pytest.raises(ur.UrError, match="nan, which is not a percentage"):
        load(tmp_path, header | {"value_type": name}, keys, values * np.nan, value_type)


def test_tables_that_would_be_misread_are_refused(tmp_path):
    header, _, keys, values = parts(saved(TWO, tmp_path)[1])

    def rules(**changes):
        return {"game_settings": header["game_settings"] | changes}

    for arguments, message in [
        ((rules(paths="murray"), keys, values), "crosses itself"),
        ((rules(paths="masters"), keys, values), "keys are not"),
        ((rules(start_pieces=1), keys, values), "keys are not"),
        ((rules(start_pieces=7), keys, values), "keys are not"),
        ((rules(start_pieces=8), keys, values), "start_pieces"),
        ((rules(board_shape="aseb"), keys, values), "does not fit"),
        ((rules(safe_rosettes="no"), keys, values), "true or false"),
        ((header | {"value_type": "u16"}, keys, values), "value_type"),
        (([], keys, values), "no game_settings"),
        (({"game_settings": {}}, keys, values), "lack"),
        ((header, np.where(keys == keys[7000], keys + 1, keys), values), "keys are not"),
        ((header, keys[:-1], values[:-1]), "keys are not"),
        ((header, keys, values[:-1]), "cut short"),
    ]:
        with pytest.raises(ur.UrError, match=message):
            load(tmp_path, *arguments)


@pytest.mark.parametrize("variant", [TWO, "blitz,pieces=2", "masters,pieces=2"])
def test_each_value_must_follow_from_its_moves(tmp_path, monkeypatch, variant):
    monkeypatch.setattr("ur.solver.formats.rgu._BATCH", 1000)
    solution, data = saved(variant, tmp_path)
    assert largest_residual(solution._table, 0, solution.size) < 3e-5
    header, _, keys, values = parts(data)
    for place in slice(5000, 7048), 5115, -1:
        changed = values.copy()
        changed[place] = 0 if isinstance(place, slice) else values[place] - 100
        with pytest.raises(ur.UrError, match="damaged, or not fully solved"):
            load(tmp_path, header, keys, changed)
    values[-1] -= 50
    assert load(tmp_path, header, keys, values).variant is solution.variant


def test_no_value_escapes_the_check():
    solution = ur.solve(TWO, cache=False, precision="double")
    values = np.frombuffer(solution._table.values).copy()
    table = Table(solution.variant, values)
    for index in range(solution.size):
        values[index] += 0.01
        assert largest_residual(table, index, index + 1) > 0.005
        values[index] -= 0.01
    assert largest_residual(table, 0, solution.size) < 1e-10


def test_a_file_cut_anywhere_is_refused(tmp_path):
    _, data = saved("finkel,pieces=1", tmp_path)
    for size in range(0, 300, 3):
        (tmp_path / "cut").write_bytes(data[:size])
        with pytest.raises(ur.UrError, match="cannot load"):
            ur.Solution.load(tmp_path / "cut")


def test_a_path_that_crosses_itself_cannot_be_saved(tmp_path):
    with pytest.raises(ur.UrError, match="crosses itself"):
        saved("finkel,path=skiriuk,pieces=1", tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("variant", ur.Variant.presets(), ids=str)
def test_settings_round_trip(variant):
    assert variant_from_settings(settings_of(variant)) is variant
