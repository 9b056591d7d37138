"""`ctxcap inspect`, and its page in a browser."""

import json
import shutil

import pytest
from browsing import HOSTILE, check_shared_style, shown_ids, tab_to
from ctxcap.benchmark.dataset.manifest import read_manifest
from ctxcap.benchmark.text.clock import clock_time
from invented import annotations, invent, load, write_raw
from locations import DATA
from published import VIDEOS, write_cmd_ad
from videos import write_video

import ctxcap
from ctxcap import InputError, inspect_dataset

pytestmark = pytest.mark.slow

KEPT, OTHER, LOW = "1801_Kept", "1802_Other", "1803_Low"
WITHOUT_SCREENPLAY = [f"18{number}_Absent_{number}" for number in range(10, 35)]


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films é")
    kept, other, low = invent(KEPT), invent(OTHER, seed=1, rewritten=0.5), invent(LOW, seed=2)
    raw = write_raw(folder / "raw", kept, other, low)
    captions = [clip[3] for clip in kept.clips]
    captions[40] += f" {HOSTILE}"
    (raw / f"annotations/{KEPT}.csv").write_text(annotations(kept, captions))
    (raw / f"annotations/{LOW}.csv").write_text(annotations(low, ["Orla waits there."] * len(low.clips)))
    for film in WITHOUT_SCREENPLAY:
        (raw / f"annotations/{film}.csv").write_text(annotations(invent(film, scenes=1)))
    # The second film's subtitles stop early, so its later clips are doubtful, and its last ones have no place.
    subtitles = raw / f"subtitles/{OTHER}.srt"
    cues = subtitles.read_text().split("\n\n")
    subtitles.write_text("\n\n".join(cues[: len(cues) * 2 // 3]) + "\n")
    return ctxcap.build_lsmdc_context(raw, folder / "films", min_overlap=0.6)


@pytest.fixture(scope="module")
def rows(films):
    return load(films)


@pytest.fixture(scope="module")
def film_page(films):
    inspect_dataset(films, page := films.parent / "page.html")
    return page


def clips_of(rows, film):
    return sorted((row for row in rows.values() if row["film"] == film), key=lambda row: row["start"])


def facts_of(article):
    facts = article.locator(".facts").first
    return dict(zip(facts.locator("dt").all_inner_texts(), facts.locator("dd").all_inner_texts(), strict=True))


def test_the_command_prints_what_was_left_out_and_names_its_page(command, films, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = command("inspect", films)
    assert "low overlap" in printed and "the page and the manifest list every item" in printed
    assert (tmp_path / "films-inspection.html").is_file()
    with pytest.raises(InputError, match="is not a folder"):
        inspect_dataset(films, raw=tmp_path / "absent")


def test_the_page_has_the_shared_style_and_says_that_its_text_is_restricted(open_page, film_page):
    page = open_page(film_page)
    assert "may not be allowed to pass on" in page.inner_text("#terms")
    assert "available by agreement" in page.inner_text("#terms")
    check_shared_style(page)


def test_a_row_is_found_by_its_id_its_words_or_its_film(open_page, film_page, rows):
    page = open_page(film_page)
    assert page.inner_text("#place") == f"1–5 of {len(rows)} rows"
    row = clips_of(rows, KEPT)[-1]
    for search in (row["id"], " ".join(reversed(row["caption"].upper().split()))):
        page.fill("#search", search)
        assert shown_ids(page) == [row["id"]]

    page.fill("#search", row["scene_heading"])
    assert page.inner_text("#place") == "Nothing found"
    page.check("#in-contexts")
    assert shown_ids(page)

    page.fill("#search", "")
    page.select_option("#group", KEPT)
    page.select_option("#order", "dataset")
    page.click("#next")
    page.reload()
    assert shown_ids(page) == [row["id"] for row in clips_of(rows, KEPT)[5:10]]


def test_a_point_of_the_plot_leads_to_its_row_and_back_returns(open_page, film_page, rows):
    page = open_page(film_page)
    worst = shown_ids(page)
    row = clips_of(rows, OTHER)[50]
    page.locator(f"[data-row='{row['id']}']").click(force=True)
    assert shown_ids(page)[0] == row["id"]
    page.go_back()
    assert shown_ids(page) == worst


def test_a_point_is_chosen_and_opened_by_keyboard(open_page, film_page, rows):
    page = open_page(film_page)
    tab_to(page, ".plot")
    page.keyboard.press("ArrowRight")
    second = clips_of(rows, KEPT)[1]
    assert second["caption"] in page.locator("figure output").first.inner_text()
    page.keyboard.press("Enter")
    assert shown_ids(page)[0] == second["id"]
    tab_to(page, "#next")
    page.keyboard.press("Enter")
    assert shown_ids(page)[0] == clips_of(rows, KEPT)[6]["id"]


def test_doubtful_stretches_are_named_and_their_rows_come_first(open_page, film_page, films, rows):
    page = open_page(film_page)
    film = next(film for film in read_manifest(films).details["films"] if film["film"] == OTHER)
    times = [f"{clock_time(stretch['start'])} to {clock_time(stretch['end'])}" for stretch in film["doubtful"]]
    figure = page.locator("figure", has_text=OTHER)
    assert sorted(figure.locator(".doubt a").all_inner_texts()) == times
    assert "The subtitles have ended." in figure.locator(".doubt", has_text=times[-1]).inner_text()
    assert figure.locator("circle").count() == len([row for row in clips_of(rows, OTHER) if row["contexts"]])

    assert rows[shown_ids(page)[0]]["alignment_confidence"] == min(row["alignment_confidence"] for row in rows.values())
    assert times[-1] in page.locator("article .notice").first.inner_text()

    figure.get_by_role("link", name=times[0]).click()
    assert shown_ids(page)[0] == next(row for row in clips_of(rows, OTHER) if row["alignment_confidence"] < 0.25)["id"]


def test_a_row_shows_its_context_with_its_place_and_the_shared_words(open_page, film_page, rows):
    row = clips_of(rows, KEPT)[20]
    article = open_page(film_page, f"#item={row['id']}").locator("article").first
    assert article.locator(".caption").text_content() == row["caption"]
    assert article.locator(".context").text_content() == row["contexts"][0]
    place = article.locator(".place").text_content()
    assert place.endswith(".") and row["contexts"][0][row["context_position"] :].startswith(place)
    assert set(article.locator(".context mark").all_text_contents()) == set(row["caption"].rstrip(".").split())
    facts = facts_of(article)
    assert facts["Alignment confidence"] == f"{row['alignment_confidence']:.2f}"
    assert (facts["Overlap"], facts["Names"]) == ("100%", row["names"][0])


def test_figures_are_defined_with_what_is_usual(open_page, film_page):
    page = open_page(film_page)
    meanings = dict(zip(*(page.locator(f"#meanings {tag}").all_inner_texts() for tag in ("dt", "dd")), strict=True))
    assert "half of the rows have between" in meanings["Overlap"]
    assert "Unrelated films stay under" in meanings["Correspondence"]
    assert "Most clips" in meanings["Alignment confidence"]


def test_every_dropped_item_is_listed_with_its_detail_and_printed(open_page, film_page, films):
    page = open_page(film_page)
    dropped = json.loads((films / "manifest.json").read_text())["dropped"]
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    listed = page.inner_text("#left-out")
    assert len(dropped) > len(WITHOUT_SCREENPLAY)
    assert all(each["item"] in listed and each["detail"] in listed for each in dropped)
    assert page.locator("figure", has_text=LOW).locator("circle").count() > 50

    page.fill("#search", LOW)
    assert f"{LOW} was left out. Mean caption/context overlap" in page.inner_text("#rows")


@pytest.mark.usefixtures("any_width")
def test_dropped_films_are_named_at_the_top_on_their_plots_and_in_the_filter(open_page, film_page):
    page = open_page(film_page)
    assert f"26 films were left out: {LOW} (low overlap)" in page.inner_text("#dropped-groups")
    assert page.locator("figure", has_text=LOW).locator(".tag").inner_text() == "left out: low overlap"
    page.click("#dropped-groups a")
    assert page.locator("#whole-groups tbody th").all_inner_texts() == [LOW, *WITHOUT_SCREENPLAY]
    page.select_option("#group", WITHOUT_SCREENPLAY[3])
    assert f"{WITHOUT_SCREENPLAY[3]} was left out." in page.inner_text("#rows")
    page.select_option("#group", "")
    page.fill("#search", "180")
    assert shown_ids(page) and f"{LOW} was left out." in page.inner_text("#rows")


@pytest.mark.usefixtures("any_width")
def test_a_search_for_a_film_and_a_word_finds_that_film_s_rows_with_it(open_page, film_page, rows):
    page = open_page(film_page)
    page.fill("#search", "suvi other")
    wanted = {row["id"] for row in clips_of(rows, OTHER) if "Suvi" in row["caption"]}
    assert page.inner_text("#place").endswith(f"of {len(wanted)} rows") and wanted.issuperset(shown_ids(page))


@pytest.mark.usefixtures("any_width")
def test_a_context_from_two_places_shows_its_join(open_page, tmp_path):
    film = invent(KEPT, scenes=30, order=[*range(8), *range(20, 30)])
    raw = write_raw(tmp_path / "raw", film)
    dataset = ctxcap.build_lsmdc_context(raw, tmp_path / "out", min_overlap=0)
    replayed = ctxcap.build_from_manifest(dataset, raw, tmp_path / "again")
    inspect_dataset(replayed, tmp_path / "page.html")
    narration = " ".join(
        text for scene in film.scenes for name, text in [(None, scene.heading), *scene.beats] if name is None
    )
    joined = {key for key, row in load(dataset).items() if " ".join(row["contexts"][0].split()) not in narration}
    assert joined and joined == read_manifest(dataset).details["films"][0]["joins"].keys()

    page = open_page(tmp_path / "page.html", "#q=joined+from")
    assert page.inner_text("#place").endswith(f"of {len(joined)} rows")
    for context in page.locator("article .context").all():
        assert context.locator(".join").is_visible()
        pieces = context.evaluate("box => (box.querySelector('.join').textContent = '|', box.textContent)").split("|")
        assert all(" ".join(piece.split()) in narration for piece in pieces)


@pytest.mark.parametrize("width", [1280, 390])
def test_on_a_dense_screen_every_click_on_a_crowded_plot_opens_its_row(browser, tmp_path, width):
    dataset = ctxcap.build_lsmdc_context(write_raw(tmp_path / "raw", invent(KEPT, scenes=120)), tmp_path / "out")
    inspect_dataset(dataset, tmp_path / "page.html")
    page = browser.new_page(viewport={"width": width, "height": 800}, device_scale_factor=2, offline=True)
    page.goto((tmp_path / "page.html").as_uri())
    for dot in page.locator("[data-row]").all()[::40]:
        dot.scroll_into_view_if_needed()
        box = dot.evaluate("dot => dot.getBoundingClientRect().toJSON()")
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        assert shown_ids(page)[0] == dot.get_attribute("data-row")
    page.close()


def test_text_stays_text(open_page, film_page):
    page = open_page(film_page)
    page.fill("#search", "onerror")
    assert page.inner_text(".caption").endswith(HOSTILE)
    assert page.locator("img").count() == 0


def test_news_rows_show_their_retrieval_scores_and_frames(open_page, demo, tmp_path):
    inspect_dataset(demo / "news-video", tmp_path / "page.html", raw=demo / "news-raw", rows_with_frames=2)
    page = open_page(tmp_path / "page.html")
    scores = json.loads((demo / "news-video/manifest.json").read_text())["details"]["retrieval_scores"]
    page.select_option("#order", "best")
    best = scores[shown_ids(page)[0]]
    assert best == sorted(best, reverse=True)
    assert f"retrieval score {best[0]:.1f}" in page.locator("article summary").first.inner_text()

    page.select_option("#order", "")
    assert page.eval_on_selector_all("article img", "all => all.map(image => image.naturalWidth > 0)") == [True] * 2


@pytest.mark.usefixtures("any_width")
def test_a_page_names_none_of_the_user_s_folders_and_still_opens_the_files(open_page, tmp_path):
    raw = tmp_path / "secret project/my raw #1"
    write_video(raw / "a clip.mp4", range(25))
    (raw / "broken.mp4").write_bytes(b"no video")
    (raw / "captions.csv").write_text("id,video,caption\na,a clip.mp4,A gull flies.\nb,broken.mp4,A ferry leaves.\n")
    dataset = ctxcap.build_custom(raw, tmp_path / "out")
    beside, elsewhere = raw.parent / "page.html", tmp_path / "shared/page.html"
    for path in (beside, elsewhere):
        inspect_dataset(dataset, path, raw=raw)
        assert "secret" not in path.read_text() and tmp_path.name not in path.read_text()
        page = open_page(path, "#q=gull")
        if path == elsewhere:
            assert "Its file is a clip.mp4." in page.inner_text("article")
            page.fill("#raw", str(raw))
        link = page.get_by_role("link", name="Open its file").evaluate("link => link.href")
        assert link == (raw / "a clip.mp4").as_uri()


def test_a_released_dataset_shows_its_names_and_events(open_page, tmp_path):
    inspect_dataset(DATA / "news-format-1", tmp_path / "page.html")
    row = next(row for row in load(DATA / "news-format-1", "news-video").values() if row["caption_events"])
    article = open_page(tmp_path / "page.html", f"#item={row['id']}").locator("article").first
    facts = facts_of(article)
    assert row["caption_entities"][0]["text"] in facts["Names"]
    assert row["caption_events"][0]["trigger"] in facts["Events"]
    assert row["context_entities"][0]["text"] in article.locator("details .facts").first.inner_text()


def test_a_broken_video_is_named_in_its_row(open_page, demo, tmp_path):
    raw = shutil.copytree(demo / "news-raw", tmp_path / "raw")
    row = next(iter(load(demo / "news-video", "news-video").values()))
    (raw / row["video_path"]).write_bytes(b"no video")
    inspect_dataset(demo / "news-video", tmp_path / "page.html", raw=raw)
    article = open_page(tmp_path / "page.html", f"#item={row['id']}").locator("article").first
    assert row["video_path"].rpartition("/")[2] in article.inner_text()
    assert article.locator("img").count() == 0


def test_a_cmd_ad_row_has_its_film_and_leads_to_its_moment_in_the_video(open_page, tmp_path):
    raw = write_cmd_ad(tmp_path / "raw")
    dataset = ctxcap.build_cmd_ad(raw, tmp_path / "out")
    write_video(raw / f"videos/2014/{VIDEOS['storm']}.mkv", range(125))
    inspect_dataset(dataset, tmp_path / "page.html", raw=raw)
    page = open_page(tmp_path / "page.html", "#q=dogs")
    assert facts_of(page.locator("article"))["Film"] == "Film tt01 (tt01)"
    assert facts_of(page.locator("article"))["Time in the video"] == "0:00:02 to 0:00:04"
    assert page.locator("article summary b").all_inner_texts() == ["Description of the video", "Cast"]
    assert page.get_by_role("link", name="Watch the video").get_attribute("href").endswith(f"{VIDEOS['storm']}#t=2")
    assert page.locator("article img").count() == 1


def test_a_custom_dataset_shows_all_captions_and_warns_of_a_leak(open_page, tmp_path):
    leaked = "A ferry leaves the quay at dawn."
    table = [{"id": "plain", "caption": f"Gull number {number}.", "contexts": ["A gull."]} for number in range(5)]
    table.append({"id": "leaky", "caption": leaked, "contexts": [f"It is Monday. {leaked}"]})
    write_video(tmp_path / "raw/clip.mp4", range(25))
    lines = [json.dumps(row | {"video": "clip.mp4", "split": "test"}) for row in table]
    (tmp_path / "raw/captions.jsonl").write_text("\n".join(lines))
    dataset = ctxcap.build_custom(tmp_path / "raw", tmp_path / "out", allow_leaks=True)
    inspect_dataset(dataset, tmp_path / "page.html", raw=tmp_path / "raw")
    page = open_page(tmp_path / "page.html")
    assert shown_ids(page) == ["leaky", "plain"]
    assert "word for word" in page.inner_text("article .notice")
    assert "Leak: " in page.inner_text("header")
    assert page.locator("article").last.locator(".caption").count() == 5
    assert page.locator("article img").count() == 2
