import csv
import io
import json

import pyarrow
import pyarrow.parquet
import pytest
from ctxcap.benchmark.formats.cells import list_in_cell
from ctxcap.benchmark.formats.objects import read_rows
from hypothesis import assume, given
from hypothesis import strategies as st

from ctxcap import InputError

COLUMNS = ("id", "caption", "context_files", "split")
ROWS = [
    {"id": "k1", "context_files": "a.txt", "caption": 'Zoë says "no", twice; then leaves.'},
    {"id": "k2", "context_files": "", "caption": "Snow falls on 3,000 roofs."},
]


def read(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return [fields for _, fields in read_rows(folder / name, COLUMNS, sentences=["caption"])]


def table(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


@given(
    separator=st.sampled_from(",;\t|"),
    above=st.sampled_from([[], [["Caption"], []], [["sep=;"]], [["Made on Monday, by us", "", ""], ["", "", ""]]]),
    header=st.sampled_from([["id", "context_files", "caption"], [" ID", "Context Files ", "CAPTION", ""]]),
    between=st.sampled_from([[], [[]], [["", "", ""]]]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_a_table_reads_alike_however_it_was_saved(
    tmp_path_factory, separator, above, header, between, quoting, line_end, encoding
):
    assume((line_end, encoding) != ("\r", "cp1252"))  # only old Macs end lines so, and they have their own code page
    rows = [*above, header, ROWS[0].values(), *between, ROWS[1].values(), *between]
    text = table(rows, delimiter=separator, quoting=quoting, lineterminator=line_end)
    assert read(tmp_path_factory.getbasetemp(), "any.csv", text, encoding) == ROWS


def test_json_and_parquet_give_the_same_rows(tmp_path):
    spelled = [{name.replace("_", " ").title(): value for name, value in row.items()} for row in ROWS]
    assert read(tmp_path, "a.json", json.dumps(spelled, indent=1)) == ROWS
    assert read(tmp_path, "a.jsonl", "\n\n".join(map(json.dumps, spelled))) == ROWS
    path = tmp_path / "a [1].parquet"
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(spelled), path)
    assert list(read_rows(path, COLUMNS)) == [("row 1", ROWS[0]), ("row 2", ROWS[1])]


def test_unquoted_commas_belong_to_a_final_sentence(tmp_path):
    text = "id,context_files,caption\n" + "\n".join(",".join(row.values()) for row in ROWS)
    assert read(tmp_path, "a.csv", text) == ROWS


def test_prose_of_several_lines_is_one_cell(tmp_path):
    row = {"id": "k1", "caption": "Snow falls, slowly.\nLater, 3,000 roofs are white."}
    assert read(tmp_path, "a.csv", table([row.keys(), row.values()])) == [row]


def test_joined_files_may_repeat_their_header(tmp_path):
    text = "".join("\ufeff" + table([row.keys(), row.values()]) for row in ROWS)
    assert read(tmp_path, "a.csv", text) == ROWS


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "id,caption,Caption\nk1,One.,Two.\n", "'caption' twice"),
        ("a.csv", "k1,Snow falls.\n", "no header"),
        ("a.csv", "Title\nid,caption,split\nk1,Snow falls, slowly.,test\n", "line 3 has more cells"),
        ("a.csv", "id,caption\nk1,Snow falls.,Flakes drift.\n", "line 2 has more cells"),
        ("a.csv", 'id,caption\nk1,"Snow falls.", "Flakes drift."\n', "line 2 has more cells"),
        ("a.csv", "id,caption,split\nk1,Snow falls\non roofs.,test\n", "line 3 has fewer cells"),
        ("a.csv", 'id,caption\nk1,"Snow falls.\nk2,Hail.\nk3,A gap of 3"\n', "line 2 has a quotation mark.*line 4"),
        ("a.tsv", 'caption\tid\n"Snow falls.\tk1\nA gap of 3"\tk2\n', "line 2 has a quotation mark"),
        ("a.jsonl", '{"id": 1, "ID": 2}', "line 1 has the key 'id' twice"),
        ("a.json", '[{"id": 1}, "Snow"]', "item 2 is not an object"),
        ("a.xlsx", "PK", "as CSV"),
        ("a.parquet", "PAR1", "not a whole Parquet file"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(tmp_path, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(tmp_path, name, text)


@given(texts=st.lists(st.text("ab '\"\\,[]é\n", max_size=6), max_size=3))
def test_a_list_is_recognised_however_it_was_printed(texts):
    as_numpy = "[" + "\n ".join(map(repr, texts)) + "]"
    for cell in (texts, json.dumps(texts), repr(texts), as_numpy):
        assert list_in_cell(cell, "here") == texts


@pytest.mark.parametrize("cell", ["[Music] A band plays", '["Jaws" theme] A fin rises.', '("Hi")', "[1]", "", 7, None])
def test_brackets_alone_make_no_list(cell):
    assert list_in_cell(cell, "here") is None


def test_half_a_list_is_refused():
    with pytest.raises(InputError, match=r"line 2: .* not a whole one"):
        list_in_cell("['Snow falls.', 'Flakes dri", "line 2")
