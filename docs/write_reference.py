"""Writes the manual's three reference pages from the code. Run it with `make reference`."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from dataclasses import asdict, fields
from itertools import dropwhile
from pathlib import Path

import click
from ctxcap.baselines.recipes import settings_for, trainable_models
from ctxcap.baselines.settings import Settings

import ctxcap
from ctxcap.cli import cli

NOTE = "`make reference` writes this page from the code."
HELP_WIDTH = 110

# A constant has no docstring of its own.
CONSTANTS = {"EVALUATE_SCRIPT": "The path to give to `evaluate.load`, which then scores with ctxcap's metrics."}


def commands_page() -> str:
    parts = [
        "# Commands",
        f"{NOTE} It shows what `--help` prints.",
        "Results go to standard output, and progress and warnings to standard error. A command that fails exits with a "
        "status other than 0.",
    ]
    root = click.Context(cli, info_name="ctxcap", terminal_width=HELP_WIDTH, **cli.context_settings)
    for context in with_subcommands(root):
        parts += [f"## {context.command_path}", code_block("text", context.get_help())]
    return page(parts)


def with_subcommands(context: click.Context) -> Iterator[click.Context]:
    yield context
    if isinstance(context.command, click.Group):
        for name in context.command.list_commands(context):
            command = context.command.get_command(context, name)
            yield from with_subcommands(click.Context(command, parent=context, info_name=name))


def python_page() -> str:
    parts = [
        "# Python names",
        f"{NOTE} These names are the whole public interface, and each is imported from `ctxcap`. "
        "`StrPath` stands for a text or a path.",
    ]
    for name in sorted(ctxcap.__all__, key=str.lower):
        parts.append(f"## {name}")
        if name in CONSTANTS:
            parts.append(CONSTANTS[name])
        else:
            value = getattr(ctxcap, name)
            parts += [code_block("python", declaration(value)), inspect.cleandoc(value.__doc__)]
    return page(parts)


def declaration(value: type) -> str:
    """The source of a function or class, without its docstring, the bodies and whatever is private."""
    lines = textwrap.dedent(inspect.getsource(value)).splitlines()
    node = ast.parse("\n".join(lines)).body[0]
    shown = header(node, lines)
    if isinstance(node, ast.ClassDef):
        members = [line for member in node.body for line in public_member(member, lines)]
        shown += dropwhile(lambda line: not line, members)
    return "\n".join(shown)


def header(node: ast.FunctionDef | ast.ClassDef, lines: list[str]) -> list[str]:
    return [line for line in lines[node.lineno - 1 : node.body[0].lineno - 1] if not line.lstrip().startswith("#")]


def public_member(member: ast.stmt, lines: list[str]) -> list[str]:
    if isinstance(member, ast.AnnAssign) and not ast.unparse(member.target).startswith("_"):
        start = member.lineno - 1
        while lines[start - 1].lstrip().startswith("#"):
            start -= 1
        return lines[start : member.end_lineno]
    if isinstance(member, ast.FunctionDef) and re.fullmatch(r"[a-z]\w*|__init__|__call__", member.name):
        decorators = [f"    @{ast.unparse(decorator)}" for decorator in member.decorator_list]
        first = member.body[0]
        if first.lineno == member.lineno:  # a protocol's `def ...: ...`
            return ["", *decorators, lines[member.lineno - 1]]
        signature = header(member, lines)
        if not ast.get_docstring(member):
            return ["", *decorators, *signature[:-1], f"{signature[-1]} ..."]
        return ["", *decorators, *signature, *lines[first.lineno - 1 : first.end_lineno]]
    return []


def settings_page() -> str:
    meanings = {field.name: field.metadata["help"] for field in fields(Settings) if field.metadata}
    defaults = {field.name: field.default for field in fields(Settings) if field.metadata}
    settings = [[f"`{name}`", spelled(default), meanings[name]] for name, default in defaults.items()]
    presets = []
    for model in trainable_models():
        for preset in ("paper", "small"):
            values = asdict(settings_for(model, preset))
            changed = [f"{name}={spelled(values[name])}" for name in defaults if values[name] != defaults[name]]
            presets.append([f"`{model}`", preset, ", ".join(changed)])
    return page(
        [
            "# Training settings",
            f"{NOTE} `ctxcap train --set NAME=VALUE` changes a setting, and a run's `config.json` records them all. "
            "[Baselines](baselines.md) explains the models.",
            table(["Setting", "Default", "Meaning"], settings),
            "## What each model and preset changes",
            "A recipe in `baselines/recipes/` may change more for one genre of dataset, such as films.",
            table(["Model", "Preset", "Settings that differ from the default"], presets),
        ]
    )


def spelled(value: object) -> str:
    """As `--set` takes it."""
    if isinstance(value, tuple):
        return ",".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def table(titles: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [titles, ["---"] * len(titles), *rows])


def code_block(language: str, code: str) -> str:
    return f"```{language}\n{code}\n```"


def page(parts: list[str]) -> str:
    return "\n\n".join(parts) + "\n"


PAGES = {
    "reference-commands.md": commands_page,
    "reference-python.md": python_page,
    "reference-settings.md": settings_page,
}

if __name__ == "__main__":
    for file_name, write in PAGES.items():
        Path(__file__).with_name(file_name).write_text(write(), encoding="utf-8")
