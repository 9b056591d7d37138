import io
import json
import shutil

import datasets
import pyarrow
import pyarrow.parquet
import pytest
from ctxcap.builders.news.splits import split_by_id
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import ctxcap

CAPTION = "Fishermen block the port of Velmouth as talks over quotas fail."
VIDEO = {"id": "v", "title": "Quota row", "description": CAPTION, "tags": ["ports"], "upload_date": "20160510"}
BODY = "The port stayed shut all day, and the ferries waited outside it for the boats of Velmouth to move away. " * 3
PAGE = f"""<html><head><title>Shut</title><meta property="article:published_time" content="2016-05-10"></head>
<body><article><p>{BODY}</p></article></body></html>""".encode()


def write_lines(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def rows_of(folder):
    splits = datasets.load_dataset(str(folder), "news-video")
    return {row["id"]: row | {"split": split} for split, rows in splits.items() for row in rows}


def manifest_of(folder):
    return json.loads((folder / "manifest.json").read_text())


def article(name, text, day=10):
    return {"id": name, "text": text, "date": f"2016-05-{day:02d}"}


@pytest.fixture
def build(tmp_path):
    def run(videos, pool=(), knowledge=None, **options):
        write_lines(tmp_path / "raw/videos.jsonl", videos)
        write_lines(tmp_path / "raw/articles/pool.jsonl", pool)
        return rows_of(ctxcap.build_news_video(tmp_path / "raw", tmp_path / "out", knowledge=knowledge, **options))

    return run


def test_articles_are_near_in_date_distinct_and_free_of_the_description(build):
    pool = [
        article("same-day", "The port is shut and the ferries wait at sea."),
        article("copy", "The port is shut and the ferries wait at sea. Corrected, and sent again.", 11),
        article("earlier", "A port prepares for trouble with its fleet.", 7),
        article("too-late", "Port, port, port.", 14),
        article("wire", f"Port news. {CAPTION.upper()}"),
        article("reworded", "Fishermen block the port of Velmouth as talks collapse."),
        article("by-title", "New quota rules were published."),
    ]
    row = build([VIDEO], pool)["v"]
    assert (row["article_urls"], row["article_dates"]) == (["same-day", "earlier"], ["2016-05-10", "2016-05-07"])
    assert "by-title" in build([VIDEO], pool, query="tags+title")["v"]["article_urls"]
    assert build([VIDEO], pool[::-1], articles=1)["v"]["article_urls"] == ["same-day"]


def test_every_dropped_video_has_its_reason(build, tmp_path):
    changes = {
        "long": {"duration": 121},
        "two-minutes": {"duration": "2:00"},
        "graphic": {"title": "Videographic: quotas"},
        "silent": {"description": "Subscribe: http://wire.example"},
    }
    (tmp_path / "raw/videos").mkdir(parents=True)
    (tmp_path / "raw/videos/vid.cut.info.json").write_text('{"id": "cu')
    (tmp_path / "raw/urls.txt").write_text("AAAAAAAAAAA\n")
    rows = build([VIDEO, *(VIDEO | change | {"id": key} for key, change in changes.items())], allow_leaks=True)
    assert {key: row["contexts"] for key, row in rows.items()} == {"v": [], "two-minutes": []}
    assert {dropped["item"]: dropped["reason"] for dropped in manifest_of(tmp_path / "out")["dropped"]} == {
        "long": "too long",
        "graphic": "videographic",
        "silent": "no caption",
        "cut": "unreadable",
        "AAAAAAAAAAA": "not fetched",
    }


@pytest.mark.parametrize("extractor", ["trafilatura", "newspaper"])
@pytest.mark.parametrize("name", ["a.parquet", "a.HTML", "a.warc.gz"])
def test_each_kind_of_article_file(build, tmp_path, name, extractor):
    path = tmp_path / "raw/articles/deep" / name
    path.parent.mkdir(parents=True)
    if name == "a.parquet":
        pyarrow.parquet.write_table(pyarrow.table({"Title": ["Shut"], "Text": [BODY], "Date": ["10 May 2016"]}), path)
    elif name == "a.HTML":
        path.write_bytes(PAGE)
    else:
        with path.open("wb") as file:
            writer, headers = WARCWriter(file), StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
            record = writer.create_warc_record("http://a.example/1", "response", io.BytesIO(PAGE), http_headers=headers)
            writer.write_record(record)
    row = build([VIDEO], extractor=extractor)["v"]
    assert (row["contexts"], row["article_dates"]) == ([f"Shut\n{BODY.strip()}"], ["2016-05-10"])


def test_bad_input_leaves_the_earlier_dataset(build, tmp_path):
    before = build([VIDEO])
    with pytest.raises(ctxcap.InputError, match=r"pool\.jsonl: line 1 is not an object"):
        build([VIDEO], ["A port."])
    with pytest.raises(ctxcap.InputError, match="comes twice"):
        build([VIDEO, VIDEO | {"title": "Another"}])
    assert rows_of(tmp_path / "out") == before


def test_a_chronological_split_and_the_groups_that_cross_it(build, tmp_path):
    videos = [VIDEO | {"id": f"v{day}", "upload_date": f"201605{day}"} for day in (10, 11, 12)]
    rows = build(videos, split_by="date", split_dates=("2016-05-11", "12 May 2016"), allow_leaks=True)
    assert [(row["split"], row["group"]) for row in rows.values()] == [
        (split, "v10") for split in ("train", "validation", "test")
    ]
    assert "| Groups that cross splits | 1 |" in (tmp_path / "out/README.md").read_text()


@pytest.mark.slow
def test_vanished_videos_change_no_other(demo, tmp_path):
    raw = shutil.copytree(demo / "news-raw", tmp_path / "raw")
    for path in sorted(raw.glob("videos/*.info.json"))[::10]:
        path.unlink()
    whole, fewer = rows_of(demo / "news-video"), rows_of(ctxcap.build_news_video(raw, tmp_path / "out", knowledge=None))
    assert 0.85 < len(fewer) / len(whole) < 0.95
    for key, row in fewer.items():
        assert (row["split"], row["contexts"]) == (whole[key]["split"], whole[key]["contexts"])


def test_in_the_sample_articles_have_the_names_and_never_the_caption(demo):
    for row in rows_of(demo / "news-video").values():
        assert row["tags"][0] in row["caption"]
        assert row["tags"][0] in row["contexts"][0]
        assert not any(row["caption"] in context for context in row["contexts"])
    assert ctxcap.frames(row, demo / "news-raw", count=2).shape[0] == 2
    assert ctxcap.load_inputs(demo / "news-video").column_names == ["id", "contexts"]


class Keywords:
    version = "keywords-1"

    def __init__(self):
        self.seen = []

    def extract(self, texts):
        self.seen += texts
        kinds = {"block": "Demonstrate", "shelled": "Attack"}
        return [
            {
                "entities": [{"text": "Velmouth", "type": "LOC"}] * text.count("Velmouth"),
                "events": [{"type": kinds[word], "trigger": word, "arguments": []} for word in kinds if word in text],
            }
            for text in texts
        ]


def test_knowledge_is_extracted_once_and_the_gate_knows_training_types_only(build, tmp_path):
    train, test = (next(f"v{n}" for n in range(99) if split_by_id(f"v{n}") == split) for split in ("train", "test"))
    videos = [VIDEO | {"id": train}, VIDEO | {"id": test, "upload_date": "20160520"}]
    pool = [article("a", "Boats block a port at Velmouth, near Velmouth."), article("b", "A port was shelled.", 20)]
    extractor = Keywords()
    build(videos, pool, extractor, allow_leaks=True)
    rows = build(videos, pool, extractor, allow_leaks=True)
    assert len(extractor.seen) == 3
    assert manifest_of(tmp_path / "out")["details"]["gate_types"] == ["Demonstrate", "LOC"]
    assert (rows[train]["knowledge_gate"], rows[test]["knowledge_gate"]) == ([1, 1], [0, 0])
    assert rows[train]["context_entities"] == [{"context": 0, "text": "Velmouth", "type": "LOC", "subtype": None}]
    assert [event["type"] for event in rows[test]["caption_events"]] == ["Demonstrate"]
    assert "| Caption's entities in its articles | 50.0% | 70.6% |" in (tmp_path / "out/README.md").read_text()
    inputs = ctxcap.load_inputs(tmp_path / "out").column_names
    assert inputs == ["id", "contexts", "context_entities", "context_events", "knowledge_gate"]
