"""A table gives the same clips however it was saved, or is refused with the cause."""

import csv
import io
import json

import pyarrow
import pyarrow.parquet
import pytest
from ctxcap.builders.custom.clips import read_clips
from ctxcap.builders.custom.table import read_table
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxcap import InputError


def clips_in(folder):
    clips, _ = read_clips(read_table(folder, {}))
    return {clip.id: (clip.captions, clip.values) for clip in clips}


def clips_of(folder, text, name="captions.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return clips_in(folder)


CLEAN = 'id,split,start,names,caption\n7,train,1.5,"Zoë, Tom","Zoë waves, twice."\n7,train,1.5,"Zoë, Tom",A wave.\n'
WANTED = {"7": (["Zoë waves, twice.", "A wave."], {"split": "train", "start": 1.5, "names": ["Zoë", "Tom"]})}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("captions.csv", CLEAN),
        ("Captions.CSV", "My clips\n\n" + CLEAN.replace("\n", "\r\n") + ",,,,\r\n"),
        ("captions.csv", "ID;Split;Start;Names;Caption\n7;Training;1,5;Zoë|Tom;Zoë waves, twice.\n7;;;;A wave.\n"),
        (
            "captions.csv",
            ",video_id,split,start,names,caption\n0,7,TRAIN,0:01.5,Zoë; Tom,Zoë waves, twice.\n1,7,,,,A wave.",
        ),
        (
            "captions.tsv",
            "id\tsplit\tstart\tnames\tcaption 2\tcaption 1\n7\ttrain\t1.5 s\tZoë, Tom\tA wave.\tZoë waves, twice.",
        ),
        (
            "captions.csv",
            "id,split,start,names,captions\n"
            "7,train,00:00:01.500,\"['Zoë', 'Tom']\",\"['Zoë waves, twice.', 'A wave.']\"",
        ),
        (
            "captions.json",
            '[{"id": 7.0, "split": "train", "start": 1.5, "end": NaN, "names": ["Zoë", "Tom"],'
            ' "caption": "Zoë waves, twice.", "captions": ["Zoë waves, twice.", "A wave."]}]',
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_as_people_and_spreadsheets_save_it(tmp_path, name, text, encoding):
    assert clips_of(tmp_path, text, name, encoding) == WANTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,caption,contxts\na,One.,Some text", "may be meant as 'contexts'"),
        ("id,caption,spilt\na,One.,1", "may be meant as 'split'"),
        ("id,caption,Start (ms)\na,One.,1500", "may be meant as 'start'"),
        ("id,words\na,One.", "no column 'caption'"),
        ("id,text,description\na,One.,Two.", "could have its captions in"),
        ("video_id,caption\n#NAME?,One.", "line 2 has the id '#NAME.', a spreadsheet's error"),
        ("id,caption\na,One dog. | Two dogs.\nb,A cat.\nc,A hen.", "line 2 seems to hold several references"),
        ('id,caption\na,"One.\nb,Two.\nc,Three"', "line 2 has a quotation mark"),
        ("id,caption\na,<start> One dog <end>", "special tokens"),
        ("id,timestamps,sentences\na,\"[[0, 2], [2, 5]]\",\"['One.', 'Two.']\"", "successive events"),
        ("id,caption,features\na,One.,x", "writes itself"),
        ("id,caption\n,One.", "line 2 has no id"),
        ("id,split,caption\na,holdout,One.", "line 2, column 'split'.*not a split"),
        ("id,split,caption\na,train,One.\na,test,Two.", "line 3.*another split"),
        ('id,start,caption\na,"1,500",One.', "thousands or decimals"),
        ("id,start,caption\na,soon,One.", "not a time"),
        ("id,video,caption\na,../a.mp4,One.", "leaves"),
        ("id,video,caption\na,videos\\..\\..\\a.mp4,One.", "leaves"),
        ("id,video,caption\na,/etc/a.mp4,One.", "leaves"),
        ("id,video,caption\na,C:\\clips\\a.mp4,One.", "leaves"),
        ("id,context_files,caption\na,a.txt;../b.txt,One.", "leaves"),
        ("id,video,caption\na,https://example.org/a.mp4,One.", "video_url"),
        ("id,caption\n", "no rows"),
    ],
)
def test_a_refusal_names_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        clips_of(tmp_path, text)


def test_a_word_for_a_missing_value_is_an_empty_cell(tmp_path):
    clips = clips_of(tmp_path, "id,start,contexts,group,caption\n7.0,nan,NaN,NA,One.\n7,,,,None\n8,#N/A,,,nan")
    assert clips == {"7": (["One."], {"group": "NA"}), "8": ([], {})}


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("id,image_id,caption\n500,p,One.\n501,p,Two.\n502,q,Three.", ["p", "q"]),
        ("id,video_id,caption\n0,p,One.\n1,p,Two.\n2,q,Three.", ["p", "q"]),
        ("id,video_id,start,caption\n0,p,1,One.\n1,p,5,Two.\n2,q,1,Three.", ["0", "1", "2"]),
        ("id,image_id,context,caption\n0,p,Rain.,One.\n1,p,Snow.,Two.", ["0", "1"]),
        ("video,start,text\na.mp4,1.5,One.\na.mp4,1.5,Two.\na.mp4,12,Three.", ["a.mp4_00001.500", "a.mp4_00012.000"]),
    ],
)
def test_which_rows_are_one_clip(tmp_path, text, ids):
    assert list(clips_of(tmp_path, text)) == ids


def test_a_manifest_of_the_first_rules_reads_its_cells_literally(tmp_path):
    (tmp_path / "captions.csv").write_text("id,caption\n7.0,nan\n#NAME?,One dog. | Two dogs.")
    clips, _ = read_clips(read_table(tmp_path, {}, literally=True))
    assert {clip.id: clip.captions for clip in clips} == {"7.0": ["nan"], "#NAME?": ["One dog. | Two dogs."]}


def test_a_decimal_comma_elsewhere_settles_one_with_three_digits(tmp_path):
    assert clips_of(tmp_path, "id;start;end;caption\na;1,500;2,25;One.")["a"][1] == {"start": 1.5, "end": 2.25}


def test_paths_as_windows_and_file_dialogs_give_them(tmp_path):
    clips = clips_of(tmp_path, f"id,video,caption\na,.\\videos\\a.mp4,One.\nb,{tmp_path.resolve()}/videos/a.mp4,Two.")
    assert [values["video"] for _, values in clips.values()] == ["videos/a.mp4"] * 2


def test_a_column_that_differs_within_a_clip_is_left_out_aloud(tmp_path, caplog):
    (tmp_path / "captions.csv").write_text("id,channel,writer,caption\na,one,x,One.\na,one,y,Two.")
    assert read_clips(read_table(tmp_path, {}))[1] == ["channel"]
    assert "writer" in caplog.text


def test_which_table_must_be_plain(tmp_path):
    with pytest.raises(InputError, match="no table"):
        clips_in(tmp_path)
    (tmp_path / "captions.xlsx").touch()
    with pytest.raises(InputError, match="as CSV"):
        clips_in(tmp_path)
    (tmp_path / "captions.json").touch()
    with pytest.raises(InputError, match=r"captions\.csv and captions\.json"):
        clips_of(tmp_path, CLEAN)


WORDS = st.sampled_from(["a", "Zoë", "runs,", '"far"', "it's", "3;4", "=1", "[sic]", "|", "two\nlines"])
SENTENCES = st.lists(WORDS, max_size=5).map(lambda words: " ".join(["The", *words, "end"]))


@settings(max_examples=40)
@given(
    clips=st.dictionaries(
        st.sampled_from(["007", "7", "a b", "-x"]), st.lists(SENTENCES, min_size=1, max_size=3), min_size=1
    ),
    form=st.sampled_from([",", ";", "\t", "jsonl", "parquet"]),
)
def test_every_form_gives_the_clips_back(tmp_path_factory, clips, form):
    folder = tmp_path_factory.mktemp("table")
    rows = [{"id": key, "caption": caption} for key, captions in clips.items() for caption in captions]
    if form == "parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), folder / "captions.parquet")
    elif form == "jsonl":
        (folder / "captions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    else:
        text = io.StringIO()
        writer = csv.DictWriter(text, ["id", "caption"], delimiter=form)
        writer.writeheader()
        writer.writerows(rows)
        (folder / "captions.csv").write_bytes(text.getvalue().encode("utf-8-sig"))
    try:
        assert clips_in(folder) == {key: (captions, {}) for key, captions in clips.items()}
    except InputError as error:
        assert "joined in one text" in str(error)
        assert 2 * sum(any(sign in row["caption"] for sign in "|;\n") for row in rows) > len(rows)
