"""Programs and scripts that were written against a release keep working."""

import json

import pytest
from ctxcap.benchmark.knowledge.extraction import DEFAULT_EXTRACTOR
from locations import DATA
from surface import surface

RELEASED = json.loads((DATA / "surface-0.1.0.json").read_text())
# The one default that names a version. As with the metrics, new work gets the newest, and the old one can be asked for.
RELEASED["functions"]["build_news_video"]["knowledge"]["default"] = repr(DEFAULT_EXTRACTOR)


@pytest.fixture(scope="module")
def current():
    return surface()


def positional(parameters):
    return [name for name, parameter in parameters.items() if parameter["kind"] != "KEYWORD_ONLY"]


def assert_same_calls_work(released, now):
    assert positional(now)[: len(positional(released))] == positional(released)
    assert {name: now.get(name) for name in released} == released
    assert all("default" in now[name] for name in now.keys() - released.keys())


def test_no_public_name_is_gone(current):
    assert set(RELEASED["names"]) <= set(current["names"])


@pytest.mark.parametrize("name", RELEASED["functions"])
def test_a_function_keeps_its_parameters(current, name):
    assert_same_calls_work(RELEASED["functions"][name], current["functions"][name])


@pytest.mark.parametrize("name", RELEASED["classes"])
def test_a_class_keeps_its_attributes_and_methods(current, name):
    released, now = RELEASED["classes"][name], current["classes"][name]
    assert released.keys() <= now.keys()
    for member, parameters in released.items():
        if parameters is not None:
            assert_same_calls_work(parameters, now[member])


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_a_command_keeps_its_arguments_and_flags(current, name):
    released, now = RELEASED["commands"][name], current["commands"][name]
    for flag, before in released.items():
        after = now[flag]
        assert all(after[key] == before[key] for key in ("is_argument", "is_flag", "multiple", "nargs")), flag
        assert before["required"] or not after["required"], flag
        assert not after["choices"] or set() < set(before["choices"]) <= set(after["choices"]), flag
    assert not [flag for flag in now.keys() - released.keys() if now[flag]["required"]]
    arguments = [[flag for flag in options if options[flag]["is_argument"]] for options in (released, now)]
    assert arguments[1][: len(arguments[0])] == arguments[0]
