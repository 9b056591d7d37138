"""By default, nothing that a build writes leaks between its splits or from its inputs."""

import json
import shutil

import pytest
from ctxcap.benchmark.dataset.folder import open_split
from ctxcap.benchmark.dataset.manifest import read_manifest
from invented import invent, write_raw
from locations import DATA
from PIL import Image
from published import write_table

import ctxcap
from ctxcap import Column, InputError, Task

FERRY = "The ferry came in at noon with Mara aboard."


@pytest.fixture
def build(tmp_path):
    def run(rows, **options):
        (tmp_path / "raw").mkdir(exist_ok=True)
        rows = [{"id": f"c{n}", "caption": f"Clip {n}."} | row for n, row in enumerate(rows)]
        header = list({name: None for row in rows for name in row})
        write_table(tmp_path / "raw/captions.csv", header, [[row.get(name) for name in header] for row in rows])
        return read_manifest(ctxcap.build_custom(tmp_path / "raw", tmp_path / "out", **options))

    return run


def splits_of(manifest):
    return {row.id: row.split for row in manifest.rows}


def pictures(folder, count):
    folder.mkdir(exist_ok=True)
    for number in range(count):
        Image.new("L", (2, 2), number).save(folder / f"{number}.png")


PAIRS = {
    "video_id": lambda pair, second: {"Video ID": f"v{pair}"},
    "address": lambda pair, second: {"video_url": f"{'http://www.' if second else 'https://'}example.org/{pair}"},
    "youtube": lambda pair, second: (
        {"video_url": f"https://youtu.be/{pair:011}?t=4"} if second else {"video_id": f"{pair:011}"}
    ),
    "start in the address": lambda pair, second: {
        "video_url": f"https://{'X.org' if second else 'x.org'}/w?v={pair}&t={second}"
    },
    "embedded": lambda pair, second: {"url": f"https://www.youtube{'-nocookie' * second}.com/embed/{pair:011}"},
    "file's name": lambda pair, second: {"source_video": f"Film{pair}.MP4" if second else f"film{pair}"},
    "pandas": lambda pair, second: {"video_id": f"{pair}{'.0' * second}"},
    "hyphens": lambda pair, second: {"group": f"the-film-{pair}" if second else f"The Film {pair}"},
    "group": lambda pair, second: {"group": f"FILM_{pair}" if second else f"Film  {pair}"},
    "film": lambda pair, second: {"Film": f"FILM {pair}" if second else f"Film {pair}"},
    "imdbid": lambda pair, second: {"IMDb ID": f"tt{pair:07}"},
    "text": lambda pair, second: {"caption": "A boat.", "contexts": f"Notice {pair}{'!' * second}"},
    "references": lambda pair, second: {"caption": f"Boat {pair}.", "caption_2": f"Ship {pair}."},
}


@pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
def test_what_belongs_together_is_split_together(build, pair):
    manifest = build([pair(n // 2, n % 2) for n in range(120)])
    splits = splits_of(manifest)
    assert all(splits[f"c{n}"] == splits[f"c{n + 1}"] for n in range(0, 120, 2))
    assert len(set(splits.values())) == 3
    assert sum(split.groups for split in manifest.configs["custom"].splits.values()) == 60


@pytest.mark.parametrize(("beside", "group"), [({}, "Quay"), ({"group": "Scene 1"}, "Scene 1")])
def test_a_film_is_the_group_unless_one_is_given_and_keeps_its_column(build, tmp_path, beside, group):
    build([{"split": "test", "movie": "Quay"} | beside] * 2)
    again = ctxcap.build_from_manifest(tmp_path / "out", tmp_path / "raw", tmp_path / "again")
    for folder in (tmp_path / "out", again):
        assert open_split(folder).rows("group", "movie") == [{"group": group, "movie": "Quay"}] * 2


@pytest.mark.parametrize(("role", "group"), [("metadata", "Quay"), ("target", "c0")])
def test_a_declared_film_is_the_group_unless_it_is_a_target(build, tmp_path, role, group):
    build([{"split": "test", "film": "Quay"}], task=Task("quay", columns=(Column("film", "string", role),)))
    assert open_split(tmp_path / "out").rows("group") == [{"group": group}]


def test_a_common_caption_links_no_clips(build):
    assert len(set(splits_of(build([{"caption": "She smiles."}] * 60)).values())) == 3


@pytest.mark.parametrize(("caption", "splits"), [("She smiles.", 3), (FERRY, 1)])
def test_two_videos_are_one_clip_if_their_text_is_telling(build, caption, splits):
    rows = [{"caption": caption, "contexts": "The cast.", "video_id": f"v{n}"} for n in range(60)]
    assert len(set(splits_of(build(rows)).values())) == splits


def test_a_second_clip_of_a_video_moves_no_clip(build, tmp_path):
    pictures(tmp_path / "raw", 40)
    rows = [{"video": f"{n}.png"} for n in range(40)]
    assert splits_of(build(rows)).items() <= splits_of(build(rows + rows)).items()


@pytest.mark.parametrize("column", ["set", "Subset", "fold", "usage"])
def test_splits_under_another_name_are_kept(build, column):
    assert list(splits_of(build([{column: "Train"}, {column: "val"}, {column: "TEST"}])).values()) == [
        "train",
        "validation",
        "test",
    ]


@pytest.mark.parametrize(
    "row",
    [
        {"fold": "3"},
        {"stage": "holdout"},
        {"from": "val2017"},
        {"train": "1"},
        {"is_test": "1"},
        {"split_1": "test", "split_2": "train"},
    ],
)
def test_splits_that_are_unclear_are_refused(build, row):
    with pytest.raises(InputError, match="split"):
        build([row])


def test_given_splits_lose_the_rows_that_share_with_a_later_split(build, tmp_path):
    pictures(tmp_path / "raw", 4)
    shutil.copy(tmp_path / "raw/0.png", tmp_path / "raw/copy.png")
    columns = ("split", "video", "group")
    table = [
        ("train", "0.png", "a"),
        ("validation", "1.png", "b"),
        ("train", "2.png", "c"),
        ("test", "copy.png", "d"),
        ("test", "3.png", "B"),
    ]
    rows = [dict(zip(columns, row, strict=True)) for row in table]
    manifest = build(rows)
    assert splits_of(manifest) == {"c2": "train", "c3": "test", "c4": "test"}
    assert [(each.item, each.reason) for each in manifest.dropped] == [("c0", "leak"), ("c1", "leak")]
    assert not manifest.leaks

    allowed = build(rows, allow_leaks=True)
    assert len(allowed.rows) == 5
    assert allowed.leaks[0] in (tmp_path / "out/README.md").read_text()


def contexts(tmp_path, split="test"):
    return [row["contexts"] for row in open_split(tmp_path / "out", split=split).rows("contexts")]


QUOTING = [
    {"split": "test", "caption": FERRY, "contexts": "Gulls circle. THE FERRY CAME IN AT NOON, late. Rain falls."},
    {"split": "test", "caption": "She smiles.", "contexts": f"Earlier: {FERRY}"},
    {"split": "test", "caption": "A dog.", "contexts": "She smiles."},
    {
        "split": "test",
        "caption": "In the middle of town.",
        "contexts": "There is a dog. She smiles. It is in the middle of June.",
    },
    {
        "split": "train",
        "caption": "Odo bakes his last loaf today.",
        "contexts": f"{FERRY} Odo bakes his last loaf today. It is cold.",
    },
]


def test_quoted_references_are_cut_and_chance_phrases_stay(build, tmp_path):
    manifest = build(QUOTING)
    assert contexts(tmp_path) == [["Gulls circle. Rain falls."], [], [], [QUOTING[3]["contexts"]]]
    assert contexts(tmp_path, "train") == [["It is cold."]]
    assert sorted(each.item for each in manifest.dropped) == ["c0", "c1", "c2", "c4"]


def test_a_short_reference_is_cut_from_another_row_s_sentence_if_it_is_telling(build, tmp_path):
    before = {"split": "test", "contexts": "Before: Odo bakes a loaf. It was in the middle of town."}
    build(
        [
            {"split": "test", "caption": "Odo bakes a loaf."},
            {"split": "test", "caption": "In the middle of town."},
            before,
        ]
    )
    assert contexts(tmp_path)[2] == ["It was in the middle of town."]


def test_a_declared_input_is_cut_too(build, tmp_path):
    task = Task("mine", columns=(Column("hint", "string", "input", source="contexts"),))
    build([{"split": "test", "caption": FERRY, "hint": f"{FERRY} It is cold."}], task=task)
    assert open_split(tmp_path / "out").rows("hint") == [{"hint": "It is cold."}]


@pytest.mark.parametrize("allow", [False, True])
def test_a_replay_gives_the_rows_and_the_leaks_of_its_manifest(build, tmp_path, allow):
    manifest = build(
        [*QUOTING, {"split": "train", "video_id": "a"}, {"split": "test", "video_id": "a"}], allow_leaks=allow
    )
    again = read_manifest(ctxcap.build_from_manifest(tmp_path / "out", tmp_path / "raw", tmp_path / "again"))
    assert (again.hash, again.leaks) == (manifest.hash, manifest.leaks)
    assert len(manifest.leaks) == 2 * allow


def test_a_manifest_from_before_the_checks_replays_with_its_leaks_recorded(tmp_path):
    stored = DATA / "replay-leaky-format-1"
    again = read_manifest(ctxcap.build_from_manifest(stored / "manifest.json", stored / "raw", tmp_path / "out"))
    assert again.hash == read_manifest(stored).hash
    assert len(again.leaks) == 2


def test_a_news_story_stays_in_the_test_split_alone(tmp_path):
    videos = [
        {"id": f"v{n}", "description": f"{FERRY} Take {n}." if n < 30 else f"Story {n}.", "upload_date": "20160510"}
        for n in range(60)
    ]
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/videos.jsonl").write_text("\n".join(map(json.dumps, videos)))
    leaky, safe = (
        read_manifest(
            ctxcap.build_news_video(tmp_path / "raw", tmp_path / str(allow), knowledge=None, allow_leaks=allow)
        )
        for allow in (True, False)
    )
    assert safe.rows_of("news-video", "test") == leaky.rows_of("news-video", "test")
    assert {row.split for row in safe.rows if int(row.id[1:]) < 30} == {"test"}
    assert safe.details["counts"]["videos"] == len(safe.rows) < len(leaky.rows) == 60


def test_a_screenplay_stays_in_the_test_split_alone(tmp_path):
    films = [
        invent(film, seed, 12) for film, seed in (("1005_Signs", 0), ("1026_Legion", 0), ("1027_Les_Miserables", 0))
    ]
    raw = write_raw(tmp_path / "raw", *films)
    for path in sorted(raw.glob("scripts/*"))[:1]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    manifest = read_manifest(ctxcap.build_lsmdc_context(raw, tmp_path / "out"))
    assert {row.split for row in manifest.rows} == {"test"}
    assert [film["kept"] for film in manifest.details["films"]] == [
        film["split"] == "test" for film in manifest.details["films"]
    ]
