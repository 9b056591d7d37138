"""What keeps a hidden board's references out of its public files."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..benchmark.errors import InputError
from ..benchmark.files import write_text
from ..benchmark.formats.references import References
from ..benchmark.text.words import plain_words
from .board import GIT_IGNORE, PRIVATE


def ignore_private_folder(board: Path) -> None:
    """Git then leaves it out, whatever the repository's own rules."""
    if not os.path.lexists(board / GIT_IGNORE):
        write_text(board / GIT_IGNORE, "*\n")


def refuse_dataset_within(board: Path, dataset: Path) -> None:
    board, dataset = board.resolve(), dataset.resolve()
    if dataset.is_relative_to(board) and not dataset.is_relative_to(board / PRIVATE):
        raise InputError(
            f"{dataset} holds the references, and would be published with the board around it. "
            "Give the board a folder of its own, away from the dataset and its raw files."
        )


def refuse_links(*folders: Path) -> None:
    """A web host or a build follows a link, and so could publish a private file."""
    _refuse(link for folder in folders for link in _links_in(folder))


def refuse_links_to_private(folder: Path, board: Path) -> None:
    """For a folder outside the board, such as a lab's home page, which may have links of its own."""
    private = Path(os.path.realpath(board / PRIVATE))
    targets = {link: Path(os.path.realpath(link)) for link in _links_in(folder) if link != folder}
    _refuse(link for link, target in targets.items() if target.is_relative_to(private) or target in private.parents)


def quotes_references(captions: Mapping[str, str], references: References) -> bool:
    """Whether most of the captioned items have a reference that stands in their caption, or is another's caption."""
    by_id = {key: _spaced(caption) for key, caption in captions.items() if caption.strip()}
    whole = set(by_id.values())
    quoted = sum(
        any(text in whole or text in by_id.get(item.id, "") for text in map(_spaced, item.captions))
        for item in references.items
    )
    return 2 * quoted > len(by_id)


def _spaced(text: str) -> str:
    return f" {' '.join(plain_words(text))} "


def _links_in(folder: Path) -> list[Path]:
    return [folder] if folder.is_symlink() else sorted(path for path in folder.rglob("*") if path.is_symlink())


def _refuse(links: Iterable[Path]) -> None:
    faults = [f"{link} is a symbolic link, which could make a private file public. Remove it." for link in links]
    if faults:
        raise InputError("\n".join(faults))
