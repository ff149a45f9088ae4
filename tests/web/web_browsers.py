"""The installed browsers that the tests drive: Chromium, or Firefox if UR_TEST_BROWSER says so."""

import os
import shutil

import pytest

BROWSER = os.environ.get("UR_TEST_BROWSER", "chromium")
REQUIRED = bool(os.environ.get("CI") or os.environ.get("UR_TEST_BROWSER"))

# For each window, Chromium would otherwise start a spare process and load its address bar's own pages, which costs more
# than ours does.
_UNWANTED = "SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup"
_OPTIONS = {
    "chromium": {"args": ["--disable-gpu", f"--disable-features={_UNWANTED}"]},
    "firefox": {"channel": "moz-firefox"},  # A stock Firefox, over WebDriver BiDi.
}

needs_touch = pytest.mark.skipif(BROWSER == "firefox", reason="Playwright emulates no touch screen in a stock Firefox")


def lacking(what):
    """Skips the test, or fails it in CI and where a browser was asked for."""
    (pytest.fail if REQUIRED else pytest.skip)(f"this browser test needs {what}")


def launch(playwright, name, downloads):
    program = shutil.which(name) or lacking(f"`{name}` on PATH")
    browser = playwright[name].launch(executable_path=program, downloads_path=downloads, **_OPTIONS[name])
    browser.downloads = downloads
    return browser
