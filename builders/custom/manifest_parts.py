"""The parts of a manifest that only a custom dataset has."""

from dataclasses import dataclass

from ...benchmark.dataset.manifest import Manifest
from ...benchmark.errors import InputError

BUILDER = "custom"


@dataclass(frozen=True)
class Shares:
    """Of the groups, for a table without splits. The rest are for training."""

    validation_share: float
    test_share: float

    def __post_init__(self) -> None:
        shares = (self.validation_share, self.test_share)
        if not (min(shares) >= 0 and sum(shares) <= 1):
            raise InputError("The shares of validation and test must add up to between 0 and 1. Give them like 0.1.")


def read_shares(manifest: Manifest) -> Shares:
    return manifest.as_shape(manifest.options, Shares, "options")
