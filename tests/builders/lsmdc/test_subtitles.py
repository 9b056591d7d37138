import contextlib

import pytest
from ctxcap.builders.lsmdc.alignment.subtitles import Cue, read_subtitles
from hypothesis import given
from hypothesis import strategies as st

from ctxcap import InputError

SRT = "1\n00:00:01,000 --> 00:00:02,500\nThe café\nis shut.\n\n2\n00:01:03,000 --> 00:01:04,000\nCome back at 9\n"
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
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_files_as_they_are_found(tmp_path, caplog, text, encoding):
    assert read(tmp_path, text, encoding) == CUES
    assert not caplog.text


@pytest.mark.parametrize(
    "timing",
    ["00:00:xx,000 --> 00:00:09,000", "00:00:08,000 -> 00:00:09,000", "00:00:08,000 -->", "00:00:08,0 --> 90:00:09,0"],
)
def test_a_malformed_cue_costs_that_cue_and_a_warning(tmp_path, caplog, timing):
    assert read(tmp_path, SRT.replace("\n2\n", f"\n7\n{timing}\nLost words\n\n2\n")) == CUES
    assert "film.srt: left out 1 malformed cue(s), at line 7" in caplog.text


@pytest.mark.parametrize("text", ["", "Not subtitles at all.", "1\n00:00:01 --> 00:00:10\nNo milliseconds\n"])
def test_a_file_without_cues_is_refused_by_name(tmp_path, text):
    with pytest.raises(InputError, match=r"film\.srt holds no subtitles"):
        read(tmp_path, text)


@given(at=st.integers(0, len(SRT)), damage=st.text("0:,->\n x", max_size=5), cut=st.integers(0, 5))
def test_damage_never_gives_impossible_times(tmp_path_factory, at, damage, cut):
    with contextlib.suppress(InputError):
        cues = read(tmp_path_factory.getbasetemp(), SRT[:at] + damage + SRT[at + cut :])
        assert all(0 <= cue.start <= cue.end for cue in cues)
