import csv
import io

import pytest
from ctxcap.builders.lsmdc.annotations import read_films
from ctxcap.builders.lsmdc.screenplay.characters import Cast, names_from_twin
from ctxcap.builders.lsmdc.screenplay.scenes import Passage, Scene
from hypothesis import given
from hypothesis import strategies as st

from ctxcap import InputError

SENTENCES = ['"Closed, says a sign.', "Zoë waves; Ann, too.", 'A card reads "Paris".', "Rain falls."]
HEADER = ["Clip ID", "Start aligned", "End aligned", "Start extracted", "End extracted", "Sentence"]


def rows(sentences=SENTENCES, film="1801_Test"):
    times = [(f"00.01.{10 + n}.250", f"00.01.{11 + n}.000") for n in range(len(sentences))]
    return [[f"{film}_{a}-{b}", a, b, a, b, text] for (a, b), text in zip(times, sentences, strict=True)]


def released(table, separator="\t"):
    return "".join(separator.join(row) + "\n" for row in table)


def saved(table, **dialect):
    csv.writer(file := io.StringIO(), **dialect).writerows(table)
    return file.getvalue()


def read(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.csv").write_bytes(text.encode())
    return read_films([folder / f"{name}.csv" for name in files])


FORMS = {
    "released": released(rows()),
    "CRLF, out of order": released(rows()[::-1]).replace("\n", "\r\n"),
    "MPII-MD": released([row[0], row[5]] for row in rows()),
    "commas": saved(rows()),
    "commas, unquoted": released(rows(), ","),
    "semicolons and a header": saved([HEADER, *rows()], delimiter=";"),
    "tabs, quoted": saved(rows(), delimiter="\t"),
    "all quoted": saved([HEADER, *rows()], quoting=csv.QUOTE_ALL),
    "title and empty rows": saved([["LSMDC, validation"], [], HEADER, *rows()[:2], [""] * 6, *rows()[2:], []]),
    "index column": saved([["", *HEADER]] + [[str(n), *row] for n, row in enumerate(rows())]),
    "columns reversed": saved(row[::-1] for row in [HEADER, *rows()]),
    "times with colons": released([r[0], *(t.replace(".", ":", 2) for t in r[1:5]), r[5]] for r in rows()),
    "twice over": released([HEADER, *rows()]) * 2,
    "split at commas by a spreadsheet": saved([line] for line in released(rows()).splitlines()),
}


@pytest.mark.parametrize("form", FORMS)
def test_files_as_released_and_as_saved_again(tmp_path, form):
    clips = read(tmp_path, file=FORMS[form])["1801_Test"]
    assert [(clip.id, clip.named) for clip in clips] == [(row[0], row[5]) for row in rows()]
    assert (clips[0].start, clips[0].end) == (70.25, 71)


def test_a_sentence_in_its_own_quotation_marks_keeps_them(tmp_path):
    sentences = ['"The End"', "It rains."]
    assert [clip.named for clip in read(tmp_path, file=released(rows(sentences)))["1801_Test"]] == sentences


@given(
    sentences=st.lists(st.text("ab ,;\"'|", max_size=9).map(lambda text: f"A{text}z."), min_size=1, max_size=5),
    delimiter=st.sampled_from(",;\t"),
)
def test_any_sentence_survives_saving(tmp_path_factory, sentences, delimiter):
    for text in (released(rows(sentences)), saved(rows(sentences), delimiter=delimiter)):
        clips = read(tmp_path_factory.getbasetemp(), file=text)["1801_Test"]
        assert [clip.named for clip in clips] == [" ".join(sentence.split()) for sentence in sentences]


def test_sentences_of_one_clip_join_in_file_order_and_blind_rows_have_none(tmp_path):
    first, second = rows(["Z first.", ""])
    clips = read(tmp_path, file=released([first, second[:5], [*first[:5], "A second."]]))["1801_Test"]
    assert [clip.named for clip in clips] == ["Z first. A second.", None]


def test_twins_are_told_apart_by_content_not_by_file_name(tmp_path):
    named, someone = (
        ["Ann waves.", "Someone knocks.", "Bo runs."],
        ["SOMEONE waves.", "Someone knocks.", "SOMEONE runs."],
    )
    films = read(tmp_path, val=released(rows(someone)), val_someone=released(rows(named)))
    assert [(clip.named, clip.someone) for clip in films["1801_Test"]] == list(zip(named, someone, strict=True))


def test_each_film_in_a_file_is_judged_alone(tmp_path):
    films = read(tmp_path, file=released(rows(["Ann waves."]) + rows(["Someone waves."], "1802_Other")))
    assert (films["1801_Test"][0].named, films["1802_Other"][0].named) == ("Ann waves.", None)


def test_an_excerpt_without_someone_is_not_taken_for_named_captions(tmp_path):
    table = rows(["Rain falls.", "SOMEONE waves.", "SOMEONE runs."])
    assert not any(clip.named for clip in read(tmp_path, all=released(table), few=released(table[:1]))["1801_Test"])


def test_other_files_are_passed_over_with_a_warning(tmp_path, caplog):
    films = read(tmp_path, a=released(rows(["_____ waves."])), b="Notes\n", c=released(rows(["Ann waves."])))
    assert films["1801_Test"][0].named == "Ann waves."
    assert "a.csv has blanks" in caplog.text
    assert "b.csv has no clip ids" in caplog.text


def test_lsmdc_outranks_mpii_md_with_a_warning(tmp_path, caplog):
    films = read(tmp_path, annotations=released(rows(["Old."])), lsmdc16=released(rows(["New."])))
    assert films["1801_Test"][0].named == "New."
    assert "disagree" in caplog.text


@pytest.mark.parametrize("line", ["half of a sentence.", "\t".join([*rows()[0], "More"]), rows()[0][0][:-3] + "\tCut."])
def test_a_broken_line_is_named(tmp_path, line):
    with pytest.raises(InputError, match=r"file\.csv, line 5"):
        read(tmp_path, file=released(rows()) + line)


@pytest.mark.parametrize(
    ("caption", "twin", "names"),
    [
        ("Mr. Vale takes Ann's hand in Paris.", "SOMEONE takes SOMEONE's hand in Paris.", ["Mr. Vale", "Ann"]),
        ("Ann, Will and Jean-Luc O'Hara leave.", "People leave.", ["Ann", "Will", "Jean-Luc O'Hara"]),
        ("Ann sees SOMEONE. Ann hides.", "SOMEONE sees SOMEONE. SOMEONE hides.", ["Ann"]),
        ("Rain falls on Paris.", "Rain falls on Paris.", []),
    ],
)
def test_names_from_the_twin(caption, twin, names):
    assert names_from_twin(caption, twin) == names


def test_names_from_the_speakers():
    action = Passage("SARA VALE meets Bo. Sara, Bo and a girl watch TV. The girl yawns.")
    cast = Cast([Scene("", [action, *(Passage("Hi.", name) for name in ("SARA VALE", "SGT. BO", "GIRL #1", "TV"))])])
    assert cast.names_in("Girl and TV wake Sarah. Sara Vale hands Bo Ned's hat.") == ["Sarah", "Sara Vale", "Bo"]
