import json
import logging

import pytest
from newsroom import GDELT_FILE, events

import ctxcap

KEY = "a-secret-key"
BODY = "The port stayed shut all day, and the ferries waited outside it for the boats to move away. " * 3
PAGE = f"<html><head><title>Shut</title></head><body><article><p>{BODY}</p></article></body></html>".encode()
NYT_MONTH = f"/nyt/2016/5.json?api-key={KEY}"


@pytest.fixture
def fetch(site, tmp_path):
    video = {"id": "v", "description": "A blockade.", "tags": ["Velmouth"], "upload_date": "20160510"}
    (tmp_path / "videos.jsonl").write_text(json.dumps(video))
    services = {f"{name}_url": f"{site.url}/{name}" for name in ("gdelt", "nyt", "wayback")}

    def run(**options):
        site.requests.clear()
        return ctxcap.fetch_articles(tmp_path, outlets="127.0.0.1", window=0, pause=0, **services | options)

    return run


def asked(site):
    return [path for path, _, _ in site.requests]


def test_only_likely_articles_of_the_outlets_are_downloaded_and_only_once(site, fetch, tmp_path):
    story = f"{site.url}/news/velmouth-port"
    listed = (story, f"{story}?utm_source=feed", f"{site.url}/news/weather", "http://other.example/velmouth")
    site.pages |= {GDELT_FILE: events(*listed), "/news/velmouth-port": PAGE}
    assert fetch().downloaded == [story]
    assert [path for path in asked(site) if path.startswith("/news")] == ["/news/velmouth-port"]
    assert fetch().present == fetch(extractor="newspaper").present == [story]
    assert asked(site) == []

    out = ctxcap.build_news_video(tmp_path, tmp_path / "out", knowledge=None)
    assert json.loads((out / "manifest.json").read_text())["details"]["pool"] == 1


def test_dead_disallowed_and_busy_pages(site, fetch):
    urls = {name: f"{site.url}/{name}" for name in ("archived", "lost", "private", "busy", "broken")}
    site.pages |= {
        GDELT_FILE: events(*urls.values(), place="Velmouth"),
        "/robots.txt": b"User-agent: *\nDisallow: /private",
        f"/wayback/20160510235959id_/{urls['archived']}": PAGE,
        "/private": PAGE,
        "/busy": [(429, {"Retry-After": "1"}, b""), (200, {}, PAGE)],
        "/broken": [(500, {}, b"")],
    }
    result = fetch()
    assert set(result.downloaded) == {urls["archived"], urls["busy"]}
    assert (set(result.skipped), list(result.failed)) == ({urls["lost"], urls["private"]}, [urls["broken"]])
    assert not any(path.endswith("/private") for path in asked(site))
    first, second = (time for path, time, _ in site.requests if path == "/busy")
    assert second - first >= 1

    site.pages["/broken"] = PAGE
    assert fetch().downloaded == [urls["broken"]]
    assert set(asked(site)) == {"/robots.txt", "/broken"}


def test_a_damaged_file_is_asked_for_again(site, fetch):
    whole = events(f"{site.url}/velmouth")
    site.pages |= {GDELT_FILE: whole[:40], "/gdelt/20160510000000.export.CSV.zip": events(), "/velmouth": PAGE}
    assert "not a whole zip" in fetch().failed["GDELT, 2016-05-10"]
    site.pages[GDELT_FILE] = whole
    assert len(fetch().downloaded) == 1
    assert [path for path in asked(site) if path.startswith("/gdelt")] == [GDELT_FILE]


@pytest.mark.parametrize("keywords", [[{"value": "Velmouth"}], {"value": "Velmouth"}])
def test_the_archive_api_adds_articles_and_its_key_stays_secret(site, fetch, tmp_path, caplog, keywords):
    caplog.set_level(logging.DEBUG)
    doc = {"web_url": f"{site.url}/1", "pub_date": "2016-05-10T04:00:00+0000", "headline": {}, "keywords": keywords}
    answer = json.dumps({"response": {"docs": [doc, doc | {"web_url": f"{site.url}/2", "pub_date": "2016-05-20"}]}})
    site.pages |= {GDELT_FILE: events(), NYT_MONTH: [(200, {}, b"Oops"), (200, {}, answer.encode())], "/1": PAGE}
    failed = fetch(nyt_key=KEY).failed
    assert list(failed) == ["New York Times, 2016-05"]
    assert fetch(nyt_key=KEY).downloaded == [doc["web_url"]]
    assert KEY not in caplog.text + str(failed)
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*.*"))


def test_a_refused_key_is_an_error(site, fetch):
    site.pages[NYT_MONTH] = [(401, {}, b"")]
    with pytest.raises(ctxcap.InputError, match="refuses the key"):
        fetch(nyt_key=KEY)
