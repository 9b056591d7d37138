"""The networks themselves, untrained, on a few invented examples."""

import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from ctxcap.baselines.data.examples import Example
from ctxcap.baselines.data.inputs import Inputs
from ctxcap.baselines.data.vocabulary import END, PAD, SPECIAL, START, UNKNOWN, Vocabulary
from ctxcap.baselines.models.layers import BiLSTM, Standardiser
from ctxcap.baselines.recipes import model_class, settings_for, trainable_models
from ctxcap.baselines.training.batching import with_few_targets
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

WORD_MODELS = [name for name in trainable_models() if name != "t5-context"]
POINTERS = [name for name in WORD_MODELS if settings_for(name).pointer]
INPUTS = Inputs("news-video", "news", "invented", {"shape": [4, 6]}, ["Attack", "LOC", "PER"])
WORDS = Vocabulary([*SPECIAL, "police", "arrest", "in", "the", "town", "saw", "rome", "."])


def example(key, caption, contexts, names, frames):
    features = np.random.default_rng(frames).random((frames, 4, 6)).astype(np.float16)
    entities = [{"context": 0, "text": name, "type": "PER"} for name in names]
    return Example(key, contexts, 0, entities, [1, frames % 2, 1], features, [caption])


EXAMPLES = [
    example("a", "Police arrest Ilka Vek.", ["Ilka Vek saw the town."], ["Ilka Vek"], 2),
    example("b", "Police arrest Oda in Rome town.", ["In Rome, Oda saw Bo and Oda.", "Bo."], ["Rome", "Oda", "Bo"], 7),
    example("c", "Rain.", [], [], 1),
]


def new_word_model(settings, inputs, vocabulary):
    return model_class(settings)(settings, inputs, vocabulary)


def loss_of(model, samples, coverage_weight=0):
    return model(model.collate(samples), coverage_weight)


def decoded(model, samples):
    return model.decode(samples, model.collate(samples))


def build(name, **changes):
    sizes = {"embedding": 16, "hidden": 16, "context_hidden": 8, "frame_embedding": 8, "caption_words": 9}
    torch.manual_seed(0)
    model = new_word_model(settings_for(name, "small", sizes | changes), INPUTS, WORDS).eval()
    for weight in model.parameters():  # large, so that a leak of any kind shows
        weight.data += 0.3 * torch.randn_like(weight)
    return model


def samples_of(model, examples=EXAMPLES):
    examples = [each if model.settings.video else replace(each, features=None) for each in examples]
    return [sample for each in examples for sample in model.samples(each)]


@torch.no_grad()
def forced(model, samples):
    """Each step's choices and state, with the targets as the previous words."""
    batch = model.collate(samples)
    memory, state = model.encode(batch)
    previous = torch.full((len(samples),), START)
    for number, target in enumerate(batch["target"].T):
        choices, state = model.next_word(previous, number, memory, state)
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
    chances = [step.probabilities[0, word] for step, word in zip(steps, sample.targets[0], strict=True)]
    assert loss_of(model, [sample]).item() == pytest.approx(-torch.stack(chances).log().mean().item(), abs=1e-4)
    covered, repeated = 0 * steps[0].attention, 0
    for step in steps:
        covered, repeated = covered + step.attention, repeated + step.attention.minimum(covered).sum().item()
    assert (loss_of(model, [sample], 0.5) - loss_of(model, [sample])).item() == pytest.approx(
        0.5 * repeated / len(steps), abs=1e-4
    )


@pytest.mark.parametrize("name", WORD_MODELS)
def test_padding_changes_no_result(name):
    model = build(name, beam=3)
    samples = samples_of(model)
    with torch.no_grad():
        alone, together = [decoded(model, [sample])[0] for sample in samples], decoded(model, samples)
        total = sum(loss_of(model, [sample], 1).item() * sample.size[1] for sample in samples)
        assert loss_of(model, samples, 1).item() == pytest.approx(total / sum(s.size[1] for s in samples), abs=1e-4)
    assert [caption.text for caption in alone] == [caption.text for caption in together]
    assert [c.confidence for c in alone] == pytest.approx([c.confidence for c in together], abs=1e-4)


@pytest.mark.parametrize("penalty", [1, 0.2])
@pytest.mark.parametrize("name", WORD_MODELS)
@torch.no_grad()
def test_a_beam_of_one_is_greedy(name, penalty):
    model = build(name, beam=1, repetition_penalty=penalty)
    samples = samples_of(model)
    for sample, caption in zip(samples, decoded(model, samples), strict=True):
        (memory, state), ids = model.encode(model.collate([sample])), [START]
        while ids[-1] != END and len(ids) <= model.settings.caption_words:
            choices, state = model.next_word(torch.tensor(ids[-1:]), len(ids) - 1, memory, state)
            chances = {word: p * penalty ** (word in ids) for word, p in enumerate(choices.probabilities[0].tolist())}
            allowed = chances.keys() - {PAD, UNKNOWN, START, END if len(ids) == 1 else PAD}
            ids.append(max(allowed, key=chances.get))
        assert caption.text == " ".join(WORDS.spell([word for word in ids if word > END], sample.extension))


@pytest.mark.parametrize("name", POINTERS)
def test_a_beam_reports_the_probability_of_the_words_that_it_gives(name):
    model = build(name, beam=4, repetition_penalty=1)
    sample = samples_of(model)[1]
    with torch.no_grad():
        (caption,) = decoded(model, [sample])
    ids = [*WORDS.ids([word.text for word in caption.words], sample.extension), END][: model.settings.caption_words]
    again = replace(sample, targets=[torch.tensor(ids)])
    assert -loss_of(model, [again]).item() == pytest.approx(caption.confidence, abs=1e-4)
    p_gen = [choices.p_gen.item() for choices, _ in forced(model, [again])]
    assert [word.p_gen for word in caption.words] == pytest.approx(p_gen[: len(caption.words)], abs=1e-4)
    assert sum(weight for _, weight in caption.coverage) == pytest.approx(len(ids), abs=1e-3)


@pytest.mark.parametrize("name", POINTERS)
@torch.no_grad()
def test_a_word_has_its_own_share_of_copy_probability_and_its_source(name):
    model = build(name, beam=3, repetition_penalty=0.5)
    sample = samples_of(model)[1]
    (caption,) = decoded(model, [sample])
    ids = WORDS.ids([word.text for word in caption.words], sample.extension)
    steps = forced(model, [replace(sample, targets=[torch.tensor(ids)])])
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


@pytest.mark.slow
@pytest.mark.parametrize("name", POINTERS)
def test_an_unseen_name_is_copied(name):
    torch.manual_seed(0)
    model = new_word_model(settings_for(name, "small", {"dropout": 0, "hidden": 32}), INPUTS, WORDS)
    optimiser, samples = torch.optim.Adam(model.parameters(), 0.01), samples_of(model, EXAMPLES[:1])
    for _ in range(25):
        optimiser.zero_grad()
        loss_of(model, samples).backward()
        optimiser.step()
    new = example("new", "", ["Zed Quark saw the town."], ["Zed Quark"], 2)
    assert (
        model.captions([new if model.settings.video else replace(new, features=None)])["new"].text
        == "police arrest zed quark ."
    )


def test_each_article_is_a_sample_and_the_most_confident_wins():
    model = build("s2vt-pointer")
    samples = samples_of(model, EXAMPLES[1:2])
    with torch.no_grad():
        first, second = (caption.confidence for caption in decoded(model, samples))
    assert first != second
    assert model.captions(EXAMPLES[1:2])["b"].confidence == pytest.approx(max(first, second), abs=1e-5)


def test_the_bilstm_equals_pytorchs():
    ours, theirs = BiLSTM(3, 4), torch.nn.LSTM(3, 4, batch_first=True, bidirectional=True)
    theirs.load_state_dict(
        ours.forward_lstm.state_dict() | {f"{k}_reverse": v for k, v in ours.backward_lstm.state_dict().items()}
    )
    rows, lengths = torch.randn(3, 5, 3), torch.tensor([5, 3, 1])
    wanted, _ = pad_packed_sequence(theirs(pack_padded_sequence(rows, lengths, batch_first=True))[0], batch_first=True)
    assert torch.allclose(ours(rows, lengths) * (wanted != 0), wanted, atol=1e-6)


def test_t5_reads_the_frames_and_padding_changes_nothing(hub):
    from ctxcap.baselines.models.t5 import T5Context

    model = T5Context(settings_for("t5-context", "small", {"caption_words": 4}), INPUTS).eval()
    samples = [sample for each in EXAMPLES for sample in model.samples(each)]
    with torch.no_grad():
        total = sum(loss_of(model, [sample]).item() * sample.size[1] for sample in samples)
        assert loss_of(model, samples).item() == pytest.approx(total / sum(s.size[1] for s in samples), abs=1e-3)
        twice = [replace(sample, targets=[*sample.targets] * 2) for sample in samples]
        assert loss_of(model, twice).item() == pytest.approx(loss_of(model, samples).item(), abs=1e-3)
        assert decoded(model, samples) == [decoded(model, [sample])[0] for sample in samples]
        assert loss_of(model, samples[:1]) != loss_of(
            model, model.samples(replace(EXAMPLES[0], features=EXAMPLES[1].features))
        )


@pytest.mark.parametrize("name", WORD_MODELS)
@torch.no_grad()
def test_references_that_share_an_encoding_have_the_loss_that_they_have_apart(name):
    model = build(name)
    together = samples_of(model, [replace(each, captions=[*each.captions, "Oda saw the town."]) for each in EXAMPLES])
    apart = with_few_targets(together, 1, random.Random(0))
    assert len(apart) == 2 * len(together)
    assert loss_of(model, together, 1).item() == pytest.approx(loss_of(model, apart, 1).item(), abs=1e-4)


@pytest.mark.parametrize("name", WORD_MODELS)
@torch.no_grad()
def test_with_no_word_to_write_the_caption_is_empty(name):
    model = new_word_model(settings_for(name, "small", {"beam": 3, "hidden": 4}), INPUTS, Vocabulary(SPECIAL))
    assert [caption.text for caption in decoded(model, samples_of(model, EXAMPLES[2:]))] == [""]


def test_at_the_papers_preset_every_article_is_read():
    many = example("many", "Rain.", [f"Article {name}." for name in "abcde"], [], 1)
    assert len(new_word_model(settings_for("s2vt-pointer", changes={"hidden": 4}), INPUTS, WORDS).samples(many)) == 5


@pytest.mark.parametrize("preset", ["paper", "small"])
@torch.no_grad()
def test_without_the_gate_a_model_knows_no_entitys_type(preset):
    model = new_word_model(settings_for("vd-pointer", preset, {"hidden": 8}), INPUTS, WORDS).eval()
    as_places = replace(EXAMPLES[1], entities=[entity | {"type": "LOC"} for entity in EXAMPLES[1].entities])
    assert loss_of(model, model.samples(as_places)) == loss_of(model, model.samples(EXAMPLES[1]))


def test_the_standardiser_gives_mean_0_and_deviation_1_and_spares_dead_dimensions():
    torch.manual_seed(0)
    videos = [7 + torch.randn(1, frames, 3) * torch.tensor([1, 5, 0]) for frames in (20, 50)]
    standardiser = Standardiser(3)
    standardiser.fit(videos)
    standardised = standardiser(torch.cat(videos, 1))[0]
    assert torch.allclose(standardised.mean(0), torch.zeros(3), atol=1e-5)
    assert torch.allclose(standardised.std(0, correction=0), torch.tensor([1.0, 1, 0]), atol=1e-4)
    assert standardiser(torch.full((3,), 8.0)).abs().max() < 10
