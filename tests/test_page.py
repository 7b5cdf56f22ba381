"""The web page, in real Chromium."""

import os
import shutil

import pytest
from conftest import ROOT
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if path is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, chromium_sandbox=False)


@pytest.fixture
def page(browser, server, request):
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda sent: sent.url.startswith((server, "blob:", "data:")) or faults.append(sent.url))
    page.goto(server)
    expect(page.get_by_role("button", name="Push friction")).to_be_visible()
    yield page
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{request.node.name}.png", full_page=True)
    page.close()
    assert faults == []


def test_asking(page):
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".verdict")).to_have_text("Answer: the hall carpet")
    expect(page.locator("mark")).to_have_text(["the kitchen floor", "the hall carpet"])
    expect(page.locator('#map .edge path[stroke-width="3"]')).to_have_count(2)


def test_pushing_from_the_keyboard_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.get_by_role("button", name="Push friction").focus()
    for way, speed in (("more", "less"), ("less", "more")):
        page.keyboard.press("Enter")
        expect(page.locator(".verdict")).to_have_text(f"With {way} friction")
        expect(page.locator("#result")).to_contain_text(f"speed: {speed}")
    assert page.locator("html").bounding_box()["width"] == page.evaluate("document.documentElement.scrollWidth") == 360


def test_errors_show_at_their_lines_and_a_reload_loses_no_edit(page):
    page.get_by_label("Theory text").fill("q+(a, b)\nq+(b c)")
    page.reload()
    expect(page.get_by_label("Theory text")).to_have_value("q+(a, b)\nq+(b c)")
    expect(page.locator("#problems")).to_contain_text("Line 2: expected ','")
    expect(page.locator("#lines b")).to_have_text("2")


def test_markup_shows_as_text(page):
    name = "<img src=x onerror=a()>"
    page.get_by_label("Theory text").fill(f'q+(rain, "{name}")')
    page.get_by_role("button", name="Push rain").click()
    expect(page.locator("#result")).to_contain_text(f"{name}: more")
    expect(page.locator("#map")).to_contain_text("<img src=x")
    expect(page.locator("img")).to_have_count(0)


def test_opening_going_back_and_downloading(page, tmp_path):
    (tmp_path / "map.csv").write_text("from;to;sign\nrain;mud;+")
    page.locator("#file").set_input_files(tmp_path / "map.csv")
    expect(page.get_by_label("Theory text")).to_have_value("q+(rain, mud)\n")
    page.get_by_label("Bundled").select_option("prices")
    expect(page.get_by_role("button", name="Push tax")).to_be_visible()
    page.get_by_role("button", name="Back to the theory before").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.path().read_text() == "q+(rain, mud)\n"


def test_a_passage(page):
    page.get_by_text("Use a passage of text").click()
    page.get_by_label("Passage").fill("More rain means less dust.")
    page.get_by_role("button", name="Draft a theory").click()
    expect(page.get_by_role("button", name="Push rain")).to_be_visible()
    page.get_by_label("Passage").fill((ROOT / "examples/rain.txt").read_text())
    page.get_by_label("Question").fill("What happens to the clouds if less water evaporates?")
    page.get_by_role("button", name="Explain the passage").click()
    expect(page.locator(".verdict")).to_have_text("Answer: less of “the clouds”")
