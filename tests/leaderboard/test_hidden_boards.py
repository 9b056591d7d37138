"""What a board makes public."""

import json
import shutil

import pyarrow.parquet
import pytest
from ctxcap.benchmark.dataset.manifest import read_manifest
from ctxcap.benchmark.files import value_hash, write_jsonl
from locations import DATA
from quay import CAST, GUESSES, IDS, METRICS, TRUTH, build_quay, enter, public_text

import ctxcap
from ctxcap import InputError, build_leaderboard, check_entries, init_leaderboard, update_leaderboard


def test_the_site_cannot_tell_who_is_in_which_reference(tmp_path):
    """The same references under other ids, even in other groups, give the same site but for hashes and intervals."""
    sites = []
    for shift in (0, 1):
        dataset = build_quay(tmp_path / str(shift), {key: TRUTH[IDS[n - shift]] for n, key in enumerate(IDS)})
        board = init_leaderboard(tmp_path / str(shift) / "board", dataset, metrics="name_f1")
        enter(board, dataset, dict.fromkeys(IDS, " and ".join(CAST[:2])))
        assert len(build_leaderboard(board).standings[0].by_group) == 10, "the keeper still has these"
        sites.append(json.loads((board / "site/leaderboard.json").read_text()))
        assert not any(word in public_text(board / "site") for word in ("clip0", "day3", "Odile", "secretly"))
    for site in sites:
        for key in ("signature", "intervals"):
            site["standings"][0].pop(key)
    assert sites[0]["standings"] == sites[1]["standings"]


@pytest.mark.parametrize("is_open", [False, True])
def test_no_public_file_of_a_custom_board_has_the_hash_of_one_reference(quay, tmp_path, is_open):
    board = init_leaderboard(tmp_path / "board", quay, metrics=METRICS, is_open=is_open)
    enter(board, quay, {IDS[0]: "A guess."})
    build_leaderboard(board)
    hashes = [row.caption for row in read_manifest(quay).rows]
    assert not any(text in public_text(board) for text in [*hashes, value_hash([[IDS[0], hashes[0]]])])
    assert ("secretly" in public_text(board)) == is_open


def test_a_custom_board_still_tells_which_build_an_entry_used(quay, quay_board, tmp_path):
    enter(quay_board, quay, model="same")
    enter(quay_board, build_quay(tmp_path / "a", TRUTH | {IDS[7]: "Tam rests."}), model="edited")
    enter(quay_board, build_quay(tmp_path / "b", dict(list(TRUTH.items())[:1])), model="one-row")
    enter(quay_board, build_quay(tmp_path / "c", dict(list(TRUTH.items())[1:])), model="other-contexts")
    assert {entry.name: entry.made_on for entry in check_entries(quay_board)} == {
        "same": "same inputs",
        "edited": "other references",
        "one-row": "same inputs",
        "other-contexts": "another build",
    }
    build = json.loads((quay_board / "entries/one-row/entry.json").read_text())["build"]
    assert build["references"] is build["all_references"] is None


def test_predictions_of_another_build_are_not_vouched_for(quay, quay_board, tmp_path):
    other = build_quay(tmp_path / "other", dict(reversed(TRUTH.items())))
    ctxcap.predict("lead", other, out=tmp_path / "lead.jsonl")
    enter(quay_board, quay, tmp_path / "lead.jsonl")
    assert check_entries(quay_board)[0].made_on == "another build"


def test_a_hidden_board_is_not_made_around_its_dataset(quay, tmp_path):
    dataset = shutil.copytree(quay, tmp_path / "dataset")
    for board in (tmp_path, dataset):
        with pytest.raises(InputError, match="would be published"):
            init_leaderboard(board, dataset, metrics="cider")
    (tmp_path / "private").mkdir()
    init_leaderboard(tmp_path, dataset.rename(tmp_path / "private/dataset"), metrics="cider")


def test_the_papers_datasets_keep_their_hashes_and_are_hidden(tmp_path):
    board = init_leaderboard(tmp_path / "board", DATA / "format-1", metrics="cider")
    pins = json.loads((board / "board.json").read_text())
    assert all(item["caption"] for item in pins["items"]) and not pins["is_open"]


def test_an_entry_that_quotes_the_references_stays_private_until_it_is_replaced(quay, quay_board):
    pasted = {key: f"The script says: {caption.upper()} Then night falls." for key, caption in TRUTH.items()}
    enter(quay_board, quay)
    assert enter(quay_board, quay, pasted, replace=True) == quay_board / "private/entries/mine"
    assert [row.system for row in build_leaderboard(quay_board).standings] == ["mine"]
    assert "secretly" not in public_text(quay_board).lower()
    assert enter(quay_board, quay, replace=True) == quay_board / "entries/mine"
    assert not list((quay_board / "private/entries").iterdir())


def test_the_references_under_other_ids_stay_private_too(quay, quay_board):
    moved = dict(zip(IDS, reversed(TRUTH.values()), strict=True))
    assert enter(quay_board, quay, moved, control="It has other rows' references.").parent.parent.name == "private"


def test_a_few_references_stay_private_as_all_do(quay, quay_board):
    assert enter(quay_board, quay, {key: TRUTH[key] for key in IDS[:9]}).parent.parent.name == "private"


def test_a_public_entry_never_takes_a_private_one_s_place_in_silence(quay, quay_board):
    shutil.copytree(enter(quay_board, quay, TRUTH), quay_board / "entries/mine")
    with pytest.raises(InputError, match="two entries of one name"):
        build_leaderboard(quay_board)


def test_a_control_that_read_the_titles_stays_private(demo, tmp_path):
    board = init_leaderboard(tmp_path / "board", demo / "news-video", metrics="cider")
    ctxcap.predict("title", demo / "news-video", out=tmp_path / "title.jsonl")
    assert enter(board, demo / "news-video", tmp_path / "title.jsonl").parent == board / "private/entries"


def test_a_keeper_opens_a_board_and_hides_it_again(quay, quay_board, command):
    enter(quay_board, quay)
    before = build_leaderboard(quay_board)
    for option, is_shown in (("--open", True), ("--hidden", False)):
        command("leaderboard", "update", quay_board, option)
        assert build_leaderboard(quay_board) == before
        assert ("secretly" in public_text(quay_board)) == is_shown


@pytest.mark.parametrize("by_init", [False, True])
def test_hiding_a_board_takes_its_open_site_away_at_once(quay, quay_board, by_init):
    enter(quay_board, quay)
    build_leaderboard(update_leaderboard(quay_board, is_open=True))
    (quay_board / "site/CNAME").write_text("board.lab.example")
    if by_init:
        init_leaderboard(quay_board, quay, metrics=METRICS, overwrite=True)
    else:
        update_leaderboard(quay_board, is_open=False)
    assert "secretly" not in public_text(quay_board)
    assert [path.name for path in (quay_board / "site").glob("[!.]*")] == ["CNAME"]
    build_leaderboard(quay_board)
    update_leaderboard(quay_board, title="A hidden site stays")
    assert (quay_board / "site/index.html").exists()


def test_an_edited_open_site_is_removed_only_when_told(quay, quay_board):
    enter(quay_board, quay)
    build_leaderboard(update_leaderboard(quay_board, is_open=True))
    with (quay_board / "site/index.html").open("a") as page:
        page.write("<p>Our footer</p>")
    with pytest.raises(InputError, match="--overwrite"):
        update_leaderboard(quay_board, is_open=False)
    assert json.loads((quay_board / "board.json").read_text())["is_open"]
    update_leaderboard(quay_board, is_open=False, overwrite=True)
    assert "secretly" not in public_text(quay_board)


@pytest.mark.parametrize("copy", [TRUTH, dict(list(TRUTH.items())[1:])])
def test_the_references_among_the_results_are_neither_ranked_nor_shown(tmp_path, copy):
    for name, captions in (("references", TRUTH), ("copy", copy), ("mine", GUESSES)):
        write_jsonl(tmp_path / f"{name}.jsonl", ({"id": key, "caption": text} for key, text in captions.items()))
    for given in (tmp_path, sorted(tmp_path.glob("*.jsonl"))):
        built = build_leaderboard(given, tmp_path / "references.jsonl", metrics="cider", out=tmp_path / "site")
        assert [[row.system for row in rows] for rows in (built.standings, built.controls)] == [["mine"], ["copy"]]
        assert "secretly" not in public_text(tmp_path / "site")


@pytest.mark.parametrize(
    ("header", "columns", "systems"),
    [
        ("id,text_gt,text_gen", None, {"first", "second"}),
        ("id,gold,guess", ctxcap.Columns(caption="guess", reference_caption="gold"), {"first", "second"}),
        ("id,reference_1,reference_2", None, {"second"}),
        ("id,caption_1,caption_2", None, {"second"}),
    ],
)
def test_the_file_of_references_is_ranked_if_it_has_a_system_s_column_too(tmp_path, header, columns, systems):
    (tmp_path / "first.csv").write_text("\n".join([header, *(f"{key},{TRUTH[key]},{GUESSES[key]}" for key in IDS)]))
    second = {"id": IDS, "guess" if columns else "caption": list(GUESSES.values())}
    pyarrow.parquet.write_table(pyarrow.table(second), tmp_path / "second.parquet")
    built = build_leaderboard(tmp_path, tmp_path / "first.csv", metrics="cider", columns=columns)
    assert {row.system for row in built.results} == systems


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("site/leaderboard.csv", "../private/references.jsonl"),
        ("site/extra/notes.txt", "../../private/references.jsonl"),
        ("site", "private"),
        ("entries/mine/notes.txt", "../../private/references.jsonl"),
        ("entries/.notes", "../private/references.jsonl"),
        ("entries/.other/notes.txt", "../../private/references.jsonl"),
    ],
)
def test_a_link_that_could_publish_a_private_file_is_refused(quay, quay_board, link, target):
    enter(quay_board, quay)
    kept = (quay_board / "private/references.jsonl").read_bytes()
    (quay_board / link).parent.mkdir(parents=True, exist_ok=True)
    (quay_board / link).symlink_to(target)
    for run in (check_entries, lambda board: build_leaderboard(board, overwrite=True)):
        with pytest.raises(InputError, match="symbolic link"):
            run(quay_board)
    assert (quay_board / "private/references.jsonl").read_bytes() == kept


@pytest.mark.parametrize("target", ["board", "board/private", "board/private/references.jsonl"])
def test_a_site_elsewhere_may_have_links_but_none_to_the_private_folder(quay, quay_board, tmp_path, target):
    enter(quay_board, quay)
    (tmp_path / "www").mkdir()
    (tmp_path / "www/entries").symlink_to(quay_board / "entries")
    build_leaderboard(quay_board, out=tmp_path / "www")
    (tmp_path / "www/more").symlink_to(tmp_path / target)
    with pytest.raises(InputError, match="www/more is a symbolic link"):
        build_leaderboard(quay_board, out=tmp_path / "www")


def test_the_private_site_is_never_written_through_a_link(quay, quay_board):
    enter(quay_board, quay)
    build_leaderboard(quay_board)
    (quay_board / "private/site").symlink_to("../site")
    with pytest.raises(InputError, match="symbolic link"):
        build_leaderboard(quay_board, show_references=True)


@pytest.mark.parametrize(
    "address", ["https://me:token@lab.example/board", "git+https://token@lab.example/x", "${{ x }}"]
)
def test_an_address_with_a_token_or_an_expression_is_refused(quay_board, address):
    for option in ("repository", "install_from", "get_dataset"):
        with pytest.raises(InputError, match=r"token|plain line"):
            update_leaderboard(quay_board, **{option: address})


def test_leaks_go_wherever_the_scores_go(quay, tmp_path):
    dataset = shutil.copytree(quay, tmp_path / "dataset")
    manifest = json.loads((dataset / "manifest.json").read_text())
    (dataset / "manifest.json").write_text(json.dumps(manifest | {"leaks": ["Two quays share a video."]}))
    board = init_leaderboard(tmp_path / "board", dataset, metrics="cider")
    file = tmp_path / "lead.jsonl"
    ctxcap.predict("lead", dataset, out=file)
    record = tmp_path / "lead.jsonl.meta.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"leaks": ["It was trained on the quay."]}))
    enter(board, dataset, file, model="lead", name="entry-7")
    for built, site in (
        (build_leaderboard(board), board / "site"),
        (build_leaderboard(file, dataset=dataset, metrics="cider", out=tmp_path / "site"), tmp_path / "site"),
    ):
        assert (built.leaks, built.standings[0].leaks) == (
            ["Two quays share a video."],
            ["It was trained on the quay."],
        )
        assert built.signature.endswith("|leaks:allowed")
        for text in (" ".join(str(built).split()), *(path.read_text() for path in site.glob("[!.]*"))):
            assert "quays share a video" in text and "trained on the quay" in text
        for name in ("leaderboard.md", "leaderboard.tex"):
            assert "lead: Leak" in (site / name).read_text(), "under the name that the table has"
