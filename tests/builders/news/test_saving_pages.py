"""What becomes of a page: saved, refused, dead, or found in the Wayback Machine."""

import gzip
import json
import socket
from datetime import date
from urllib.parse import quote, urlencode

import pytest
from ctxcap.benchmark.files import value_hash
from ctxcap.builders.download.options import FetchOptions
from ctxcap.builders.news.fetch.saving import PageSaver
from ctxcap.builders.news.outlets import article_key
from newsroom import article, asked

PATH = "/news/port-shut-36251234"
PAGE = article("Velmouth")
ARCHIVED = {"Memento-Datetime": "Tue, 10 May 2016 22:00:00 GMT"}
PROSE = "Our journalism is made by people in many countries, and there is more of it every day of the week. " * 12


def page(title, text=PROSE):
    return f"<html><head><title>{title}</title></head><body><div><p>{text}</p></div></body></html>".encode()


def redirect(location, headers=None):
    return [(302, {"Location": location, **(headers or {})}, b"")]


@pytest.fixture
def url(site):
    return site.url + PATH


@pytest.fixture
def save(site, tmp_path):
    def run(*paths, wayback_url=f"{site.url}/web", retry_gone=False):
        site.requests.clear()
        options = FetchOptions(retry_gone=retry_gone, pause=0, wayback_url=wayback_url)
        pages = PageSaver(tmp_path, "trafilatura", [], options)
        for path in paths or [PATH]:
            pages.save(site.url + path, date(2016, 5, 10))
        return pages.result

    return run


def saved(raw):
    return [json.loads(path.read_text())["text"] for path in raw.glob("articles/fetched/*")]


def capture(url, timestamp="20160510235959"):
    return f"/web/{timestamp}id_/{url}"


def index(url, *timestamps):
    query = {"url": url, "output": "json", "fl": "timestamp", "filter": "statuscode:200", "collapse": "digest"}
    rows = [["timestamp"], *([timestamp] for timestamp in timestamps)] if timestamps else []
    return {f"/cdx/search/cdx?{urlencode(query)}": json.dumps(rows).encode()}


def test_dead_disallowed_and_busy_pages(site, save):
    site.pages |= {
        "/robots.txt": b"User-agent: *\nDisallow: /private",
        capture(f"{site.url}/archived"): PAGE,
        "/private": PAGE,
        "/busy": [(429, {"Retry-After": "1"}, b""), (200, {}, PAGE)],
        "/broken": [(500, {}, b"")],
    }
    paths = ("/archived", "/lost", "/private", "/busy", "/broken")
    result = save(*paths)
    assert result.downloaded == [f"{site.url}/archived", f"{site.url}/busy"]
    assert list(result.skipped) == [f"{site.url}/lost", f"{site.url}/private"]
    assert list(result.failed) == [f"{site.url}/broken"]
    assert not any(path.endswith("/private") for path in asked(site))
    first, second = (time for path, time, _ in site.requests if path == "/busy")
    assert second - first >= 1

    site.pages["/broken"] = PAGE
    assert save(*paths).downloaded == [f"{site.url}/broken"]
    assert set(asked(site)) == {"/robots.txt", "/broken"}


@pytest.mark.parametrize("status", [401, 402, 403, 451])
def test_a_refusal_is_final_and_is_not_worked_around(site, save, url, status):
    site.pages |= {PATH: [(status, {}, PAGE)], capture(url): PAGE}
    assert save().refused == {url: f"HTTP {status}"}
    assert asked(site) == ["/robots.txt", PATH]
    site.pages[PATH] = PAGE
    assert save().refused == {url: f"HTTP {status}"}
    assert asked(site) == []
    assert save(retry_gone=True).downloaded == [url]


@pytest.mark.parametrize(
    ("location", "body"),
    [
        ("/auth/login?URI=x", article("Members")),
        ("/v2/collectConsent?sessionId=1", article("Members")),
        ("/cookie-notice", article("Members")),
        (f"/subscribe{PATH}", article("Members")),
        (f"/gate?back={quote(PATH, safe='')}", article("Members")),
        ("/welcome", page("Welcome")),
        (None, page("Log in - The Velmouth Herald")),
        (None, page("Just a moment...")),
        (None, page("Port shut", "The port stayed shut all day. Subscribe now to continue reading.")),
        (None, page("The Herald", "We and our partners use cookies to store and read information on your device.")),
    ],
    ids=range(10),
)
def test_a_wall_is_not_saved_and_a_later_run_gets_the_article(site, save, url, tmp_path, location, body):
    site.pages |= {PATH: redirect(location), location: body} if location else {PATH: body}
    site.pages[capture(url)] = PAGE
    assert list(save().refused) == [url]
    assert saved(tmp_path) == []
    site.pages[PATH] = PAGE
    assert save().downloaded == [url]


@pytest.mark.parametrize(
    ("location", "body"),
    [
        (f"/world{PATH}/index.html", page("Port shut")),
        ("/stories/36251234/age-of-consent-raised", page("Age of consent raised")),
        ("/articles/c4x9", PAGE),
        (None, page("Access denied to inspectors - The Herald")),
        (None, page("Sites in the dock", f"“We use cookies”, they say, and “log in to continue”. {PROSE}")),
    ],
    ids=range(5),
)
def test_a_moved_article_or_one_about_walls_is_saved(site, save, url, location, body):
    site.pages |= {PATH: redirect(location), location: body} if location else {PATH: body}
    assert save().downloaded == [url]


@pytest.mark.parametrize(
    ("location", "body"),
    [
        ("/", article("Today")),
        ("/news/", article("Today")),
        ("/errors/404.html", article("Today")),
        (None, page("Page not found | The Herald")),
        (None, page("Sorry", "The page you were looking for could not be found. Try a search instead.")),
    ],
    ids=range(5),
)
def test_a_front_page_or_error_page_leads_to_the_archive_but_is_not_final(site, save, url, tmp_path, location, body):
    site.pages |= {PATH: redirect(location), location: body} if location else {PATH: body}
    assert "no copy" in save().skipped[url]
    site.pages[capture(url)] = PAGE
    save()
    assert [text.split(",")[0] for text in saved(tmp_path)] == ["Velmouth"]


def test_a_page_without_text_is_asked_for_again(site, save, url):
    site.pages[PATH] = b"<html><body><script>start()</script></body></html>"
    assert save().skipped == {url: "it has no text"}
    site.pages[PATH] = PAGE
    assert save().downloaded == [url]


def test_a_redirect_to_nonsense_is_no_crash(site, save, url):
    site.pages[PATH] = redirect("http://[")
    assert list(save().skipped) == [url]


@pytest.mark.parametrize(
    "nearest",
    [
        [(429, ARCHIVED | {"Retry-After": "3600"}, b"")],
        [(404, ARCHIVED, b"")],
        [(403, ARCHIVED, b"")],
        [(503, ARCHIVED, b"")],
        [(200, ARCHIVED, page("Log in"))],
        [(200, {"X-Archive-Wayback-Runtime-Error": "No such record"}, article("Archive"))],
        redirect("/web/20160510220000id_/http://127.0.0.1/never-captured", ARCHIVED),
    ],
    ids=["429", "404", "403", "503", "wall", "playback", "redirect"],
)
def test_a_bad_capture_leads_to_the_next_nearest_and_leaves_the_archive_on(site, save, url, tmp_path, nearest):
    site.pages |= index(url, "20120101000000", "20160601000000", "20190101000000") | {
        capture(url): nearest,
        capture(url, "20160601000000"): [(200, ARCHIVED, PAGE)],
        capture(f"{site.url}/other"): [(200, ARCHIVED, PAGE)],
    }
    assert save(PATH, "/other").downloaded == [url, f"{site.url}/other"]
    assert asked(site).count(capture(url)) == 1
    assert all(text.startswith("Velmouth") for text in saved(tmp_path))


def test_a_page_is_dead_only_once_the_archives_index_says_so(site, save, url):
    site.pages[capture(url)] = [(404, ARCHIVED, b"")]
    assert "could not be listed" in save().failed[url]
    site.pages |= index(url)
    assert "no copy" in save().skipped[url]
    assert "no copy" in save().skipped[url]
    assert asked(site) == []
    site.pages[capture(url)] = PAGE
    assert save(retry_gone=True).downloaded == [url]


def test_the_archives_own_429_turns_it_off_and_marks_nothing_dead(site, save, url):
    site.pages |= {capture(url): [(429, {}, b"")], capture(f"{site.url}/other"): PAGE}
    assert all("throttling" in why for why in save(PATH, "/other").failed.values())
    assert capture(f"{site.url}/other") not in asked(site)
    site.pages[capture(url)] = PAGE
    assert len(save(PATH, "/other").downloaded) == 2


def test_an_archive_that_refuses_connections_is_left_alone_and_marks_nothing_dead(site, save, url, caplog):
    with socket.socket() as closed:  # bound, so that the port is ours, but not listening
        closed.bind(("127.0.0.1", 0))
        result = save(PATH, "/other", wayback_url=f"http://127.0.0.1:{closed.getsockname()[1]}/web")
    assert ["refuses connections" in why for why in result.failed.values()] == [True, True]
    assert len(caplog.messages) == 1
    site.pages[capture(url)] = PAGE
    assert save().downloaded == [url]


def test_an_archive_that_fails_for_every_page_is_left_alone(site, save):
    paths = [f"/{number}" for number in range(15)]
    site.pages |= {capture(site.url + path): [(403, {}, b"")] for path in paths}
    assert len(save(*paths).failed) == 15
    assert len(asked(site, "/web")) == 10


def test_what_the_first_release_left_is_kept_if_good_and_asked_for_again_if_not(site, save, tmp_path):
    cache, articles = tmp_path / "article-cache/pages", tmp_path / "articles/fetched"
    cache.mkdir(parents=True)
    articles.mkdir(parents=True)
    names = {path: value_hash(article_key(site.url + path)) for path in ("/good", "/wall", "/dead")}
    for path, title in (("/good", "Port shut"), ("/wall", "Log in - The Herald")):
        stored = {"url": site.url + path, "date": "2016-05-10", "title": title, "text": PROSE}
        stored |= {"format_version": 1, "extractor": "trafilatura"}
        (articles / f"{names[path]}.jsonl").write_text(json.dumps(stored))
        (cache / f"{names[path]}.html.gz").write_bytes(gzip.compress(page(title)))
    (cache / f"{names['/dead']}.dead").write_text(f"{site.url}/dead")
    site.pages |= {"/wall": [(403, {}, b"")], capture(f"{site.url}/dead"): PAGE}
    result = save(*names)
    assert result.present == [f"{site.url}/good"]
    assert result.downloaded == [f"{site.url}/dead"]
    assert list(result.refused) == [f"{site.url}/wall"]
    assert len(saved(tmp_path)) == 2
