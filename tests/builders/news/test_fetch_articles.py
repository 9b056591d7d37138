"""`fetch_articles` with its catalogues. What becomes of each page is tested in test_saving_pages.py."""

import json
import logging

import pytest
from ctxcap.benchmark.files import value_hash
from ctxcap.builders.news.fetch import gdelt
from newsroom import GDELT_FILE, MENTIONS_FILE, article, asked, events, mentions, zipped

import ctxcap

KEY = "a-secret-key"
PAGE = article("Velmouth")
REFUSAL = [(403, {}, b"")]


@pytest.fixture(autouse=True)
def short_days(monkeypatch, request):
    """Three quarters of an hour spare most of a day's 192 requests."""
    if "whole_days" not in request.fixturenames:
        monkeypatch.setattr(gdelt, "_QUARTER_HOURS", ["000000", "121500", "130000"])


@pytest.fixture
def whole_days():
    pass


@pytest.fixture
def fetch(site, tmp_path):
    services = {f"{name}_url": f"{site.url}/{name}" for name in ("gdelt", "nyt", "wayback")}

    def run(days=("20160510",), **options):
        videos = [{"id": day, "description": "A blockade.", "tags": ["Velmouth"], "upload_date": day} for day in days]
        (tmp_path / "videos.jsonl").write_text("\n".join(map(json.dumps, videos)))
        site.requests.clear()
        return ctxcap.fetch_articles(tmp_path, **{"outlets": "127.0.0.1", "window": 0, "pause": 0} | services | options)

    return run


def nyt_path(month):
    return f"/nyt/2016/{month}.json?api-key={KEY}"


def nyt_month(*docs):
    return json.dumps({"response": {"docs": docs}}).encode()


def nyt_doc(url, day="2016-05-10"):
    return {"web_url": url, "pub_date": f"{day}T04:00:00+0000", "headline": {"main": "Velmouth"}}


@pytest.mark.slow
def test_only_likely_articles_of_the_outlets_are_downloaded_and_only_once(whole_days, site, fetch, tmp_path):
    story = f"{site.url}/news/velmouth-port"
    listed = (story, f"{story}?utm_source=feed", f"{site.url}/news/weather", "http://other.example/velmouth")
    site.pages |= {GDELT_FILE: events(*listed), "/news/velmouth-port": PAGE}
    assert fetch().downloaded == [story]
    assert asked(site, "/news") == ["/news/velmouth-port"]
    assert len(asked(site, "/gdelt")) == 2 * 96
    assert fetch().present == fetch(extractor="newspaper").present == [story]
    assert asked(site) == []

    out = ctxcap.build_news_video(tmp_path, tmp_path / "out", knowledge=None)
    assert json.loads((out / "manifest.json").read_text())["details"]["pool"] == 1


def test_refused_and_disallowed_pages_give_their_places_to_others(site, fetch):
    urls = [f"{site.url}/{name}" for name in "abcdefg"]
    site.pages |= {f"/{name}": PAGE for name in "defg"} | {"/a": REFUSAL, "/b": REFUSAL}
    site.pages |= {GDELT_FILE: events(*urls, place="Velmouth"), "/robots.txt": b"User-agent: *\nDisallow: /c"}
    result = fetch(candidates=2)
    assert result.downloaded == urls[3:5]
    assert list(result.refused) == urls[:2]
    assert not result.failed
    assert str(result).splitlines()[-1].split() == [site.url.removeprefix("http://"), "2", "2", "(40%)", *"1000"]

    again = fetch(candidates=2)
    assert (again.present, again.refused) == (result.downloaded, result.refused)
    assert asked(site) == ["/robots.txt"]


def test_a_run_stops_when_every_outlet_refuses(site, fetch):
    paths = [f"/velmouth-{number}" for number in range(30)]
    site.pages |= dict.fromkeys(paths, REFUSAL) | {GDELT_FILE: events(*(site.url + path for path in paths))}
    result = fetch(days=("20160510", "20160610"))
    assert "every outlet refuses us" in result.stopped
    assert len(asked(site, "/velmouth")) == 20
    assert not asked(site, "/gdelt/201606")


def test_the_outlets_that_forbid_data_sets_are_named_first(fetch, caplog):
    fetch(outlets="bbc,cnn,nyt")  # the local catalogue lists nothing, so no outlet is asked
    assert "bbc.co.uk, bbc.com, nytimes.com say that their text is not for building data sets" in caplog.messages[0]


def test_a_later_report_of_an_event_is_found_by_the_events_words(site, fetch):
    later, unrelated = f"{site.url}/1", f"{site.url}/2"
    site.pages |= {
        GDELT_FILE: events("http://other.example/first", place="Velmouth"),
        MENTIONS_FILE: mentions(later),
        "/gdelt/20160510121500.mentions.CSV.zip": mentions(unrelated, event=7),
        "/1": PAGE,
        "/2": PAGE,
    }
    assert fetch().downloaded == [later]


@pytest.mark.parametrize("damaged", [b"PK cut short", zipped([["too", "few", "columns"]])], ids=["zip", "columns"])
def test_a_damaged_file_is_asked_for_again_and_its_events_still_meet_their_mentions(site, fetch, tmp_path, damaged):
    site.pages |= {GDELT_FILE: damaged, MENTIONS_FILE: mentions(f"{site.url}/1"), "/1": PAGE}
    assert "20160510121500.export" in fetch().failed["GDELT, 2016-05-10"]
    site.pages[GDELT_FILE] = events("http://other.example/first", place="Velmouth")
    assert len(fetch().downloaded) == 1
    assert asked(site, "/gdelt") == [GDELT_FILE]
    assert json.loads(next(tmp_path.glob("article-cache/gdelt-*/*")).read_text())["events"] == {}


def test_a_file_that_gdelt_lacked_is_asked_for_again_only_on_request(site, fetch):
    site.pages |= {GDELT_FILE: events(), "/velmouth": PAGE}
    fetch()
    site.pages[MENTIONS_FILE] = mentions(f"{site.url}/velmouth")
    assert fetch().downloaded == []
    assert len(fetch(retry_gone=True).downloaded) == 1


def test_a_day_that_the_first_release_cached_keeps_its_articles_and_gains_the_mentions(site, fetch, tmp_path):
    folder = tmp_path / "article-cache" / f"gdelt-{value_hash(['127.0.0.1'])}"
    folder.mkdir(parents=True)
    files = [f"20160510{time}" for time in gdelt._QUARTER_HOURS]
    cached = {"format_version": 1, "files": files, "articles": {f"{site.url}/1": "velmouth"}}
    (folder / "2016-05-10.json").write_text(json.dumps(cached))
    site.pages |= {MENTIONS_FILE: mentions(f"{site.url}/velmouth"), "/1": PAGE, "/velmouth": PAGE}
    assert len(fetch().downloaded) == 2


@pytest.mark.parametrize(("status", "cause"), [(404, "no files"), (403, "HTTP 403")])
def test_a_mirror_that_gives_nothing_is_not_asked_for_every_day(site, fetch, caplog, status, cause):
    days = [f"201605{day}" for day in range(10, 30)]
    site.pages |= {f"/gdelt/{day}000000.export.CSV.zip": [(status, {}, b"")] for day in days}
    assert len(fetch(days=days).failed) == len(days)
    assert {path[7:15] for path in asked(site)} == set(days[:8])
    assert cause in caplog.text


def test_a_long_gap_in_gdelt_does_not_hide_the_days_after_it(site, fetch):
    site.pages |= {GDELT_FILE: events(), "/velmouth": PAGE}
    site.pages["/gdelt/20160529000000.export.CSV.zip"] = events(f"{site.url}/velmouth")
    assert len(fetch(days=[f"201605{day}" for day in range(10, 30)]).downloaded) == 1


@pytest.mark.parametrize("keywords", [[{"value": "Velmouth"}], {"value": "Velmouth"}])
def test_the_archive_api_adds_articles_and_its_key_stays_secret(site, fetch, tmp_path, caplog, keywords):
    caplog.set_level(logging.DEBUG)
    doc = nyt_doc(f"{site.url}/1") | {"headline": {}, "keywords": keywords}
    answer = nyt_month(doc, nyt_doc(f"{site.url}/2", "2016-05-20"))
    site.pages |= {GDELT_FILE: events(), nyt_path(5): [(200, {}, b"Oops"), (200, {}, answer)], "/1": PAGE}
    failed = fetch(nyt_key=KEY).failed
    assert list(failed) == ["New York Times, 2016-05"]
    assert fetch(nyt_key=KEY).downloaded == [doc["web_url"]]
    assert KEY not in caplog.text + str(failed)
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*.*"))


def test_an_empty_month_is_asked_for_again_even_if_the_first_release_cached_it(site, fetch, tmp_path):
    (tmp_path / "article-cache/nyt").mkdir(parents=True)
    (tmp_path / "article-cache/nyt/2016-05.json").write_text('{"format_version": 1, "days": {}}')
    site.pages |= {GDELT_FILE: events(), nyt_path(5): nyt_month(), "/1": PAGE}
    assert "no articles" in fetch(nyt_key=KEY).failed["New York Times, 2016-05"]
    site.pages[nyt_path(5)] = nyt_month(nyt_doc(f"{site.url}/1"))
    assert len(fetch(nyt_key=KEY).downloaded) == 1
    fetch(nyt_key=KEY)
    assert asked(site) == []


def test_one_months_403_loses_only_that_month(site, fetch):
    site.pages |= {nyt_path(4): REFUSAL, nyt_path(5): nyt_month(nyt_doc(f"{site.url}/1")), "/1": PAGE}
    result = fetch(days=("20160410", "20160510"), nyt_key=KEY)
    assert result.failed["New York Times, 2016-04"] == "HTTP 403"
    assert len(result.downloaded) == 1


def test_a_403_for_month_after_month_points_to_the_key(site, fetch, caplog):
    site.pages |= {nyt_path(month): REFUSAL for month in range(1, 7)}
    fetch(days=[f"20160{month}10" for month in range(1, 7)], nyt_key=KEY)
    assert len(asked(site, "/nyt")) == 4
    assert "check that the key" in caplog.text


def test_a_refused_key_is_an_error(site, fetch):
    site.pages[nyt_path(5)] = [(401, {}, b"")]
    with pytest.raises(ctxcap.InputError, match="refuses the key"):
        fetch(nyt_key=KEY)


@pytest.mark.parametrize("service", ["gdelt", "nyt", "wayback"])
def test_a_mirror_that_is_no_address_is_refused_at_once(site, fetch, service):
    with pytest.raises(ctxcap.InputError, match=f"--{service}-url"):
        fetch(**{f"{service}_url": "mirror"})
    assert asked(site) == []
