import json
import shutil

import pytest
from invented import invent, load, screenplay, write_raw
from newsroom import TOWNS, article, description, open_newsroom

import ctxcap
from ctxcap import InputError, build_from_manifest, verify_dataset

FILMS = [invent("1801_Test", seed=1), invent("1802_Other", seed=2)]


class Capitals:
    version = "capitals-1"

    def extract(self, texts):
        found = [[{"text": town, "type": "LOC"} for town in TOWNS if town in text] for text in texts]
        return [{"entities": entities, "events": []} for entities in found]


@pytest.fixture
def publish(local_hub, tmp_path):
    """Publishes a folder without text, and gives the manifest that a stranger downloads."""

    def run(dataset):
        ctxcap.publish_dataset(dataset, "lab/set", endpoint=local_hub.url)
        return local_hub.download("lab/set", tmp_path / "downloaded") / "manifest.json"

    return run


@pytest.fixture
def news(command, site, tmp_path, publish):
    raw = tmp_path / "raw"
    options = open_newsroom(site, raw)
    command("fetch", "videos", raw, "--pause", 0)
    command("fetch", "articles", raw, *options, "--query", "tags+title")
    ctxcap.build_news_video(raw, tmp_path / "first", query="tags+title", articles=1, knowledge=Capitals())
    site.requests.clear()
    return publish(tmp_path / "first")


@pytest.fixture
def replay_news(command, news, site, tmp_path):
    def run():
        raw = tmp_path / "empty"
        command("fetch", raw, "--from", news, "--pause", 0, "--wayback-url", f"{site.url}/wayback")
        return build_from_manifest(news, raw, tmp_path / "second", knowledge=Capitals())

    return run


@pytest.mark.slow
def test_news_is_regenerated_from_an_empty_raw_folder(news, replay_news, site, tmp_path):
    out = replay_news()
    rows = load(out, "news-video")
    assert rows == load(tmp_path / "first", "news-video")
    assert [len(row["contexts"]) for row in rows.values()] == [1] * len(TOWNS)
    assert verify_dataset(out, against=news).ok
    assert not any("gdelt" in path for path, _, _ in site.requests)


@pytest.mark.slow
def test_dead_edited_and_leaking_pages_and_a_gone_video_are_reported_by_id(cli, news, replay_news, site, tmp_path):
    dead, edited, leaking, gone = TOWNS[:4]
    del site.pages[f"/news/{dead}"], site.pages[f"/{gone}"]
    site.pages[f"/news/{edited}"] = article(
        edited, "A correction: the port was open, and no ferry had to wait at all. "
    )
    site.pages[f"/news/{leaking}"] = article(leaking, description(leaking))
    out = replay_news()

    before, after = (
        {r["title"].split()[-1]: r for r in load(f, "news-video").values()} for f in (tmp_path / "first", out)
    )
    assert [town for town in TOWNS if after.get(town) == before[town]] == list(TOWNS[4:])
    assert after[dead]["contexts"] == after[leaking]["contexts"] == []
    assert "A correction" in after[edited]["contexts"][0]
    lines = {line.split()[1]: line for line in cli("verify", out, "--against", news, ok=False).stdout.splitlines()[5:]}
    assert lines.keys() == {before[town]["id"] for town in TOWNS[:4]}
    assert lines[before[dead]["id"]].endswith(f"{site.url}/news/{dead} is missing")
    assert lines[before[edited]["id"]].endswith(f"{site.url}/news/{edited} was edited")
    assert lines[before[gone]["id"]].endswith(f"{before[gone]['id']} is missing")


@pytest.mark.slow
def test_a_refused_article_is_reported_as_lost_and_can_be_asked_for_again(news, site, tmp_path):
    path = f"/news/{TOWNS[0]}"
    site.pages[path] = [(403, {}, b""), (200, {}, site.pages[path])]
    options = {"only": "articles", "pause": 0, "wayback_url": None}
    assert ctxcap.fetch_from_manifest(news, tmp_path / "empty", **options).lost == {site.url + path: "HTTP 403"}
    assert not ctxcap.fetch_from_manifest(news, tmp_path / "empty", retry_gone=True, **options).lost


@pytest.mark.slow
def test_a_manifest_cannot_name_a_module_to_import(news, tmp_path):
    news.write_text(news.read_text().replace("capitals-1", "test_replay:Capitals"))
    with pytest.raises(InputError, match="--knowledge MODULE:NAME"):
        build_from_manifest(news, tmp_path / "raw", tmp_path / "second")


@pytest.fixture
def films(site, tmp_path, publish, request):
    """The manifest, beside a raw folder `bare` that has the annotations alone."""
    raw = write_raw(tmp_path / "raw", *FILMS, someone=True)
    shutil.rmtree(raw / "scripts")
    for film in FILMS:
        site.pages[f"/{film.id}"] = f'<td class="scrtext"><pre>{screenplay(film)}</pre></td>'.encode()
    (tmp_path / "links.csv").write_text("".join(f"{film.id},{site.url}/{film.id}\n" for film in FILMS))
    ctxcap.fetch_scripts(raw, links=tmp_path / "links.csv", pause=0)
    ctxcap.build_lsmdc_context(raw, tmp_path / "first", context=getattr(request, "param", "window"))
    shutil.copytree(raw / "annotations", tmp_path / "bare/annotations")
    return publish(tmp_path / "first")


@pytest.mark.slow
@pytest.mark.parametrize("films", ["window", "scene"], indirect=True)
def test_films_are_regenerated_without_subtitles(command, films, tmp_path):
    raw, out = tmp_path / "bare", tmp_path / "second"
    assert "2 downloaded" in command("fetch", "scripts", raw, f"--from={films}", "--pause", 0)
    command("build", "lsmdc-context", raw, out, "--from", films)
    for config in ("lsmdc-context-ad", "lsmdc-star"):
        assert load(out, config) == load(tmp_path / "first", config)
    assert verify_dataset(out, against=films).ok


@pytest.mark.slow
def test_an_edit_moves_no_other_context_and_another_draft_is_refused(films, tmp_path):
    raw = tmp_path / "bare"
    (raw / "scripts").mkdir()
    heading = FILMS[0].scenes[1].heading
    edited = screenplay(FILMS[0]).replace(heading, f"{heading}\n\nRain falls. A dog barks. A door slams. Night comes.")
    (raw / f"scripts/{FILMS[0].id}.txt").write_text(edited)
    (raw / f"scripts/{FILMS[1].id}.txt").write_text(screenplay(invent(seed=3)))
    out = build_from_manifest(films, raw, tmp_path / "second")

    before, after = load(tmp_path / "first"), load(out)
    changed = {key for key, row in after.items() if row["contexts"] != before[key]["contexts"]}
    assert changed and changed == {key for key, row in after.items() if "A door slams" in row["contexts"][0]}
    result = verify_dataset(out, against=films).configs["lsmdc-context-ad"]
    assert {key for key, parts in result.differing.items() if "contexts" in parts} == changed
    assert set(result.missing) == {key for key, row in before.items() if row["film"] == FILMS[1].id}


@pytest.mark.slow
def test_a_screenplay_that_cannot_be_read_is_not_called_another_draft(command, films, tmp_path, caplog):
    raw = tmp_path / "bare"
    command("fetch", raw, "--from", films, "--pause", 0)
    (raw / f"scripts/{FILMS[1].id}.html").write_bytes(bytes(range(256)) * 20)
    out = build_from_manifest(films, raw, tmp_path / "second")
    [dropped] = json.loads((out / "manifest.json").read_text())["dropped"]
    assert (dropped["item"], dropped["reason"]) == (FILMS[1].id, "unreadable")
    assert f"scripts/{FILMS[1].id}.html is not plain text" in dropped["detail"]
    assert "another screenplay" not in caplog.text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest: manifest["rows"][0].update(film="../../elsewhere"), "film"),
        (lambda manifest: manifest["rows"][0].pop("screenplay_position"), "screenplay_position"),
        (lambda manifest: manifest["options"].update(context="all"), "context"),
        (lambda manifest: manifest.update(format_version=3), "Upgrade"),
    ],
)
def test_a_damaged_manifest_is_refused(demo, tmp_path, change, message):
    change(manifest := json.loads((demo / "lsmdc-context/manifest.json").read_text()))
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match=message):
        build_from_manifest(tmp_path / "manifest.json", demo / "raw", tmp_path / "out")


def test_a_replay_never_replaces_its_manifest_or_builds_the_wrong_dataset(command, demo, tmp_path):
    first = shutil.copytree(demo / "lsmdc-context", tmp_path / "first")
    with pytest.raises(InputError, match="would replace the manifest"):
        command("build", demo / "raw", first, "--from", first / "manifest.json")
    with pytest.raises(InputError, match="not of news-video"):
        command("build", "news-video", demo / "raw", tmp_path / "out", "--from", first)
