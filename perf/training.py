"""A training step of a word model beside the textbook's, and where ours spends its time.

python perf/training.py DATASET [MODEL] [PRESET]

The textbook's step builds the whole distribution, over the vocabulary and its extension, for every word.
"""

import random
import sys
import time

import torch
from ctxcap.baselines.data.examples import TrainingData, load_examples
from ctxcap.baselines.data.inputs import choose_inputs
from ctxcap.baselines.data.vocabulary import PAD, START
from ctxcap.baselines.recipes import model_class, settings_for
from ctxcap.baselines.training.batching import bucketed, with_few_targets
from ctxcap.benchmark.dataset.folder import open_split

STEPS = 20


def textbook(model, batch):
    memory, state = model.encode(batch)
    previous = torch.full((len(batch["target"]),), START)
    losses = []
    for number, target in enumerate(batch["target"].T):
        choices, state = model.next_word(previous, number, memory, state)
        losses.append(-choices.probabilities.gather(1, target[:, None])[target != PAD].log())
        previous = target
    return torch.cat(losses).mean()


def seconds(model, loss_of, groups):
    """Of the processor, for each sample."""
    start = time.process_time()
    for samples in groups:
        model.zero_grad()
        loss_of(model.collate(samples)).backward()
    return (time.process_time() - start) / sum(map(len, groups))


def main(dataset, name="s2vt-article-only", preset="small"):
    split = open_split(dataset, None, "train")
    settings = settings_for(name, preset, genre=split.task.genre)
    reads = model_class(settings).reads(settings)
    inputs = choose_inputs(name, settings, reads, split, config_is_named=False)
    split = open_split(dataset, inputs.config_of(inputs.task), "train")
    examples = load_examples(split, reads.columns, inputs.gate_types, targets=True)
    model = model_class(settings).create(settings, inputs, TrainingData(examples))
    samples = [sample for example in examples for sample in model.samples(example)]
    rng = random.Random(0)
    samples = with_few_targets(samples, 1, rng)
    even = bucketed(samples, settings.batch_size, rng)[:STEPS]
    mixed = [rng.sample(samples, settings.batch_size) for _ in range(STEPS)]
    with torch.profiler.profile() as profile:
        seconds(model, model, even[:3])
    print(profile.key_averages().table("self_cpu_time_total", row_limit=12))
    ours = seconds(model, model, even)
    theirs = seconds(model, lambda batch: textbook(model, batch), mixed)
    print(f"Milliseconds a sample: ours {1000 * ours:.1f}; the textbook's, in unsorted batches, {1000 * theirs:.1f}.")
    print(f"{theirs / ours:.1f} times as fast.")


if __name__ == "__main__":
    main(*sys.argv[1:])
