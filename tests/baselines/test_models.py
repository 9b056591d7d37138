"""The networks themselves, untrained, on a few invented examples."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from ctxcap.baselines.data.examples import Example, Inputs
from ctxcap.baselines.data.vocabulary import END, PAD, SPECIAL, START, UNKNOWN, Vocabulary
from ctxcap.baselines.models import new_word_model
from ctxcap.baselines.models.layers import BiLSTM
from ctxcap.baselines.settings import recipes, settings_for
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

WORD_MODELS = [name for name in recipes() if name != "t5-context"]
POINTERS = [name for name in WORD_MODELS if settings_for(name).pointer]
INPUTS = Inputs("news-video", "news", "invented", {"shape": [4, 6]}, ["Attack", "LOC", "PER"])
WORDS = Vocabulary([*SPECIAL, "police", "arrest", "in", "the", "town", "saw", "rome", "."])


def example(key, caption, contexts, names, frames):
    features = np.random.default_rng(frames).random((frames, 4, 6), np.float32)
    entities = [{"context": 0, "text": name, "type": "PER"} for name in names]
    return Example(key, contexts, 0, entities, [1, frames % 2, 1], lambda: features, caption)


EXAMPLES = [
    example("a", "Police arrest Ilka Vek.", ["Ilka Vek saw the town."], ["Ilka Vek"], 2),
    example("b", "Police arrest Oda in Rome town.", ["In Rome, Oda saw Bo and Oda.", "Bo."], ["Rome", "Oda", "Bo"], 7),
    example("c", "Rain.", [], [], 1),
]


def build(name, **changes):
    sizes = {"embedding": 16, "hidden": 16, "context_hidden": 8, "frame_embedding": 8, "caption_words": 9}
    torch.manual_seed(0)
    model = new_word_model(settings_for(name, "small", sizes | changes), INPUTS, WORDS).eval()
    for weight in model.parameters():  # large, so that a leak of any kind shows
        weight.data += 0.3 * torch.randn_like(weight)
    return model


def samples_of(model, examples=EXAMPLES):
    examples = [each if model.settings.video else replace(each, frames=None) for each in examples]
    return [sample for each in examples for sample in model.samples(each)]


@torch.no_grad()
def forced(model, samples):
    """Each step's choices and state, with the targets as the previous words."""
    batch = model.collate(samples)
    memory, state = model.encode(batch)
    previous = torch.full((len(samples),), START)
    for number, target in enumerate(batch["target"].T):
        choices, state = model.choices(previous, number, memory, state)
        yield choices, state
        previous = target


@pytest.mark.parametrize("name", WORD_MODELS)
def test_distributions_sum_to_one_with_unknown_words_and_without_contexts(name):
    model = build(name)
    samples = samples_of(model)
    for choices, _ in forced(model, samples):
        assert torch.allclose(choices.probabilities.sum(1), torch.ones(len(samples)), atol=1e-5)
        assert (choices.probabilities[0, len(WORDS) :].sum() > 0) == model.settings.pointer
        assert choices.probabilities[-1, len(WORDS) :].sum() == 0


@pytest.mark.parametrize("name", WORD_MODELS)
def test_the_loss_is_that_of_the_decoding_distribution(name):
    model = build(name)
    (sample,) = samples_of(model, EXAMPLES[:1])
    steps = [choices for choices, _ in forced(model, [sample])]
    chances = [step.probabilities[0, word] for step, word in zip(steps, sample.tensors["target"], strict=True)]
    assert model([sample]).item() == pytest.approx(-torch.stack(chances).log().mean().item(), abs=1e-4)
    covered, repeated = 0 * steps[0].attention, 0
    for step in steps:
        covered, repeated = covered + step.attention, repeated + step.attention.minimum(covered).sum().item()
    assert (model([sample], 0.5) - model([sample])).item() == pytest.approx(0.5 * repeated / len(steps), abs=1e-4)


@pytest.mark.parametrize("name", WORD_MODELS)
def test_padding_changes_no_result(name):
    model = build(name, beam=3)
    samples = samples_of(model)
    with torch.no_grad():
        alone, together = [model.decode([sample])[0] for sample in samples], model.decode(samples)
        total = sum(model([sample], 1).item() * sample.size[1] for sample in samples)
        assert model(samples, 1).item() == pytest.approx(total / sum(s.size[1] for s in samples), abs=1e-4)
    assert [caption.text for caption in alone] == [caption.text for caption in together]
    assert [c.confidence for c in alone] == pytest.approx([c.confidence for c in together], abs=1e-4)


@pytest.mark.parametrize("penalty", [1, 0.2])
@pytest.mark.parametrize("name", WORD_MODELS)
@torch.no_grad()
def test_a_beam_of_one_is_greedy(name, penalty):
    model = build(name, beam=1, repetition_penalty=penalty)
    samples = samples_of(model)
    for sample, caption in zip(samples, model.decode(samples), strict=True):
        (memory, state), ids = model.encode(model.collate([sample])), [START]
        while ids[-1] != END and len(ids) <= model.settings.caption_words:
            choices, state = model.choices(torch.tensor(ids[-1:]), len(ids) - 1, memory, state)
            chances = {word: p * penalty ** (word in ids) for word, p in enumerate(choices.probabilities[0].tolist())}
            allowed = chances.keys() - {PAD, UNKNOWN, START, END if len(ids) == 1 else PAD}
            ids.append(max(allowed, key=chances.get))
        assert caption.text == " ".join(WORDS.spell([word for word in ids if word > END], sample.extension))


@pytest.mark.parametrize("name", POINTERS)
def test_a_beam_reports_the_probability_of_the_words_that_it_gives(name):
    model = build(name, beam=4, repetition_penalty=1)
    sample = samples_of(model)[1]
    with torch.no_grad():
        (caption,) = model.decode([sample])
    ids = [*WORDS.ids([word.text for word in caption.words], sample.extension), END][: model.settings.caption_words]
    again = replace(sample, tensors=sample.tensors | {"target": torch.tensor(ids)})
    assert -model([again]).item() == pytest.approx(caption.confidence, abs=1e-4)
    p_gen = [choices.p_gen.item() for choices, _ in forced(model, [again])]
    assert [word.p_gen for word in caption.words] == pytest.approx(p_gen[: len(caption.words)], abs=1e-4)
    assert sum(weight for _, weight in caption.coverage) == pytest.approx(len(ids), abs=1e-3)


@pytest.mark.parametrize("name", POINTERS)
@torch.no_grad()
def test_a_word_has_its_own_share_of_copy_probability_and_its_source(name):
    model = build(name, beam=3, repetition_penalty=0.5)
    sample = samples_of(model)[1]
    (caption,) = model.decode([sample])
    ids = WORDS.ids([word.text for word in caption.words], sample.extension)
    steps = forced(model, [replace(sample, tensors=sample.tensors | {"target": torch.tensor(ids)})])
    source = [text for text, _ in caption.coverage]
    assert {word.text for word in caption.words} & set(source)
    for word, word_id, (choices, _) in zip(caption.words, ids, steps, strict=True):
        mentions = {at: choices.attention[0, at].item() for at, text in enumerate(source) if text == word.text}
        copied = (1 - choices.p_gen.item()) * sum(mentions.values())
        assert word.copy_share == pytest.approx(copied / choices.probabilities[0, word_id].item(), abs=1e-4)
        assert word.source == max(mentions, key=mentions.get, default=None)


@pytest.mark.parametrize("name", ["kavd", "vd-gate", "kavd-no-video"])
def test_the_gate_never_grows(name):
    model = build(name)
    samples = samples_of(model)
    gates = torch.stack([model.collate(samples)["gate"], *(state["k"] for _, state in forced(model, samples))])
    assert (gates.diff(dim=0) <= 0).all()
    assert 0 < gates[-1].sum() < gates[0].sum()


@pytest.mark.parametrize("name", POINTERS)
def test_an_unseen_name_is_copied(name):
    torch.manual_seed(0)
    model = new_word_model(settings_for(name, "small", {"dropout": 0, "hidden": 32}), INPUTS, WORDS)
    optimiser, samples = torch.optim.Adam(model.parameters(), 0.01), samples_of(model, EXAMPLES[:1])
    for _ in range(25):
        optimiser.zero_grad()
        model(samples).backward()
        optimiser.step()
    new = example("new", "", ["Zed Quark saw the town."], ["Zed Quark"], 2)
    assert model.captions(samples_of(model, [new]))["new"].text == "police arrest zed quark ."


def test_each_article_is_a_sample_and_the_most_confident_wins():
    model = build("s2vt-pointer")
    samples = samples_of(model, EXAMPLES[1:2])
    with torch.no_grad():
        first, second = (caption.confidence for caption in model.decode(samples))
    assert first != second
    assert model.captions(samples)["b"].confidence == pytest.approx(max(first, second), abs=1e-5)


def test_the_bilstm_equals_pytorchs():
    ours, theirs = BiLSTM(3, 4), torch.nn.LSTM(3, 4, batch_first=True, bidirectional=True)
    theirs.load_state_dict(ours.onward.state_dict() | {f"{k}_reverse": v for k, v in ours.back.state_dict().items()})
    rows, lengths = torch.randn(3, 5, 3), torch.tensor([5, 3, 1])
    wanted, _ = pad_packed_sequence(theirs(pack_padded_sequence(rows, lengths, batch_first=True))[0], batch_first=True)
    assert torch.allclose(ours(rows, lengths) * (wanted != 0), wanted, atol=1e-6)


def test_t5_reads_the_frames_and_padding_changes_nothing(hub):
    from ctxcap.baselines.models.t5 import T5Context

    model = T5Context(settings_for("t5-context", "small", {"caption_words": 4}), INPUTS).eval()
    samples = [sample for each in EXAMPLES for sample in model.samples(each)]
    with torch.no_grad():
        total = sum(model([sample]).item() * sample.size[1] for sample in samples)
        assert model(samples).item() == pytest.approx(total / sum(s.size[1] for s in samples), abs=1e-3)
        assert model.decode(samples) == [model.decode([sample])[0] for sample in samples]
        assert model(samples[:1]) != model(model.samples(replace(EXAMPLES[0], frames=EXAMPLES[1].frames)))
