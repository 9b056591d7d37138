"""What tells the versions of the score apart. All else is the same code."""

from dataclasses import dataclass


@dataclass(frozen=True)
class OrderRule:
    """How the language model's evidence becomes the probability that some words are a sentence."""

    prior: float  # the log odds before their order is seen
    entailment_gain: float  # added to them
    cost_of_word: float  # taken off for each word of a long statement, which has more order to show
    slope: float
    reads_ending: bool  # whether the last word is one that a sentence can end with


@dataclass(frozen=True)
class Version:
    name: str
    knows_characters: bool  # under any of their names, and behind a reference's pronoun
    # All of an item's references count, and chance is taken off recall alone: what is true of any clip is still true.
    pools_references: bool
    charges_guesses: bool  # vague words, alternatives, and a caption that is cut into short tries
    names_errors: bool  # by their kind, in the reasons
    doubt: float  # the share of its precision that a contradicted statement loses, even if it is no near copy
    order: OrderRule


VERSION_1 = Version(
    "1",
    knows_characters=False,
    pools_references=False,
    charges_guesses=False,
    names_errors=False,
    doubt=0,
    order=OrderRule(prior=-1.5, entailment_gain=4, cost_of_word=0, slope=1, reads_ending=False),
)
VERSION_2 = Version(
    "2",
    knows_characters=True,
    pools_references=True,
    charges_guesses=True,
    names_errors=True,
    doubt=0.4,
    order=OrderRule(prior=2, entailment_gain=0, cost_of_word=0.6, slope=2, reads_ending=True),
)
