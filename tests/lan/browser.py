"""A guest's visit in Chromium: it opens the page, and downloads what is offered first.

It is a program of its own, so that the browser and its driver run inside a laptop's namespace.
It prints what it saw as JSON, and leaves a screenshot in the folder.

    python -m tests.lan.browser ADDRESS FOLDER LANGUAGE USER-AGENT
"""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.players import PATIENCE_S

_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1000,1100",
)


def require_chromium():
    """In CI its absence is a failure, so that the test doesn't go unrun."""
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("needs chromium and chromedriver (chromium, chromium-driver)")


def open_browser(folder, language, agent):
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (*_FLAGS, f"--accept-lang={language}", f"--user-agent={agent}"):
        options.add_argument(flag)
    options.add_argument(f"--user-data-dir={folder / 'profile'}")
    if os.geteuid() == 0:
        # Chromium refuses to start as root with its sandbox.
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    browser = webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))
    # As if the guest had chosen to keep each download.
    keeping = {"behavior": "allow", "downloadPath": str(folder)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", keeping)
    return browser


def visit(address, folder, language, agent):
    from selenium.webdriver.support.wait import WebDriverWait

    with open_browser(folder, language, agent) as browser:
        browser.get(address)
        browser.save_screenshot(folder / "page.png")
        seen = {
            "language": browser.execute_script("return document.documentElement.lang"),
            "text": browser.find_element("tag name", "main").text,
            "complaints": browser.get_log("browser"),
        }
        browser.find_element("tag name", "code").click()
        seen["selected"] = browser.execute_script("return getSelection().toString()")

        first = browser.find_element("tag name", "a")
        file = folder / first.get_dom_attribute("href")
        first.click()
        WebDriverWait(browser, PATIENCE_S, 0.05).until(
            lambda _: file.exists() and file.stat().st_size
        )
        seen["downloaded"] = file.name

        browser.find_element("link text", "Svenska").click()
        WebDriverWait(browser, PATIENCE_S, 0.05).until(lambda _: "lang=sv" in browser.current_url)
        seen["text in Swedish"] = browser.find_element("tag name", "main").text
    return seen


if __name__ == "__main__":
    address, folder, language, agent = sys.argv[1:]
    print(json.dumps(visit(address, Path(folder), language, agent)))
