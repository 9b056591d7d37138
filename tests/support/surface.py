"""The public surface as plain data, to be compared with a release's."""

import dataclasses
import inspect
import typing

import click

import ctxcap
from ctxcap.cli import cli


def parameters(function):
    """Each parameter's kind and, if it is optional, its default."""
    described = {}
    for name, parameter in inspect.signature(function).parameters.items():
        described[name] = {"kind": parameter.kind.name}
        if parameter.default is not parameter.empty:
            described[name]["default"] = repr(parameter.default)
    return described


def members(cls):
    """A class's public methods with their parameters, and its attributes with None."""
    attributes = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    described = dict.fromkeys(attributes)
    for base in cls.__mro__:
        if base.__module__.startswith("ctxcap"):
            for name in vars(base):
                member = getattr(cls, name, None)
                is_method = inspect.isfunction(member) or inspect.ismethod(member)
                described[name] = parameters(member) if is_method else None
    return {name: member for name, member in described.items() if not name.startswith("_") or name == "__getitem__"}


def classes_within(annotation):
    """ctxcap's classes that a caller gets from a value of this type."""
    for argument in typing.get_args(annotation):
        yield from classes_within(argument)
    if dataclasses.is_dataclass(annotation):
        yield annotation
        for field in dataclasses.fields(annotation):
            if not field.name.startswith("_"):
                yield from classes_within(field.type)


def options(command):
    described = {}
    for parameter in command.params:
        for name in [*parameter.opts, *parameter.secondary_opts]:
            described[name] = {
                "is_argument": isinstance(parameter, click.Argument),
                "is_flag": getattr(parameter, "is_flag", False),
                "required": parameter.required,
                "multiple": parameter.multiple,
                "nargs": parameter.nargs,
                "choices": list(getattr(parameter.type, "choices", [])),
            }
    return described


def commands(group, prefix=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield f"{prefix}{name}", options(command)


def surface():
    public = {name: getattr(ctxcap, name) for name in ctxcap.__all__}
    functions = {name: value for name, value in public.items() if inspect.isfunction(value)}
    classes = [value for value in public.values() if inspect.isclass(value)]
    for function in functions.values():
        classes += classes_within(function.__annotations__["return"])
    return {
        "names": list(public),
        "functions": {name: parameters(function) for name, function in functions.items()},
        "classes": {cls.__name__: members(cls) for cls in classes},
        "commands": dict(commands(cli)),
    }
