"""The kept games, their backup and their links, in a real browser."""

import json
import re

from test_browser_coaching import kept_game
from web_page import casual_game, downloaded, expect, first_of, give_up, press, saved_game, stored

import ur

ROWS = "#games-list li"
KEEP_MANY = """async ([game, count]) => {
  const { storeGames } = await import(new URL("archive.js", MAIN));
  const numbered = (_, n) => ({ ...game, id: `n${n}`, saved: n, names: { light: `Foe ${n}` } });
  await storeGames(Array.from({ length: count }, numbered), () => true);
}"""
FILL_UP = 'IDBObjectStore.prototype.put = () => { throw new DOMException("full", "QuotaExceededError"); }'


def restore(page, data):
    first_of(page, "nav:not([inert])")
    page.set_input_files("#backup", {"name": "b.json", "mimeType": "application/json", "buffer": data})
    first_of(page, "#opening[open]")
    text = page.inner_text("#opening-text")
    press(page, "Close")
    return text


def test_every_game_is_kept_until_it_is_deleted(server, open_page):
    game, kept = kept_game(1)
    page = open_page(server.url, {"game": casual_game("quick 0/0 light", 2, level="easy")})
    page.evaluate(KEEP_MANY, [{**kept, "source": {"game": {**kept["source"]["game"], "plies": []}}}, 70])
    page.evaluate("async game => (await import(new URL('archive.js', MAIN))).keepGame('real', game)", kept)
    give_up(page)
    first_of(page, "#card .actions")
    press(page, "Games")
    expect(page.locator("#filter [role=status]")).to_have_text("72 games")
    expect(page.locator(ROWS)).to_have_count(30)
    expect(page.locator(ROWS).first).to_contain_text(re.compile(r"You – Easy computerYou lost · Quick · .* 20\d\d"))
    accuracy = ur.review(game).sides["dark"].accuracy
    expect(page.locator(f"{ROWS} p").nth(1)).to_have_text(f"{len(game.plies)} moves{accuracy:.0%} accuracy")
    press(page, "Show more")
    expect(page.locator(ROWS)).to_have_count(60)
    page.get_by_label("Find a name").press_sequentially("foe 0")
    expect(page.locator(f"{ROWS} strong")).to_have_text(["Foe 0 – You"])
    page.get_by_label("Find a name").clear()

    page.get_by_label("Which rules").select_option("quick")
    press(page, "Delete")
    page.locator("#confirm").get_by_role("button", name="Delete").click()
    expect(page.locator(ROWS)).to_have_count(0)
    press(page, "Play")
    expect(page.locator("#card")).to_contain_text("gave up")
    press(page, "Games")
    expect(page.locator("#filter [role=status]")).to_have_text("71 games")


def test_full_storage_is_announced_and_deletes_nothing(server, open_page):
    entries = {"game": casual_game("quick 0/0 light", 2, level="easy"), "recent:old": kept_game(1)[1]}
    page = open_page(f"{server.url}#games", entries)
    expect(page.locator(ROWS)).to_have_count(1)
    page.evaluate(f"() => {{ {FILL_UP} }}")
    press(page, "Play")
    give_up(page)
    expect(page.locator("#toast")).to_contain_text("storage is full")
    press(page, "Games")
    expect(page.locator(ROWS)).to_have_count(2)
    assert len(json.loads(downloaded(page, "Back up").read_bytes())["content"]["games"]) == 2
    page.reload()
    expect(page.locator(ROWS)).to_have_count(2)
    assert not [name for name in page.evaluate("Object.keys(localStorage)") if "recent" in name]


def test_a_backup_merges_once_and_a_bad_one_changes_nothing(server, open_page):
    def player(seeds, wins, best, results, **settings):
        entries = {f"recent:{seed}": kept_game(seed)[1] for seed in seeds}
        entries["streak:quick"] = saved_game("quick 0/0 light", wins, wins=wins, best=best, number=wins + 1)
        entries["puzzles"] = {"results": results, "tried": len(results), "solved": sum(results.values())}
        return open_page(f"{server.url}#games", entries, **settings)

    def everything():
        return page.locator(ROWS).count(), *(stored(page, name) for name in ("streak:quick", "puzzles", "settings"))

    backup = downloaded(player((1, 2), 3, 3, {"a": True, "b": False}, name="Ann", level="easy"), "Back up").read_bytes()
    page = player((2, 3), 1, 7, {"a": True, "c": True}, level="hard")
    first_of(page, ROWS)
    before = everything()
    for bad, reason in [
        (backup[:-9], "cut short"),
        (backup.replace(b'"wins":3', b'"wins":"x"'), "damaged"),
        (backup.replace(b'"version":1', b'"version":2'), "later version"),
        (ur.Game().dumps().encode(), "not a backup"),
    ]:
        assert reason in restore(page, bad)
    for data, words in (b"Dear Bo", "not a saved game"), (backup, "use Restore"), (b'{"a": 1}', "not a saved game"):
        page.set_input_files("#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": data})
        expect(page.locator("#opening-text")).to_contain_text(words)
    press(page, "Close")
    page.evaluate(f"() => {{ {FILL_UP} }}")
    assert "full" in restore(page, backup)
    page.reload()
    first_of(page, ROWS)
    assert everything() == before

    assert restore(page, backup).startswith("1 game added")
    expect(page.locator(f"{ROWS} strong")).to_have_text(["Light – You"] * 3)
    after = _, streak, puzzles, settings = everything()
    assert (streak["wins"], streak["best"], puzzles["tried"], puzzles["solved"]) == (3, 7, 3, 2)
    assert (settings["name"], settings["level"]) == ("Ann", "hard")
    resaved = json.dumps(json.loads(backup), indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    assert restore(page, resaved).startswith("0 games added")
    first_of(page, ROWS)
    assert everything() == after


def test_a_backup_is_offered_now_and_then_unless_the_browser_promises(server, open_page):
    for promised in True, False:
        page = open_page(server.url, {"game": casual_game("quick 0/0 light", 2, level="easy")})
        page.evaluate("yes => { navigator.storage.persist = async () => (document.body.id = 'asked', yes) }", promised)
        page.evaluate(KEEP_MANY, [kept_game(1)[1], 6])
        give_up(page)
        first_of(page, "#asked")
        expect(page.locator("#card .offer")).to_be_visible(visible=not promised)
    offered = stored(page, "backup-offered")
    press(page, "Play again")
    give_up(page)
    downloaded(page)
    assert page.is_hidden("#card .offer") and stored(page, "backup-offered") == offered


def test_a_game_travels_as_a_link_and_as_a_dated_file(server, open_page):
    game, kept = kept_game(1)
    kept["source"]["game"].update(light="Ann", dark="Bo")
    # The clock is set before the page loads, since it cannot cancel a timer that was started without it.
    page = open_page(server.url, prepare=lambda page: page.clock.set_fixed_time("2030-01-02T12:00:00"))
    keep = """async ({ source, own }) => {
      const { keepPlayed } = await import(new URL("keeping.js", MAIN));
      for (const key of "ab") keepPlayed(key, source.game, { own, winner: null });
      const click = HTMLAnchorElement.prototype.click;
      window.names = [];
      HTMLAnchorElement.prototype.click = function () { names.push(this.download); click.call(this); };
    }"""
    page.evaluate(keep, kept)
    press(page, "Games")
    page.locator(ROWS).first.get_by_role("button", name="Download").click()
    page.wait_for_function("() => names.length")
    page.locator(ROWS).last.get_by_role("button", name="Review").click()
    first_of(page, "#verdict")
    assert ur.Game.load(downloaded(page)).tags["Date"].startswith("2030-01-02 ")
    names = page.evaluate("names")
    assert len(set(names)) == 2 and all(re.fullmatch(r"ur-finkel-2030-01-02-\w{6}\.ur", name) for name in names)

    press(page, "Share")
    link = page.input_value("#game-link")
    friend = open_page(link)
    expect(friend.locator("#near b, #far b")).to_have_text(["Ann", "Bo"])
    expect(friend).to_have_url(re.compile("#review="))
    assert ur.Game.load(downloaded(friend)).plies == game.plies
    friend.goto(link[:-5])
    expect(friend.locator("#card")).to_contain_text("cut short")
