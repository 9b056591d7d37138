"""ctxcap's JSON files that pass between people, and so are checked before they are believed."""

import json
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from .errors import InputError
from .files import read_text

Shape = TypeVar("Shape")


def read_stored(path: Path, kind: str, version: int, limit: int, advice: str) -> dict[str, Any]:
    """A file whose `format` is `kind`, in that `version` or an earlier one. `advice` is the next step if it is not.

    The caller migrates an earlier version, by the fields' `format_version`.
    """
    fields = read_json(path, limit, advice)
    if not isinstance(fields, dict) or fields.get("format") != kind:
        raise InputError(f'{path} lacks "format": "{kind}". {advice}')
    found = fields.get("format_version")
    if found not in range(1, version + 1):
        raise InputError(
            f"{path} has format version {found!r:.20}, and this ctxcap reads up to {version}. Upgrade ctxcap."
        )
    return fields


def read_json(path: Path, limit: int, advice: str) -> Any:
    try:
        return json.loads(read_text(path, limit))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}. {advice}") from error


def as_shape(fields: object, shape: type[Shape], source: object, advice: str) -> Shape:
    try:
        return msgspec.convert(fields, shape)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise InputError(f"{source}: {str(error)[:300]}. {advice}") from error


def stored_text(kind: str, version: int, value: object) -> str:
    fields = {"format": kind, "format_version": version, **msgspec.to_builtins(value)}
    return json.dumps(fields, indent=1, ensure_ascii=False) + "\n"
