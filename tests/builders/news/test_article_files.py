"""Each file of the article folder is read or named, and each article has its day or its reason."""

import bz2
import gzip
import io
import json
import lzma

import pytest
from ctxcap.builders.base import Build
from ctxcap.builders.news.articles import read_articles
from ctxcap.builders.news.pages import read_page
from ctxcap.builders.workspace import workspace
from hypothesis import given, settings
from hypothesis import strategies as st
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import ctxcap

BODY = "The mill stood still again, as it has since 2 February 2015, and the bakers waited outside it for flour. " * 3
ROW = {"text": "The mill stood still.", "date": "2016-05-09"}
LINES = (json.dumps(ROW) + "\n").encode()


def page(head='<meta name="date" content="2016-05-09">', byline=""):
    story = f"<article><h1>Mill</h1>{byline}<p>{BODY}</p></article>"
    return f"<html><head><title>Mill</title>{head}</head><body>{story}</body></html>".encode()


def warc(count=3, *, compressed=False, body=None, http=(), **fields):
    file = io.BytesIO()
    writer = WARCWriter(file, gzip=compressed)
    for number in range(count):
        headers = StatusAndHeaders("200 OK", [("Content-Type", "text/HTML"), *http], "HTTP/1.1")
        payload = io.BytesIO(body or page())
        url = f"http://mill.example/{number}"
        writer.write_record(
            writer.create_warc_record(url, "response", payload, http_headers=headers, warc_headers_dict=fields)
        )
    return file.getvalue()


def read(folder, name, data):
    path = folder / "raw/articles" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    with workspace(folder / "out", "news-video", folder / "raw") as work:
        build = Build(folder / "raw", work)
        return read_articles(build, "trafilatura"), build.dropped


TABLES = {
    "a.jsonl.gz": gzip.compress(LINES),
    "a.JSON.BZ2": bz2.compress(LINES),
    "a.ndjson.xz": lzma.compress(LINES),
    "unpacked by a browser.jsonl.gz": LINES,
    "packed.jsonl": gzip.compress(LINES),
    "a.csv": b"Articles\r\n\r\nDate;Text\r\n9 May 2016;The mill stood still.\r\n",
    "a.tsv.gz": gzip.compress(b"date\ttext\n20160509\tThe mill stood still.\n"),
    "other names.json": b'{"maintext": ["The mill stood still."], "date_publish": "2016-05-09 08:00:00"}',
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_read_however_it_is_packed(tmp_path, name):
    [article], dropped = read(tmp_path, name, TABLES[name])
    assert (article.text, article.day.isoformat(), dropped) == (ROW["text"], ROW["date"], [])


ARCHIVES = {
    "a.warc": warc(),
    "each record.warc.gz": warc(compressed=True),
    "as a whole.warc.gz": gzip.compress(warc()),
    "a.warc.xz": lzma.compress(warc()),
    "encoded.warc": warc(body=gzip.compress(page()), http=[("Content-Encoding", "gzip")]),
    "chunked.warc": warc(
        body=b"%x\r\n%s\r\n0\r\n\r\n" % (len(page()), page()), http=[("Transfer-Encoding", "chunked")]
    ),
}


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_archive_is_read_however_it_is_packed(tmp_path, name):
    articles, dropped = read(tmp_path, name, ARCHIVES[name])
    assert ([article.text for article in articles], dropped) == ([f"Mill\n{BODY.strip()}"] * 3, [])


@settings(max_examples=40)
@given(name=st.sampled_from(list(ARCHIVES)[:4]), share=st.floats(0, 0.999))
def test_a_truncated_archive_is_named_and_gives_only_whole_pages(tmp_path_factory, name, share):
    data = ARCHIVES[name]
    cut = int(len(data) * share)
    articles, dropped = read(tmp_path_factory.mktemp("cut"), name, data[:cut])
    assert all(article.text == f"Mill\n{BODY.strip()}" for article in articles)
    is_between_records = cut and data[cut:].startswith((b"WARC/", b"\x1f\x8b\x08"))
    assert [(each.item, each.reason) for each in dropped] == (
        [] if is_between_records else [(f"articles/{name}", "damaged file")]
    )


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.pdf", b"%PDF", "unread file"),
        ("deep/a.zip", b"PK", "unread file"),
        ("a.jsonl.zst", b"(\xb5/\xfd", "unread file"),
        ("list.csv", b"link,seen\nhttp://mill.example,yes\n", "unread file"),
        ("settings.json", b'{"depth": 2}', "unread file"),
        ("a.html.gz", gzip.compress(page())[:-30], "damaged file"),
        ("a.warc", page(), "damaged file"),
        ("a.warc", warc(1, **{"WARC-Truncated": "length"}), "cut short"),
        ("a.warc", warc(1, http=[("Content-Length", "90000")]), "cut short"),
        ("a.html", page(head=""), "no date"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_read_is_named(tmp_path, name, data, reason):
    articles, [dropped] = read(tmp_path, name, data)
    assert (articles, dropped.reason) == ([], reason)
    assert f"articles/{name}" in dropped.item + dropped.detail


def test_a_packed_table_that_is_damaged_is_refused_by_its_own_name(tmp_path):
    with pytest.raises(ctxcap.InputError, match=r"a\.jsonl\.gz cannot be unpacked"):
        read(tmp_path, "a.jsonl.gz", gzip.compress(LINES)[:-9])
    with pytest.raises(ctxcap.InputError, match=r"a\.jsonl\.gz: line 2 is not valid JSON"):
        read(tmp_path, "a.jsonl.gz", gzip.compress(LINES + LINES[:20]))


@pytest.mark.parametrize("spelling", ["5/9/16", "May 2016", "yesterday"])
def test_an_unclear_date_costs_that_article_alone(tmp_path, spelling):
    articles, [dropped] = read(tmp_path, "a.jsonl", LINES + json.dumps({"text": "Rain.", "date": spelling}).encode())
    assert [article.text for article in articles] == [ROW["text"]]
    assert (dropped.item, dropped.reason) == ("articles/a.jsonl, line 2", "unclear date")
    assert spelling in dropped.detail


def json_ld(published):
    fields = {"@type": "NewsArticle", "dateModified": "2017-01-05", "datePublished": published}
    return f'<script type="application/ld+json">{json.dumps(fields)}</script>'


MODIFIED = '<meta property="article:modified_time" content="2017-01-05">'


@pytest.mark.parametrize(
    ("head", "byline"),
    [
        ('<meta name="pub_date" content="9-May-2016">', ""),
        ('<meta name="DC.date.issued" content="1462790000">', ""),
        (json_ld("Mon, 09 May 2016 23:30:00 EST"), ""),
        ('<link rel="canonical" href="http://mill.example/2016/may/09/mill">', ""),
        ("", '<span itemprop="datePublished" content="2016-05-09"></span>'),
        (MODIFIED, '<time datetime="2016-05-09T09:00">Monday</time>'),
        (MODIFIED, "<p>Posted on May 9th, 2016 by Ann</p>"),
        ("", "<p>9 May 2016</p>"),
        ("", "<p>VELMOUTH, May 9, 2016 - The bakers of the town have had no flour for a week now.</p>"),
        ('<meta name="date" content="05/09/2016">', "<p>Monday 9 May 2016</p>"),
        ('<meta name="date" content="1970-01-01">', "<p>May 9, 2016</p>"),
        ("", '<time datetime="05/09/2016">May 9, 2016</time>'),
    ],
)
def test_a_date_is_taken_wherever_pages_put_it(head, byline):
    assert read_page(page(head, byline), None, "trafilatura").date == "2016-05-09"


@settings(max_examples=40)
@given(
    day=st.dates().map(lambda day: day.replace(year=2016)),
    form=st.sampled_from(["%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%m-%d-%Y", "%m/%d/%y"]),
    place=st.sampled_from(['<meta name="date" content="{}">', '<span class="date">{}</span>', "<p>Published {}</p>"]),
)
def test_a_numeric_date_is_read_rightly_or_not_at_all(day, form, place):
    found = read_page(page(MODIFIED, place.format(day.strftime(form))), None, "trafilatura")
    if day.day > 12 or day.day == day.month:
        assert found.date == day.isoformat()
    else:
        assert found.date is None
        assert "ambiguous" in found.date_doubt


def test_a_month_without_a_day_is_not_completed():
    assert read_page(page('<meta name="date" content="2016-05">'), None, "trafilatura").date is None


def test_a_build_warns_and_a_replay_keeps_an_article_whose_date_the_manifest_gives(tmp_path, caplog):
    raw = tmp_path / "raw"
    read(tmp_path, "a.html", page())
    video = {"id": "v", "title": "Bread", "description": "No bread today.", "tags": ["mill"], "date": "2016-05-09"}
    (raw / "videos.jsonl").write_text(json.dumps(video))
    first = ctxcap.build_news_video(raw, tmp_path / "first", knowledge=None)
    read(tmp_path, "a.html", page('<meta name="date" content="09/05/2016">'))
    assert ctxcap.verify_dataset(ctxcap.build_from_manifest(first, raw, tmp_path / "again"), against=first).ok
    ctxcap.build_news_video(raw, tmp_path / "anew", knowledge=None)
    assert "'09/05/2016' is ambiguous" in caplog.text
