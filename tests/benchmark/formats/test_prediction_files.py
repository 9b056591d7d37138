import csv
import io
import json

import pytest
from ctxcap.benchmark.formats import forms
from ctxcap.benchmark.formats.records import read_prediction_file
from hypothesis import given
from hypothesis import strategies as st

from ctxcap import InputError, score

CAPTIONS = {1: '"Stop, he says at the café.', 2: "Zoë’s dog runs; 3, 4 follow", 3: "", 4: "A man\u2028waves ||| twice"}
REFERENCES = {"1": "He says stop at a café.", "2": "Zoë's dog and 3 run.", "3": "Rain falls.", "4": "A man waves."}
ROWS = [list(item) for item in CAPTIONS.items()]


def objects(key="id", value="caption"):
    return [{key: number, value: caption} for number, caption in CAPTIONS.items()]


def lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def table(rows, **dialect):
    csv.writer(file := io.StringIO(), **dialect).writerows(rows)
    return file.getvalue()


FORMS = {
    "lines.jsonl": lines(objects()),
    "shuffled, with blank lines.jsonl": "\n" + lines(objects()[::-1]).replace("\n", "\r\n\r\n"),
    "lines, misnamed.json": lines(objects("ID", "Caption")),
    "coco.json": json.dumps(objects("image_id"), indent=2),
    "coco with caption numbers.json": json.dumps([{"id": 9 - row["image_id"], **row} for row in objects("image_id")]),
    "videos.json": json.dumps({"results": objects("video_id")}),
    "object.json": json.dumps(CAPTIONS),
    "pycocoevalcap.json": json.dumps({key: [{"caption": text}] for key, text in CAPTIONS.items()}),
    "list.json": json.dumps(list(CAPTIONS.values())),
    "commas.csv": table([["id", "caption"], *ROWS]),
    "semicolons, title.csv": table([["My run", ""], [], ["Video ID", "Prediction"], *ROWS, ["", ""]], delimiter=";"),
    "index, reversed.csv": table([["", "caption", "id"]] + [[n, text, key] for n, (key, text) in enumerate(ROWS)]),
    "quoted.tsv": table([["id", "caption"], *ROWS], delimiter="\t"),
    "unquoted.tsv": "id\tcaption\n" + "".join(f"{key}\t{text}\n" for key, text in ROWS),
    "unquoted.csv": "id,caption\n" + "".join(f"{key},{text}\n" for key, text in ROWS),
    "spreadsheet.txt": table([["id", "caption"], *ROWS], delimiter="\t", quoting=csv.QUOTE_ALL),
    "plain.txt": "\n".join(CAPTIONS.values()),
    "plain, blank lines after.txt": "\r\n".join(CAPTIONS.values()) + "\r\n\r\n\r\n",
}


def scored(folder, name, text, references=REFERENCES, encoding="utf-8", **options):
    (folder / name).write_bytes(text.encode(encoding))
    return score(folder / name, references, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_scores(tmp_path, name, encoding):
    assert scored(tmp_path, name, FORMS[name], encoding=encoding).per_item == score(CAPTIONS, REFERENCES).per_item


@pytest.mark.parametrize("name", ["lines.jsonl", "commas.csv", "unquoted.tsv", "plain.txt"])
def test_windows_1252(tmp_path, name):
    text = FORMS[name].replace("\u2028", " ")
    assert scored(tmp_path, name, text, encoding="cp1252") == score(CAPTIONS, REFERENCES)


@given(captions=st.lists(st.text('ab ,;"\t\n|é', max_size=9), min_size=1, max_size=5), sign=st.sampled_from(",;\t"))
def test_any_caption_survives_a_table(tmp_path_factory, captions, sign):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(table([["id", "caption"], *enumerate(captions)], delimiter=sign).encode())
    try:
        found = read_prediction_file(path).records
    except InputError as error:  # a caption whose second line is like a row
        assert "not closed" in str(error)
        assert any(sign in caption.partition("\n")[2] or "\n" in caption[-1:] for caption in captions)
        return
    assert [(record.id, record.value.strip()) for record in found] == [
        (str(n), c.strip()) for n, c in enumerate(captions)
    ]


def test_a_carriage_return_inside_a_plain_line_moves_no_caption(tmp_path):
    assert scored(tmp_path, "p.txt", FORMS["plain.txt"].replace("dog ", "dog\r")) == score(CAPTIONS, REFERENCES)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("p.jsonl", lines(objects() + objects()[:2]), "duplicate ids: 1, 2"),
        ("p.json", '{"1": "a", "2": "b", "1": "c"}', "duplicate ids: 1"),
        ("p.jsonl", lines(objects()[:2]), "lacks 2 of the 4 ids.*: 3, 4.*--allow-missing"),
        ("p.json", json.dumps({**CAPTIONS, 2: None, 3: ["a", "b"], 4: 7}), "not one text for 2, 3, 4"),
        ("p.jsonl", lines(objects()) + '{"id": 5, "capt', "line 5 is not valid JSON"),
        ("p.jsonl", lines(objects(value="words")), "no 'prediction' or 'caption', only 'id', 'words'"),
        ("p.jsonl", lines({**row, "prediction": "A tram."} for row in objects()), "'prediction' or 'caption'"),
        ("p.jsonl", lines([{"id": True, "caption": "a"}]), "True as its id"),
        ("p.json", "[" * 100_000, "nested too deeply"),
        ("p.json", "[]", "no captions"),
        ("p.json", json.dumps({**CAPTIONS, 2: "a" * 50_001}), "2 is over 50,000 characters"),
        ("p.csv", table(ROWS), "no header"),
        ("p.csv", "id,caption\n1,A broken\nline\n", "line 3 has fewer cells"),
        ("p.txt", "1\ta\n2\tb\n3\tc\n4\td\n", "ids but it has no header"),
        ("p.txt", "Title\na\nb\nc\nd\n", "5 captions without ids, but the references has 4"),
        ("p.txt", "\n", "is empty"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_gets_a_message_with_its_name_and_the_cause(tmp_path, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        scored(tmp_path, name, text)


def test_limits(tmp_path, monkeypatch):
    with (tmp_path / "huge.jsonl").open("wb") as file:
        file.truncate(forms.SIZE_LIMIT + 1)
    with pytest.raises(InputError, match="over the limit of 100 MB"):
        score(tmp_path / "huge.jsonl", REFERENCES)
    monkeypatch.setattr(forms, "ITEM_LIMIT", 3)
    for name in ("lines.jsonl", "plain.txt"):
        with pytest.raises(InputError, match="over 3 items"):
            scored(tmp_path, name, FORMS[name])


def test_missing_ids_score_as_empty_when_allowed_and_extra_ids_are_noted(caplog):
    given = {key: text for key, text in CAPTIONS.items() if text} | {"gone": "A video that has vanished."}
    assert score(given, REFERENCES, allow_missing=True) == score(CAPTIONS, REFERENCES)
    assert "ignored 1 id not in the references: gone" in caplog.text
    assert "scored as empty: 3" in caplog.text


@pytest.mark.slow
def test_a_wrong_split_is_named_even_when_missing_ids_are_allowed(demo):
    with pytest.raises(InputError, match=r"1901_Gull_Rock.*pass --config lsmdc-context-ad --split test"):
        score(demo / "predictions/lead.jsonl", dataset=demo / "lsmdc-context", split="train", allow_missing=True)


def test_the_challenge_format_needs_the_file_whose_rows_it_counts(demo, tmp_path):
    rows = (demo / "raw/annotations/LSMDC16_annos_training.csv").read_text().splitlines()[::-1]
    rows.append(rows[-1])  # a clip with two sentences
    (tmp_path / "rows.csv").write_text("\n".join(row.rpartition("\t")[0] for row in rows))
    text = json.dumps([{"video_id": n, "caption": row.split("\t")[5]} for n, row in enumerate(rows, start=1)])
    where = {"references": None, "dataset": demo / "lsmdc-context"}
    with pytest.raises(InputError, match="pass --ids-from"):
        scored(tmp_path, "p.json", text, **where)
    assert scored(tmp_path, "p.json", text, ids_from=tmp_path / "rows.csv", **where)["rouge_l"] == 100
    with pytest.raises(InputError, match="0 is no row number"):
        scored(tmp_path, "p.json", text.replace(": 1,", ": 0,"), ids_from=tmp_path / "rows.csv", **where)


def test_references_in_other_forms(tmp_path):
    both = {key: [text, "Something happens."] for key, text in REFERENCES.items()}
    pairs = [(key, text) for key, texts in both.items() for text in texts]
    coco = {
        "images": [],
        "annotations": [{"id": n, "image_id": int(k), "caption": t} for n, (k, t) in enumerate(pairs)],
    }
    for name, text in {"r.json": json.dumps(coco), "r.csv": table([("id", "caption"), *pairs])}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
        assert score(CAPTIONS, tmp_path / name) == score(CAPTIONS, both)


@pytest.mark.parametrize("references", [{"1": []}, {"1": " "}, {"1": ["a", None]}, {}, None])
def test_unusable_references_are_refused(references):
    with pytest.raises(InputError, match="references"):
        score({"1": "a"}, references)


def test_the_command_writes_results_to_stdout_and_spares_its_inputs(cli, tmp_path):
    (predictions := tmp_path / "p.jsonl").write_text(FORMS["lines.jsonl"], encoding="utf-8")
    (tmp_path / "r.jsonl").write_text(
        lines({"id": k, "captions": [t]} for k, t in REFERENCES.items()), encoding="utf-8"
    )
    command = ("score", predictions, "--references", tmp_path / "r.jsonl", "--metrics", "meteor,cider")
    done = cli(*command, "--json", "--per-item", tmp_path / "items.jsonl")
    expected = score(CAPTIONS, REFERENCES, metrics=["meteor", "cider"])
    assert (
        json.loads(done.stdout).items() >= {"scores": expected.scores, "n": 4, "signature": expected.signature}.items()
    )
    assert "Warning: CIDEr means little" in done.stderr
    written = [json.loads(line) for line in (tmp_path / "items.jsonl").read_text().splitlines()]
    assert all(item.pop("statistics").keys() == {"meteor"} for item in written)
    assert written == [{"id": key, **values} for key, values in expected.per_item.items()]
    assert "never replaces" in cli(*command, "--per-item", predictions, ok=False).stderr
