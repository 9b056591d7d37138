import json
from dataclasses import replace

import torch
from ctxcap.benchmark.knowledge.models.pieces import deberta_vocabulary
from ctxcap.benchmark.knowledge.models.reader import untrained_events
from ctxcap.benchmark.knowledge.ontology import EVENT_TYPES
from train_extractor.fitting import LEARNING, fit
from train_extractor.frames import read_geneva
from train_extractor.learner import Learner
from train_extractor.model_labelled import read_model_labelled
from train_extractor.sources import read_wikievents
from train_extractor.targets import targets_of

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
    assert (event.type, event.arguments) == ("Arrest-Jail", [("agent", range(1)), ("patient", range(4, 5))])
    assert example.frames == {1: "Arrest", 9: "Statement"}


def test_wikievents_training_file_is_read_by_its_offsets(tmp_path):
    sentences = [["Gangs", "attacked", "."], ["Rebels", "attacked", "Velmouth", "."]]
    event = {
        "event_type": "Conflict.Attack.Unspecified",
        "trigger": {"start": 4, "end": 5},
        "arguments": [{"entity_id": "e1", "role": "Attacker"}],
    }
    document = {
        "sentences": [[[[word, 0, 0] for word in words], " ".join(words)] for words in sentences],
        "entity_mentions": [{"id": "e1", "start": 3, "end": 4}],
        "event_mentions": [event],
    }
    (tmp_path / "wikievents").mkdir()
    for name, text in {"train": json.dumps(document), "dev": "", "test": ""}.items():
        (tmp_path / f"wikievents/{name}.jsonl").write_text(text)
    first, second = read_wikievents(tmp_path)
    (attack,) = second.events
    assert (first.events, attack.trigger, attack.arguments) == ([], range(1, 2), [("agent", range(1))])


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
