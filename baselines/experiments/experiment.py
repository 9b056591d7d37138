"""Training, predicting and scoring a list of systems with their controls, over several seeds."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ...benchmark.dataset.folder import Split, open_split
from ...benchmark.errors import InputError
from ...benchmark.files import StrPath, value_hash, write_text
from ...benchmark.formats.options import Columns, wrapping_choice
from ...benchmark.formats.predictions import in_order, load_predictions
from ...benchmark.formats.references import load_references
from ...benchmark.locking import claim_folder
from ...benchmark.metrics.registry import MetricChoice
from ...benchmark.outputs import output_file
from ...benchmark.provenance import read_provenance
from ...benchmark.scoring.results import titles_of
from ...benchmark.scoring.scorer import SetScorer
from ..registry import controls_for
from ..settings import Preset
from .results import Experiment, Result
from .systems import Runner, System, read_system

_LOCK = ".ctxcap-experiment"
_TABLE = "results.md"


def run_experiment(
    models: str | Sequence[str],
    dataset: StrPath,
    out: StrPath,
    *,
    config: str | None = None,
    split: str = "test",
    seeds: int = 3,
    preset: Preset = "paper",
    settings: Mapping[str, object] | None = None,
    summaries: StrPath | Sequence[StrPath] = (),
    word2vec: StrPath | None = None,
    raw: StrPath | None = None,
    metrics: MetricChoice | None = None,
    controls: bool = True,
    columns: Columns | None = None,
    clean: bool = False,
    as_is: bool = False,
    allow_leaks: bool = False,
    overwrite: bool = False,
) -> Experiment:
    """Train, predict and score each of `models` in the folder `out`. A repeated call makes only what is missing.

    A model is anything that `train` or `predict` takes, or a file of predictions. Its own settings may follow its
    name, as in "s2vt hidden=64". `settings` apply to all trainable models, each of which is trained `seeds` times.
    `summaries` and `word2vec` go to those that can use them. `controls` adds each model's shuffled controls, and the
    built-in controls that fit the dataset. `allow_leaks` and `overwrite` are as for `predict` and `train`.
    `columns`, `clean` and `as_is` are as for `score`, and apply to the files of predictions.
    """
    if seeds < 1:
        raise InputError(f"The number of seeds cannot be {seeds}. Give 1 or more.")
    found = open_split(dataset, config, split)
    names = [models] if isinstance(models, str) else list(models)
    names += controls_for(dataset, config, split) if controls else []
    systems = {system.label: system for system in map(read_system, names)}
    runner = Runner(
        dataset=Path(dataset),
        folder=Path(out),
        config=config,
        split=split,
        genre=found.task.genre,
        seeds=seeds,
        preset=preset,
        settings=settings or {},
        summaries=summaries,
        word2vec=word2vec,
        raw=raw,
        shuffles=controls,
        allow_leaks=allow_leaks,
        overwrite=overwrite,
    )
    for system in systems.values():
        runner.check(system)
    wrapping = wrapping_choice(clean=clean, as_is=as_is)
    scorer = SetScorer(load_references(None, dataset, config, split), metrics, None, ranks=True, wrapping=wrapping)
    given = {
        Path(system.model): load_predictions(system.model, scorer.references, None, columns=columns, wrapping=wrapping)
        for system in systems.values()
        if system.is_file
    }
    inputs = [found.folder, *given]
    table = output_file(runner.folder / _TABLE, "experiment", inputs=inputs, overwrite=overwrite)

    if overwrite:
        (runner.folder / _LOCK).mkdir(parents=True, exist_ok=True)  # which marks the folder as an experiment's
    with claim_folder(runner.folder, lock_folder=_LOCK, own_files=(), job="benchmark run") as hidden:
        _keep_to_one_build(hidden / "dataset", found, overwrite=overwrite)
        experiment = Experiment(
            results=[
                row for system in systems.values() for row in _results(system, runner.files(system), scorer, given)
            ],
            titles=titles_of(scorer.metrics),
            n=len(scorer.references.items),
            signature=scorer.signature,
            published=found.task.published,
            leaks=found.manifest.leaks,
        )
        with table.writing() as path:
            write_text(path, f"{experiment}\n")
    return experiment


def _keep_to_one_build(stamp: Path, split: Split, *, overwrite: bool) -> None:
    """The results for one dataset are not to be lost to those for another."""
    build = value_hash([split.config, [shard.sha256 for shard in split.manifest.shards]])
    if overwrite or not stamp.exists():
        write_text(stamp, build)
    if stamp.read_bytes() != build.encode():
        raise InputError(
            f"{stamp.parents[1]} holds an experiment on another dataset, build or config. Give another folder, or "
            "pass --overwrite to replace it."
        )


def _results(
    system: System, files: Iterable[Path], scorer: SetScorer, given: Mapping[Path, dict[str, str]]
) -> list[Result]:
    """The system's own row, and one for each kind of shuffle. `given` has the captions of the user's files."""
    results: dict[str, Result] = {}
    for path in files:
        provenance = read_provenance(path)
        name = system.label
        if provenance and provenance.shuffled:
            name += f", shuffled {' and '.join(provenance.shuffled)}"
        is_control = provenance is not None and provenance.is_control
        skipped = dict.fromkeys(provenance.skipped if provenance else (), "")
        empty = Result(name, is_control, [], {metric: [] for metric in scorer.metrics}, missing=len(skipped))
        result = results.setdefault(name, empty)
        captions = given[path] if system.is_file else load_predictions(path, scorer.references, None, quiet=True)
        scores = scorer.score(in_order(skipped | captions, scorer.references, str(path)))
        result.files.append(str(path))
        result.leaks.extend(leak for leak in (provenance.leaks if provenance else ()) if leak not in result.leaks)
        for metric, score in scores.scores.items():
            result.scores[metric].append(score)
    return list(results.values())
