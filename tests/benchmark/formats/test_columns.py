"""Which columns are read as ids and captions, and what is said about it."""

import csv
import io
import json
import logging

import click
import pyarrow
import pyarrow.parquet
import pytest
from click.testing import CliRunner
from ctxcap.benchmark.formats.options import Columns, column_options
from ctxcap.benchmark.formats.predictions import load_predictions
from ctxcap.benchmark.formats.references import load_references
from hypothesis import given
from hypothesis import strategies as st

from ctxcap import InputError

PREDICTIONS = {"k7": "A heron lands on the weir.", "k2": 'Inès shouts "stop", twice.', "k5": "It's snowing in Oulu."}
REFERENCES = {
    "k2": ["Inès calls out to the driver.", "A woman, angry, shouts."],
    "k5": ["Snow covers the town square.", "It's a white morning."],
    "k7": ["A grey bird settles by the river.", "A heron comes down to fish."],
}
FIRST = {key: texts[0] for key, texts in REFERENCES.items()}


def as_csv(rows):
    file = io.StringIO()
    writer = csv.DictWriter(file, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue()


def save(folder, name, content):
    path = folder / name
    if isinstance(content, str):
        text = content
    elif name.endswith(".parquet"):
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(content), path)
        return path
    elif name.endswith(".csv"):
        text = as_csv(content)
    elif name.endswith(".jsonl"):
        text = "".join(json.dumps(row) + "\n" for row in content)
    else:
        text = json.dumps(content)
    path.write_bytes(text.encode())
    return path


def predictions_in(path, references=REFERENCES, **columns):
    loaded = load_references(references, None, None, "test", columns=Columns(**columns))
    return load_predictions(path, loaded, None, columns=Columns(**columns))


def references_in(path, **columns):
    loaded = load_references(path, None, None, "test", columns=Columns(**columns))
    return {item.id: list(item.captions) for item in loaded.items}


def rows(id_name="id", caption_name="caption", wrap=str, **others):
    return [
        {id_name: key, caption_name: wrap(text), **{name: values[key] for name, values in others.items()}}
        for key, text in PREDICTIONS.items()
    ]


EXTRA_COLUMNS = {
    "reference": FIRST,
    "ground truth": FIRST,
    "title": FIRST,
    "score": {"k7": 0.5, "k2": 0.25, "k5": 1.5},
    "model": dict.fromkeys(PREDICTIONS, "our large new model"),
    "n_words": {"k7": 6, "k2": 4, "k5": 5},
    "": {"k7": 0, "k2": 1, "k5": 2},
}


@given(
    suffix=st.sampled_from(["csv", "jsonl", "json"]),
    id_name=st.sampled_from(["id", "key", "vid", "Video Name", "videoID", "file", "sample", "which one"]),
    caption_name=st.sampled_from(["caption", "Prediction", "generated_caption", "pred text", "model_output", "hyp"]),
    wrap=st.sampled_from([str, lambda text: [text], lambda text: [{"generated_text": text}], lambda text: [[text]]]),
    extras=st.sets(st.sampled_from(list(EXTRA_COLUMNS))),
    rng=st.randoms(use_true_random=False),
)
def test_predictions_are_found_under_any_usual_names(
    tmp_path_factory, suffix, id_name, caption_name, wrap, extras, rng
):
    content = rows(id_name, caption_name, wrap, **{name: EXTRA_COLUMNS[name] for name in sorted(extras)})
    order = rng.sample(list(content[0]), len(content[0]))
    content = [{name: row[name] for name in order} for row in content]
    assert predictions_in(save(tmp_path_factory.getbasetemp(), f"p.{suffix}", content)) == PREDICTIONS


@given(
    suffix=st.sampled_from(["csv", "jsonl"]),
    reference_name=st.sampled_from(["caption", "text", "sentence", "description", "original", "gt", "label", "a"]),
    prediction_name=st.sampled_from(
        ["generated_caption", "prediction", "output", "blip2", "model", "caption_new", "b"]
    ),
)
def test_a_reference_beside_the_prediction_is_never_scored(tmp_path_factory, suffix, reference_name, prediction_name):
    content = [{"id": key, reference_name: FIRST[key], prediction_name: text} for key, text in PREDICTIONS.items()]
    path = save(tmp_path_factory.getbasetemp(), f"p.{suffix}", content)
    try:
        assert predictions_in(path) == PREDICTIONS
    except InputError as error:
        assert all(name in str(error) for name in (repr(reference_name), repr(prediction_name), "--caption-column"))
    assert predictions_in(path, caption=prediction_name) == PREDICTIONS


BY_NUMBER = {"id": dict(enumerate(PREDICTIONS)), "caption": dict(enumerate(PREDICTIONS.values()))}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.parquet", rows()),
        ("p.json", {"ids": list(PREDICTIONS), "predictions": list(PREDICTIONS.values())}),
        ("p.json", BY_NUMBER),
        ("p.json", {"columns": ["id", "caption"], "index": [0, 1, 2], "data": list(PREDICTIONS.items())}),
        ("p.json", {"columns": ["caption"], "index": list(PREDICTIONS), "data": [[t] for t in PREDICTIONS.values()]}),
        ("p.json", {"name": None, "index": list(PREDICTIONS), "data": list(PREDICTIONS.values())}),
        ("p.json", dict(enumerate(rows()))),
        ("p.json", {2 * number: row for number, row in enumerate(rows())}),
        ("p.json", {"version": "1.0", "results": PREDICTIONS}),
        ("p.json", {key: {"pred": text, "gt": FIRST[key]} for key, text in PREDICTIONS.items()}),
        ("p.jsonl", [{key: text} for key, text in PREDICTIONS.items()]),
        ("p.csv", rows(wrap=lambda text: (text,))),
        ("p.csv", rows(wrap=str.encode)),
        ("p.csv", [{"": key, "caption": text} for key, text in PREDICTIONS.items()]),
        ("p.csv", [{"": number, "caption": PREDICTIONS[key]} for number, key in enumerate(REFERENCES)]),
        ("p.jsonl", [{"id": n, "video_id": key, "caption": PREDICTIONS[key]} for n, key in enumerate(PREDICTIONS)]),
        ("p.txt", "\n".join(str([PREDICTIONS[key]]) for key in REFERENCES)),
        ("p.txt", "\n".join(json.dumps([PREDICTIONS[key]]) for key in REFERENCES)),
    ],
)
def test_other_shapes_of_predictions(tmp_path, name, content):
    assert predictions_in(save(tmp_path, name, content)) == PREDICTIONS


@pytest.mark.parametrize(
    ("column", "reply"),
    [
        ("response", lambda text: {"body": {"choices": [{"message": {"role": "assistant", "content": text}}]}}),
        (
            "result",
            lambda text: {"message": {"content": [{"type": "thinking", "thinking": "Hm."}, {"text": text}]}},
        ),
        ("response", lambda text: {"candidates": [{"content": {"role": "model", "parts": [{"text": text}]}}]}),
        ("output", lambda text: [{"role": "user", "content": "Describe it."}, {"role": "assistant", "content": text}]),
    ],
)
def test_the_caption_is_found_in_a_batch_api_s_reply(tmp_path, column, reply):
    content = [{"id": f"request-{key}", "custom_id": key, column: reply(text)} for key, text in PREDICTIONS.items()]
    assert predictions_in(save(tmp_path, "p.jsonl", content)) == PREDICTIONS


def test_an_id_within_an_inner_object_is_found(tmp_path):
    content = [{"meta": {"video": key, "fps": 2}, "caption": text} for key, text in PREDICTIONS.items()]
    assert predictions_in(save(tmp_path, "p.jsonl", content)) == PREDICTIONS


@pytest.mark.parametrize("cell", ["my clips/{}.mp4", "{} at 0.5 s", "other films/x{}x.mkv"])
def test_rows_that_mention_ids_are_not_matched_by_order(tmp_path, cell):
    content = [{"source": cell.format(key), "caption": text} for key, text in PREDICTIONS.items()]
    with pytest.raises(InputError, match=r"ids a column of their own|a column 'id'"):
        predictions_in(save(tmp_path, "p.csv", content))


def test_an_output_beside_another_column_of_sentences_could_be_the_reference(tmp_path):
    content = [{"id": key, "output": FIRST[key], "llava": text} for key, text in PREDICTIONS.items()]
    with pytest.raises(InputError, match="'output' or 'llava'"):
        predictions_in(save(tmp_path, "p.jsonl", content))


@pytest.mark.parametrize(
    "printed",
    ["[{0}]", "[({0!r}, -0.3)]", "array([{0!r}], dtype=object)", "tensor([101, 7])"],
)
def test_printed_objects_are_not_scored(tmp_path, printed):
    with pytest.raises(InputError, match="code or printed objects"):
        predictions_in(save(tmp_path, "p.jsonl", rows(wrap=printed.format)))


@pytest.mark.parametrize("sign", [";", " / ", "\t", ",", " ## ", "\n", " | ", ", ", "/", "###", " & ", "\\n", "<SEP>"])
def test_references_that_are_joined_in_a_cell_are_refused(tmp_path, sign):
    with pytest.raises(InputError, match="joined"):
        references_in(save(tmp_path, "r.csv", [{"id": k, "captions": sign.join(v)} for k, v in REFERENCES.items()]))


@given(
    texts=st.lists(st.text("abé ,'\"", max_size=8).map("Our {} day".format), min_size=6, max_size=6, unique=True),
    suffix=st.sampled_from(["csv", "jsonl", "json"]),
    id_name=st.sampled_from(["id", "Video ID", "image_id", "clip"]),
    name=st.sampled_from(["caption", "Reference", "gt", "sentence"]),
    shape=st.sampled_from(["rows", "columns", "list"]),
)
def test_references_are_read_whole_in_any_form(tmp_path_factory, texts, suffix, id_name, name, shape):
    references = {"k1": texts[:2], "k2": texts[2:4], "k3": texts[4:]}
    content = {
        "rows": [{id_name: key, name: text} for key, pair in references.items() for text in pair],
        "columns": [{id_name: key, f"{name} 1": a, f"{name} 2": b} for key, (a, b) in references.items()],
        "list": [{f"{name}s": pair, id_name: key} for key, pair in references.items()],
    }[shape]
    assert references_in(save(tmp_path_factory.getbasetemp(), f"r.{suffix}", content)) == references


@pytest.mark.parametrize(
    "line",
    [
        "{0} {1}",
        "{0}: {1}",
        "{1}\t{0}",
        "{0}.mp4,{1}",
        "clip_{0}.avi {1}",
        "1. {1}",
        "Video {0}: {1}",
        "{1} ({0})",
        "x{0}#0 {1}",
    ],
)
def test_lines_with_ids_are_not_matched_by_order(tmp_path, line):
    with pytest.raises(InputError, match="ids but it has no header"):
        predictions_in(save(tmp_path, "p.txt", "\n".join(line.format(*item) for item in PREDICTIONS.items())))


def test_a_printed_row_is_not_matched_by_order(tmp_path):
    with pytest.raises(InputError, match=r"p\.txt.*JSON"):
        predictions_in(save(tmp_path, "p.txt", "\n".join(map(str, rows()))))


@pytest.mark.parametrize("id_name", ["key", "idx", "whatever"])
def test_unknown_ids_are_not_matched_by_order_unless_asked(tmp_path, id_name):
    content = [{id_name: 90 - number, "caption": PREDICTIONS[key]} for number, key in enumerate(REFERENCES)]
    path = save(tmp_path, "p.jsonl", content)
    with pytest.raises(InputError, match=f"If '{id_name}' holds no ids"):
        predictions_in(path)
    assert predictions_in(path, id="none") == PREDICTIONS


def test_two_columns_that_both_hold_the_ids_are_refused(tmp_path):
    path = save(tmp_path, "p.csv", rows(clip_id={"k7": "k2", "k2": "k5", "k5": "k7"}))
    with pytest.raises(InputError, match=r"'id' or 'clip_id'.*--id-column"):
        predictions_in(path)
    assert predictions_in(path, id="ID") == PREDICTIONS
    with pytest.raises(InputError, match="no column 'uid', only 'id', 'caption', 'clip_id'"):
        predictions_in(path, id="uid")


def test_row_numbers_that_could_be_ids_are_refused(tmp_path):
    path = save(tmp_path, "p.csv", ",caption\n0,A heron lands.\n1,Snow falls.\n")
    with pytest.raises(InputError, match="could hold ids or only count the rows"):
        predictions_in(path, {"1": "Snow.", "0": "A bird."})


def test_options_name_columns_that_nothing_else_would(tmp_path):
    path = save(tmp_path, "p.csv", rows("Nummer", "Satz"))
    assert predictions_in(path, id="Nummer", caption="Satz") == PREDICTIONS


PAIRS = [(key, text) for key, texts in REFERENCES.items() for text in texts]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.csv", [{"id": key, "captions": texts} for key, texts in REFERENCES.items()]),
        ("r.csv", [{"id": key, "refs": f"[{a!r}\n {b!r}]"} for key, (a, b) in REFERENCES.items()]),
        ("r.csv", [{"id": key, "Caption 1": a, "Caption 2": b, "Caption 3": ""} for key, (a, b) in REFERENCES.items()]),
        ("r.csv", [{"video": key, "ref_a": a, "ref_b": b, "ref_c": "NA"} for key, (a, b) in REFERENCES.items()]),
        ("r.csv", [{"id": key, "caption": a, "caption2": b} for key, (a, b) in REFERENCES.items()]),
        ("r.csv", [{"image": key, "caption": text} for key, text in PAIRS]),
        ("r.parquet", [{"id": key, "caption": texts[0], "captions": texts} for key, texts in REFERENCES.items()]),
        ("r.json", [{"id": n, "video_id": key, "caption": text} for n, (key, text) in enumerate(PAIRS)]),
        ("r.json", [{"videoID": key, "enCap": texts} for key, texts in REFERENCES.items()]),
        ("r.json", {"images": [{"filename": k, "sentences": [{"raw": t} for t in v]} for k, v in REFERENCES.items()]}),
        (
            "r.json",
            {
                "info": {"year": 2020},
                "videos": [{"id": n, "video_id": key} for n, key in enumerate(REFERENCES)],
                "sentences": [{"sen_id": n, "video_id": key, "caption": text} for n, (key, text) in enumerate(PAIRS)],
            },
        ),
    ],
)
def test_every_reference_is_read(tmp_path, caplog, name, content):
    assert references_in(save(tmp_path, name, content)) == REFERENCES
    assert "not read" not in caplog.text


@pytest.mark.parametrize("name", ["alt_caption", "paraphrase", "caption_by_second_writer"])
def test_a_column_that_could_be_a_further_reference_is_named(tmp_path, caplog, name):
    path = save(tmp_path, "r.csv", [{"id": key, "caption": a, name: b} for key, (a, b) in REFERENCES.items()])
    assert references_in(path) == {key: [text] for key, text in FIRST.items()}
    assert f"the texts of '{name}' are not read" in caplog.text
    assert references_in(path, reference_caption=f"caption,{name}") == REFERENCES


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.csv", [{"id": k, "caption": a, "sentence": b} for k, (a, b) in REFERENCES.items()], "'caption' or 'sent"),
        ("r.csv", [{"id": key, "captions": " ||| ".join(texts)} for key, texts in REFERENCES.items()], "joined"),
        ("r.csv", [{"video_id": "v", "clip_id": key, "caption": text} for key, text in PAIRS], "'video_id' or 'clip"),
        ("r.csv", [{"id": k, "caption": t} for k, t in (FIRST | {"k5": "It snows. | Flakes fall."}).items()], "joined"),
        ("r.csv", [{"id": k, "caption": t} for k, t in (FIRST | {"k5": "nan"}).items()], "line 3.*missing value"),
        ("r.csv", [{"id": k, "caption": f"<start> {t} <end>"} for k, t in FIRST.items()], "special tokens"),
        ("r.csv", [{"id": k, "start": n, "caption": t} for n, (k, t) in enumerate(PAIRS)], "successive events"),
        ("r.json", {k: {"timestamps": [[0, 4], [4, 9]], "sentences": v} for k, v in REFERENCES.items()}, "successive"),
        (
            "r.json",
            {k: [{"segment": [n, n + 1], "sentence": t} for n, t in enumerate(v)] for k, v in REFERENCES.items()},
            "successive events",
        ),
        ("r.json", list(FIRST.items()), "seem to hold ids"),
        ("r.json", {"id": list(FIRST), "caption": list(FIRST.values())[1:]}, "do not have the same rows"),
    ],
)
def test_references_that_could_be_read_two_ways_are_refused(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        references_in(save(tmp_path, name, content))


def test_predictions_that_fit_another_column_of_the_references_blame_that_file(tmp_path):
    content = [{"id": n, "video_id": key, "caption": text} for n, (key, text) in enumerate(FIRST.items())]
    references = save(tmp_path, "r.json", content)
    with pytest.raises(InputError, match=r"column 'video_id' in .*r\.json.*--reference-id-column"):
        predictions_in(PREDICTIONS, references)
    assert predictions_in(PREDICTIONS, references, reference_id="video_id") == PREDICTIONS


def test_what_was_read_is_said(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    predictions_in(save(tmp_path, "p.csv", rows("key", "output")), save(tmp_path, "r.json", REFERENCES))
    assert caplog.messages == [
        f"Read 6 references of 3 items from {tmp_path / 'r.json'}: JSON, from id to caption.",
        f"Read 3 predictions from {tmp_path / 'p.csv'}: CSV, ids in 'key', captions in 'output'.",
    ]


def test_predictions_that_equal_their_references_are_pointed_out(caplog):
    predictions_in({**PREDICTIONS, "k5": "it's a white morning"})
    assert "1 of 3 items, the caption equals a reference word for word (k5)" in caplog.text


def test_the_options_reach_a_command_as_one_object():
    @click.command()
    @column_options
    @click.option("--other")
    def command(columns, other):
        click.echo(repr((columns, other)))

    result = CliRunner().invoke(command, ["--id-column", "a", "--reference-caption-column", "b,c", "--other", "d"])
    assert result.output.strip() == repr((Columns(id="a", reference_caption="b,c"), "d"))


@pytest.mark.parametrize(
    "ids", [{"ids": list(PREDICTIONS)}, {"run": {"video_ids": list(PREDICTIONS)}}, [{"id": key} for key in PREDICTIONS]]
)
def test_captions_whose_ids_are_elsewhere_in_the_file_never_go_by_order(tmp_path, ids):
    path = save(tmp_path, "p.json", {"predictions": list(PREDICTIONS.values()), "meta": ids})
    with pytest.raises(InputError, match="ids seem to be under 'meta'"):
        predictions_in(path)


def test_other_things_beside_bare_captions_do_not_matter(tmp_path):
    captions = [PREDICTIONS[key] for key in REFERENCES]
    path = save(tmp_path, "p.json", {"predictions": captions, "run": {"id": "first", "gpu_ids": [0]}})
    assert predictions_in(path) == PREDICTIONS
