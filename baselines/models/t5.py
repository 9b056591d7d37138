"""A pretrained encoder-decoder that reads projected frames, and then the contexts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
import transformers
from safetensors.torch import save_file
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutput

from ...benchmark.errors import InputError
from ..data.examples import Example, TrainingData
from ..data.inputs import Inputs, Reads
from ..settings import Settings
from .base import WEIGHTS, Caption, Captioner, Sample, Tensors

_FOLDER = "language-model"
_REVISIONS = {"google/flan-t5-small": "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab"}
_PROMPT = "summarize: "
_PIECES_A_WORD = 2  # at most, on average, where a limit is given in words
_IGNORED = -100  # a label that transformers leaves out of the loss


class T5Context(Captioner):
    former_names: ClassVar = {"0": "projection.0", "1": "projection.1", "language": "language_model"}
    frame_scale: Tensor

    def __init__(self, settings: Settings, inputs: Inputs, source: str | Path | None = None) -> None:
        super().__init__(settings, inputs)
        source = source or settings.pretrained
        revision = _REVISIONS.get(str(source), "main")
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(source, revision=revision)
            config = transformers.AutoConfig.from_pretrained(source, revision=revision, dropout_rate=settings.dropout)
            self.language_model: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                source, revision=revision, config=config, use_safetensors=True, dtype=torch.float32
            )
        except Exception as error:  # from transformers, the Hub's client, its HTTP library or safetensors
            raise InputError(
                f"{source} could not be loaded: {str(error)[:300]}\n"
                "Give --set pretrained= the name or folder of an encoder-decoder with safetensors weights."
            ) from error
        self.projection = nn.Sequential()
        if inputs.features:
            self.projection.extend([nn.LayerNorm(inputs.feature_size), nn.Linear(inputs.feature_size, config.d_model)])
            self.register_buffer("frame_scale", torch.ones(()))

    @classmethod
    def reads(cls, settings: Settings) -> Reads:
        return Reads(optional=("features", "contexts", "context_position"))

    @classmethod
    def create(cls, settings: Settings, inputs: Inputs, data: TrainingData) -> Self:
        model = cls(settings, inputs)
        if inputs.features and settings.standardise:
            # T5's embeddings are many times as long as a new layer's outputs, and would drown the frames.
            model.frame_scale.copy_(model.language_model.get_input_embeddings().weight.detach().std())
        return model

    @classmethod
    def load(cls, folder: Path, settings: Settings, inputs: Inputs) -> Self:
        # Absolute, or a folder that is missing would be looked for on the Hub.
        model = cls(settings, inputs, (folder / _FOLDER).resolve(strict=True))
        language_weights = model.language_model.state_dict(prefix="language_model.")
        model.load_state_dict(language_weights | model.stored_weights(folder / WEIGHTS))
        return model

    def save(self, folder: Path) -> list[Path]:
        self.language_model.save_pretrained(folder / _FOLDER)
        self.tokenizer.save_pretrained(folder / _FOLDER)
        own = {name: weight for name, weight in self.state_dict().items() if not name.startswith("language_model.")}
        save_file({name: weight.cpu() for name, weight in own.items()}, folder / WEIGHTS)
        return [folder / WEIGHTS, *sorted((folder / _FOLDER).glob("[!.]*"))]

    def samples(self, example: Example) -> list[Sample]:
        source = self._pieces(_PROMPT + example.joined_contexts(self.settings), self.settings.context_words)
        tensors = {"source": source, "source_mask": torch.ones_like(source, dtype=torch.bool)}
        targets = [self._pieces(caption, self.settings.caption_words) for caption in example.captions]
        return [Sample(example, tensors, targets)]

    def forward(self, batch: Tensors, coverage_weight: float = 0) -> Tensor:
        inputs = self._embedded(batch)
        encoded = self.language_model.get_encoder()(**inputs).last_hidden_state
        owners = batch["sample_of_target"]
        loss: Tensor = self.language_model(
            encoder_outputs=BaseModelOutput(encoded.index_select(0, owners)),
            attention_mask=inputs["attention_mask"][owners],
            labels=batch["target"].masked_fill(~batch["target_mask"], _IGNORED),
            use_cache=False,
        ).loss
        return loss

    def decode(self, samples: Sequence[Sample], batch: Tensors) -> list[Caption]:
        ids = self.language_model.generate(
            **self._embedded(batch),
            do_sample=False,
            num_beams=self.settings.beam,
            no_repeat_ngram_size=4,
            max_new_tokens=_PIECES_A_WORD * self.settings.caption_words,
        )
        return [Caption(text.strip()) for text in self.tokenizer.batch_decode(ids, skip_special_tokens=True)]

    def _pieces(self, text: str, words: int) -> Tensor:
        limit = _PIECES_A_WORD * words + 8
        return torch.tensor(self.tokenizer(" ".join(text.split()), truncation=True, max_length=limit).input_ids)

    def _embedded(self, batch: Tensors) -> Tensors:
        """Each row's padding is moved to its end. Between the frames and the text it would shift their positions."""
        embedded = self.language_model.get_input_embeddings()(batch["source"])
        mask = batch["source_mask"]
        if "frames" in batch:
            frames = self.projection(self.frames(batch)).float() * self.frame_scale
            embedded = torch.cat([frames, embedded], 1)
            mask = torch.cat([batch["frame_mask"], mask], 1)
            order = mask.byte().argsort(dim=1, descending=True, stable=True)
            embedded = embedded.take_along_dim(order[..., None], 1)
            mask = mask.take_along_dim(order, 1)
        return {"inputs_embeds": embedded, "attention_mask": mask.long()}
