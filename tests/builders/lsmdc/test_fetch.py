import hashlib
from itertools import pairwise

import pytest
from ctxcap.builders.lsmdc import fetch
from invented import invent, screenplay

from ctxcap import InputError, fetch_scripts

PAGE = f'<td class="scrtext"><pre>Café\n{screenplay(invent(scenes=2))}</pre></td>'.encode("cp1252")


@pytest.fixture
def run(site, tmp_path):
    """Fetch films by id from paths on the local site."""

    def run(pause=0, **paths):
        (tmp_path / "list.csv").write_text("".join(f'{film},"{site.url}{path}"\n' for film, path in paths.items()))
        return fetch_scripts(tmp_path / "raw", links=tmp_path / "list.csv", pause=pause)

    return run


def paths(site):
    return [path for path, _, _ in site.requests]


def test_pages_are_saved_as_served_once_each_with_pauses(run, site, tmp_path):
    site.pages = {"/a,-The.html": PAGE, "/old": [(301, {"Location": "/b"}, b"")], "/b": PAGE}
    assert run(0.05, A1="/a,-The.html", A2="/a,-The.html", B="/old").downloaded == ["A1", "A2", "B"]
    assert {path.read_bytes() for path in (tmp_path / "raw/scripts").iterdir()} == {PAGE}
    assert paths(site) == ["/robots.txt", "/a,-The.html", "/old", "/b"]
    assert all(later[1] - earlier[1] >= 0.05 for earlier, later in pairwise(site.requests))
    assert site.requests[0][2].startswith("ctxcap/")


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ([(404, {}, b"")], "HTTP 404"),
        ([(500, {}, b"")], "HTTP 500"),
        (b"<html><body>No such script</body></html>", "without a screenplay"),
        ([(200, {"Content-Length": 99_999}, PAGE)], "connection failed"),
        (b"a" * 5_000_001, "over 5 MB"),
        ([(302, {"Location": "/bad"}, b"")], "too many redirects"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_saves_nothing_and_a_rerun_fetches_only_that(run, site, tmp_path, answer, reason):
    site.pages = {"/bad": answer, "/good": PAGE}
    assert reason in run(Bad="/bad", Good="/good").failed["Bad"]
    assert [path.name for path in (tmp_path / "raw/scripts").iterdir()] == ["Good.html"]
    site.pages["/bad"], site.requests = PAGE, []
    assert run(Bad="/bad", Good="/good") == fetch.FetchResult(["Bad"], ["Good"], {})
    assert "/good" not in paths(site)


def test_robots_txt_is_obeyed(run, site):
    site.pages = {"/robots.txt": b"User-agent: *\nDisallow: /no\n", "/no": PAGE, "/yes": PAGE}
    assert "robots.txt" in run(No="/no", Yes="/yes").failed["No"]
    assert paths(site) == ["/robots.txt", "/yes"]


def test_retry_after_is_waited_for(run, site):
    site.pages = {"/a": [(429, {"Retry-After": 1}, b""), (200, {}, PAGE)]}
    assert run(A="/a").downloaded == ["A"]
    assert site.requests[2][1] - site.requests[1][1] >= 1


@pytest.mark.parametrize("pages", [{"/a": [(503, {"Retry-After": 3600}, b"")]}, {"/robots.txt": [(500, {}, b"")]}])
def test_a_site_in_trouble_is_left_alone(run, site, pages):
    site.pages = {"/b": PAGE, **pages}
    assert list(run(A="/a", B="/b").failed) == ["A", "B"]
    assert "/b" not in paths(site)


def test_a_site_that_refuses_every_page_is_not_asked_for_the_rest(run, site):
    films = {f"F{number}": f"/{number}" for number in range(15)}
    site.pages = {path: [(403, {}, b"")] for path in films.values()}
    assert "10 times in a row, the last with HTTP 403" in run(**films).failed["F14"]
    assert paths(site) == ["/robots.txt", *list(films.values())[:10]]


def test_the_upstream_list_is_checked_against_its_hash(site, tmp_path, monkeypatch, caplog):
    links = f'0013_Halloween,"{site.url}/a"\n'.encode()
    site.pages = {"/links.csv": links, "/a": PAGE}
    monkeypatch.setenv("CTXCAP_GITHUB_URL", site.url)
    monkeypatch.setitem(vars(fetch.PAPER_LINKS), "folder", ".")
    with pytest.raises(InputError, match="SHA-256 differs"):
        fetch_scripts(tmp_path, pause=0)
    monkeypatch.setitem(vars(fetch.PAPER_LINKS), "sha256", hashlib.sha256(links).hexdigest())
    assert fetch_scripts(tmp_path, pause=0).downloaded == ["0013_Halloween"]
    assert "the 2018 film" in caplog.text


def test_a_film_id_cannot_be_a_path(run, site):
    with pytest.raises(InputError, match="line 1"):
        run(**{"../outside": "/a"})
    assert not site.requests


def test_the_command_reads_a_resaved_list_and_fails_with_the_next_step(cli, site, tmp_path):
    site.pages = {"/a,b": PAGE}
    (tmp_path / "list.csv").write_text(f"Film;Link\r\n\r\nA;{site.url}/a,b;\r\nB;{site.url}/b\r\n", encoding="utf-16")
    done = cli("fetch", "scripts", tmp_path, "--links", tmp_path / "list.csv", "--pause", 0, ok=False)
    assert done.stdout == "1 downloaded, 0 already there, 1 failed.\n"
    assert f"B: {site.url}/b: HTTP 404" in done.stderr
