import json
import random
import re
from functools import partial

import pytest
from ctxcap.builders.lsmdc.screenplay.scenes import read_screenplay
from invented import annotations, clip_id, invent, load, write_raw

from ctxcap import InputError, build_from_manifest, build_lsmdc_context

FILM = invent(scenes=40)


def build(tmp_path, *films, config="lsmdc-context-ad", **options):
    return load(build_lsmdc_context(write_raw(tmp_path / "raw", *films), tmp_path / "out", **options), config)


def manifest(tmp_path):
    return json.loads((tmp_path / "out/manifest.json").read_text())


def test_a_context_is_the_action_around_the_clip_and_no_dialogue(tmp_path):
    rows = build(tmp_path, FILM)
    assert len(rows) == len(FILM.clips)
    for clip in FILM.clips:
        row = rows[clip_id(FILM, clip)]
        [context] = row["contexts"]
        assert context[row["context_position"] :].startswith(clip[3])
        assert 380 <= len(context.split()) <= 400
        assert context.endswith((".", "DAY"))
        assert not any(text in context for _, _, text in FILM.cues)
        assert row["scene_heading"] == FILM.scenes[clip[2]].heading
        assert (row["film"], row["start"]) == (FILM.id, round(clip[0], 3))
        assert row["names"] == [clip[3].split()[0]]
        assert row["someone_caption"] is None
        assert 0.9 < row["alignment_confidence"] <= 1


@pytest.mark.slow
@pytest.mark.parametrize("context", ["window", "scene"])
def test_shuffling_the_captions_changes_no_context(tmp_path, context):
    before = build(tmp_path, FILM, context=context)
    captions = random.Random(0).sample([clip[3] for clip in FILM.clips], len(FILM.clips))
    (tmp_path / f"raw/annotations/{FILM.id}.csv").write_text(annotations(FILM, captions))
    after = build(tmp_path, context=context, min_overlap=0)
    roles = manifest(tmp_path)["configs"]["lsmdc-context-ad"]["columns"]
    changed = {column for key, row in before.items() for column in roles if after[key][column] != row[column]}
    assert changed == {"caption", "names"}
    assert {roles[column] for column in changed} == {"target"}


def test_the_papers_context_is_the_scene_cropped_at_both_ends(tmp_path):
    film = invent(scenes=30)
    for scene in film.scenes[11:]:
        scene.heading = ""  # so that the last twenty are one long scene
    rows = build(tmp_path, film, context="scene", min_overlap=0)
    action = [[text for speaker, text in scene.beats if not speaker] for scene in film.scenes]
    assert rows[clip_id(film, film.clips[0])]["contexts"] == ["\n".join([film.scenes[0].heading, *action[0]])]
    [cropped] = {row["contexts"][0] for row in rows.values() if row["scene_heading"] == film.scenes[10].heading}
    assert len(cropped.split()) <= 400
    assert [scene[0] in cropped for scene in (action[10], action[20], action[29])] == [False, True, False]
    assert all(row["context_position"] < len(row["contexts"][0]) for row in rows.values())


@pytest.mark.slow
def test_script_captions_have_their_own_config_length_and_filter(tmp_path):
    exact, loose = invent("0801_Exact"), invent("0802_Loose", seed=1)
    loose.clips = [(*clip[:3], clip[3] + " Words never written down.") for clip in loose.clips]
    rows = build(tmp_path, exact, loose, config="lsmdc-context-script")
    assert {row["film"] for row in rows.values()} == {"0801_Exact"}
    assert all(580 <= len(row["contexts"][0].split()) <= 600 for row in rows.values())
    [dropped] = manifest(tmp_path)["dropped"]
    assert re.match(r"Mean caption/context overlap is 8\d\.\d\d%; --min-script-overlap asks 90", dropped["detail"])
    assert len(build(tmp_path, config="lsmdc-context-script", min_script_overlap=0.7)) == 2 * len(rows)


def test_every_film_that_is_left_out_has_its_reason_and_next_step(tmp_path, caplog):
    titles = ("Good", "Anonymous", "Unscripted", "Silent", "Wrong", "Garbled", "Unrelated")
    good, anonymous, *others = (invent(f"180{n}_{title}", seed=n, scenes=6) for n, title in enumerate(titles))
    others[-1].clips = [(*clip[:3], "Nothing alike.") for clip in others[-1].clips]
    raw = write_raw(write_raw(tmp_path / "raw", good, *others), anonymous, named=False, someone=True)
    (raw / "scripts/1802_Unscripted.txt").unlink()
    (raw / "subtitles/1803_Silent.srt").unlink()
    (raw / "subtitles/1804_Wrong.srt").write_text((raw / "subtitles/1800_Good.srt").read_text())
    (raw / "subtitles/1805_Garbled.srt").write_text("Nothing here.")
    assert {row["film"] for row in build(tmp_path).values()} == {"1800_Good"}
    assert {d["item"]: d["reason"] for d in manifest(tmp_path)["dropped"] if d["config"] == "lsmdc-context-ad"} == {
        "1801_Anonymous": "no named captions",
        "1802_Unscripted": "no screenplay",
        "1803_Silent": "no subtitles",
        "1804_Wrong": "mismatch",
        "1805_Garbled": "unreadable",
        "1806_Unrelated": "low overlap",
    }
    for advice in ("scripts/1802_Unscripted.txt", "subtitles/1803_Silent.srt", "(0.0%)", "has an empty"):
        assert advice in caplog.text
    assert str(tmp_path) not in json.dumps(manifest(tmp_path))


def test_star_has_someone_captions_and_never_trains_on_a_held_out_film(tmp_path):
    films = [invent(film, n, 4) for n, film in enumerate(("1005_Signs", "1026_Legion", "1027_Les_Miserables"))]
    write_raw(tmp_path / "raw", *films, someone=True)
    write_raw(tmp_path / "raw", invent("1801_Extra", scenes=4), named=False, someone=True)
    context, star = build(tmp_path), load(tmp_path / "out", "lsmdc-star")
    assert len(star) == len(context) + 16
    assert all(row["caption"].startswith("SOMEONE") and row["contexts"] == [] for row in star.values())
    assert all(
        (star[key]["split"], star[key]["caption"]) == (r["split"], r["someone_caption"]) for key, r in context.items()
    )
    assert {row["split"] for row in context.values()} == {"train", "validation", "test"}


@pytest.mark.slow
def test_a_films_rows_do_not_depend_on_the_other_films(tmp_path):
    alone = build(tmp_path, FILM)
    assert alone.items() < build(tmp_path, invent("1000_Another", seed=1)).items()


@pytest.mark.slow
def test_the_clock_is_corrected_or_set_by_the_user(cli, tmp_path):
    expected = [row["context_position"] for row in build(tmp_path, FILM).values()]
    raw = write_raw(tmp_path / "raw", FILM, scale=25 / 23.976, offset=-21)
    assert [row["context_position"] for row in build(tmp_path).values()] == expected
    assert manifest(tmp_path)["details"]["films"][0]["offset"] == pytest.approx(-21, abs=0.5)
    printed = cli("build", "lsmdc-context", raw, tmp_path / "out", "--clock", FILM.id, "25/23.976", -21).stdout
    assert "given" in printed
    assert "1 film kept, 160 clips; the paper has 23 films" in printed
    assert [row["context_position"] for row in build(tmp_path, clocks={FILM.id: (1, 0)}).values()] != expected


def test_subtitles_that_stop_halfway_lower_the_confidence(tmp_path, caplog):
    film = invent(scenes=40)
    film.cues = film.cues[: len(film.cues) // 2]
    confidence = [row["alignment_confidence"] for row in build(tmp_path, film).values()]
    assert confidence[-1] < 0.1 < 0.9 < confidence[0]
    assert "stop early" in caplog.text


def test_file_names_may_have_another_letter_case(tmp_path):
    raw = write_raw(tmp_path / "raw", FILM)
    for path in list(raw.glob("*/*")):
        path.rename(path.with_name(path.name.upper()))
    assert len(build(tmp_path)) == len(FILM.clips)


def test_webvtt_and_fountain_files_are_found(tmp_path):
    expected = build(tmp_path, FILM)
    subtitles = tmp_path / f"raw/subtitles/{FILM.id}.srt"
    subtitles.with_suffix(".en.vtt").write_text("WEBVTT\n\n" + subtitles.read_text().replace(",", "."))
    subtitles.unlink()
    screenplay = tmp_path / f"raw/scripts/{FILM.id}.txt"
    screenplay.rename(screenplay.with_suffix(".fountain"))
    assert build(tmp_path) == expected


def test_a_manifest_of_the_first_release_replays_with_the_screenplay_as_it_was_read_then(tmp_path, monkeypatch):
    raw = write_raw(tmp_path / "raw", FILM)
    screenplay = raw / f"scripts/{FILM.id}.txt"
    screenplay.write_text(screenplay.read_text().replace(" - DAY\n", " - DAY\n\n[[Shorten this.]]\n"))
    monkeypatch.setattr("ctxcap.builders.lsmdc.film.read_screenplay", partial(read_screenplay, by_layout_only=True))
    released = build(tmp_path)
    assert all("[[Shorten this.]]" in row["contexts"][0] for row in released.values())
    stored = manifest(tmp_path)
    del stored["details"]["rules_version"]
    (tmp_path / "released.json").write_text(json.dumps(stored))
    assert load(build_from_manifest(tmp_path / "released.json", raw, tmp_path / "again")) == released


def test_missing_lsmdc_says_where_to_get_and_put_it(cli, tmp_path):
    error = cli("build", "lsmdc-context", tmp_path, tmp_path / "out", ok=False).stderr
    assert "describingmovies" in error
    assert str(tmp_path / "annotations") in error
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"min_overlap": 33.3}, "0.333"), ({"context": "page"}, "window or scene"), ({"clocks": {"X": (1, 0)}}, "for X")],
)
def test_bad_options(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        build(tmp_path, FILM, **options)
