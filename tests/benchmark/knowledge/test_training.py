import json
from dataclasses import replace

import torch
from ctxcap.benchmark.knowledge.models.pieces import deberta_vocabulary
from ctxcap.benchmark.knowledge.models.reader import untrained_events
from ctxcap.benchmark.knowledge.ontology import EVENT_TYPES
from ctxcap.benchmark.knowledge.training.fitting import LEARNING, fit
from ctxcap.benchmark.knowledge.training.frames import read_geneva
from ctxcap.benchmark.knowledge.training.learner import Learner
from ctxcap.benchmark.knowledge.training.model_labelled import read_model_labelled
from ctxcap.benchmark.knowledge.training.targets import targets_of

NAMES = {"PER": ["Ada Quill"], "GPE": ["Kenya"], "ORG": ["Velmouth Gas"]}


def geneva_example(folder):
    arguments = [{"role": "Authorities", "start": 0, "end": 1}, {"role": "Suspect", "start": 2, "end": 7}]
    row = {
        "words": ["Police", "arrested", "the", "old", "miller", "of", "Velmouth", ",", "he", "said"],
        "events": [
            {"type": "Arrest", "trigger": {"start": 1, "end": 2}, "arguments": arguments},
            {"type": "Statement", "trigger": {"start": 9, "end": 10}, "arguments": []},
        ],
    }
    (folder / "geneva.jsonl").write_text(json.dumps(row))
    return next(read_geneva(folder))


def test_frames_become_ace_events_and_phrases_their_heads(tmp_path):
    example = geneva_example(tmp_path)
    (event,) = example.events
    assert (event.type, event.arguments) == ("Arrest-Jail", [("doer", range(1)), ("undergoer", range(4, 5))])
    assert example.frames == {1: "Arrest", 9: "Statement"}


def test_the_model_labelled_sentences_cover_every_type():
    assert {event.type for example in read_model_labelled(NAMES) for event in example.events} == set(EVENT_TYPES)


def test_the_recipe_lowers_its_loss_and_reaches_every_adapter(tmp_path, hub):
    sentences = targets_of([geneva_example(tmp_path), next(read_model_labelled(NAMES))], deberta_vocabulary())
    torch.manual_seed(0)
    learner = Learner(untrained_events(torch.device("cpu"))).eval()
    with torch.no_grad():
        before = learner.loss(sentences)
    fit(learner, sentences, replace(LEARNING, epochs=3))
    with torch.no_grad():
        assert learner.loss(sentences) < before
    assert all(weight.any() for name, weight in learner.network.named_parameters() if name.endswith(".up"))
