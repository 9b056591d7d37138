"""Words as an encoder's word pieces, and sentences as padded batches."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from tokenizers.models import Model, WordPiece
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from .downloads import BERT, DEBERTA

_MAX_PIECES_A_WORD = 5  # so that the longest sentence fits BERT's 512 positions


class Pieces(NamedTuple):
    ids: list[int]
    firsts: list[int]  # where each word's first piece is


class Vocabulary:
    def __init__(self, model: Model, *, start: int, end: int, word_prefix: str = "") -> None:
        self._tokenize = lru_cache(1 << 17)(model.tokenize)
        self._start = start
        self._end = end
        self._word_prefix = word_prefix

    def pieces(self, words: Sequence[str]) -> Pieces:
        ids = [self._start]
        firsts = []
        for word in words:
            firsts.append(len(ids))
            ids += [piece.id for piece in self._tokenize(self._word_prefix + word)[:_MAX_PIECES_A_WORD]]
        return Pieces([*ids, self._end], firsts)


def bert_vocabulary() -> Vocabulary:
    return Vocabulary(WordPiece.from_file(str(BERT.file("vocab.txt"))), start=101, end=102)


def deberta_vocabulary() -> Vocabulary:
    tokenizer = Tokenizer.from_file(str(DEBERTA.file("tokenizer.json")))
    return Vocabulary(tokenizer.model, start=1, end=2, word_prefix="▁")


def padded(sentences: Sequence[Pieces], device: torch.device) -> tuple[Tensor, Tensor]:
    """Sentences x pieces of ids, and the mask that is True where there is a piece. Both encoders pad with 0."""
    ids = pad_sequence([torch.tensor(sentence.ids) for sentence in sentences], batch_first=True)
    lengths = torch.tensor([len(sentence.ids) for sentence in sentences])
    return ids.to(device), (torch.arange(ids.shape[1]) < lengths[:, None]).to(device)
