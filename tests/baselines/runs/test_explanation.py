"""The page of `predict --explain`, in a browser."""

import json

import pytest
from browsing import HOSTILE, check_shared_style, shown_ids, tab_to
from ctxcap.baselines.models.base import Caption, Word
from ctxcap.baselines.prediction.predictor import Job
from ctxcap.baselines.runs.explanation import write_explanation
from ctxcap.benchmark.dataset.folder import open_split
from locations import DATA

pytestmark = pytest.mark.slow

NEWS = DATA / "news-format-1"
RUNS = DATA / "runs-format-1"
ROWS = open_split(NEWS).rows("id", "caption")


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """The first row's caption has “he”, which its context lacks, from a step that favoured copying."""
    context = [("odile", 0.1), *[("rain", 0.0)] * 900, ("odile", 0.9), ("soup", 0.2), (HOSTILE, 0.7)]
    words = [Word("he", 0.05, 0, None), Word("odile", 0.6, 0.97, 901), Word("soup", 0.9, 0.2, 902)]
    captions = {
        ROWS[0]["id"]: Caption("", 0, words, context),
        ROWS[1]["id"]: Caption("", 0, [Word(HOSTILE, 0.1, 1, 903)], context),
        ROWS[2]["id"]: Caption(""),
    }
    page = tmp_path_factory.mktemp("explained") / "page.html"
    write_explanation(page, Job(open_split(NEWS), None, (), ()), captions, model=HOSTILE, run=RUNS / "kavd")
    return page


def test_a_word_is_copied_by_its_own_share_and_not_by_p_gen(open_page, written):
    page = open_page(written)
    article = page.locator("article").first
    assert article.locator(".share").all_inner_texts() == ["0%", "97%", "20%"]
    assert article.locator(".copied .spelling").all_inner_texts() == ["odile"]
    page.check("#p-gen")
    assert article.locator(".p-gen").all_inner_texts() == ["p_gen 0.050", "p_gen 0.600", "p_gen 0.900"]


def test_a_copied_word_stands_out_and_leads_to_its_source_by_keyboard(open_page, written):
    page = open_page(written)
    article = page.locator("article").first
    style = "all => all.map(word => getComputedStyle(word).fontWeight)"
    assert article.locator(".word").evaluate_all(style) == ["400", "700", "400"]
    assert article.locator(".copied sup").inner_text() == article.locator(".source sup").inner_text() == "1"

    article.locator(".context").evaluate("context => context.scrollTop = 0")
    tab_to(page, "button.copied")
    source = article.locator(".source.chosen")
    assert source.evaluate("source => [...source.parentElement.children].indexOf(source)") == 901
    box, frame = source.bounding_box(), article.locator(".context").bounding_box()
    assert frame["y"] < box["y"] < frame["y"] + frame["height"]


def test_shading_grows_with_attention_and_is_darkest_on_the_most_attended_word_though_it_is_a_source(
    open_page, written, any_width
):
    page = open_page(written)
    page.emulate_media(color_scheme="light")
    tokens = page.locator("article").first.locator(".context .attention")
    assert tokens.evaluate_all("all => all.map(token => token.firstChild.data)") == ["odile", "odile", "soup", HOSTILE]
    colours = tokens.evaluate_all("all => all.map(token => getComputedStyle(token).backgroundColor)")
    reds = [float(colour.split()[1]) for colour in colours]  # as in "color(srgb 0.8 0.9 1)"
    assert reds[1] < reds[3] < reds[2] < reds[0]
    assert colours[1] == page.locator("#reading .attention").evaluate("key => getComputedStyle(key).backgroundColor")


def test_kavds_totals_are_those_of_the_words_shown(command, open_page, tmp_path, any_width):
    command("predict", DATA / "run-format-3", NEWS, "--out", tmp_path / "p.jsonl", "--explain")
    page = open_page(tmp_path / "p.html")
    assert len(shown_ids(page)) == len(ROWS)
    copied, shown = (page.locator(f".caption {kind} .spelling").all_inner_texts() for kind in (".copied", ".word"))
    assert any(" " in name for name in copied)
    totals = f"{len(' '.join(copied).split())} of the captions' {len(' '.join(shown).split())} words"
    assert page.locator("#origin dd").last.inner_text() == totals


def test_captions_are_found_and_ordered_by_the_address(open_page, written):
    page = open_page(written)
    page.select_option("#order", "most")
    page.reload()
    assert shown_ids(page) == [ROWS[1]["id"], ROWS[0]["id"], ROWS[2]["id"]]
    page.fill("#search", "Soup ODILE")
    assert shown_ids(page) == [ROWS[0]["id"]]


def test_text_stays_text_in_the_shared_style(open_page, written):
    page = open_page(written)
    assert page.title() == f"What {HOSTILE} copied"
    assert page.locator("article").nth(1).locator(".spelling").inner_text() == HOSTILE
    assert page.locator("img").count() == 0
    check_shared_style(page)


@pytest.mark.parametrize(("run", "context"), [("s2vt-pointer", "The context,"), ("kavd", "The context's names,")])
def test_a_real_run_is_named_and_its_parts_are_labelled(command, open_page, tmp_path, run, context):
    command("predict", RUNS / run, NEWS, "--out", tmp_path / "p.jsonl", "--explain")
    page = open_page(tmp_path / "p.html")
    origin = page.locator("#origin dd").all_inner_texts()
    assert origin[0].startswith(f"{run},") and origin[1].startswith("news-format-1, config news-video")
    assert origin[2] == f"test, {len(ROWS)} of its {len(ROWS)} rows"
    assert page.locator(".shuffled").count() == 0
    assert "may not be allowed to pass on" in page.inner_text("#terms")

    predicted = json.loads((tmp_path / "p.jsonl").read_text().splitlines()[0])
    article = page.locator("article").first
    labels = article.locator("h4").all_inner_texts()
    assert labels[:2] == ["The model's caption", "Reference"] and labels[2].startswith(context)
    assert " ".join(article.locator(".spelling").all_inner_texts()).lower() == predicted["caption"].lower()
    assert article.locator(".reference").inner_text() == ROWS[0]["caption"]
    sources = set(article.locator(".source").evaluate_all("all => all.map(source => source.firstChild.data)"))
    assert sources and sources == set(article.locator(".copied .spelling").all_inner_texts())


def test_shuffled_inputs_are_said_to_be(command, open_page, tmp_path):
    options = ["--explain", "--shuffle-contexts", "--shuffle-videos", "--limit", 2]
    command("predict", RUNS / "s2vt-pointer", NEWS, "--out", tmp_path / "p.jsonl", *options)
    page = open_page(tmp_path / "p.html")
    assert page.locator(".shuffled b").all_inner_texts() == ["The contexts were shuffled.", "The videos were shuffled."]
    assert len(shown_ids(page)) == 2
