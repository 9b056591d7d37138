"""A trained model, loaded once for any number of predictions."""

from pathlib import Path
from typing import Self

from ..benchmark.files import StrPath
from .predict import predict
from .prediction.predictor import Predictor
from .runs.predictor import RunPredictor
from .runs.run import Run, load_run


class Baseline:
    """A trained model. Get one from `from_pretrained`."""

    def __init__(self, run: Run) -> None:
        self._run = run

    @classmethod
    def from_pretrained(cls, run: StrPath) -> Self:
        """Load a folder made by `train`, onto the GPU if there is one."""
        return cls(load_run(Path(run)))

    def predict(
        self,
        dataset: StrPath,
        *,
        config: str | None = None,
        split: str = "test",
        explain: StrPath | None = None,
        shuffle_contexts: bool = False,
        shuffle_videos: bool = False,
        limit: int | None = None,
        allow_leaks: bool = False,
        overwrite: bool = False,
    ) -> dict[str, str]:
        """A caption for each id of the split. The options are those of `ctxcap.predict`."""
        return predict(
            self.predictor(),
            dataset,
            config=config,
            split=split,
            explain=explain,
            shuffle_contexts=shuffle_contexts,
            shuffle_videos=shuffle_videos,
            limit=limit,
            allow_leaks=allow_leaks,
            overwrite=overwrite,
        )

    def predictor(self) -> Predictor:
        """This model as `ctxcap.predict` takes one."""
        return RunPredictor(self._run)
