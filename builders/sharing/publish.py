"""Uploading a dataset folder to the Hugging Face Hub: its manifest alone, unless the user may pass on the text."""

from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from ...benchmark.dataset.folder import CARD
from ...benchmark.dataset.manifest import MANIFEST, Manifest
from ...benchmark.dataset.named import dataset_folder
from ...benchmark.errors import InputError
from ...benchmark.files import StrPath
from ...benchmark.output.display import markdown_table, markdown_text, text_table
from ...benchmark.output.pages import render
from ..download.downloader import check_address
from ..registry import builder_of
from ..writer.card import title_of
from ..writer.export import public_manifest
from ..writer.summary import sizes_table
from .hiding import with_hidden_test
from .verify import faults_of, read_built_manifest

Files = dict[str, Path | bytes]  # by path in the repository


@dataclass(frozen=True)
class Publication:
    repo: str
    files: dict[str, int]  # sizes in bytes
    with_text: bool
    private: bool
    url: str | None  # None after a dry run
    hides_test: bool

    def __str__(self) -> str:
        sizes = text_table(("File", "Size"), ((name, tqdm.format_sizeof(n, "B")) for name, n in self.files.items()))
        what = "with its captions and contexts" if self.with_text else "without text"
        what += " but for the test references" if self.hides_test else ""
        done = f"Published at {self.url}" if self.url else f"A dry run. Would publish to {self.repo}"
        return f"{sizes}\n\n{done}, {what}, as a {'private' if self.private else 'public'} dataset."


def publish_dataset(
    dataset: StrPath,
    repo: str,
    *,
    public: bool = False,
    i_hold_the_rights: bool = False,
    hide_test: bool = False,
    dry_run: bool = False,
    endpoint: str | None = None,
) -> Publication:
    """Upload to the dataset repository `repo`, OWNER/NAME, with the token of `hf auth login` or $HF_TOKEN.

    Only the manifest goes, unless `i_hold_the_rights` to the captions and contexts. `hide_test` uploads the rows of
    your own dataset, but no target of a test row. A dry run uses no network.
    """
    from huggingface_hub.errors import HFValidationError
    from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

    from .hub import upload

    try:
        validate_repo_id(repo)
    except HFValidationError as error:
        raise InputError(f"{error} Give it as OWNER/NAME.") from error
    if "/" not in repo:
        raise InputError(f"{repo} has no owner. Give it as OWNER/NAME.")
    if endpoint:
        check_address(endpoint, "--endpoint")
    folder = dataset_folder(dataset)
    manifest = read_built_manifest(folder)
    if faults := faults_of(folder, manifest):
        raise InputError(f"{folder} is damaged, so nothing was published. {faults[0]} Build it again.")
    task = manifest.task(manifest.default_config)
    if hide_test and not i_hold_the_rights and (task.is_public or task.is_rebuilt):
        raise InputError(
            "--hide-test uploads the rows, whose text belongs to others. If you may, add --i-hold-the-rights."
        )
    if hide_test and "allow_leaks" not in manifest.options and not builder_of(manifest).may_quote_references:
        raise InputError(f"{folder} is from before leak checks, so its inputs may quote references. Build it again.")
    with_text = i_hold_the_rights or hide_test
    with TemporaryDirectory() as scratch:
        files: Files = {name: folder / name for name in (CARD, MANIFEST, *(shard.path for shard in manifest.shards))}
        if hide_test and not manifest.hidden_splits:
            files = with_hidden_test(folder, manifest, Path(scratch))
        elif not with_text:
            files = _without_text(manifest, repo)
        sizes = {name: len(file) if isinstance(file, bytes) else file.stat().st_size for name, file in files.items()}
        url, private = None, not public
        if not dry_run:
            message = f"Publish the build {manifest.hash}"
            url, private = upload(files, repo, public=public, message=message, endpoint=endpoint)
    return Publication(repo, sizes, with_text, private, url, hides_test=hide_test)


def _without_text(manifest: Manifest, repo: str) -> Files:
    card = render(
        __package__,
        "card.md",
        title=title_of(manifest),
        manifest=manifest,
        builder=builder_of(manifest),
        repo=repo,
        sizes=markdown_table(*sizes_table(manifest)),
        citation=markdown_text(manifest.task(manifest.default_config).citation),
    )
    return {CARD: card.encode(), MANIFEST: public_manifest(replace(manifest, without_text=True))}
