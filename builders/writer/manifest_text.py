"""A manifest as the text of its file, which has one line for each row."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace

import msgspec

from ...benchmark.dataset.manifest import FORMAT, FORMAT_VERSION, Manifest, RowEntry


def row_line(row: RowEntry) -> str:
    fields = msgspec.to_builtins(row)
    facts = fields.pop("facts")
    if row.other_but_knowledge is None:
        del fields["other_but_knowledge"]
    return json.dumps(fields | facts)


def manifest_pieces(manifest: Manifest, row_lines: Iterable[str]) -> Iterator[str]:
    """The rows come as lines, and not from the manifest, so that a build need not hold them in memory."""
    fields = asdict(replace(manifest, rows=[]))
    del fields["rows"], fields["source"]
    head = json.dumps({"format": FORMAT, "format_version": FORMAT_VERSION, **fields}, indent=1)
    yield head.removesuffix("\n}") + ',\n "rows": ['
    separator = ""
    for line in row_lines:
        yield f"{separator}\n  {line.rstrip()}"
        separator = ","
    yield "\n ]\n}\n"


def public_manifest(manifest: Manifest) -> bytes:
    """Without the details of what was dropped, since an error's wording may quote a source."""
    bare = replace(manifest, dropped=[replace(each, detail="") for each in manifest.dropped])
    return "".join(manifest_pieces(bare, map(row_line, manifest.rows))).encode()
