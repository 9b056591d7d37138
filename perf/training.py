"""A training step of a pointer model beside the textbook's, and where ours spends its time.

python perf/training.py DATASET [MODEL] [PRESET]

The textbook's step builds the whole distribution, over the vocabulary and its extension, for every word.
"""

import random
import sys
import time

import torch
from ctxcap.baselines.data.examples import choose_inputs, load_examples
from ctxcap.baselines.data.vocabulary import PAD, START, build_vocabulary
from ctxcap.baselines.models import new_word_model
from ctxcap.baselines.settings import settings_for
from ctxcap.baselines.training.loop import bucketed

STEPS = 20


def textbook(model, samples):
    batch = model.collate(samples)
    (memory, state), previous, losses = model.encode(batch), torch.full((len(samples),), START), []
    for number, target in enumerate(batch["target"].T):
        choices, state = model.choices(previous, number, memory, state)
        losses.append(-choices.probabilities.gather(1, target[:, None])[target != PAD].log())
        previous = target
    return torch.cat(losses).mean()


def seconds(model, loss_of, batches):
    """For each sample."""
    start = time.perf_counter()
    for batch in batches:
        model.zero_grad()
        loss_of(batch).backward()
    return (time.perf_counter() - start) / sum(map(len, batches))


def main(dataset, name="s2vt-article-only", preset="small"):
    settings = settings_for(name, preset)
    inputs = choose_inputs(name, settings, dataset, None)
    examples = load_examples(dataset, inputs.config, "train", inputs, targets=True)
    model = new_word_model(settings, inputs, build_vocabulary(examples, [], settings, inputs.normalisation))
    samples, chance = [sample for example in examples for sample in model.samples(example)], random.Random(0)
    even = bucketed(samples, settings.batch_size, chance)[:STEPS]
    mixed = [chance.sample(samples, settings.batch_size) for _ in range(STEPS)]
    with torch.profiler.profile() as profile:
        seconds(model, model, even[:3])
    print(profile.key_averages().table("self_cpu_time_total", row_limit=12))
    ours, theirs = seconds(model, model, even), seconds(model, lambda batch: textbook(model, batch), mixed)
    print(f"Milliseconds a sample: ours {1000 * ours:.1f}; the textbook's, in unsorted batches, {1000 * theirs:.1f}.")
    print(f"{theirs / ours:.1f} times as fast.")


if __name__ == "__main__":
    main(*sys.argv[1:])
