"""Plays on the page as a person would."""

import importlib
import itertools
import json
import time

import pytest
from web_browsers import REQUIRED
from web_client import digest
from web_servers import PATIENCE, SITE

import ur

# Without Playwright, every file that imports this one is skipped, or fails.
expect = (importlib.import_module if REQUIRED else pytest.importorskip)("playwright.sync_api").expect

ROLL = '#roll[aria-disabled="false"]'
CARD = "#card:not([hidden])"
MAX_STEPS = 1000  # Several times what a game in these tests takes.

# Playwright's own waits poll at growing intervals, which adds up over the turns of a game.
_FIRST_MATCH = """([selectors, seconds]) => new Promise((resolve, reject) => {
  const look = () => {
    const found = selectors.find((selector) => document.querySelector(selector));
    if (found) { observer.disconnect(); resolve(found); }
  };
  const observer = new MutationObserver(look);
  observer.observe(document, { subtree: true, childList: true, attributes: true });
  setTimeout(() => reject(new Error(`never saw ${selectors} in: ${document.body.innerText}`)), 1000 * seconds);
  look();
})"""


def first_of(page, *selectors):
    """Waits until one of the selectors matches, and returns it."""
    return page.evaluate(_FIRST_MATCH, [selectors, PATIENCE])


def take_step(page, *until):
    """Rolls, or moves the leading piece, by keyboard. Returns False if a card or one of `until` shows instead.

    A card with only a title, such as "Loading…", goes by itself, so this waits it out.
    """
    found = first_of(page, f"{CARD}:has(h2 + *)", *until, ROLL, ".option")
    for key in {ROLL: ["Space"], ".option": ["ArrowLeft", "Enter"]}.get(found, []):
        page.keyboard.press(key)
    return found in (ROLL, ".option")


def play_out(page, *until):
    """Plays until a card or one of `until` shows."""
    assert any(not take_step(page, *until) for _ in range(MAX_STEPS)), "the game does not end"


def play_online(pages, plies=None):
    """Plays until both pages list that many plies, or to the end."""
    done = [f"#moves li:nth-child({plies})"] if plies else []
    for page, other in itertools.islice(itertools.cycle([pages, pages[::-1]]), MAX_STEPS):
        play_out(page, *done, "#far.to-move")
        if page.locator(", ".join([CARD, *done])).count():
            break
        if count := page.locator("#moves li").count():
            first_of(other, f"#moves li:nth-child({count})")
    else:
        pytest.fail("the game does not end")
    for page in pages:
        first_of(page, CARD, *done)


def invite(page, name, variant="quick"):
    if SITE:
        pytest.skip("online play needs a server")
    new_game(page, "online", variant, name=name)
    return page.input_value("#link")


def accept(page):
    press(page, "Join the game")
    first_of(page, "#private-link")
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def type_over(field, text):
    """Types key by key. In Firefox, Playwright's `fill` leads to no change event, and adds to a number's digits."""
    field.press("ControlOrMeta+a")
    field.press_sequentially(text)


def give_up(page):
    page.locator("#tools").get_by_role("button", name="Give up").click()
    page.locator("#confirm").get_by_role("button", name="Give up").click()


def shows(page, notation):
    expect(page.locator("#board")).to_have_attribute("data-position", notation)


def position(page):
    return page.get_attribute("#board", "data-position")


def drawn(page):
    """The squares on which each side's pieces are drawn."""
    pieces = page.eval_on_selector_all("#pieces > *", "pieces => pieces.map(piece => ({...piece.dataset}))")
    return {side: tuple(sorted(int(p["square"]) for p in pieces if p["side"] == str(side))) for side in ur.Side}


def resize(page, width, height):
    """Also waits for a frame to be drawn, since the page's resize observers adjust the layout only then."""
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")


_CUT_OFF = """() => [...document.querySelectorAll(".player b, .player small, #caption, th, nav, #display button")]
  .filter((each) => {
    const { left, right, bottom, height } = each.getBoundingClientRect();
    const outside = left < 0 || right > innerWidth || (each.matches("button") && bottom + scrollY > innerHeight);
    return height && (outside || each.scrollWidth > each.clientWidth + 1);
  })
  .map((each) => `${each.textContent} at ${innerWidth}`)"""


def cut_off(page):
    """The names and buttons that do not fit, on small phones either way up."""
    found = []
    for width, height in (320, 568), (667, 331), (390, 664):
        resize(page, width, height)
        found += page.evaluate(_CUT_OFF)
    return found


def stored(page, name):
    return json.loads(page.evaluate("name => localStorage.getItem('ur:' + name)", name))["value"]


def downloaded(page, button="Download"):
    """The file that a button saves. It is looked for on disk, since Playwright tells of no such download in Firefox."""
    folder, deadline = page.context.browser.downloads, time.monotonic() + PATIENCE
    before = set(folder.iterdir())
    page.get_by_role("button", name=button).click()
    while time.monotonic() < deadline:
        for path in set(folder.iterdir()) - before:
            if path.suffix not in (".part", ".crdownload") and path.stat().st_size:
                return path
        page.wait_for_timeout(20)
    pytest.fail("nothing was downloaded")


def new_game(page, *choices, name=None):
    page.get_by_role("button", name="New game").first.click()
    for choice in choices:
        page.check(f'#new input[value="{choice}"]')
    if name:
        type_over(page.locator("#new-name input"), name)
    page.get_by_role("button", name="Start").click()
    first_of(page, "#new:not([open])")


def seed_for(*rolls):
    """A seed whose game begins with these rolls of four dice."""
    seeds = (digest(number) for number in range(10**6))
    return next(
        seed
        for seed in seeds
        if all((int(digest("roll", seed, ply)[:2], 16) & 15).bit_count() == roll for ply, roll in enumerate(rolls))
    )


def saved_game(start, *rolls, **changes):
    """A game as version 1 of the browser's storage holds it. Every later release must resume it."""
    game = {"variant": start.split()[0], "number": 1, "seed": seed_for(*rolls), "start": start, "position": start}
    return {**game, "plies": [], "winner": None, "resigned": None, **changes}


def casual_game(start, *rolls, level=None):
    return saved_game(start, *rolls, level=level, score={"light": 0, "dark": 0})


class Relay:
    """Stands between a page and the server, and may change what either says."""

    def __init__(self, outward=lambda message: message, inward=lambda message: message):
        self.outward, self.inward, self.sent = outward, inward, []
        self.sockets = 0

    def __call__(self, page):
        def carry(change, socket):
            return lambda text: (message := change(json.loads(text))) and socket.send(json.dumps(message))

        def note(message):
            self.sent.append(message)
            return self.outward(message)

        def route(near):
            self.sockets += 1
            far = near.connect_to_server()
            near.on_message(carry(note, far))
            far.on_message(carry(lambda message: self.inward(message), near))

        page.route_web_socket("**/socket/*", route)

    def values(self, field):
        return {message[field] for message in self.sent if field in message}
