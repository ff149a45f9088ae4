from ur.support.text import plural


def test_only_one_is_singular():
    assert [plural(count, "game") for count in (0, 1, 2, 1200)] == ["0 games", "1 game", "2 games", "1,200 games"]
    assert [plural(count, "ply", "plies") for count in (1, 3)] == ["1 ply", "3 plies"]
