"""Clusters of mentions, by F-coref (Otmazgin et al. 2022).

The network and the steps around it are fastcoref's. Its own class `FCoref` cannot load under transformers 5, reseeds
the caller's random numbers, and installs a spaCy model with pip, so the steps are joined here.
"""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import spacy
import torch
import transformers

from ...cache import Cache
from ...errors import InputError
from ...hardware import choose_device
from ...networks.precision import full_precision


@contextmanager
def _keeping_log_settings() -> Iterator[None]:
    """fastcoref's import calls `logging.basicConfig`, which does nothing while there is a handler."""
    handler = logging.NullHandler()
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)


with _keeping_log_settings():
    from fastcoref.coref_models.modeling_fcoref import FCorefModel
    from fastcoref.utilities import collate, util

MAX_TOKENS = 25_000  # of one film. Memory grows with their square, to about 12 GB here


class Network(FCorefModel):  # type: ignore[misc]
    def init_weights(self) -> None:
        """fastcoref calls this where transformers 5 expects `post_init`, which in turn calls this."""
        if hasattr(self, "all_tied_weights_keys"):
            super().init_weights()
        else:
            self.post_init()


class Coreference:
    """Takes one text at a time, so that no padding changes its clusters."""

    def __init__(self, folder: Path, files_hash: str) -> None:
        self._folder = folder
        self._cache = Cache(f"f-coref 1 {files_hash} spacy {spacy.about.__version__}")

    def __call__(self, text: str) -> list[list[tuple[int, int]]]:
        stored = self._cache.get([text]).get(text)
        if stored is None:
            with full_precision(), torch.inference_mode():
                stored = json.dumps(self._clusters(text)).encode()
            self._cache.put({text: stored})
        return [[(start, end) for start, end in cluster] for cluster in json.loads(stored)]

    def _clusters(self, text: str) -> list[list[tuple[int, int]]]:
        network, tokenizer = self._loaded
        encoded = util.encode({"text": [text.encode(errors="replace").decode()]}, tokenizer, self._word_splitter)
        [ids] = encoded["input_ids"]
        if len(ids) > MAX_TOKENS:
            raise InputError(f"Its captions have {len(ids):,} tokens, and the limit is {MAX_TOKENS:,}. Shorten them.")
        collator = collate.LeftOversCollator(tokenizer, network.device, network.config.coref_head["max_segment_len"])
        outputs = network(collator([{"input_ids": ids}]), return_all_outputs=True)
        starts, ends, _, logits = (output.cpu().numpy() for output in outputs)
        _, antecedents = util.create_mention_to_antecedent(starts, ends, logits)
        spans, _ = util.align_to_char_level(
            starts[0], ends[0], encoded["offset_mapping"][0], encoded["subtoken_map"][0]
        )
        # The start and end tokens can be mentions, and have no span.
        return [[spans[each][1] for each in cluster if spans[each][1]] for cluster in util.create_clusters(antecedents)]

    @cached_property
    def _word_splitter(self) -> Any:
        """fastcoref takes nothing but the tokenizer from en_core_web_sm, and that is the language's own."""
        return spacy.blank("en")

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        advice = "Get the files of F-coref again."
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            config = transformers.AutoConfig.from_pretrained(self._folder)
            tokenizer = transformers.AutoTokenizer.from_pretrained(self._folder, add_prefix_space=True)
            network, report = Network.from_pretrained(
                self._folder, config=config, dtype=torch.float32, output_loading_info=True
            )
        except Exception as error:  # from transformers, torch or safetensors, or for another kind of model
            raise InputError(f"{self._folder} could not be loaded: {str(error).strip()[:300]}. {advice}") from error
        # Transformers would leave these random. The pooler is never used.
        if missing := [name for name in report["missing_keys"] if ".pooler." not in name]:
            raise InputError(f"{self._folder} has no weights for {min(missing)}. {advice}")
        tokenizer.model_max_length = MAX_TOKENS  # the collator cuts a text into segments
        return network.to(choose_device()).eval(), tokenizer
