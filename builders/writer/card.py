"""The dataset card: the header that `load_dataset` reads, then statistics, columns and terms for people."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import yaml

from ...benchmark.output.display import markdown_table, markdown_text
from ...benchmark.tasks.base import SPLITS, Task

if TYPE_CHECKING:
    from .base import Report

_STATISTICS = {
    "sentences": "Sentences",
    "vocabulary": "Vocabulary",
    "caption_words": "Words a caption",
    "context_words": "Words of context",
}


def render_card(manifest: dict[str, Any], tasks: list[Task], report: "Report") -> str:
    configs = manifest["configs"]
    sections = {
        "Configs": "\n".join(map(_about, configs, configs.values(), tasks)),
        "Statistics": "Rows (and groups) by split.\n\n" + markdown_table(*statistics_table(configs)),
        **report.card_sections,
        "Left out": _left_out(report),
        "Columns": _columns(tasks),
        "Options": markdown_table(("Option", "Value"), ((k, json.dumps(v)) for k, v in report.options.items())),
        "Terms": "\n\n".join(dict.fromkeys(task.terms for task in tasks)),
        "Citation": "\n\n".join(dict.fromkeys(task.citation for task in tasks)),
    }
    paragraphs = [
        f"---\n{yaml.safe_dump(card_header(manifest), sort_keys=False)}---",
        f"# {manifest['dataset']}",
        markdown_text(report.notice),
        f"Built by ctxcap {manifest['ctxcap_version']}. The hash of its rows is `{manifest['hash']}`.",
        f'```python\nfrom datasets import load_dataset\n\nload_dataset("path/to/this/folder", "{tasks[0].name}")\n```',
        *(f"## {title}\n\n{text}" for title, text in sections.items()),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _about(name: str, config: dict[str, Any], task: Task) -> str:
    if made := config.get("features"):
        shape = " x ".join(map(str, ["frames", *made["shape"]]))
        return f"- `{name}`: The rows of `{task.name}` with features of {shape}. Precision: {made['precision']}."
    return f"- `{name}`: {task.description}"


def card_header(manifest: Mapping[str, Any]) -> dict[str, Any]:
    configs = [
        {
            "config_name": name,
            "default": number == 0,
            "data_files": [
                {"split": split, "path": [shard["path"] for shard in entry["shards"]]}
                for split, entry in config["splits"].items()
            ],
        }
        for number, (name, config) in enumerate(manifest["configs"].items())
    ]
    return {"pretty_name": manifest["dataset"], "language": ["en"], "license": "other", "configs": configs}


def statistics_table(configs: dict[str, Any]) -> tuple[Sequence[str], list[list[str]]]:
    rows = []
    for name, config in configs.items():
        splits = [config["splits"].get(split, {"rows": 0, "groups": 0}) for split in SPLITS]
        sizes = [f"{split['rows']:,} ({split['groups']})" for split in splits]
        rows.append([name, *sizes, *(f"{config['statistics'][key]:,}" for key in _STATISTICS)])
    return ("Config", *SPLITS, *_STATISTICS.values()), rows


def _left_out(report: "Report") -> str:
    if not report.dropped:
        return "Nothing."
    counts: Counter[tuple[str, str]] = Counter()
    for dropped in report.dropped:
        counts[dropped.config, dropped.reason] += dropped.rows
    table = markdown_table(("Config", "Reason", "Rows"), ((*key, f"{rows:,}") for key, rows in sorted(counts.items())))
    return f"`manifest.json` names every item under `dropped`.\n\n{table}"


def _columns(tasks: list[Task]) -> str:
    columns = dict.fromkeys(column for task in tasks for column in task.columns)
    table = markdown_table(("Column", "Role", "Meaning"), ((c.name, c.role, c.description) for c in columns))
    return f"A model may see the inputs only; `ctxcap.load_inputs` gives just those.\n\n{table}"
