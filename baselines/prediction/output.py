"""A file of predictions with its record, and whether `predict` may replace them."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...benchmark.errors import InputError
from ...benchmark.files import file_hash, write_jsonl
from ...benchmark.outputs import Earlier, check_file_name, check_replaceable, is_stream, refuse_input, streaming
from ...benchmark.provenance import Provenance, provenance_path, stored_provenance, write_provenance
from .journal import Progress

_UNKNOWN = Earlier(False, "is not known to be from `ctxcap predict`")


class PredictionFile:
    """The record beside a file shows whose it is. A call's own is from the same arguments, with no more rows."""

    def __init__(self, path: Path, record: Provenance, inputs: Sequence[Path], *, overwrite: bool) -> None:
        self.path = path
        self._inputs = inputs
        self._overwrite = overwrite
        check_file_name(path)
        self.check(record)

    def check(self, record: Provenance) -> None:
        if is_stream(self.path):
            refuse_input(self.path, self._inputs)
            return
        stored = self._stored()
        earlier = Earlier(True, self._objection(stored, record)) if stored else _UNKNOWN
        check_replaceable(self.path.resolve(), earlier, self._inputs, overwrite=self._overwrite)
        beside = provenance_path(self.path)
        check_file_name(beside)
        earlier = Earlier(True, None) if stored and not beside.is_symlink() else _UNKNOWN
        check_replaceable(beside, earlier, self._inputs, overwrite=self._overwrite)

    def captions_of_job(self, job_hash: str) -> Progress | None:
        """What the file holds, if that very job wrote it."""
        stored = self._stored()
        if stored is None or stored.job_hash != job_hash or not self._is_as_written(stored):
            return None
        rows = map(json.loads, self.path.read_bytes().splitlines())
        return Progress({row["id"]: row["caption"] for row in rows}, stored.settings)

    def write(self, captions: Mapping[str, str], record: Provenance) -> None:
        self.check(record)  # again, since the work took time
        rows = ({"id": key, "caption": caption} for key, caption in captions.items())
        if is_stream(self.path):
            with streaming(self.path) as path:
                write_jsonl(path, rows)
            return
        held = self.captions_of_job(record.job_hash)
        if held is None or held.captions != captions:
            write_jsonl(self.path, rows)
        if provenance_path(self.path).is_symlink():  # it gives way, and what it led to stays
            provenance_path(self.path).unlink()
        write_provenance(self.path, replace(record, predictions_sha256=file_hash(self.path)))

    def _stored(self) -> Provenance | None:
        with suppress(InputError):
            return stored_provenance(self.path)
        return None

    def _is_as_written(self, stored: Provenance) -> bool:
        return self.path.is_file() and file_hash(self.path) == stored.predictions_sha256

    def _objection(self, stored: Provenance, record: Provenance) -> str | None:
        if not self._is_as_written(stored):
            return "has been edited since `ctxcap predict` wrote it"
        if stored.predictor != record.predictor:
            return f"holds the predictions of {stored.predictor}"
        if not _has_same_arguments(stored, record):
            return f"holds predictions from another run of {stored.predictor}, or for other settings or rows"
        if record.limit is not None and (stored.limit is None or stored.limit > record.limit):
            return "holds the predictions for more rows than --limit asks for"
        return None


def _has_same_arguments(stored: Provenance, record: Provenance) -> bool:
    if stored.arguments_hash:
        return stored.arguments_hash == record.arguments_hash
    # Version 1 of the record has only what the arguments led to. The settings are known once the model is loaded.
    rows = [(each.dataset_hash, each.config, each.split, each.shuffled) for each in (stored, record)]
    return rows[0] == rows[1] and (not record.job_hash or stored.settings.items() <= record.settings.items())
