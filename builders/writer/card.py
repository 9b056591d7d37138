"""The dataset card: the header that `load_dataset` reads, then statistics, columns and terms for people."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from ...benchmark.dataset.manifest import ConfigEntry, Manifest
from ...benchmark.output.display import markdown_table, markdown_text
from ...benchmark.tasks.base import Task
from .summary import drops_table, statistics_table


def render_card(manifest: Manifest, tasks: Mapping[str, Task], notice: str, own_sections: Mapping[str, str]) -> str:
    """`tasks` are by config. `own_sections` are the builder's, as Markdown by title."""
    options = [(name, json.dumps(value)) for name, value in manifest.options.items()]
    sections = {
        "The task": _paragraphs([tasks[manifest.default_config].about]),
        "Configs": "\n".join(_about(name, config, tasks[name]) for name, config in manifest.configs.items()),
        "Statistics": "Rows (and groups) by split.\n\n" + markdown_table(*statistics_table(manifest)),
        **own_sections,
        "Leaks": _paragraphs(manifest.leaks),
        "Left out": _left_out(manifest),
        "Columns": _columns(tasks.values()),
        "Options": markdown_table(("Option", "Value"), options),
        "Terms": _paragraphs(task.terms for task in tasks.values()),
        "Citation": _paragraphs(task.citation for task in tasks.values()),
    }
    example = f'from datasets import load_dataset\n\nload_dataset("path/to/this/folder", "{manifest.default_config}")'
    paragraphs = [
        f"---\n{yaml.safe_dump(card_header(manifest), sort_keys=False)}---",
        f"# {title_of(manifest)}",
        markdown_text(notice),
        f"Built by ctxcap {manifest.ctxcap_version}. The hash of its rows is `{manifest.hash}`.",
        f"```python\n{example}\n```",
        *(f"## {title}\n\n{text}" for title, text in sections.items() if text),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def title_of(manifest: Manifest) -> str:
    """The task's name if there is one task, and otherwise the builder's."""
    tasks = {config.task for config in manifest.configs.values()}
    return tasks.pop() if len(tasks) == 1 else manifest.dataset


def card_header(manifest: Manifest) -> dict[str, Any]:
    configs = [
        {
            "config_name": name,
            "default": name == manifest.default_config,
            "data_files": [
                {"split": split, "path": [shard.path for shard in entry.shards]}
                for split, entry in config.splits.items()
            ],
        }
        for name, config in manifest.configs.items()
    ]
    return {"pretty_name": title_of(manifest), "language": ["en"], "license": "other", "configs": configs}


def _paragraphs(texts: Iterable[str]) -> str:
    """Each text once."""
    return "\n\n".join(markdown_text(text) for text in dict.fromkeys(texts) if text)


def _about(name: str, config: ConfigEntry, task: Task) -> str:
    if config.features is None:
        return f"- `{name}`: {markdown_text(task.description)}"
    shape = " x ".join(map(str, ["frames", *config.features["shape"]]))
    precision = config.features["precision"]
    return f"- `{name}`: The rows of `{task.name}` with features of {shape}. Precision: {precision}."


def _left_out(manifest: Manifest) -> str:
    if not manifest.dropped:
        return "Nothing."
    return f"`manifest.json` names every item under `dropped`.\n\n{markdown_table(*drops_table(manifest.dropped))}"


def _columns(tasks: Iterable[Task]) -> str:
    columns = dict.fromkeys(column for task in tasks for column in task.columns)
    rows = [(column.name, column.role, column.description) for column in columns]
    table = markdown_table(("Column", "Role", "Meaning"), rows)
    return f"A model may see the inputs only; `ctxcap.load_inputs` gives those, and a timed clip's duration.\n\n{table}"
