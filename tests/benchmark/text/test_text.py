import gzip

import pytest
from ctxcap.benchmark.files import read_text
from ctxcap.benchmark.output.display import markdown_table, text_table
from ctxcap.benchmark.text.words import plain_words, sentences
from hypothesis import given
from hypothesis import strategies as st

from ctxcap import InputError


def test_sentences_end_at_stops_and_lines_but_not_at_abbreviations():
    text = 'INT. HALL. DAY\nDr. Vale waves to J. Orr. "Go!" He waits... and waits\nShe runs.'
    expected = ["INT. HALL. DAY", "Dr. Vale waves to J. Orr.", '"Go!"', "He waits... and waits", "She runs."]
    assert sentences(text) == expected


@given(st.text(" \n.!?\"aB'…Mr"))
def test_sentences_lose_no_text(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def test_plain_words_ignore_case_accents_and_possessives():
    assert plain_words("Éponine’s HAT") == plain_words("eponine 's hat") == ["eponine", "hat"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings_and_line_ends(tmp_path, encoding):
    (tmp_path / "file").write_bytes("José runs.\r\nHe’s late.\rYes.\n".encode(encoding))
    assert read_text(tmp_path / "file", 1000) == "José runs.\nHe’s late.\nYes.\n"


@pytest.mark.parametrize(
    ("data", "cause"), [(gzip.compress(b"text" * 99, mtime=0), "not plain text"), (b"a" * 2000, "over the limit")]
)
def test_unreadable_files_are_refused_by_name(tmp_path, data, cause):
    (tmp_path / "file.csv").write_bytes(data)
    with pytest.raises(InputError, match=f"file.csv is {cause}"):
        read_text(tmp_path / "file.csv", 1000)


def test_text_stays_text_in_tables():
    assert markdown_table(["A"], [["<b>|[x](y)\n_1_a"]]).splitlines()[2] == r"| \<b\>\|\[x\](y) \_1_a |"
    assert "\x1b" not in text_table(["A"], [["\x1b[2J"]])
