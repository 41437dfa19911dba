"""The machine's own Chromium, driven by Playwright: for the report's tests, its picture, and the trace check."""

import os
import shutil
from contextlib import contextmanager

_OFFLINE = ("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu")


def find_chromium():
    """The browser that AIVEMU_CHROMIUM names, or one on the PATH, or None."""
    names = filter(None, (os.environ.get("AIVEMU_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"))
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    if not (executable := find_chromium()):
        raise SystemExit("no Chromium was found: install it, or name it in AIVEMU_CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=_OFFLINE)
        try:
            yield browser
        finally:
            browser.close()
