"""Pins the tables that a release's static site keeps in IndexedDB, by having it solve two games in Chromium.

Run it once, after the release's `make site`:
`UR_TEST_SITE=dist/site PYTHONPATH=tests/web python tests/released/make_site.py tests/released/v3`.
"""

import json
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from web_browsers import launch
from web_page import expect
from web_servers import PATIENCE, SITE, StaticHost

# The second has dice for which a solve is expected to be slow, so that later releases do not solve it again unasked.
POSITIONS = ["finkel,pieces=2 2/5 light 1", "finkel,pieces=2,dice=1-30 2,6/7 light 1"]
READ = """async () => {
  const outcome = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await outcome(indexedDB.open("ur"));
  const [store] = database.objectStoreNames;
  const tables = database.transaction(store).objectStore(store);
  const [keys, blobs] = await Promise.all([outcome(tables.getAllKeys()), outcome(tables.getAll())]);
  const contents = await Promise.all(blobs.map(async (blob) => [...new Uint8Array(await blob.arrayBuffer())]));
  return [{ database: database.name, version: database.version, store, keys }, contents];
}"""


def main(folder, scratch):
    host = StaticHost(SITE)
    with sync_playwright() as playwright, launch(playwright, "chromium", scratch) as browser:
        page = browser.new_page()
        for position in POSITIONS:
            page.goto("about:blank")
            page.goto(f"{host.url}#analyse={position.replace(' ', '+')}")
            expect(page.locator("#panel")).to_contain_text("Exact", timeout=1000 * PATIENCE)
            page.wait_for_timeout(2000)  # For the table to be stored.
        layout, contents = page.evaluate(READ)
    host.stop()
    (folder / "indexeddb.json").write_text(json.dumps(layout, indent=2) + "\n")
    for key, content in zip(layout["keys"], contents, strict=True):
        (folder / Path(key).name).write_bytes(bytes(content))


if __name__ == "__main__":
    folder = Path(sys.argv[1], "site")
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        main(folder, Path(scratch))
