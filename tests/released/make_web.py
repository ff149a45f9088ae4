"""Pins a release's rooms database and two browsers' storage, by playing on its page in Chromium.

Run it once, with the release's Python: `PYTHONPATH=tests/web python tests/released/make_web.py tests/released/v3`.
"""

import contextlib
import json
import os
import sqlite3
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from web_browsers import launch
from web_page import ROLL, accept, first_of, give_up, invite, play_online, play_out, press, take_step
from web_servers import ProcessServer

ONE_PIECE = "finkel,pieces=1"


def play_until(page, selector):
    while take_step(page, selector):
        pass


def play_alone(page, url):
    page.get_by_label("Show the route").check()
    page.goto(f"{url}#streak={ONE_PIECE}")
    first_of(page, "#streak")
    play_out(page)
    while page.inner_text("#streak") == "0":
        press(page, "New run")
        first_of(page, "#card[hidden]")
        play_out(page)
    press(page, "Next rival")
    first_of(page, "#card[hidden]")
    play_until(page, "body:has(#moves li:nth-child(2)) .option")

    press(page, "New game")
    page.check('#new input[value="house"]')
    page.select_option("[name=dice]", "d6")
    page.fill("[name=pieces]", "2")
    page.get_by_label("Exact roll").uncheck()
    page.get_by_label("Level 7").check()
    press(page, "Start")
    first_of(page, '#board[data-position*="d6"]')
    play_until(page, "#moves li:nth-child(4)")
    give_up(page)
    press(page, "Play again")
    first_of(page, "#card[hidden]")
    play_until(page, "body:has(#moves li:nth-child(3)) .option")

    page.goto(f"{url}#analyse=aseb+3/5+dark+2")
    first_of(page, ".ranking")


def play_together(host, guest, url):
    """Leaves a rematch in the middle of a roll, which one player began while the other was away."""
    guest.goto(invite(host, "Ann"))
    guest.fill("#card input", "Bo")
    play_online([host, accept(guest)], 2)
    give_up(guest)
    for page in host, guest:
        press(page, "Rematch")
    for page in host, guest:
        first_of(page, "#card[hidden]")
    play_online([guest, host], 4)
    roller, other = (host, guest) if first_of(host, ROLL, "#far.to-move") == ROLL else (guest, host)
    other.goto(f"{url}icon.svg")
    roller.click(ROLL)
    first_of(roller, '#roll[aria-disabled="true"]')
    roller.wait_for_timeout(500)  # For the server to store the commitment.
    roller.goto(f"{url}icon.svg")


def main(folder, scratch):
    server = ProcessServer()
    with contextlib.ExitStack() as stack:
        stack.callback(server.stop)
        browser = stack.enter_context(launch(stack.enter_context(sync_playwright()), "chromium", scratch))
        pages = {player: browser.new_page(reduced_motion="reduce") for player in ("host", "guest")}
        for page in pages.values():
            page.goto(server.url)
            page.get_by_label("Pace").select_option("instant")
        play_alone(pages["host"], server.url)
        play_together(*pages.values(), server.url)
        for player, page in pages.items():
            entries = page.evaluate("({...localStorage})")
            (folder / f"{player}_storage.json").write_text(json.dumps(entries, indent=2, sort_keys=True) + "\n")
    with contextlib.closing(sqlite3.connect(f"{scratch}/data/online.sqlite3")) as rooms:
        rooms.execute("VACUUM INTO ?", (str(folder / "online.sqlite3"),))


if __name__ == "__main__":
    folder = Path(sys.argv[1], "web")
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(UR_CACHE_DIR=f"{scratch}/cache", UR_DATA_DIR=f"{scratch}/data")
        main(folder, scratch)
