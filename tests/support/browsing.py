"""Pages in headless Chromium, opened as files, and the checks that every page must pass."""

import re
import shutil

import pytest

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
HOSTILE = "</script><img src=x onerror='document.title=1'> {{ 7 * 7 }} <!--"

# The least contrast between any visible text and the colour behind it, as WCAG 2 defines it.
_LEAST_CONTRAST = """() => {
  const numbers = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const luminance = (colour) => numbers(colour).slice(0, 3)
    .map((value) => (colour.startsWith("color(srgb") ? value : value / 255))
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4))
    .reduce((sum, value, index) => sum + value * [0.2126, 0.7152, 0.0722][index], 0);
  const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return numbers(colour)[3] === 0 ? behind(node.parentElement) : colour;
  };
  const hasText = (node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim());
  return Math.min(...[...document.body.querySelectorAll("*")]
    .filter((node) => node.checkVisibility() && hasText(node))
    .map((node) => [luminance(getComputedStyle(node).color) + 0.05, luminance(behind(node)) + 0.05])
    .map(([one, other]) => Math.max(one / other, other / one)));
}"""


# While Playwright runs, this thread has an event loop. So it is stopped after each module.
@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


@pytest.fixture
def open_page(browser):
    """Opens a file at a state, and fails the test if the page has an error or asks for anything."""
    page = browser.new_page(offline=True)
    page.set_default_timeout(15_000)
    troubles = []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or troubles.append(request.url))

    def run(path, state=""):
        page.goto("about:blank")
        page.goto(path.as_uri() + state)
        return page

    run.page = page
    yield run
    page.close()
    assert not troubles


@pytest.fixture(params=[1280, 390], ids=["desk", "phone"])
def any_width(request, open_page):
    open_page.page.set_viewport_size({"width": request.param, "height": 800})


def shown_ids(page):
    return page.locator("article h3").all_inner_texts()


def tab_to(page, selector):
    """Press Tab until the focus is on something that the selector matches."""
    for _ in range(300):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"Tab never reaches {selector}")


def is_dark(page):
    colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
    return int(re.search(r"\d+", colour)[0]) < 128


def check_shared_style(page):
    """The page fits a phone, is legible in each theme, and prints on white."""
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    for scheme in ("light", "dark"):
        for contrast, least in (("no-preference", 4.5), ("more", 7)):
            page.emulate_media(color_scheme=scheme, contrast=contrast)
            assert is_dark(page) == (scheme == "dark")
            assert page.evaluate(_LEAST_CONTRAST) >= least, (scheme, contrast)

    page.emulate_media(color_scheme="light", contrast="no-preference")
    page.select_option("#theme", "contrast")
    assert page.evaluate(_LEAST_CONTRAST) >= 7
    page.select_option("#theme", "dark")
    assert is_dark(page)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 688, "height": 1000})  # A4 within the page's margins
    assert not is_dark(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 688
