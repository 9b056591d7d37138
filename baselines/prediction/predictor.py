"""What a predictor declares, and what it is told."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...benchmark.dataset.folder import Split, split_of
from ...benchmark.dataset.manifest import Manifest, Row
from ...benchmark.errors import InputError
from ...benchmark.tasks.base import Source, Task
from ..data.rows import FEATURES, Rows

EARLIER_CAPTIONS = "earlier_captions"


@dataclass(frozen=True)
class NoCaption:
    """Stands in place of a caption. The row is left out of the predictions, and reported with this reason."""

    reason: str


class Job:
    """What a predictor may know of the dataset beyond its rows. `ctxcap.predict` gives one to `prepare`."""

    inputs: tuple[str, ...]  # what each row will hold, beside its id
    shuffled: tuple[Source, ...]  # the inputs that come from another row: "contexts", "video", both or neither
    raw: Path | None  # the folder that has the videos

    def __init__(self, split: Split, raw: Path | None, inputs: tuple[str, ...], shuffled: tuple[Source, ...]) -> None:
        """ctxcap makes this, and hands it to `prepare`."""
        self._split = split
        self.raw = raw
        self.inputs = inputs
        self.shuffled = shuffled

    @property
    def dataset(self) -> Path:
        """The dataset's folder."""
        return self._split.folder

    @property
    def config(self) -> str:
        """The name of the config that is read."""
        return self._split.config

    @property
    def split(self) -> str:
        """The name of the split that is predicted."""
        return self._split.name

    @property
    def task(self) -> Task:
        """The config's task, with its columns and its prompt."""
        return self._split.task

    @property
    def has_training_split(self) -> bool:
        """Whether `training_rows` can be called."""
        return "train" in self._split.manifest.configs[self.config].splits

    def training_rows(self, *columns: str) -> Sequence[Row]:
        """The training split with `id`, `caption`, `captions` if the task has several, and these columns."""
        if not self.has_training_split:
            raise InputError(
                f"This predictor needs training rows, and {self.dataset} has no training split. Choose another."
            )
        training = split_of(self.dataset, self._split.manifest, self.config, "train")
        references = [name for name in ("caption", "captions") if name in training.columns]
        return Rows(training, [*references, *columns], raw=self.raw)


class Predictor:
    """Turns batches of rows into captions. Subclass it, declare `inputs`, and write `predict`.

    A row holds `id` and the declared columns, and nothing else. Beside the dataset's columns there are `video`, whose
    `frames()` gives the row's pixels, and the clip's `duration` in seconds. A predictor that declares metadata or a
    target is recorded as a control.
    """

    name: str = ""  # by default, the class's
    inputs: Sequence[str] = ()
    optional_inputs: Sequence[str] = ()  # given where the dataset has them
    batch_size: int = 32
    # With N, a row also holds `earlier_captions`: this predictor's own for up to N rows before it in its film.
    earlier_captions: int = 0
    training_leaks: Sequence[str] = ()  # sentences to record, if its training data was built with --allow-leaks
    is_control: bool = False
    can_explain: bool = False

    def predict(self, rows: Sequence[Row]) -> Sequence[str | NoCaption]:
        """One caption for each row, in their order."""
        raise NotImplementedError(f"{type(self).__name__} needs a method predict(rows).")

    def prepare(self, job: Job) -> None:
        """Called once before the first batch, when the inputs are known to be there. Load a model here."""

    def settings(self) -> Mapping[str, object]:
        """All that decides the captions, as JSON values; asked for after `prepare`.

        They are stored beside the predictions, so leave secrets out. A run resumes only under equal settings.
        """
        return {}

    def optional_inputs_for(self, task: Task) -> Sequence[str]:
        """For a predictor whose optional inputs depend on the task."""
        return self.optional_inputs

    def find_leaks(self, job: Job) -> Sequence[str]:
        """A sentence for each way in which the model has seen the rows that it is to predict. Any one stops the job."""
        return ()

    def choose_config(self, manifest: Manifest, config: str | None) -> str:
        """The config to read, given the user's. One without features stands for its first twin with them."""
        config = config or manifest.default_config
        if FEATURES not in self.inputs:
            return config
        return next((name for name in manifest.configs if name.startswith(f"{config}.")), config)

    def write_explanation(self, page: Path, job: Job) -> None:
        """Called after the last batch if `can_explain` is set and the user asked for a page."""
        raise NotImplementedError
