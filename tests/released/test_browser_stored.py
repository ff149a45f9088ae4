"""The server and the page carry on from the rooms database and the two browsers' storage that each release left."""

import contextlib
import json
import shutil
import sqlite3
import time
from pathlib import Path

import pytest
from click.testing import CliRunner
from web.conftest import browsers, open_page, problems, start_server  # noqa: F401
from web_page import ROLL, downloaded, expect, first_of, give_up, play_online, press, shows, stored, take_step

from ur.cli import main

HOUSE = "finkel,pieces=2,dice=d6,exact_exit=no"
FIXED_BY_SEEDS = {
    "v2": {"room": "quick 3/5 light 1", "casual": "2/10 light 4", "rolls": [5, 2, 5, 4, 3, 1], "lost": 2},
    "v3": {"room": "quick 4/2 light 2", "casual": "2/1,7 light 3", "rolls": [4, 1, 2, 3, 3, 1], "lost": 0},
}


def release(*names):
    return pytest.mark.parametrize("folder", [Path(__file__).parent / name / "web" for name in names], ids=names)


@pytest.fixture
def reopen(folder, tmp_path, start_server, open_page):  # noqa: F811
    """Opens the page as the host or the guest, both of whom were last in their online room."""
    (tmp_path / "data").mkdir()
    database = shutil.copyfile(folder / "online.sqlite3", tmp_path / "data" / "online.sqlite3")
    with contextlib.closing(sqlite3.connect(database)) as rooms, rooms:
        rooms.execute("UPDATE rooms SET expires = ?", (time.time() + 86_400,))  # Idle rooms expire.
    url = start_server().url

    def reopen(player):
        def restore(page):
            page.goto(f"{url}icon.svg")
            entries = json.loads((folder / f"{player}_storage.json").read_bytes())
            page.evaluate("entries => Object.assign(localStorage, entries)", entries)

        return open_page(url, prepare=restore)

    return reopen


@release("v1")
def test_an_online_game_goes_on_from_the_same_seats(folder, reopen, open_page):  # noqa: F811
    host, guest = reopen("host"), reopen("guest")
    first_of(guest, ROLL)
    shows(host, "quick 2/1 dark")
    room = "room:z3OD1xTonfPxKtFByUPLEg"
    entries = json.loads((folder / "host_storage.json").read_bytes())
    old, new = json.loads(entries[f"ur:{room}"])["value"], stored(host, room)
    assert (new["token"], new["seed"], new["since"]) == (old["token"], old["keeper"], [1, 3])
    expect(host.locator("#near b, #far b")).to_have_text(["Ann", "Bo"])
    play_online([guest, host], plies=5)
    host = open_page(host.input_value("#private-link"))
    play_online([guest, host], plies=7)
    give_up(guest)
    expect(host.locator("#card h2")).to_have_text("You win")
    path = downloaded(host)
    rolls = host.locator("#moves li").count()
    assert f"Verified {rolls} rolls" in CliRunner().invoke(main, ["verify", str(path)]).output


@release("v1")
def test_the_settings_the_analysis_the_game_and_the_streak_go_on(reopen):
    page = reopen("host")
    expect(page.get_by_label("Show the route")).to_be_checked()
    expect(page.get_by_label("Pace")).to_have_value("instant")
    page.click("#go-analysis")
    shows(page, "aseb 3/5 dark 2")

    page.click("#go-casual")
    shows(page, "quick 2/2 light 2")
    expect(page.locator("#score, #caption, #far small")).to_have_text(["0 – 1", "Game 2 · Quick", "Hard"])
    while take_step(page, "#moves li:nth-child(6)"):
        pass
    assert [ply["roll"] for ply in stored(page, "game")["plies"][:6]] == [1, 2, 1, 2, 2, 2]  # What its seed fixed.
    assert stored(page, "game")["own"] == "light"

    page.click("#go-streak")
    shows(page, "quick 7/1 light 2")
    expect(page.locator("#score, #caption, #far b")).to_have_text(["Streak 1", "Best 1 · Quick", "Potter"])
    give_up(page)
    expect(page.locator("#card")).to_contain_text("Your run ends at 1 win. Your best is 1.")
    page.get_by_role("button", name="New run").click()
    expect(page.locator("#far b")).to_have_text("Shepherd")
    game = stored(page, "streak:quick")
    assert (game["number"], game["start"]) == (4, "quick 0/0 dark")


@release("v2", "v3")
def test_a_rematch_goes_on_from_the_middle_of_a_roll(folder, reopen, open_page):  # noqa: F811
    host = reopen("host")
    expect(host.locator("#status")).to_have_text("Waiting for Bo to come back")
    guest = reopen("guest")
    shows(host, FIXED_BY_SEEDS[folder.parent.name]["room"])
    expect(host.locator("#near b, #score, #caption, #far b")).to_have_text(["Ann", "1 – 0", "Game 2 · Quick", "Bo"])
    host = open_page(host.input_value("#private-link"))
    play_online([host, guest], plies=6)
    give_up(guest)
    rolls = guest.locator("#moves li").count()
    assert f"Verified {rolls} rolls" in CliRunner().invoke(main, ["verify", str(downloaded(guest))]).output


@release("v2", "v3")
def test_house_rules_and_the_finished_games_go_on_too(folder, reopen):
    fixed = FIXED_BY_SEEDS[folder.parent.name]
    page = reopen("host")
    expect(page.get_by_label("Show the route")).to_be_checked()
    page.click("#go-analysis")
    shows(page, "aseb 3/5 dark 2")
    page.click("#go-streak")
    shows(page, "finkel,pieces=1 3/5 light 1")
    expect(page.locator("#score, #far b")).to_have_text(["Streak 1", "Potter"])

    page.click("#go-casual")
    shows(page, f"{HOUSE} {fixed['casual']}")
    expect(page.locator("#score, #far small")).to_have_text(["0 – 1", "Level 7"])
    while take_step(page, "#moves li:nth-child(6)"):
        pass
    assert [ply["roll"] for ply in stored(page, "game")["plies"][:6]] == fixed["rolls"]
    press(page, "New game")
    page.check('#new input[value="house"]')
    expect(page.locator("[name=dice]")).to_have_value("d6")
    press(page, "Cancel")

    press(page, "Games")
    rows = page.locator("#games-list li")
    expect(rows).to_contain_text(["You – Bo", "Level 7 computer", "You won", *["You lost"] * fixed["lost"]])
    rows.nth(1).get_by_role("button", name="Review").click()
    expect(page.locator("#moves li")).to_have_count(5)

    old = json.loads((folder / "host_storage.json").read_bytes())
    old = {name: json.loads(text) for name, text in old.items() if name.startswith("ur:recent:")}
    press(page, "Games")
    kept = json.loads(downloaded(page, "Back up").read_bytes())["content"]["games"]
    assert len(kept) == len(old) and not old.keys() & page.evaluate("({...localStorage})").keys()
    for game in kept:
        entry = old[f"ur:recent:{game['id']}"]
        assert game == game | entry["value"] and game["saved"] == entry["saved"]
