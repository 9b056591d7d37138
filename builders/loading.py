"""The `datasets` builder over the pipeline, and `load_dataset`, which runs it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import datasets
import pyarrow

from ..benchmark.dataset.folder import split_of
from ..benchmark.dataset.manifest import MANIFEST, read_manifest
from ..benchmark.errors import InputError, first_few
from ..benchmark.files import StrPath, value_hash
from .cache import cached_dataset
from .registry import MODULES
from .writer.shards import read_groups


class Ctxcap(datasets.ArrowBasedBuilder):  # type: ignore[misc]
    """One config of any dataset.

    `datasets` goes by a builder's id alone to decide that its cache is current. So the pipeline runs first, where it
    has not yet run on these sources, and the id holds the hashes of what it wrote.
    """

    def __init__(self, name: str, config: str | None, raw: Path | None, cache_dir: str | None, **options: Any) -> None:
        folder = _folder(name, config, raw, options)
        manifest = read_manifest(folder)
        entry = manifest.configs.get(config or manifest.default_config)
        names = entry.splits if entry else ["test"]  # `split_of` lists the configs that there are
        self._splits = [split_of(folder, manifest, config, split) for split in names]
        content = value_hash({split.name: [shard.sha256 for shard in split.shards] for split in self._splits})
        super().__init__(cache_dir, manifest.dataset, self._splits[0].config, hash=content)

    def _info(self) -> datasets.DatasetInfo:
        first = self._splits[0]
        features = datasets.Features.from_arrow_schema(next(read_groups(first.checked_files())).schema)
        return datasets.DatasetInfo(
            first.task.description, first.task.citation, license=first.task.terms, features=features
        )

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(split.name, {"files": split.checked_files()}) for split in self._splits]

    def _generate_tables(self, files: list[Path]) -> Iterator[tuple[object, pyarrow.Table]]:
        return ((datasets.builder.Key(0, number), table) for number, table in enumerate(read_groups(files)))


def load_dataset(
    path: StrPath,
    name: str | None = None,
    split: str | list[str] | None = None,
    *,
    data_dir: StrPath | None = None,
    cache_dir: StrPath | None = None,
    streaming: bool = False,
    keep_in_memory: bool = False,
    **options: Any,
) -> Any:
    """Like `datasets.load_dataset`. `path` is a dataset folder or a name that `build` takes; `name` is a config.

    cmd-ad, mad-eval and tv-ad fetch their own text. The others are built from the raw folder `data_dir`, with the
    options of `build_dataset`. A config such as `cmd-ad.siglip` adds those features, of the videos in `data_dir`.
    The build is kept in ctxcap's cache, and is made again when a source or an option has changed.
    """
    raw = None if data_dir is None else Path(data_dir).expanduser()
    builder = Ctxcap(str(path), name, raw, None if cache_dir is None else str(cache_dir), **options)
    if streaming:
        return builder.as_streaming_dataset(split)
    builder.download_and_prepare()
    return builder.as_dataset(split, in_memory=keep_in_memory)


def _folder(name: str, config: str | None, raw: Path | None, options: dict[str, Any]) -> Path:
    if name not in MODULES and Path(name).exists():
        if raw or options:
            raise InputError(f"{name} is built already. Leave out {first_few([*options] or ['data_dir'])}.")
        return Path(name)
    if Path(name, MANIFEST).is_file() and not (raw or options):  # a dataset folder wins over the name that it has
        return Path(name)
    if features := (config or "").partition(".")[2]:
        if raw is None:
            raise InputError(f"{config} needs the videos. Give their folder as data_dir.")
        options = {"features": features} | options
    return cached_dataset(name, raw, **options)
