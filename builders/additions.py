"""What any build can add to its text rows: knowledge columns, and configs with features."""

from dataclasses import dataclass

from ..benchmark.files import StrPath
from ..benchmark.knowledge.extraction import BuiltIn, find_extractor
from ..benchmark.knowledge.schema import Extractor, Precision
from .features.options import Options

KNOWLEDGE_PRECISION = "knowledge_precision"  # among a manifest's options; 0.1.0 wrote none, and was exact


@dataclass(frozen=True)
class Additions:
    features: Options
    feature_store: StrPath | None = None
    extractor: Extractor | None = None
    gate_types: list[str] | None = None  # a replay's; otherwise those that the training contexts have
    exact_knowledge: bool = False  # for the replay of a build that was exact

    @property
    def knowledge_precision(self) -> Precision:
        """That of the contexts' knowledge."""
        return "float32" if self.exact_knowledge else self.features.precision

    @property
    def options(self) -> dict[str, str]:
        """As the manifest has them."""
        options = {"features": self.features.names, "knowledge": self.extractor.version if self.extractor else "none"}
        if isinstance(self.extractor, BuiltIn):
            options[KNOWLEDGE_PRECISION] = self.knowledge_precision
        return options


def chosen_extractor(knowledge: Extractor | str | None) -> Extractor | None:
    """The extractor that a build's `knowledge` argument asks for."""
    return None if knowledge in (None, "none") else find_extractor(knowledge)
