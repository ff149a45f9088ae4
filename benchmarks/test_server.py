"""How soon `ur serve` answers a move, with 200 games going on.

A game makes a ply every 1.5 seconds on average, as the page does at its normal pace with no thought. The players are a
process beside the server, so their own delays count too.
"""

import asyncio
import itertools
import json
import os
import random
import re
import statistics
import subprocess
import sys
import time

import pytest
from websockets.asyncio.client import connect

from ur.records.fair_dice import digest
from ur.web.server import PROTOCOL

GAMES = 200
PLY_SECONDS = 1.5
SECONDS = 8
TARGET_MS = 100


class Page:
    def __init__(self, socket):
        self.socket, self.token, self.news, self.plies = socket, os.urandom(32).hex(), None, []

    async def receive(self):
        message = json.loads(await self.socket.recv())
        assert "error" not in message, message
        if news := message.get("news"):
            self.news, self.plies[news["since"] :] = news, news["plies"]
        return message

    async def ask(self, kind, **fields):
        await self.socket.send(json.dumps({"type": kind, "id": 0, **fields}))
        while "id" not in (reply := await self.receive()):
            pass
        return reply["result"]

    async def until(self, condition):
        while self.news is None or not condition():
            await self.receive()


async def think(chance):
    await asyncio.sleep(chance.uniform(0, 2 * PLY_SECONDS))


async def against_the_computer(open_page, chance, times):
    """Times the player's moves and the computer's, which include a search at the Expert level."""
    page, seed, position = await open_page(), digest(chance.random()), "finkel 0/0 light"
    for ply in itertools.count():
        await think(chance)
        view = (await page.ask("roll", position=position, seed=seed, ply=ply))["view"]
        start = time.perf_counter()
        if view["turn"] == "light":
            made = await page.ask("move", position=view["position"], move=chance.choice(view["moves"])["move"])
        else:
            made = await page.ask("reply", position=view["position"], level="expert", seed=seed, ply=ply)
        times.append(time.perf_counter() - start)
        position = made["view"]["position"]


async def online(open_page, chance, times):
    """Times each move from its sending until the other player has it."""
    pages = {"light": await open_page(), "dark": await open_page()}
    host = pages["light"]
    room = (await host.ask("host", variant="finkel", token=host.token, name=""))["room"]
    for page in pages.values():
        await page.ask("join", room=room, token=page.token, device=page.token, name="")
        await page.until(lambda: True)
    link = digest("ur-dice-1", host.news["game"], host.news["start"])
    for ply in itertools.count():
        await think(chance)
        for side, page in pages.items():
            commitment = digest("commit", link, side, digest(page.token, ply))
            await page.ask("commit", room=room, link=link, commitment=commitment)
        for page in pages.values():
            await page.ask("reveal", room=room, link=link, secret=digest(page.token, ply))
        await host.until(lambda ply=ply: len(host.plies) > ply or host.news["view"]["moves"])
        if len(host.plies) == ply:
            view = host.news["view"]
            mover, other = pages.values() if view["turn"] == "light" else reversed(pages.values())
            start = time.perf_counter()
            await mover.ask("play", room=room, link=link, move=chance.choice(view["moves"])["move"])
            await other.until(lambda ply=ply, other=other: len(other.plies) > ply)
            times.append(time.perf_counter() - start)
            await host.until(lambda ply=ply: len(host.plies) > ply)
        link = digest("ply", link, host.plies[ply]["roll"], host.plies[ply]["move"])


async def analysing(open_page):
    page = await open_page()
    while True:
        await page.ask("analyse", position="masters 2,4,7,11/1,3,9,12 light", depth=9)
        await asyncio.sleep(0.05)


async def solving(open_page):
    page = await open_page()
    for variant in ("blitz", "aseb", "royalur-blitz", "finkel"):
        while not (await page.ask("solve", variant=variant))["solved"]:
            await asyncio.sleep(0.25)


async def crowd(url, games, chores):
    sockets, times = [], []

    async def open_page():
        sockets.append(socket := await connect(f"ws{url[4:]}/socket/{PROTOCOL}", origin=url, max_queue=None))
        return Page(socket)

    tasks = [asyncio.create_task(games[n % len(games)](open_page, random.Random(n), times)) for n in range(GAMES)]
    await asyncio.sleep(3)  # Everyone connects.
    times.clear()
    tasks += [asyncio.create_task(chore(open_page)) for chore in chores]
    ended, going = await asyncio.wait(tasks, timeout=SECONDS, return_when=asyncio.FIRST_EXCEPTION)
    for task in going:
        task.cancel()
    await asyncio.gather(*(socket.close() for socket in sockets), *ended)
    return times


@pytest.fixture
def url(tmp_path):
    command = [sys.executable, "-m", "ur", "serve", "--no-browser", "--port", "0"]
    folders = {"UR_CACHE_DIR": str(tmp_path / "cache"), "UR_DATA_DIR": str(tmp_path / "data")}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={**os.environ, **folders}) as server:
        yield re.search(r"http://[\d.:]+", server.stdout.readline())[0]
        server.kill()


LOADS = {
    "computer": ([against_the_computer], []),
    "online": ([online], []),
    "both, during a solve and a search": ([against_the_computer, online], [solving, analysing]),
}


@pytest.mark.parametrize("load", LOADS)
def test_200_games(benchmark, record_figures, url, load):
    times = benchmark.pedantic(lambda: asyncio.run(crowd(url, *LOADS[load])), rounds=1)
    percentiles = [1000 * seconds for seconds in statistics.quantiles(times, n=100)]
    record_figures(moves=len(times), ms_median=percentiles[49], ms_p99=percentiles[98])
    assert len(times) > GAMES * SECONDS / PLY_SECONDS / 2
    assert percentiles[98] < TARGET_MS
