"""`ctxcap.load_dataset`, which runs the pipeline through a `datasets` builder."""

import os
import shutil

import pytest
from invented import load
from published import write_table

import ctxcap
from ctxcap import InputError

pytestmark = pytest.mark.slow


def test_a_set_loads_and_streams_by_name(mirror):
    whole = ctxcap.load_dataset("mad-eval")
    assert list(whole) == ["test"]
    assert "AutoAD" in whole["test"].info.citation
    assert list(ctxcap.load_dataset("mad-eval", split="test", streaming=True)) == list(whole["test"])
    assert len(ctxcap.load_dataset("mad-eval", split="test[:2]")) == 2


@pytest.mark.parametrize(
    ("name", "raw", "options"), [("lsmdc-context", "raw", {}), ("news-video", "news-raw", {"knowledge": None})]
)
def test_a_raw_folder_gives_the_rows_of_its_build(demo, tmp_path, name, raw, options):
    built = ctxcap.build_dataset(name, demo / raw, tmp_path / "out", **options)
    for loaded in (ctxcap.load_dataset(name, data_dir=demo / raw, **options), ctxcap.load_dataset(built)):
        assert {row["id"]: row | {"split": split} for split in loaded for row in loaded[split]} == load(
            built, name + "-ad" * (raw == "raw")
        )


def test_a_changed_source_or_option_is_never_served_stale(tmp_path):
    def captions(**options):
        loaded = ctxcap.load_dataset("custom", data_dir=tmp_path / "raw", validation_share=0, **options)
        return {split: list(rows["caption"]) for split, rows in loaded.items()}

    table = tmp_path / "raw/captions.csv"
    table.parent.mkdir()
    write_table(table, ["id", "caption"], [["a", "A cat."]])
    assert captions(test_share=1) == {"test": ["A cat."]}
    assert captions(test_share=0) == {"train": ["A cat."]}

    before = table.stat()
    write_table(table, ["id", "caption"], [["a", "A dog."]])
    os.utime(table, ns=(before.st_atime_ns, before.st_mtime_ns))  # as a copy of an older file would leave it
    assert captions(test_share=1) == {"test": ["A dog."]}
    shutil.rmtree(table.parent)
    with pytest.raises(InputError, match="is not a folder"):
        captions(test_share=1)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["news-video"], {}, "Give their folder as data_dir"),
        (["cmd_ad"], {}, "Choose from: cmd-ad"),
        (["tv-ad", "other"], {}, "Choose from: tv-ad"),
        (["tv-ad", "tv-ad.siglip"], {}, "needs the videos"),
        (["tv-ad"], {"knowlege": None}, "no option knowlege"),
    ],
)
def test_a_wrong_request_names_the_next_step(mirror, arguments, options, message):
    with pytest.raises(InputError, match=message):
        ctxcap.load_dataset(*arguments, **options)
