"""The pages on users' files begin with an example, which gives the line that they show."""

import logging

import pytest
from manual import blocks, follow


@pytest.mark.parametrize("page", ["docs/prediction-files.md", "docs/custom.md"])
def test_the_first_example(page, command, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO)
    file, commands, output, *_ = blocks(page)
    follow([file, commands], command)
    assert output.code.strip() in caplog.messages
