import json

import pytest
from ctxcap.builders.lsmdc.alignment.clock import Clock, estimate_clock
from ctxcap.builders.lsmdc.alignment.subtitles import Cue
from invented import invent, write_raw

from ctxcap import InputError, align


def files(raw, film, **clock):
    write_raw(raw, film, **clock)
    return raw / f"scripts/{film.id}.txt", raw / f"subtitles/{film.id}.srt"


def share_covered(timed, start, end):
    return (min(end, timed.end) - max(start, timed.start)) / (end - start)


@pytest.mark.parametrize(
    "order",
    [range(24), [*range(6), *range(14, 24)], [0, 1, 20, *range(2, 9), *range(10, 20), 9, 21, 22, 23], range(12, 24)],
    ids=["as written", "cut", "moved", "second disc"],
)
def test_each_filmed_scene_gets_its_time(tmp_path, order):
    film = invent(order=order)
    scenes = align(*files(tmp_path, film)).scenes
    assert all(share_covered(scenes[number], *times) > 0.8 for number, times in film.times.items())
    assert all(timed.start <= timed.end for timed in scenes)
    assert [number for number, timed in enumerate(scenes) if timed.matched_words] == sorted(order)


def test_a_much_rewritten_draft_still_aligns(tmp_path):
    film = invent(rewritten=0.8)
    alignment = align(*files(tmp_path, film))
    assert 0.05 < alignment.correspondence < 0.3
    # Scenes in which no line survived are only interpolated.
    matched = [(timed, film.times[number]) for number, timed in enumerate(alignment.scenes) if timed.matched_words]
    assert len(matched) > 12
    assert all(share_covered(timed, *times) > 0.5 for timed, times in matched)


def test_another_films_subtitles_are_refused_with_figures(cli, tmp_path):
    screenplay, _ = files(tmp_path, invent())
    _, subtitles = files(tmp_path, invent("1802_Other", seed=1))
    error = cli("align", screenplay, subtitles, ok=False).stderr
    assert "1802_Other.srt don't correspond" in error
    assert "(0.0%)" in error


def test_the_command_prints_scenes_times_and_correspondence(cli, tmp_path):
    film = invent()
    paths = files(tmp_path, film, scale=25 / 23.976, offset=-20)
    printed = cli("align", *paths).stdout
    assert film.scenes[3].heading in printed
    assert "24 scenes, 24 with matched dialogue. Correspondence" in printed
    scenes = json.loads(cli("align", *paths, "--scale", "25/23.976", "--offset", -20, "--json").stdout)["scenes"]
    assert scenes[20]["start"] == pytest.approx(film.times[20][0], abs=3)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 23), (25 / 23.976, -8), (23.976 / 25, 3), (1, -400)])
def test_the_clock_is_found_from_clip_times(scale, offset):
    film = invent(scenes=80)
    cues = [Cue((start - offset) / scale, (end - offset) / scale, text) for start, end, text in film.cues]
    clock = estimate_clock(cues, [clip[:2] for clip in film.clips])
    assert clock.scale == pytest.approx(scale, abs=1e-4)
    assert clock.offset == pytest.approx(offset, abs=0.5)


def test_no_clock_is_guessed_without_evidence():
    cues = [Cue(*cue) for cue in invent(scenes=80).cues]
    assert estimate_clock(cues, [clip[:2] for clip in invent(scenes=80, seed=1).clips]) is None
    assert estimate_clock(cues, [(cue.start, cue.end) for cue in cues]) is None
    assert estimate_clock(cues[:1], [(0, 0)]) is None


@pytest.mark.parametrize("clock", [(25, 0), (float("nan"), 0), (1, float("inf"))])
def test_an_impossible_clock_is_refused(clock):
    with pytest.raises(InputError, match="no subtitle clock"):
        Clock(*clock)
