"""Stretches of a film that no matched dialogue supports, and subtitles of another film."""

import json
import random

import pytest
from invented import clip_id, invent, load, write_raw

from ctxcap import align, build_from_manifest, build_lsmdc_context, verify_dataset


def build(tmp_path, film, **options):
    out = build_lsmdc_context(write_raw(tmp_path / "raw", film), tmp_path / "out", min_overlap=0, **options)
    [entry] = json.loads((out / "manifest.json").read_text())["details"]["films"]
    return load(out), entry


def say_otherwise(film, is_changed):
    """Give the chosen cues the lines of an unrelated film."""
    other = invent(seed=99, scenes=len(film.scenes) + 20).cues
    film.cues = [
        (start, end, other[number][2] if is_changed(start) else text)
        for number, (start, end, text) in enumerate(film.cues)
    ]
    return film


def test_a_closing_voice_over_that_repeats_the_opening_does_not_bring_the_opening_back(tmp_path):
    film = invent(scenes=60)
    last_lines = film.cues[-6:]
    film.cues[-6:] = [(*last[:2], first[2]) for last, first in zip(last_lines, film.cues, strict=False)]
    rows, _ = build(tmp_path, film)
    for clip in film.clips[-6:]:
        [context] = rows[clip_id(film, clip)]["contexts"]
        assert clip[3] in context
        assert film.clips[0][3] not in context


def test_a_short_unmatched_stretch_is_flagged_and_keeps_an_estimated_context(tmp_path, caplog):
    film = say_otherwise(invent(scenes=60), lambda time: 800 < time < 1200)
    rows, entry = build(tmp_path, film, context="scene")
    [stretch] = entry["doubtful"]
    assert (stretch["start"], stretch["end"]) == pytest.approx((890, 1110), abs=15)
    assert stretch["has_context"]
    assert "not at this place in the screenplay" in stretch["reason"]
    flagged = [row for row in rows.values() if row["alignment_confidence"] < 0.25]
    assert len(flagged) == stretch["clips"] > 10
    assert all(row["scene_heading"] == "" and len(row["contexts"][0].split()) > 350 for row in flagged)
    assert f"far from any matched dialogue: {len(flagged)}, in 1801_Test" in caplog.text


def test_clips_far_from_every_match_get_no_context(tmp_path):
    film = invent(scenes=60)
    film.cues = [cue for cue in film.cues if cue[0] < 900]
    rows, entry = build(tmp_path, film)
    lost = [row for row in rows.values() if not row["contexts"]]
    assert [row["id"] for row in lost] == [row["id"] for row in rows.values() if row["start"] > 1140]
    assert {(row["screenplay_position"], row["alignment_confidence"]) for row in lost} == {(-1, 0)}
    assert entry["without_context"] == len(lost) == entry["doubtful"][-1]["clips"]
    assert entry["doubtful"][-1]["reason"].startswith("The subtitles have ended.")


def test_a_clip_beside_a_cut_gets_both_sides_of_it(tmp_path):
    film = invent(scenes=60, order=[*range(20), *range(40, 60)])
    rows, _ = build(tmp_path, film)
    for clip in film.clips:
        [context] = rows[clip_id(film, clip)]["contexts"]
        assert clip[3] in context
        assert len(context.split()) <= 400
    assert film.clips[79][3] in rows[clip_id(film, film.clips[80])]["contexts"][0]


@pytest.mark.slow
@pytest.mark.parametrize("context", ["window", "scene"])
def test_every_kind_of_context_replays(tmp_path, context):
    film = invent(scenes=70, order=[*range(10), *range(25, 70)])
    film.cues = [cue for cue in film.cues if cue[0] < 1000]
    build(tmp_path, film, context=context)
    (tmp_path / f"raw/subtitles/{film.id}.srt").unlink()
    again = build_from_manifest(tmp_path / "out/manifest.json", tmp_path / "raw", tmp_path / "again")
    assert verify_dataset(again, against=tmp_path / "out").ok
    assert load(again) == load(tmp_path / "out")


@pytest.mark.slow
@pytest.mark.parametrize("kept", ["scattered lines", "some scenes"])
def test_a_remake_that_keeps_some_lines_is_warned_of(tmp_path, caplog, kept):
    rng = random.Random(0)
    is_changed = {"scattered lines": lambda time: rng.random() > 0.08, "some scenes": lambda time: time > 600}[kept]
    film = say_otherwise(invent(scenes=60), is_changed)
    _, entry = build(tmp_path, film)
    assert "remake" in entry["warning"]
    assert entry["warning"] in caplog.text
    caplog.clear()
    align(tmp_path / f"raw/scripts/{film.id}.txt", tmp_path / f"raw/subtitles/{film.id}.srt")
    assert "remake" in caplog.text


def test_the_same_lines_at_another_films_times_are_warned_of(tmp_path):
    film = invent(scenes=60)
    remake_times = invent(scenes=70, seed=1).cues
    film.cues = [(*other[:2], cue[2]) for cue, other in zip(film.cues, remake_times, strict=False)]
    assert "do not fall between the clips" in build(tmp_path, film)[1]["warning"]


def test_a_films_own_subtitles_get_no_warning(tmp_path, caplog):
    _, entry = build(tmp_path, invent(scenes=60, rewritten=0.4))
    assert (entry["warning"], entry["doubtful"]) == (None, [])
    assert "remake" not in caplog.text


def test_align_lists_the_doubtful_stretches(cli, tmp_path):
    film = say_otherwise(invent(scenes=60), lambda time: 800 < time < 1200)
    write_raw(tmp_path, film)
    paths = tmp_path / f"scripts/{film.id}.txt", tmp_path / f"subtitles/{film.id}.srt"
    assert "Doubtful from 0:14:" in cli("align", *paths).stdout
    [stretch] = json.loads(cli("align", *paths, "--json").stdout)["doubtful"]
    assert stretch["end"] == pytest.approx(1110, abs=15)
