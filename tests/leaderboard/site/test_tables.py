import csv
import re

import lxml.html
import pytest
from ctxcap.benchmark.dataset.folder import open_split
from locations import DATA
from markdown_it import MarkdownIt

from ctxcap import add_entry, build_leaderboard, init_leaderboard

MODEL = "=1+1 | <b>x</b>\n# [a](javascript:b) *c*"
AUTHORS = '@d;=e, "f" www.g.example'


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    dataset = DATA / "format-1"
    board = init_leaderboard(tmp_path_factory.mktemp("board"), dataset, metrics=["rouge_l"])
    captions = {row["id"]: "Odile waits." for row in open_split(dataset).rows("id")}
    about = {"dataset": dataset, "authors": AUTHORS, "saw": "none"}
    add_entry(board, captions, name="odd", model=MODEL, link="https://lab.example/a_(b)|<c>", **about)
    add_entry(board, captions, model="Constant", control="It writes one sentence.", **about)
    build_leaderboard(board, dataset=dataset)
    return board / "site"


def test_markdown_keeps_submitted_text_as_text_and_controls_apart(tables):
    page = lxml.html.fromstring(MarkdownIt("js-default").render((tables / "leaderboard.md").read_text()))
    cells = [cell.text_content() for cell in page.xpath("(//tbody/tr)[1]/td")]
    assert cells[:3] == ["1", MODEL.replace("\n", " "), AUTHORS]
    assert page.xpath("//a/@href") == ["https://lab.example/a_%28b%29%7C%3Cc%3E"]
    assert page.xpath("//h2[.='Controls']/following::td[1]/text()") == ["Constant"]
    assert "cannot be compared" in page.text_content()


def test_csv_has_no_formula_and_gives_a_control_no_rank(tables):
    text = (tables / "leaderboard.csv").read_text("utf-8-sig")
    entry, control = csv.DictReader(text.splitlines())
    assert entry["model"].startswith("'=1+1")
    assert not re.search(r'[,;]"?[=@]', text)
    assert (entry["rank"], control["track"], control["rank"]) == ("1", "control", "")
    assert (control["rouge_l"], control["length"]) == (entry["rouge_l"], "2.0")
