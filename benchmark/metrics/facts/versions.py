"""What tells the versions of the score apart. All else is the same code."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Version:
    name: str
    knows_characters: bool  # under any of their names, and behind a reference's pronoun
    # All of an item's references count, and chance is taken off recall alone: what is true of any clip is still true.
    pools_references: bool
    charges_guesses: bool  # vague words, alternatives, and a caption that is cut into short tries
    limits_names: bool  # whose share of the precision depends on what is said of them
    names_errors: bool  # by their kind, in the reasons
    doubt: float  # the share of its precision that a contradicted statement loses, even if it is no near copy
    finds_shuffled_runs: bool  # of words, and not only shuffled single words


VERSION_1 = Version(
    "1",
    knows_characters=False,
    pools_references=False,
    charges_guesses=False,
    limits_names=False,
    names_errors=False,
    doubt=0,
    finds_shuffled_runs=False,
)
VERSION_2 = Version(
    "2",
    knows_characters=True,
    pools_references=True,
    charges_guesses=True,
    limits_names=True,
    names_errors=True,
    doubt=0.4,
    finds_shuffled_runs=True,
)
