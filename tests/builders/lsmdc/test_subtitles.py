import contextlib
import random

import pytest
from ctxcap.builders.lsmdc.alignment.subtitles import Cue, read_subtitles
from hypothesis import given
from hypothesis import strategies as st
from invented import stamp

from ctxcap import InputError

SRT = "1\n00:00:01,000 --> 00:00:02,500\nThe café\nis shut.\n\n2\n00:01:03,000 --> 00:01:04,000\nCome back at 9\n"
VTT = """WEBVTT - a film
Kind: captions

STYLE
::cue { color: white }

the-cafe
00:01.000 --> 00:02.500 align:start position:10%
<v Ann>The<00:00:01.400><c> café</c>
is&nbsp;shut.

NOTE Checked against
the second reel.

2
00:01:03.000 --> 00:01:04.000
Come back at 9
"""
CUES = [Cue(1, 2.5, "The café is shut."), Cue(63, 64, "Come back at 9")]


def read(folder, text, encoding="utf-8"):
    (folder / "film.srt").write_bytes(text.encode(encoding))
    return read_subtitles(folder / "film.srt")


@pytest.mark.parametrize(
    "text",
    [
        SRT.replace("\n", "\r\n"),
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n", "\n\n"),
        SRT[2:].replace("\n2\n", "\n"),
        SRT.replace(",", "."),
        "\n".join(reversed(SRT.replace("\n\n", "\n|").split("|"))),
        SRT.replace("02,500", "02,500 X1:10 X2:20"),
        SRT.replace("The café", "{\\an8}ANN: <i>The café</i> [SIGHS]"),
        SRT + "\n3\n00:02:00,000 --> 00:02:01,000\n(thunder)\n",
        SRT + "\n" + SRT,
        SRT + "\0" * 601,
        SRT.replace("\n00:", " 00:"),
        SRT.replace("café\nis", "caf&eacute;\\Nis"),
        "[00:01.000 --> 00:02.500]  The café is shut.\n[01:03.000 --> 01:04.000]  Come back at 9\n",
        VTT,
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_files_as_they_are_found(tmp_path, caplog, text, encoding):
    assert read(tmp_path, text, encoding) == CUES
    assert not caplog.text


@pytest.mark.parametrize(
    "timing",
    [
        "00:00:xx,000 --> 00:00:09,000",
        "eight to nine",
        "00:00:09,000 --> 00:00:08,000",
        "00:00:08,000 -->",
        "00:00:08,0 --> 90:00:09,0",
    ],
)
def test_a_malformed_cue_costs_that_cue_and_a_warning(tmp_path, caplog, timing):
    assert read(tmp_path, SRT.replace("\n2\n", f"\n7\n{timing}\nLost words\n\n2\n")) == CUES
    assert "film.srt: left out 1 of 3 cues" in caplog.text
    assert "at line 7" in caplog.text


@pytest.mark.parametrize("text", ["", "Not subtitles at all.", "{25}{50}In frames\n"])
def test_a_file_without_cues_is_refused_by_name(tmp_path, text):
    with pytest.raises(InputError, match=r"film\.srt holds no subtitles"):
        read(tmp_path, text)


@given(at=st.integers(0, len(SRT)), damage=st.text("0:,->\n x", max_size=5), cut=st.integers(0, 5))
def test_damage_never_gives_impossible_times(tmp_path_factory, at, damage, cut):
    with contextlib.suppress(InputError):
        cues = read(tmp_path_factory.getbasetemp(), SRT[:at] + damage + SRT[at + cut :])
        assert all(0 <= cue.start <= cue.end for cue in cues)


def written(times, spell=lambda time: stamp(time, ":", ","), arrow=" --> "):
    cues = (f"{n}\n{spell(time)}{arrow}{spell(time + 2)}\nLine {n} here.\n\n" for n, time in enumerate(times, start=1))
    return "".join(cues)


SPELLINGS = [
    lambda time: stamp(time, ":", ",") + "000",
    lambda time: stamp(time, ":", ".")[1:-1],
    lambda time: stamp(time, ":", ":"),
    lambda time: stamp(time, ".", "."),
    lambda time: stamp(time, ":", ",")[:-4],
    lambda time: stamp(time, ":", ".").removeprefix("00:"),
    lambda time: f"{time // 60:02d}:{time % 60:02d}.000",
    lambda time: f"{time // 3600}:{time // 60 % 60}:{time % 60},0",
    lambda time: "0" + stamp(time, ":", ","),
]


@given(
    times=st.lists(st.integers(0, 20_000), min_size=1, max_size=8, unique=True).map(sorted),
    spell=st.sampled_from(SPELLINGS),
    arrow=st.sampled_from([" --> ", "-->", " -> ", "  —>  ", " --&gt; ", "\t-->\t", " - > "]),
)
def test_every_spelling_of_a_timing_line_gives_its_times(tmp_path_factory, times, spell, arrow):
    cues = read(tmp_path_factory.getbasetemp(), written(times, spell, arrow))
    assert [(cue.start, cue.end) for cue in cues] == [(time, time + 2) for time in times]


def test_an_arrow_in_the_dialogue_is_no_timing_line(tmp_path, caplog):
    assert read(tmp_path, SRT.replace("at 9", "--> at 9"))[1].text == "Come back --> at 9"
    assert not caplog.text


def test_a_file_whose_times_are_mostly_unreadable_is_refused(tmp_path):
    with pytest.raises(InputError, match="2 of its 3 cues cannot be read, at line 2, 6"):
        read(tmp_path, written([1, 5, 9]).replace(" --> ", ",", 2))


@pytest.mark.parametrize("first", [4, 24, 700])
@pytest.mark.parametrize("second", [4, 24, 700])
def test_a_clock_that_starts_again_is_refused_at_its_cue(tmp_path, first, second):
    discs = written(range(10, 10 + 7 * first, 7)) + written(range(8, 8 + 5 * second, 5))
    with pytest.raises(InputError, match=rf"start again at cue {first + 1} \(line {4 * first + 2}\), at 0:00:08"):
        read(tmp_path, discs)


TIMES = list(range(100, 1000, 10))


@pytest.mark.parametrize(
    "times",
    [
        [*TIMES, 5],
        [*TIMES[:40], 4000, *TIMES[40:]],
        [*TIMES[:40], 205, *TIMES[40:]],
        TIMES[50:] + TIMES[:50],
        TIMES[:20] + TIMES[30:] + TIMES[20:30],
        random.Random(0).sample(TIMES, len(TIMES)),
    ],
    ids=["advert", "late typo", "early typo", "halves swapped", "a part moved", "shuffled"],
)
def test_cues_that_are_only_out_of_order_are_sorted(tmp_path, times):
    assert [cue.start for cue in read(tmp_path, written(times))] == sorted(times)


def test_a_broadcast_time_code_is_read_from_ten_hours(tmp_path, caplog):
    assert read(tmp_path, SRT.replace("\n00:", "\n10:").replace("> 00:", "> 10:")) == CUES
    assert "begin at 10:00:00" in caplog.text
    with pytest.raises(InputError, match="its times begin at 20:00:01"):
        read(tmp_path, SRT.replace("\n00:", "\n20:").replace("> 00:", "> 20:"))


def test_captions_that_roll_up_give_each_line_once(tmp_path):
    shown = ["one two", "one two", "one two\nthree four", "three four", "three four\nfive six"]
    text = "WEBVTT\n\n" + "".join(f"00:0{n}.000 --> 00:0{n + 1}.000\n{lines}\n\n" for n, lines in enumerate(shown))
    assert [cue.text for cue in read(tmp_path, text)] == ["one two", "three four", "five six"]
