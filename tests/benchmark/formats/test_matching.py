"""The files that systems of audio description write: no ids of ours, but each row's film and reference."""

import published
import pytest
from ctxcap.benchmark.formats.predictions import load_predictions
from ctxcap.benchmark.formats.references import load_references
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxcap import Columns, InputError, compare, score

ROWS = [
    # film, reference, start
    ("tt01", "Mara unties the boat.", 10),
    ("tt01", "She smiles.", 20),
    ("tt01", "A gull lands on the rail.", 30),
    ("tt01", "She smiles.", 40),
    ("tt02", "Odo kneads the dough.", 10),
    ("tt02", "She smiles.", 20),
]
FORMS = {
    "anno_idx,end,imdbid,start,text_gen,text_gt": ("number", "end", "film", "start", "caption", "reference"),
    ",end,start,text_gen,text_gt,vid": ("count", "end", "start", "caption", "reference", "film"),
    "vid,text_gt,text_gen": ("film", "reference", "caption"),
}
SHOT_BY_SHOT, AUTOAD_ZERO, AUTOAD_III = FORMS


def write(path, header, numbers=range(6), rows=ROWS):
    table = []
    for count, number in enumerate(numbers):
        film, reference, start = rows[number]
        cells = {"number": number, "count": count, "film": film, "start": start + 0.4, "end": start + 2}
        cells |= {"reference": reference, "caption": f"She sees row {number}."}
        table.append([cells[name] for name in FORMS[header]])
    published.write_table(path, header.split(","), table)
    return path


@pytest.fixture(scope="module")
def references(tmp_path_factory):
    path = tmp_path_factory.mktemp("references") / "r.csv"
    rows = [[f"k{number}", film, text, start, start + 2] for number, (film, text, start) in enumerate(ROWS)]
    published.write_table(path, ["id", "film", "caption", "start", "end"], rows)
    return path


def matched(path, references, **columns):
    return load_predictions(path, load_references(references, None, None, "test"), None, columns=Columns(**columns))


def right(numbers):
    return {f"k{number}": f"She sees row {number}." for number in numbers}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 5), min_size=1, unique=True), st.sampled_from([SHOT_BY_SHOT, AUTOAD_ZERO]))
def test_any_rows_in_any_order_find_their_items(references, numbers, header):
    assert matched(write(references.with_name("p.csv"), header, numbers), references) == right(numbers)


@pytest.mark.parametrize("numbers", [range(6), [0, 2, 3, 4], [0, 1, 2, 5]])
def test_without_times_the_order_tells_repeated_references_apart(references, tmp_path, numbers):
    assert matched(write(tmp_path / "p.csv", AUTOAD_III, numbers), references) == right(numbers)


@pytest.mark.parametrize("name", published.SETS)
@pytest.mark.parametrize("header", FORMS)
def test_each_form_is_read_on_each_set(mirror, tmp_path, name, header):
    by_video = (name, header) == ("cmd-ad", AUTOAD_III)
    rows = [
        (f"2014/{published.VIDEOS[video]}" if by_video else film, text, 0)
        for text, _, _, video, film in published.CAPTIONS
    ]
    scores = score(write(tmp_path / "p.csv", header, [4, 0, 3], rows), dataset=name, metrics="rouge_l", subset=True)
    assert list(scores.corpus.captions) == ["She sees row 0.", "She sees row 3.", "She sees row 4."]
    assert [item.captions[0] for item in scores.references.items] == [rows[number][1] for number in (0, 3, 4)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("tt02", "A tram passes.", 5), "line 8: no item.*'A tram passes.' in the film 'tt02'"),
        (("tt02", "Mara unties the boat.", 5), "line 8: no item"),
        (ROWS[0], "another row has the same reference"),
    ],
)
def test_a_row_that_matches_nothing_is_named(references, tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        matched(write(tmp_path / "p.csv", AUTOAD_ZERO, range(7), [*ROWS, row]), references)


def test_rows_in_another_order_are_not_scored_by_order(references, tmp_path):
    with pytest.raises(InputError, match=r"line 2.*another item's reference"):
        matched(write(tmp_path / "p.csv", AUTOAD_III, range(5, -1, -1)), references, id="none")


@pytest.mark.parametrize("header", FORMS)
def test_a_file_with_both_columns_is_scored_alone(references, tmp_path, header, caplog):
    path = write(tmp_path / "p.csv", header)
    expected = score(path, references, metrics="cider,rouge_l")
    for alone in (score(path, metrics="cider,rouge_l"), score(path, path, metrics="cider,rouge_l")):
        assert alone.scores == expected.scores
        assert [item.group for item in alone.references.items] == [film for film, _, _ in ROWS]
    assert "not read" not in caplog.text


def test_files_with_both_columns_are_compared_alone(tmp_path):
    files = [write(tmp_path / "a.csv", AUTOAD_ZERO, [4, 5, 2, 0, 1, 3]), write(tmp_path / "b.csv", SHOT_BY_SHOT)]
    [result] = compare(files, metrics="rouge_l")
    assert (result.n, result.metrics["rouge_l"].difference) == (6, 0)


@pytest.mark.parametrize("header", [SHOT_BY_SHOT, AUTOAD_ZERO])
def test_a_later_file_may_have_rows_that_the_first_lacks(tmp_path, header, caplog):
    files = [write(tmp_path / "a.csv", AUTOAD_ZERO, [0, 3, 4, 5]), write(tmp_path / "b.csv", header)]
    [result] = compare(files, metrics="rouge_l")
    assert result.scores[0].corpus.captions == result.scores[1].corpus.captions
    assert result.n == 4
    assert "ignored 2 rows" in caplog.text


def test_a_later_file_of_another_set_is_refused(tmp_path):
    files = [write(tmp_path / "a.csv", AUTOAD_III, [0, 2]), write(tmp_path / "b.csv", AUTOAD_III, [4, 5])]
    with pytest.raises(InputError, match="no item of"):
        compare(files, metrics="rouge_l")


def test_a_file_that_was_sorted_with_its_counter_is_scored_alone(tmp_path):
    header, *lines = write(tmp_path / "a.csv", AUTOAD_ZERO).read_text().splitlines()
    (tmp_path / "b.csv").write_text("\n".join([header, *reversed(lines)]))
    assert score(tmp_path / "b.csv", metrics="cider").scores == score(tmp_path / "a.csv", metrics="cider").scores


@pytest.mark.parametrize("column", ["text", "caption", "ad"])
def test_the_references_are_known_under_any_name(tmp_path, references, column):
    numbers = [4, 5, 2, 0, 1, 3]
    table = [[ROWS[number][1], f"She sees row {number}."] for number in numbers]
    published.write_table(tmp_path / "p.csv", [column, "prediction"], table)
    assert right([0, 2, 4]).items() <= matched(tmp_path / "p.csv", references).items()


@pytest.mark.parametrize("written", ["odo 's oven is n't lit", "Odos oven isnt lit", "Odo’s oven isn’t lit."])
def test_a_reference_that_a_script_has_tokenized_still_matches(tmp_path, written):
    published.write_table(tmp_path / "p.csv", ["text_gt", "text_gen"], [[written, "He waits."]])
    assert matched(tmp_path / "p.csv", {"a": "A gull lands.", "b": "Odo's oven isn't lit."}) == {"b": "He waits."}


def test_rows_that_end_as_on_a_mac_may_hold_line_breaks(tmp_path, references):
    text = 'id,caption\rk0,"Renée waves.\nShe goes."\rk1,Bob’s dog runs.\rk2,A café opens.\r'
    (tmp_path / "p.csv").write_bytes(text.encode())
    assert matched(tmp_path / "p.csv", references)["k0"] == "Renée waves.\nShe goes."


@pytest.mark.parametrize("rows", [ROWS, ROWS[:4]], ids=["two films", "one film"])
def test_one_caption_for_a_whole_film_leaves_each_row_an_item(tmp_path, rows):
    table = [[film, reference, f"Someone in {film} waves."] for film, reference, _ in rows]
    published.write_table(tmp_path / "p.csv", AUTOAD_III.split(","), table)
    items = score(tmp_path / "p.csv", metrics="rouge_l").references.items
    assert [(item.group, *item.captions) for item in items] == [row[:2] for row in rows]


def test_a_row_for_each_reference_repeats_the_prediction(tmp_path):
    rows = [["a", "A dog runs.", "A hound runs."], ["a", "A dog runs.", "A dog runs."], ["b", "It snows.", "It snows."]]
    published.write_table(tmp_path / "p.csv", ["video_id", "prediction", "reference"], rows)
    scores = score(tmp_path / "p.csv", metrics="rouge_l")
    assert (scores.n, scores["rouge_l"]) == (2, 100)


def test_a_file_is_never_scored_against_its_own_captions(references, tmp_path):
    with pytest.raises(InputError, match=r"no column of references.*--dataset"):
        score(references)
    with pytest.raises(InputError, match="against itself"):
        score(write(tmp_path / "p.csv", AUTOAD_III), columns=Columns(reference_caption="text_gt,text_gen"))


def test_the_user_names_the_column_of_groups(references, mirror):
    by_start = load_references(references, None, None, "test", columns=Columns(group="Start"))
    assert [item.group for item in by_start.items] == [str(start) for _, _, start in ROWS]
    by_video = load_references(None, "cmd-ad", None, "test", columns=Columns(group="video_id"))
    assert {item.group for item in by_video.items} == set(published.VIDEOS.values())
    with pytest.raises(InputError, match="no column 'studio'"):
        load_references(None, "cmd-ad", None, "test", columns=Columns(group="studio"))
