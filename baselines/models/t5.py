"""A pretrained encoder-decoder that reads projected frames, and then the contexts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
import transformers
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ...benchmark.errors import InputError
from ..data.examples import Example, Inputs
from ..settings import Settings
from .base import WEIGHTS, Caption, Captioner, Sample, Tensors

_FOLDER = "language-model"
_PROMPT = "summarize: "
_PIECES_A_WORD = 2  # at most, on average, where a limit is given in words


class T5Context(Captioner):
    def __init__(self, settings: Settings, inputs: Inputs, source: str | Path | None = None) -> None:
        super().__init__(settings, inputs)
        source = source or settings.pretrained
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(source)
            config = transformers.AutoConfig.from_pretrained(source, dropout_rate=settings.dropout)
            self.language: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                source, config=config, use_safetensors=True, dtype=torch.float32
            )
        except Exception as error:  # from transformers, the Hub's client, its HTTP library or safetensors
            raise InputError(
                f"{source} could not be loaded: {str(error)[:300]}\n"
                "Give --set pretrained= the name or folder of an encoder-decoder with safetensors weights."
            ) from error
        self.projection = nn.Sequential()
        if inputs.features:
            self.projection.extend([nn.LayerNorm(inputs.feature_size), nn.Linear(inputs.feature_size, config.d_model)])

    def samples(self, example: Example) -> list[Sample]:
        source = self._pieces(_PROMPT + self.joined_contexts(example), self.settings.context_words)
        target = self._pieces(example.caption, self.settings.caption_words)
        return [Sample(example, {"source": source, "target": target})]

    def forward(self, samples: Sequence[Sample], coverage_weight: float = 0) -> Tensor:
        labels = pad_sequence([sample.tensors["target"] for sample in samples], batch_first=True, padding_value=-100)
        loss: Tensor = self.language(**self._embedded(samples), labels=labels.to(self.device), use_cache=False).loss
        return loss

    def decode(self, samples: Sequence[Sample]) -> list[Caption]:
        ids = self.language.generate(
            **self._embedded(samples),
            do_sample=False,
            num_beams=self.settings.beam,
            no_repeat_ngram_size=4,
            max_new_tokens=_PIECES_A_WORD * self.settings.caption_words,
        )
        return [Caption(text.strip()) for text in self.tokenizer.batch_decode(ids, skip_special_tokens=True)]

    def save(self, folder: Path) -> None:
        self.language.save_pretrained(folder / _FOLDER)
        self.tokenizer.save_pretrained(folder / _FOLDER)
        save_file({name: weight.cpu() for name, weight in self.projection.state_dict().items()}, folder / WEIGHTS)

    @classmethod
    def load(cls, folder: Path, settings: Settings, inputs: Inputs) -> Self:
        # Absolute, or a folder that is missing would be looked for on the Hub.
        model = cls(settings, inputs, (folder / _FOLDER).resolve(strict=True))
        model.projection.load_state_dict(load_file(folder / WEIGHTS))
        return model

    def _pieces(self, text: str, words: int) -> Tensor:
        limit = _PIECES_A_WORD * words + 8
        return torch.tensor(self.tokenizer(" ".join(text.split()), truncation=True, max_length=limit).input_ids)

    def _embedded(self, samples: Sequence[Sample]) -> Tensors:
        """Frames and text are joined before padding, which would otherwise stand between them and shift positions."""
        batch = self.collate(samples)
        texts = self.language.get_input_embeddings()(batch["source"])
        rows = [text[: sample.size[0]] for text, sample in zip(texts.unbind(), samples, strict=True)]
        if "frames" in batch:
            frames = self.projection(batch["frames"]).float().unbind()
            rows = [torch.cat([f[real], row]) for f, real, row in zip(frames, batch["has_frame"], rows, strict=True)]
        mask = pad_sequence([torch.ones_like(row[:, 0], dtype=torch.long) for row in rows], batch_first=True)
        return {"inputs_embeds": pad_sequence(rows, batch_first=True), "attention_mask": mask}
