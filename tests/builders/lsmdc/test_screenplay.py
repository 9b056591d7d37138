import contextlib
import html
import re

import pytest
from ctxcap.builders.lsmdc.screenplay.scenes import Scene, parse_screenplay
from hypothesis import given
from hypothesis import strategies as st
from invented import invent, screenplay

from ctxcap import InputError

FILM = invent(scenes=12)
TEXT = screenplay(FILM)
BOLD = re.sub(r"(?m)^( *[A-Z. -]+\n)", r"<b>\1</b>", html.escape(TEXT))
PAGE = '<html><body><p>MENU</p><table><tr><td class="scrtext">{}<table><tr><td>Writers : Nobody</table></table></html>'
SCRIPT = "<b><!--\n</b>if (window!= top)\ntop.location.href=location.href\n<b>// -->\n</b>"
TITLE = f"{'THE TEST':>30}\n\n{'Written by':>30}\n\n{'The Authors':>30}\n\n{'First Draft':>50}\n\nFADE IN:\n"
UNWRAPPED = re.sub(r"(?<=[a-z])\n(?=[a-z])", " ", screenplay(FILM, 0, 0, 0))
FLUSH_TITLE = "THE TEST\n\nby\n\nA. Writer\n\nFirst draft\n\nMill House\n555 0100\n\nFADE IN:\n"


def with_pages(text):
    paragraphs = text.split("\n\n")
    for page, at in enumerate(range(3, len(paragraphs), 9)):
        paragraphs[at] += f"\n\n{'(CONTINUED)':>60}\n\f  TEST - Blue Rev. 3/14/09    {page}.\n\n7  CONTINUED: (2)   7"
    return "\n\n".join(paragraphs)


COPIES = {
    "indented": TEXT,
    "tabs": screenplay(FILM, 8, 16, 32).replace(" " * 8, "\t"),
    "no indents": screenplay(FILM, 0, 0, 0),
    "no indents, action straight after dialogue": screenplay(FILM, 10, 10, 25, gap_after_speech=False),
    "dialogue one column in": screenplay(FILM, 10, 11, 26, gap_after_speech=False),
    "unwrapped": UNWRAPPED,
    "unwrapped, without empty lines": re.sub(r"\n+", "\n", UNWRAPPED),
    "unwrapped, an empty line after each": re.sub(r"\n+", "\n\n", UNWRAPPED),
    "unwrapped, with tabs": re.sub(r"(?m)^([A-Z]+)\n", r"\t\t\1\n\t", re.sub(r"\n+", "\n", UNWRAPPED)),
    "unwrapped, with directions": re.sub(r"(?m)^([A-Z]+)\n(\w+) ", r"\1 (O.S.)\n\2\n(beat)\n", UNWRAPPED),
    "unwrapped, names in ordinary case": re.sub(r"(?m)^[A-Z]+$", lambda name: name[0].title(), UNWRAPPED),
    "unwrapped, names before colons": re.sub(r"(?m)^([A-Z]+)\n", r"\1: ", UNWRAPPED),
    "unwrapped, with a title page": FLUSH_TITLE + UNWRAPPED,
    "a title page without a credit": "THE TEST\n\nSecond Draft, May 2011\n12 Mill Lane\n" + TEXT,
    "a credit on one line": "THE TEST\nWritten by A. Writer\n" + TEXT,
    "notes": TEXT.replace(" - DAY\n", " - DAY\n\n[[Cut this\nscene?]]\n\n(NOTE: We shoot this last.)\n"),
    "fountain": "Title:\n    _**THE TEST**_\nAuthor: A. Writer\nFormat: feature\n\n===\n" + UNWRAPPED,
    "fountain without a title page": re.sub(r"(?m)^(INT.*)$", r"# Act\n\n= They meet.\n\n\1 #1A#", UNWRAPPED),
    "fountain, wrapped": "Title: The Test\n" + screenplay(FILM, 0, 0, 0),
    "gap under names": re.sub(r"(?m)^( {20}[A-Z]+)$", r"\1\n", TEXT),
    "names in ordinary case": re.sub(r"(?m)^ {20}[A-Z]+$", lambda name: name[0].title(), TEXT),
    "extensions and directions": re.sub(r"(?m)^( {20}[A-Z]+)$", r"\1 (V.O.)\n               (softly)", TEXT),
    "scene numbers": re.sub(r"(?m)^(INT.*)$", r"12A   \1          12A", TEXT),
    "revision stars": re.sub(r"(?m)(?<=\.)$", "      *", TEXT),
    "page furniture": with_pages(TEXT),
    "text copy of a page": SCRIPT + TITLE + TEXT + "\nThe Test\nWriters : Nobody\nGenres : Drama\nUser Comments\n",
    "pre": PAGE.format(f"<pre>{BOLD}</pre>"),
    "nested": PAGE.format(f"<pre><html><head><script>{SCRIPT}</script><title>T</title></head><pre>{BOLD}</pre></pre>"),
    "br": PAGE.format(BOLD.replace("\n", "\n<br>")),
}


@pytest.mark.parametrize("copy", COPIES)
def test_every_kind_of_copy_gives_the_same_scenes(copy):
    scenes = parse_screenplay(COPIES[copy], copy)
    assert [(s.heading, [(p.speaker, p.text) for p in s.passages]) for s in scenes] == [
        (scene.heading, scene.beats) for scene in FILM.scenes
    ]


@pytest.mark.parametrize("marker", [r"THE \1", " " * 50 + "CUT TO:"])
def test_screenplays_without_int_and_ext(marker):
    scenes = parse_screenplay(re.sub(r"INT\. (\w+) - DAY", marker, TEXT), "copy")
    assert [[(p.speaker, p.text) for p in scene.passages] for scene in scenes] == [s.beats for s in FILM.scenes]


def test_a_scene_has_location_action_speakers_and_dialogue():
    scene = parse_screenplay(TEXT, "copy")[0]
    beats = FILM.scenes[0].beats
    assert scene.action == [text for speaker, text in beats if not speaker]
    assert [passage.text for passage in scene.dialogue] == [text for speaker, text in beats if speaker]
    assert set(scene.speakers) == {speaker for speaker, _ in beats if speaker}
    assert Scene("INT./EXT. VAN - BACK SEAT -- MOMENTS LATER").location == "VAN - BACK SEAT"


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_unwrapped_text_has_a_long_speech_of_someone_who_speaks_once(gap):
    speech = "I have kept this lock for thirty years, " * 6 + "and nobody has thanked me."
    text = re.sub(r"\n+", gap, UNWRAPPED) if gap == "\n" else UNWRAPPED
    scene = parse_screenplay(f"{text}LOCK KEEPER\n{speech}{gap}He spits.\n", "copy")[-1]
    assert [(p.speaker, p.text) for p in scene.passages[-2:]] == [("LOCK KEEPER", speech), (None, "He spits.")]


FOUNTAIN = """int. mill - night

The wheel *turns*. [[Does it?]] Flour **drifts** past sack \\*4.
[[A note
of two lines.]]
A rat listens.

/* INT. CELLAR - DAY

Nobody is here. */

@McTAVISH
(hoarse)
Who goes there?
{two_spaces}
Speak up.

THE MAN WITH THE BIG RED HAT (on the stairs) ^
Only me.

!BANG
The door falls in.

~Grind, grind the corn

> BURN TO WHITE.

.THE LOFT #2#

>SPRING<

MATCH TO:
""".format(two_spaces="  ")


def test_fountains_marks_are_read():
    mill, loft = parse_screenplay(FOUNTAIN, "film.fountain")
    assert (mill.heading, loft.heading) == ("int. mill - night", "THE LOFT")
    assert [(p.speaker, p.text) for p in mill.passages] == [
        (None, "The wheel turns. Flour drifts past sack *4. A rat listens."),
        ("MCTAVISH", "Who goes there? Speak up."),
        ("THE MAN WITH THE BIG RED HAT", "Only me."),
        (None, "BANG The door falls in."),
        ("", "Grind, grind the corn"),
    ]
    assert loft.action == ["SPRING"]
    assert parse_screenplay(FOUNTAIN, "film.txt") == [mill, loft]


def test_action_before_the_first_heading_is_no_title_page():
    scenes = parse_screenplay("THE TEST\n\nWritten by\n\nA. Writer\n\nA cold draft stirs the dark.\n" + TEXT, "copy")
    assert scenes[0].action == ["A cold draft stirs the dark."]


def test_a_song_that_goes_on_without_its_singer_is_dialogue():
    song = "\nShe turns to the sea.\n\n          Row me home,\n          row me home.\n"
    assert parse_screenplay(TEXT + song, "copy")[-1].dialogue[-1].text == "Row me home, row me home."


@pytest.mark.parametrize(
    "text", ["", "Just a note.", "<html><body>Not found</body></html>", PAGE.format("<pre></pre>")]
)
def test_what_is_no_screenplay_is_refused_by_name(text):
    with pytest.raises(InputError, match=r"film\.html"):
        parse_screenplay(text, "film.html")


LINES = [
    "INT. A - DAY",
    "ANN",
    "(to BO)",
    "Hello.",
    "CUT TO:",
    "",
    "12.",
    "9",
    "by",
    "<pre>",
    "ANN      BO",
    "A: b",
    "Title: A",
    "[[",
    "]]",
    "/*",
    ".",
    "@",
    "> <",
    "~",
    "Long. " * 20,
    "\0",
]


@given(st.lists(st.tuples(st.integers(0, 30), st.sampled_from(LINES) | st.text(max_size=8)), max_size=40))
def test_any_text_gives_scenes_or_a_clear_error(lines):
    with contextlib.suppress(InputError):
        scenes = parse_screenplay("\n".join(" " * indent + text for indent, text in lines), "copy")
        assert all(scene.heading or scene.passages for scene in scenes)
