"""The site in headless Chromium, opened as a file."""

import shutil

import pytest
from invented import load
from playwright.sync_api import sync_playwright

from ctxcap import add_entry, build_leaderboard, init_leaderboard

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
HOSTILE = "</script><img src=x onerror='document.title=1'> {{ 7 * 7 }} <!--"

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on the PATH")


@pytest.fixture(scope="module")
def soup(demo):
    """The row in which Odile ladles soup."""
    return next(
        row for row in load(demo / "lsmdc-context").values() if row["names"] == ["Odile"] and "soup" in row["caption"]
    )


@pytest.fixture(scope="module")
def board(demo, soup, tmp_path_factory):
    dataset = demo / "lsmdc-context"
    folder = init_leaderboard(tmp_path_factory.mktemp("board"), dataset, title=HOSTILE, notice=HOSTILE)
    other = next(n for row in load(dataset).values() if row["split"] == "test" for n in row["names"] if n != "Odile")
    systems = {"nearest": demo / "predictions/nearest.jsonl", HOSTILE: {soup["id"]: f"{other} eats. {HOSTILE}"}}
    systems |= {"lead": demo / "predictions/lead.jsonl"}
    for model, predictions in systems.items():
        add_entry(folder, predictions, dataset=dataset, model=model, authors="W" * 300, saw="none", link='http://a/"b')
    build_leaderboard(folder)
    build_leaderboard(folder, show_references=True)
    return folder


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


@pytest.fixture
def visit(browser, board):
    """Opens a site, and fails the test if the page has an error or asks for anything."""
    page, troubles = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or troubles.append(request.url))

    def run(site="site"):
        page.goto((board / site / "index.html").as_uri())
        return page

    yield run
    page.close()
    assert not troubles


def test_tables_sort_both_ways_and_back(visit):
    table = visit().locator(".track table")

    def order(column):
        table.get_by_role("button", name=column).click()
        return table.locator("tbody a").all_inner_texts()

    ranked = table.locator("tbody a").all_inner_texts()
    assert order("Coverage")[-1] == order("Coverage")[0] == order("Model")[0] == HOSTILE
    assert order("CIDEr")[0] == order("CIDEr")[-1] == "nearest"
    assert order("Rank") == ranked


def test_the_plot_puts_each_score_within_its_interval_on_the_axis(visit):
    page = visit()
    page.select_option("#metric", "cider")
    plot = page.locator(".plot:visible")
    line, bar, dot = (plot.locator(name).first.bounding_box() for name in (".line", ".interval", ".dot"))
    middle, top = dot["x"] + dot["width"] / 2, float(plot.locator(".axis span").last.text_content())
    assert bar["x"] < middle < bar["x"] + bar["width"]
    assert top * (middle - line["x"]) / line["width"] == pytest.approx(171.64, abs=1)


@pytest.mark.parametrize(("site", "missed"), [("site", "1 name"), ("private/site", "Odile")])
def test_examples_mark_names_and_show_references_only_when_asked(visit, soup, site, missed):
    page = visit(site)
    page.click("#next")
    assert page.inner_text("#place") == "6–10 of 36"
    page.fill("#search", soup["id"].upper())
    assert page.locator("article .matched").all_inner_texts() == ["Odile"]
    assert page.locator("article .invented").count() == 4  # the wrong name, and three words of HOSTILE
    assert page.locator("article .missed").all_inner_texts() == [missed] * 2
    assert (soup["caption"] in page.content()) == (site == "private/site")
    page.get_by_role("checkbox", name="nearest").uncheck()
    assert page.locator("article .outputs > div").count() == 2


def test_submitted_text_stays_text(visit, soup):
    page = visit()
    page.fill("#search", soup["id"])
    assert page.title() == page.inner_text("h1") == HOSTILE
    assert f"eats. {HOSTILE}" in page.inner_text("article")
    assert page.locator("img").count() == 0
    assert page.locator("tbody a").first.get_attribute("href") == "http://a/%22b"
    assert "unpublished splits" in page.inner_text("#reported")


@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_never_scrolls_sideways(visit, width):
    page = visit()
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
