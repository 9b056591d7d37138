"""By default, a build's rows do not depend on the machine."""

import pytest
from ctxcap.benchmark.knowledge.extraction import BuiltIn


@pytest.mark.parametrize(("options", "precision"), [((), "float32"), (("--precision", "auto"), "auto")])
def test_contexts_are_read_exactly_unless_asked_and_a_replay_follows(
    command, tmp_path, monkeypatch, options, precision
):
    used = []

    def extract(extractor, texts, mapper):
        used.extend(extractor.precision for text in texts if text == "Rain falls.")
        assert isinstance(extractor, BuiltIn)
        return [{"entities": [], "events": []} for _ in texts]

    monkeypatch.setattr("ctxcap.builders.knowledge.extract_with", extract)
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/captions.csv").write_text("id,context,caption\na,Rain falls.,A gull.")
    command("build", "custom", tmp_path / "raw", tmp_path / "out", "--knowledge", "bert-ace-1", *options)
    command("build", tmp_path / "raw", tmp_path / "again", "--from", tmp_path / "out")
    assert used == [precision, precision]
