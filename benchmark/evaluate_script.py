"""ctxcap's metrics for Hugging Face's `evaluate`, which loads a copy of this file; so its imports are absolute."""

from typing import Any

import datasets
import evaluate
from ctxcap.benchmark.scoring.scorer import score


class Ctxcap(evaluate.Metric):  # type: ignore[misc]
    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description="METEOR 1.5, ROUGE-L, CIDEr and BLEU-4 as pycocoevalcap gives them, x 100, without Java.",
            citation="",
            inputs_description="predictions: captions. references: a caption, or a list of them, for each.",
            features=[
                datasets.Features({"predictions": text, "references": datasets.List(text)}),
                datasets.Features({"predictions": text, "references": text}),
            ],
        )

    def _compute(self, predictions: list[str], references: list[Any], normalise: str | None = None) -> dict[str, Any]:
        metrics = None if self.config_name == "default" else self.config_name.split(",")
        result = score(list(predictions), list(references), metrics=metrics, normalise=normalise)
        return {**result.scores, "signature": result.signature}
