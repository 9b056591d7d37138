"""The two stages of training."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from ctxcap.benchmark.hardware import has_bfloat16
from tqdm import tqdm

from .examples import GENEVA, M2E2, MAVEN, MODEL_LABELLED, RAMS, WIKIEVENTS
from .learner import Learner
from .targets import Targets

_BATCH = 32
_WARM_UP_STEPS = 30
_MAX_GRAD_NORM = 2.0
_AVERAGED_SHARE = 0.25  # of a stage's steps: the memory of the running average
_LENGTH_JITTER = 12  # pieces; a batch has sentences of about one length


class Draws(NamedTuple):
    """How many times an epoch a source's sentence is drawn, on average."""

    with_event: float
    without_event: float


@dataclass(frozen=True)
class Stage:
    epochs: int
    learning_rate: float
    draws: Mapping[str, Draws]


# First what events are, from the large sources; then where M2E2 draws the line.
LEARNING = Stage(
    epochs=2,
    learning_rate=8e-4,
    draws={
        M2E2: Draws(0, 0),
        MODEL_LABELLED: Draws(0.8, 0.8),
        WIKIEVENTS: Draws(1.3, 1.3),
        RAMS: Draws(1, 0),
        MAVEN: Draws(1, 0.4),
        GENEVA: Draws(1, 0.3),
    },
)
FINISHING = Stage(
    epochs=3,
    learning_rate=9e-4,
    draws={
        M2E2: Draws(2, 1),
        MODEL_LABELLED: Draws(0.25, 0.25),
        WIKIEVENTS: Draws(0.1, 0.1),
        RAMS: Draws(0.1, 0),
        MAVEN: Draws(0.04, 0.01),
        GENEVA: Draws(0.05, 0.01),
    },
)


def fit(learner: Learner, sentences: Sequence[Targets], stage: Stage, seed: int = 0) -> None:
    """Leaves the running average of the weights, which is steadier than the last ones on labels as noisy as these."""
    torch.manual_seed(seed)
    rng = random.Random(seed)
    batches = [batch for _ in range(stage.epochs) for batch in _epoch(sentences, stage, rng)]
    parameters = list(learner.train().parameters())
    averages = [parameter.detach().clone() for parameter in parameters]
    optimiser = torch.optim.AdamW(parameters, stage.learning_rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP_STEPS, 1 - 0.8 * step / len(batches))
    )
    for batch in tqdm(batches, "Training", disable=None, leave=False):
        with torch.autocast(learner.device.type, torch.bfloat16, enabled=has_bfloat16(learner.device.type)):
            loss = learner.loss(batch) / _BATCH
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(parameters, _MAX_GRAD_NORM)
        optimiser.step()
        schedule.step()
        for average, parameter in zip(averages, parameters, strict=True):
            average.lerp_(parameter.detach(), min(1, 1 / (_AVERAGED_SHARE * len(batches))))
    for average, parameter in zip(averages, parameters, strict=True):
        parameter.detach().copy_(average)
    learner.eval()


def _epoch(sentences: Sequence[Targets], stage: Stage, rng: random.Random) -> Iterator[list[Targets]]:
    drawn = []
    for sentence in sentences:
        draws = stage.draws[sentence.example.source]
        times = draws.with_event if sentence.example.events else draws.without_event
        drawn += [sentence] * int(times + rng.random())
    drawn.sort(key=lambda sentence: len(sentence.pieces.ids) + _LENGTH_JITTER * rng.random())
    starts = range(0, len(drawn), _BATCH)
    return (drawn[start : start + _BATCH] for start in rng.sample(starts, len(starts)))
