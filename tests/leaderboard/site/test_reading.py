"""A reader's ways through an open site, on a desk's screen and on a phone's."""

import json
import shutil
import subprocess

import pytest
from browsing import shown_ids

from ctxcap import build_leaderboard

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("any_width")]

FILMS = 70
CLIPS = 6
TITLES = {f"tt{film:03}": f"The Voyage {FILMS - film}" for film in range(FILMS)} | {"tt007": "Gull Rock"}
WORST = "tt031"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The system `rower` is right except in one film, and most wrong on that film's last clip."""
    folder = tmp_path_factory.mktemp("voyages")
    rows = [
        {
            "id": f"{film}-{clip}",
            "caption": f"A sailor rows past buoy {clip} {'in fog' if clip == 2 else 'at noon'}.",
            "group": film,
            "film_title": title,
            "video_url": f"https://videos.example/watch?v={film}",
            "video_start": 10.5 * clip,
        }
        for film, title in TITLES.items()
        for clip in range(CLIPS)
    ]
    (folder / "references.jsonl").write_text("\n".join(map(json.dumps, rows)))
    rower = {row["id"]: "A sailor rows." if row["group"] == WORST else row["caption"] for row in rows}
    (folder / "rower.json").write_text(json.dumps(rower | {f"{WORST}-5": "Zzz."}))
    (folder / "idler.json").write_text(json.dumps(dict.fromkeys(rower, "A sailor sleeps.")))
    options = {"metrics": "rouge_l,cider", "out": folder / "site", "show_references": True}
    build_leaderboard(folder, folder / "references.jsonl", **options)
    return folder / "site"


@pytest.fixture
def page(open_page, site):
    return open_page(site / "index.html")


def is_in_view(locator):
    return locator.evaluate(
        "node => { const top = node.getBoundingClientRect().top; return -1 <= top && top < innerHeight }"
    )


def test_an_item_shows_its_film_and_links_to_its_clip(page):
    page.fill("#search", "gull rock fog")
    assert shown_ids(page) == ["tt007-2"]
    assert "Gull Rock" in page.inner_text("article")
    link = page.get_by_role("link", name="Watch the clip")
    assert link.get_attribute("href") == "https://videos.example/watch?v=tt007#t=21"


def test_a_reader_finds_the_film_and_the_clip_where_a_system_does_worst(page):
    page.get_by_role("link", name="Scores by group").click()
    films = page.locator("#groups tbody a")
    assert films.all_inner_texts()[:3] == ["Gull Rock", "The Voyage 1", "The Voyage 2"]
    header = page.locator("#groups").get_by_role("button", name="rower")
    header.click()
    assert films.first.inner_text() == TITLES[WORST]
    page.keyboard.press("Enter")
    assert films.last.inner_text() == TITLES[WORST]
    films.last.click()
    assert shown_ids(page)[0] == f"{WORST}-5" and page.inner_text("#place") == "1–5 of 6 items"
    assert "ROUGE-L 0.00" in page.locator("article .panel").first.inner_text()
    assert is_in_view(page.locator("article").first)
    page.select_option("#group", "")
    assert shown_ids(page)[0] == f"{WORST}-5" and page.inner_text("#place") == "1–5 of 420 items"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_back_returns_from_a_section_and_keeps_the_state(open_page, site):
    page = open_page(site / "index.html", "#sort=cider")
    page.get_by_role("link", name="What it all means").click()
    assert is_in_view(page.locator("#meanings")) and "sort=cider" in page.url
    page.go_back()
    page.wait_for_function("() => scrollY === 0")
    assert page.url.endswith("#sort=cider")
    page.go_forward()
    page.wait_for_function("() => scrollY > 0")
    assert is_in_view(page.locator("#meanings"))


@pytest.mark.parametrize("state", ["#item=tt040-3", "#q=tt040-3"])
def test_a_pasted_link_scrolls_to_its_item_in_a_new_tab_and_in_an_open_one(open_page, site, state):
    page = open_page(site / "index.html", state)
    assert shown_ids(page)[0] == "tt040-3" and is_in_view(page.locator("article").first)
    open_page(site / "index.html")
    page.goto(page.url + state)
    page.wait_for_function("() => scrollY > 0")
    assert shown_ids(page)[0] == "tt040-3" and is_in_view(page.locator("article").first)


def test_each_download_saves_its_file(page, site):
    saved = {}
    for link in page.locator("#downloads a").all():
        with page.expect_download() as download:
            link.click()
        saved[download.value.suggested_filename] = download.value.path().read_bytes()
    assert saved == {path.name: path.read_bytes() for path in site.glob("leaderboard.*")}
    assert len(saved) == 4


@pytest.mark.skipif(shutil.which("pdftotext") is None, reason="needs pdftotext on the PATH")
def test_a_printed_table_has_its_header_on_every_page(page):
    text = subprocess.run(["pdftotext", "-layout", "-", "-"], input=page.pdf(), capture_output=True, check=True).stdout
    sheets = [" ".join(sheet.split()) for sheet in text.decode().split("\f")]
    with_films = [sheet for sheet in sheets if sheet.count("The Voyage") > 5 and "Reference" not in sheet]
    assert len(with_films) > 1 and all("Items rower idler" in sheet for sheet in with_films)
    assert "Model ROUGE-L CIDEr" in sheets[0]
