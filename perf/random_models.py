"""Stand-ins with seeded random weights for the models that ctxcap downloads, for a machine without a network.

All but the video-language model have the real layers, with a small vocabulary, so they run at the real speed.
"""

import sys
from pathlib import Path

import timm
import torch
import transformers
from ctxcap.benchmark.knowledge.models.downloads import BERT, DEBERTA
from ctxcap.benchmark.metrics.bert_score.model import ROBERTA
from ctxcap.benchmark.metrics.bert_score.network import LAYERS as ROBERTA_LAYERS
from ctxcap.benchmark.metrics.facts.downloads import EMBEDDING, ENTAILMENT, LANGUAGE
from ctxcap.benchmark.pretrained import PinnedModel
from ctxcap.builders.features.options import SIGLIP
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))  # the tests' tiny models

T5 = "t5"
VLM = "vlm"

_VOCABULARY = 400  # room for the pieces below
_LETTERS = [chr(code) for code in range(33, 127)]


class RandomModels:
    """Each is written on its first use, so both processes of a comparison read the same files."""

    def __init__(self, folder, words):
        self._folder = folder
        self._words = sorted({spelling for word in words for spelling in (word, word.lower())})

    def replace_pinned_models(self):
        """In this process alone, which must have a cache of its own."""
        PinnedModel.file = lambda model, name: self.folder(model.repository) / name

    def folder(self, name):
        """`name` is a pinned model's repository, a feature network, T5 or VLM."""
        folder = self._folder / name
        if not (folder / "written").exists():
            folder.mkdir(parents=True, exist_ok=True)
            with torch.random.fork_rng(devices=[]):
                torch.manual_seed(0)
                self._write(name, folder)
            (folder / "written").touch()
        return folder

    def _write(self, name, folder):
        if name == VLM:
            from tiny_vlms import write_qwen3_vl

            write_qwen3_vl(folder, positions=4096)
        elif name == T5:
            sizes = {"d_model": 512, "d_ff": 1024, "num_layers": 8, "num_heads": 6, "feed_forward_proj": "gated-gelu"}
            config = transformers.T5Config(vocab_size=_VOCABULARY, decoder_start_token_id=0, eos_token_id=2, **sizes)
            transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
            names = {"pad_token": "<pad>", "eos_token": "</s>"}
            transformers.PreTrainedTokenizerFast(tokenizer_object=self._tokenizer(), **names).save_pretrained(folder)
        else:
            weights = {key: weight.contiguous().clone() for key, weight in _network(name).state_dict().items()}
            save_file(weights, folder / "model.safetensors")
            self._tokenizer().save(str(folder / "tokenizer.json"))
            pieces = ["[PAD]", *(f"[unused{n}]" for n in range(99)), "[UNK]", "[CLS]", "[SEP]"]
            pieces += dict.fromkeys([*self._words, *_LETTERS, *(f"##{letter}" for letter in _LETTERS)])
            (folder / "vocab.txt").write_text("\n".join(pieces))

    def _tokenizer(self):
        pieces = [(token, 0.0) for token in ("<pad>", "<s>", "</s>", "<unk>")]
        pieces += [(f"▁{word}", -9.0) for word in self._words] + [(letter, -15.0) for letter in ("▁", *_LETTERS)]
        tokenizer = Tokenizer(models.Unigram(pieces, unk_id=3))
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
        ends = [("<s>", 1), ("</s>", 2)]
        tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", "<s> $A </s> $B </s>", ends)
        return tokenizer


def _network(name):
    small = {"hidden_size": 384, "intermediate_size": 1536}
    match name:
        case BERT.repository:
            config = transformers.BertConfig(vocab_size=_VOCABULARY, num_labels=9)
            return transformers.BertForTokenClassification(config)
        case EMBEDDING.repository:
            return transformers.BertModel(transformers.BertConfig(vocab_size=_VOCABULARY, num_hidden_layers=6, **small))
        case DEBERTA.repository:
            return _deberta(hidden_size=768, intermediate_size=3072, num_attention_heads=12)
        case ENTAILMENT.repository:
            return _deberta(num_attention_heads=6, **small)
        case LANGUAGE.repository:
            ends = {"bos_token_id": 1, "eos_token_id": 2}
            return transformers.GPT2Model(transformers.GPT2Config(vocab_size=_VOCABULARY, n_layer=6, **ends))
        case ROBERTA.repository:
            sizes = {"hidden_size": 1024, "intermediate_size": 4096, "num_attention_heads": 16}
            config = transformers.RobertaConfig(vocab_size=_VOCABULARY, num_hidden_layers=ROBERTA_LAYERS, **sizes)
            return transformers.RobertaModel(config)
    if name == SIGLIP:
        return transformers.SiglipVisionModel(transformers.SiglipVisionConfig())
    return timm.create_model(name)


def _deberta(**sizes):
    config = transformers.DebertaV2Config(
        vocab_size=_VOCABULARY,
        num_labels=3,
        num_hidden_layers=12,
        relative_attention=True,
        position_buckets=256,
        norm_rel_ebd="layer_norm",
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        position_biased_input=False,
        pooler_hidden_size=sizes["hidden_size"],
        **sizes,
    )
    return transformers.DebertaV2ForSequenceClassification(config)
