"""The site in a browser."""

import json
import re
import shutil

import pytest
from browsing import HOSTILE, check_shared_style, shown_ids, tab_to
from ctxcap.benchmark.dataset.folder import open_split
from ctxcap.benchmark.metrics.registry import built_in_metric
from ctxcap.benchmark.tasks.registry import TASKS
from locations import DATA

import ctxcap
from ctxcap import add_entry, build_leaderboard, init_leaderboard

pytestmark = pytest.mark.slow

METRICS = ["rouge_l", "meteor", "cider", "bleu_4", "name_recovery", "name_f1"]
NAMES = ["Odile", "Tam", "Suvi"]
ITEMS = 1200
LAST = f"clip-{ITEMS - 1}"

TASK = f"""
name = "harbour"
about = "A model watches a harbour and writes a caption."
papers = [{{ title = "On Harbours", url = "https://lab.example/harbours" }}]
example = {{ video = "A boat drifts.", context = "The Petrel broke loose.", caption = "The Petrel drifts." }}
access = {{ about = "Write to the harbour office.", commands = ["ctxcap build custom RAW DATASET"] }}
citation = {json.dumps(HOSTILE)}
"""


def reference(number):
    return f"{NAMES[number % 3]} secretly hauls crate {number} onto the quay."


def captions(write):
    return {f"clip-{number}": write(number) for number in range(ITEMS)}


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    """Two entries of one name tie at the top, and the weakest is below the control."""
    folder = tmp_path_factory.mktemp("harbour")
    rows = [
        {"id": f"clip-{n}", "caption": reference(n), "names": [NAMES[n % 3]], "group": f"film-{n // 100:02}"}
        for n in range(ITEMS)
    ]
    (folder / "raw").mkdir()
    (folder / "raw/captions.jsonl").write_text("\n".join(json.dumps(row | {"split": "test"}) for row in rows))
    (folder / "raw/task.toml").write_text(TASK)
    dataset = ctxcap.build_custom(folder / "raw", folder / "dataset")
    board = init_leaderboard(folder / "board", dataset, metrics=METRICS, title=HOSTILE, notice=HOSTILE)

    def add(name, model, predictions, **options):
        about = {"authors": "W" * 300, "saw": "none", "link": 'http://a/"b'} | options
        add_entry(board, predictions, dataset=dataset, name=name, model=model, **about)

    good = captions(lambda n: f"😀 {NAMES[n % 3]} hauls crate {n}{' onto the quay' * (n % 7 < n // 200)}.")
    add("first", "Twin", good)
    add("second", "twin", good)
    add("wrong", "Wrong name", captions(lambda n: f"{NAMES[(n + 1) % 3]} hauls crate {n}."))
    add("hostile", HOSTILE, {LAST: f"A zeppelin lands. {HOSTILE}"})
    add("listener", "Listener", captions(lambda n: f"Someone hauls crate {n}."), saw="audio")
    add("constant", "Constant", captions(lambda n: "A man hauls quoted text."), control="It writes one sentence.")
    build_leaderboard(board)
    build_leaderboard(board, show_references=True)
    return board


@pytest.fixture(scope="module")
def results(board):
    ranked = json.loads((board / "private/site/leaderboard.json").read_text())
    return {row["system"]: row for row in ranked["standings"] + ranked["controls"]}


@pytest.fixture
def page(open_page, board):
    return open_page(board / "private/site/index.html")


def systems_in(page, selector):
    return page.locator(f"{selector} [data-system]").evaluate_all("all => all.map(row => row.dataset.system)")


def sort_by(page, column):
    page.locator(".track table").first.get_by_role("button", name=column, exact=True).click()


def meanings(page):
    return dict(zip(*(page.locator(f"#meanings {tag}").all_inner_texts() for tag in ("dt", "dd")), strict=True))


def test_the_task_and_how_to_submit_come_from_its_declaration(page):
    task = page.inner_text("#task")
    assert all(text in task for text in ("watches a harbour", "A boat drifts.", "broke loose", "The Petrel drifts."))
    assert page.get_by_role("link", name="On Harbours").get_attribute("href") == "https://lab.example/harbours"
    submit = page.inner_text("#submit")
    assert all(text in submit for text in ("harbour office", "ctxcap build custom", "ctxcap leaderboard add"))


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_every_built_in_task_declares_what_the_site_shows(task):
    assert task.about and task.papers and (task.is_public or task.access.commands) and task.example.caption
    assert bool(task.example.context) == task.has_contexts


def test_every_metric_track_and_tag_is_explained(page):
    explained = meanings(page)
    for metric in map(built_in_metric, METRICS):
        assert metric.about in explained[metric.title] and metric.scale in explained[metric.title]
    assert all(explained[title] for title in page.locator(".track h3").all_inner_texts())
    assert "sound" in explained["audio"] and explained["Constant"] == "It writes one sentence."
    assert "repetitive" in page.locator("#controls .tag").all_inner_texts()
    assert "again and again" in page.locator("#profiles tr", has_text="Constant").inner_text()


def test_the_address_holds_the_state_through_reload_sharing_and_back(page, open_page, board):
    def state():
        ticked = page.locator("#systems :checked").evaluate_all("all => all.map(box => box.value)")
        return systems_in(page, "#ranking"), ticked, page.input_value("#search"), shown_ids(page)

    states = [state()]
    for step in (
        lambda: sort_by(page, "Model"),
        lambda: page.get_by_role("checkbox", name="Wrong name").uncheck(),
        lambda: page.locator("#search").press_sequentially("suvi"),
        lambda: page.click("#next"),
    ):
        step()
        assert state() != states[-1]
        states.append(state())

    shared = "#" + page.url.partition("#")[2]
    page.reload()
    assert state() == states[-1]
    for earlier in reversed(states[:-1]):
        page.go_back()
        assert state() == earlier
    open_page(board / "private/site/index.html", shared)
    assert state() == states[-1]


def test_every_item_is_found_by_its_id_or_by_any_systems_words(page):
    assert page.inner_text("#place") == "1–5 of 1,200 items"
    for number in (1, 1001, ITEMS - 1):
        page.fill("#search", f"clip-{number}")
        assert shown_ids(page)[0] == f"clip-{number}"
    page.get_by_role("checkbox", name=HOSTILE).uncheck()
    page.fill("#search", "lands ZEPPELIN")
    assert shown_ids(page) == [LAST]
    assert "A zeppelin lands." in page.locator("article .panel", has_text="found by the search").inner_text()


def test_a_hidden_site_gives_totals_that_sort_and_no_item(open_page, board):
    page = open_page(board / "site/index.html", "#item=clip-3")
    sort_by(page, "Model")
    assert systems_in(page, ".plot:visible")[0] == "hostile"
    assert "totals" in page.inner_text("#withheld")
    assert page.locator("article, #groups, #systems").count() == 0
    check_shared_style(page)


def test_marks_cover_the_name(open_page, board):
    page = open_page(board / "private/site/index.html", "#item=clip-3&systems=first/wrong")
    article = page.locator("article").first
    assert article.locator("mark.good").all_inner_texts() == ["Odile"]
    assert article.locator("mark.bad").all_inner_texts() == ["Tam"]
    assert article.locator("mark.absent").all_inner_texts() == ["Odile"]
    assert "marks are automatic" in page.locator(".legend").first.inner_text()


def test_tables_sort_both_ways_and_the_plot_follows(page):
    ranked = systems_in(page, ".track:first-of-type")
    assert ranked == ["first", "second", "wrong", "hostile"]
    for column, first in (("Model", "hostile"), ("Coverage", "first"), ("Coverage", "hostile"), ("CIDEr", "first")):
        sort_by(page, column)
        assert systems_in(page, "#ranking")[0] == first
        assert systems_in(page, ".plot:visible") == systems_in(page, "#ranking")
    assert "CIDEr" in page.inner_text(".plot:visible figcaption")
    sort_by(page, "Rank by ROUGE-L")
    assert systems_in(page, ".track:first-of-type") == ranked


def test_ties_are_written_out_and_twins_are_told_apart(page, board):
    row = page.locator(".results [data-system=first]")
    assert (row.locator(".rank").inner_text(), row.locator(".label").inner_text()) == ("1–2", "Twin (first)")
    assert row.locator(".ties").inner_text() == "Tied with twin (second)"
    assert "No better than Constant" in page.inner_text(".results [data-system=hostile]")
    for place in (".plot:visible", "#systems", "#groups", "article"):
        assert "twin (second)" in page.locator(place).first.inner_text()
    assert all("twin (second)" in (board / f"site/leaderboard.{suffix}").read_text() for suffix in ("md", "tex"))


def test_the_plot_puts_scores_on_the_axis_and_a_control_as_a_line(page, results):
    plot = page.locator(".plot:visible")
    line = plot.locator(".line").first.bounding_box()
    highest = float(plot.locator(".axis span").last.text_content())

    def value(box):
        return highest * (box["x"] + box["width"] / 2 - line["x"]) / line["width"]

    bar, dot, level = (plot.locator(name).first.bounding_box() for name in (".interval", ".dot", ".level"))
    assert value(dot) == pytest.approx(results["first"]["scores"]["rouge_l"], abs=0.2)
    assert value(bar) == pytest.approx(sum(results["first"]["intervals"]["rouge_l"]) / 2, abs=0.2)
    assert value(level) == pytest.approx(results["constant"]["scores"]["rouge_l"], abs=0.2)
    assert level["y"] < dot["y"]
    assert page.inner_text("#controls td") == "none"


def test_scores_by_group(page, results):
    page.select_option("#group-metric", "cider")
    cells = page.locator("#groups tr", has_text="film-07").locator("td").all_inner_texts()
    assert cells == ["100", *(f"{row['by_group']['film-07']['cider']:.2f}" for row in results.values())]


def test_it_works_by_keyboard(page):
    tab_to(page, "[data-key=Model] button")
    page.keyboard.press("Enter")
    assert systems_in(page, "#ranking")[0] == "hostile"
    tab_to(page, "#systems [value=first]")
    page.keyboard.press("Space")
    assert "Twin (first)" not in page.locator("article").first.inner_text()
    tab_to(page, "#next")
    page.keyboard.press("Enter")
    assert shown_ids(page)[0] == "clip-5"


def test_it_has_the_shared_style_and_prints_every_column_and_the_plot(page):
    check_shared_style(page)
    assert page.locator(".scroll").evaluate_all("all => all.every(box => box.scrollWidth <= box.clientWidth)")
    # A printer may leave backgrounds out, and never borders.
    assert page.locator(".plot:visible .dot").first.evaluate("dot => getComputedStyle(dot).borderTopWidth") != "0px"


def test_submitted_text_stays_text(page):
    page.fill("#search", LAST)
    assert page.title() == page.inner_text("h1") == HOSTILE
    assert f"lands. {HOSTILE}" in page.inner_text("article") and HOSTILE in page.inner_text("#citation")
    assert page.locator("img").count() == 0
    assert page.locator("tbody a").first.get_attribute("href") == "http://a/%22b"


def test_a_metric_of_your_own_may_be_better_when_lower_on_loose_files(open_page, tmp_path):
    def lengths(corpus):
        return [len(caption) for caption in corpus.captions]

    metric = ctxcap.Metric("length", "Length", "1", lengths, higher_is_better=False, factor=1, about="Brevity.")
    for name, caption in (("long", "a gull flies by"), ("short", "gull")):
        (tmp_path / f"{name}.jsonl").write_text(json.dumps({"id": "1", "caption": caption}))
    build_leaderboard(tmp_path, {"1": "a gull"}, metrics=[metric], out=tmp_path / "site", show_references=True)
    page = open_page(tmp_path / "site/index.html", "#sort=length")
    assert systems_in(page, "#ranking") == ["short", "long"]
    assert "lower is better" in meanings(page)["Length"]
    assert page.locator("article .caption").all_inner_texts() == ["gull", "a gull flies by"]
    assert page.locator("#submit").count() == 0


def test_a_released_board_gains_the_new_site_and_keeps_its_scores(open_page, hub, tmp_path):
    board = shutil.copytree(DATA / "news-board-format-1", tmp_path / "board")
    build_leaderboard(board, dataset=DATA / "news-format-1")
    build_leaderboard(board, dataset=DATA / "news-format-1", show_references=True)
    page = open_page(board / "private/site/index.html")
    assert TASKS["news-video"].example.caption in page.inner_text("#task")
    assert "cannot be compared" in page.inner_text("#reported")
    for before in json.loads((DATA / "leaderboard-format-1.json").read_text())["standings"]:
        cells = page.locator(f".results [data-system='{before['system']}'] td[data-value]:not(.rank)")
        shown = cells.evaluate_all("all => all.map(cell => cell.firstChild.data)")[:-1]
        assert shown == ["-" if score is None else f"{score:.2f}" for score in before["scores"].values()]

    assert page.locator("article .caption mark").count() > 0
    page.select_option("#reasons", "events")
    assert "Event F1" in page.inner_text(".legend:visible")
    assert re.search(r"\(\S+, \w+\)", page.inner_text("#items")), "an argument is listed with its event and role"
    written = (board / "site/index.html").read_text()
    assert not any(row["caption"] in written for row in open_split(DATA / "news-format-1").rows("caption"))


def test_fact_scores_reasons_are_marked(open_page, hub, tmp_path):
    references = {"1": "Odile ladles soup into a porcelain tureen.", "2": "A ferry leaves the harbour at dawn."}
    lines = [{"id": "1", "caption": "Odile juggles torches."}, {"id": "2", "caption": "At dawn a ferry leaves."}]
    (tmp_path / "mine.jsonl").write_text("\n".join(map(json.dumps, lines)))
    site = tmp_path / "site"
    build_leaderboard(tmp_path, references, metrics=["fact_score"], out=site, show_references=True)
    page = open_page(site / "index.html")
    wrong, right = page.locator("article").all()
    assert "torches" in " ".join(wrong.locator(".caption [title=unsupported]").all_inner_texts())
    assert "ferry" in " ".join(right.locator(".caption [title=supported]").all_inner_texts())
    missed = " ".join(wrong.locator("[title=missed]").all_inner_texts())
    assert "tureen" in missed
