"""What any build can add to its text rows: knowledge columns, and configs with features."""

from dataclasses import dataclass

from ..benchmark.files import StrPath
from ..benchmark.knowledge.schema import Extractor
from .features.options import Options


@dataclass(frozen=True)
class Additions:
    features: Options
    feature_store: StrPath | None = None
    extractor: Extractor | None = None
    gate_types: list[str] | None = None  # a replay's; otherwise those that the training contexts have

    @property
    def options(self) -> dict[str, str]:
        """As the manifest has them."""
        return {"features": self.features.names, "knowledge": self.extractor.version if self.extractor else "none"}


def chosen_extractor(knowledge: Extractor | str | None) -> Extractor | None:
    """The extractor that a build's `knowledge` argument asks for."""
    from ..benchmark.knowledge.extraction import find_extractor

    return None if knowledge in (None, "none") else find_extractor(knowledge)
