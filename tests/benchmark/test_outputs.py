import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ctxcap.benchmark.outputs import RECORD, output_file, output_folder

from ctxcap import InputError


def write(path, text="ours", command="inspect", **options):
    with output_file(path, command, **options).writing() as partial:
        partial.write_text(text)


def write_site(folder, text="ours", **options):
    with output_folder(folder, "build", ["index.html", "data/table.csv"], **options).writing() as staging:
        (staging / "data").mkdir()
        (staging / "index.html").write_text(text)
        (staging / "data/table.csv").write_text(text)


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_command_replaces_its_own_output_also_in_a_copy_of_the_folder():
    write("a/page.html", "first")
    write_site("a/site", "first")
    shutil.copytree("a", "b")
    write("b/page.html", "second")
    write_site("b/site", "second")
    assert Path("b/page.html").read_text() == Path("b/site/data/table.csv").read_text() == "second"
    assert sorted(os.listdir("b/site")) == [RECORD, "data", "index.html"]  # noqa: PTH208


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text("theirs"), "is not known to be from"),
        (lambda path: write(path, "theirs", "score"), "is not known to be from"),
        (lambda path: (write(path), path.write_text("theirs")), "has been edited"),
        (lambda path: (write(path, "theirs"), Path(f".page{RECORD}").write_text("[")), "is not known to be from"),
    ],
)
def test_anything_else_needs_overwrite(make, cause):
    make(Path("page"))
    with pytest.raises(InputError, match=f"page {cause}.*--overwrite"):
        output_file("page", "inspect")
    assert Path("page").read_text() == "theirs"
    write("page", overwrite=True)
    write("page", "again")
    assert Path("page").read_text() == "again"


def test_an_empty_file_has_nothing_to_lose():
    Path("page").touch()
    write("page")
    assert Path("page").read_text() == "ours"


@pytest.mark.parametrize("spelling", ["in/table.csv", "in/../in/table.csv", "soft", "hard", "linked/table.csv", "blob"])
def test_an_input_is_never_replaced(spelling):
    Path("in").mkdir()
    Path("in/table.csv").write_text("theirs")
    Path("blob").write_text("theirs")
    Path("in/shard").symlink_to("../blob")
    Path("in/loop").symlink_to(".")
    Path("soft").symlink_to("in/table.csv")
    Path("hard").hardlink_to("in/table.csv")
    Path("linked").symlink_to("in")
    for inputs in (["in"], [None, {"id": "caption"}, "in/table.csv", "in/shard"]):
        with pytest.raises(InputError, match="never replaces"):
            output_file(spelling, "inspect", inputs=inputs, overwrite=True)


def test_an_output_may_lie_in_an_input_folder_but_not_be_an_input():
    for text in ("first", "second"):
        write("dataset/page", text, inputs=["dataset"])
    assert Path("dataset/page").read_text() == "second"
    with pytest.raises(InputError, match="never replaces"):
        write("dataset/page", inputs=["dataset/page"])


def test_a_folder_keeps_its_other_files_and_is_never_written_through_a_link():
    Path("site").mkdir()
    Path("site/CNAME").write_text("theirs")
    Path("private").write_text("secret")
    Path("site/index.html").symlink_to("../private")
    Path("site", RECORD).symlink_to("../private")
    with pytest.raises(InputError, match=r"index\.html is a link"):
        write_site("site")
    write_site("site", overwrite=True)
    texts = [Path(name).read_text() for name in ("private", "site/CNAME", "site/index.html")]
    assert texts == ["secret", "theirs", "ours"]
    with pytest.raises(InputError, match="CNAME is not known"):
        output_folder("site", "build")


def test_a_file_that_appears_during_the_work_is_kept():
    output = output_file("page", "inspect")
    Path("page").write_text("theirs")
    with pytest.raises(InputError, match="--overwrite"), output.writing() as partial:
        partial.write_text("ours")
    assert [path.read_text() for path in Path().iterdir()] == ["theirs"]


@pytest.mark.parametrize("moves", range(4))
def test_an_interrupted_command_can_be_repeated(moves, monkeypatch):
    write_site("site", "first")
    replace, allowed = Path.replace, list(range(moves))
    with monkeypatch.context() as patch, pytest.raises(IndexError):
        patch.setattr(Path, "replace", lambda path, target: (allowed.pop(), replace(path, target)))
        write_site("site", "second")
    write_site("site", "third")
    assert Path("site/index.html").read_text() == "third"


def test_a_place_that_cannot_be_written_is_refused_at_once():
    Path("file").write_text("theirs")
    with pytest.raises(InputError, match="is a folder"):
        output_file(".", "inspect")
    with pytest.raises(InputError, match="where a folder is needed"):
        output_file("file/page", "inspect")
    with pytest.raises(InputError, match="where a folder is needed"):
        output_folder("file", "build", overwrite=True)


@pytest.mark.parametrize("mode", ["w", "a"])
def test_a_redirected_standard_output_keeps_all_that_is_printed(mode):
    program = (
        "from ctxcap.benchmark.outputs import output_file\n"
        "print('before')\n"
        "with output_file('/dev/stdout', 'score').writing() as path: path.write_text('items\\n')\n"
        "print('after')"
    )
    Path("log").write_text("earlier\n")
    with Path("log").open(mode) as log:
        subprocess.run([sys.executable, "-c", program], stdout=log, check=True)
    assert Path("log").read_text() == ("earlier\n" if mode == "a" else "") + "before\nitems\nafter\n"
    assert list(Path().iterdir()) == [Path("log")]
