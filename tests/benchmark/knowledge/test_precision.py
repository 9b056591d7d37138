"""The passes and their dtypes, without a pretrained model."""

import json

import pytest
import torch
from ctxcap.benchmark.knowledge.extraction import BuiltIn
from ctxcap.benchmark.knowledge.models.passes import Prediction, passes_for, predict_in_passes
from ctxcap.benchmark.knowledge.models.pieces import Vocabulary
from ctxcap.benchmark.networks.linear import Linear, state_type
from locations import DATA
from pyarrow import parquet
from tokenizers.models import WordLevel

import ctxcap

CPU = torch.device("cpu")


@pytest.mark.parametrize("uses_onednn", [False, True])
@pytest.mark.parametrize("gelu", [False, True])
@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(torch.float64, 1e-12), (torch.float32, 1e-5), (torch.bfloat16, 0.03)]
)
def test_each_dtype_gives_the_product(dtype, tolerance, gelu, uses_onednn):
    torch.manual_seed(0)
    layer = torch.nn.Linear(64, 24).requires_grad_(False)
    inputs = torch.randn(3, 7, 64)
    expected = inputs.double() @ layer.weight.double().T + layer.bias
    linear = Linear(layer.weight, layer.bias)
    linear._uses_onednn = uses_onednn and torch.backends.mkldnn.is_available()  # as on a processor with AVX-512
    found = linear(inputs.to(state_type(dtype)), dtype, gelu=gelu)
    assert (found - (torch.nn.functional.gelu(expected) if gelu else expected)).abs().max() < tolerance


def test_only_close_calls_are_read_again_and_the_finest_reading_stands():
    margins = {("clear",): 3, ("close",): 0.01, ("tied",): 1e-5}
    read = []

    def read_batch(dtype, batch):
        read.extend(batch)
        return [Prediction(dtype, margins[sentence]) for sentence in batch]

    vocabulary = Vocabulary(WordLevel({"?": 3}, "?"), start=1, end=2)
    passes = [torch.bfloat16, torch.float32, torch.float64]
    found = predict_in_passes([*margins, *margins], read_batch, passes=passes, vocabulary=vocabulary, device=CPU)
    assert list(map(found.get, margins)) == passes
    assert list(map(read.count, margins)) == [1, 2, 3]


def test_float32_never_rounds_and_auto_ends_exactly():
    assert passes_for("float32", CPU) == passes_for("auto", CPU)[-2:] == [torch.float32, torch.float64]


@pytest.fixture
def tells_its_precision(monkeypatch, tmp_path):
    """The built-in extractors find one name in every text: the precision that they were asked for."""

    def extract(self, texts):
        return [{"entities": [{"text": self.precision, "type": "MISC"}], "events": []} for _ in texts]

    monkeypatch.setenv("CTXCAP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(BuiltIn, "extract", extract)


def test_scoring_is_not_given_what_auto_has_cached(tells_its_precision):
    assert ctxcap.extract("a text", precision="auto")[0]["entities"][0]["text"] == "auto"
    assert ctxcap.score(["a text"], ["another"], metrics="entity_f1").facts["0"]["entities"]["matched"] == ["float32"]
    with pytest.raises(ctxcap.InputError, match="auto or float32"):
        ctxcap.extract("a text", precision="float16")


def test_an_old_version_keeps_its_extractor_beside_a_new_one(monkeypatch, tmp_path):
    def extract(self, texts):
        return [{"entities": [{"text": self.version, "type": "PER"}], "events": []} for _ in texts]

    monkeypatch.setenv("CTXCAP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(BuiltIn, "extract", extract)
    alone = ctxcap.score(["a text"], ["another"], metrics="entity_f1@1").facts["0"]["entities"]
    both = ctxcap.score(["a text"], ["another"], metrics="entity_f1,entity_f1@1")
    assert both.facts["0"]["entities of entity_f1@1"] == alone != both.facts["0"]["entities"]
    assert "|extractor:deberta-ace-2|extractor@1:bert-ace-1|" in both.signature

    monkeypatch.setattr(BuiltIn, "fetch_model", lambda self: None)
    board, dataset = tmp_path / "board", DATA / "format-1"
    ctxcap.init_leaderboard(board, dataset, metrics="entity_f1,entity_f1@1")
    predictions = DATA / "board-format-1/entries/nearest/predictions.jsonl"
    ctxcap.add_entry(board, predictions, dataset=dataset, model="m", authors="a", saw="none")
    assert "|extractor@1:bert-ace-1|" in ctxcap.build_leaderboard(board).signature


def precisions(folder):
    """Of the manifest, the contexts and the captions."""
    rows = [row for shard in folder.rglob("*.parquet") for row in parquet.read_table(shard).to_pylist()]
    found = [
        {entity["text"] for row in rows for entity in row[name]} for name in ("context_entities", "caption_entities")
    ]
    return json.loads((folder / "manifest.json").read_text())["options"]["knowledge_precision"], *found


def test_a_build_rounds_only_its_contexts_and_a_replay_follows_the_manifest(tells_its_precision, tmp_path):
    raw = DATA / "replay-format-1/news-raw"
    rounded = ctxcap.build_news_video(raw, tmp_path / "rounded", precision="auto")
    assert precisions(rounded) == ("auto", {"auto"}, {"float32"})
    assert precisions(ctxcap.build_from_manifest(rounded, raw, tmp_path / "again"))[:2] == ("auto", {"auto"})
    exact = ("float32", {"float32"}, {"float32"})
    assert precisions(ctxcap.build_news_video(raw, tmp_path / "default")) == exact
    assert precisions(ctxcap.build_from_manifest(rounded, raw, tmp_path / "exact", precision="float32")) == exact
    assert (
        precisions(ctxcap.build_from_manifest(DATA / "news-format-1", raw, tmp_path / "old", features="none")) == exact
    )


def test_a_replay_that_differs_only_in_the_contexts_knowledge_says_so(tells_its_precision, tmp_path, caplog):
    raw = DATA / "replay-format-1/news-raw"
    rounded = ctxcap.build_news_video(raw, tmp_path / "rounded", precision="auto")
    exact = ctxcap.build_from_manifest(rounded, raw, tmp_path / "exact", precision="float32")
    assert "only the contexts' knowledge is not as in the manifest" in caplog.text
    (config,) = ctxcap.verify_dataset(exact, against=rounded).configs.values()
    assert set(map(tuple, config.differing.values())) == {("the contexts' knowledge",)}
