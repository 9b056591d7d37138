"""Uploading to a dataset repository on the Hugging Face Hub, and what to do when it fails."""

import json
import logging
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from http import HTTPStatus
from pathlib import Path

from huggingface_hub import CommitOperation, CommitOperationAdd, CommitOperationDelete, HfApi
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

from ...benchmark.dataset.manifest import MANIFEST
from ...benchmark.errors import InputError
from ..writer.shards import SHARD_PATTERN
from .hiding import HIDDEN_PREFIX

log = logging.getLogger(__name__)

_BATCH = 25  # the Hub advises under 100 files a commit, since a larger one may time out
_TRY_LATER = "Run this again later."
_PAGE_TITLE = re.compile(r"<(?:title|h1)>([^<]+)", re.IGNORECASE)


def upload(
    files: Mapping[str, Path | bytes], repo: str, *, public: bool, message: str, endpoint: str | None
) -> tuple[str, bool]:
    """Returns the repository's address, and whether it is private. `files` are by their path in it."""
    api = HfApi(endpoint)
    try:
        url = api.create_repo(repo, repo_type="dataset", private=not public, exist_ok=True)
        # A repository that exists keeps its visibility, whatever was asked for.
        found = api.dataset_info(repo)
        if not found.private and not public:
            raise InputError(f"{repo} exists and is public, so nothing was published. Pass --public, or another name.")
        if found.private and public:
            log.warning("%s stays private. Look at its history, then change that in its settings.", repo)
        names = [file.rfilename for file in found.siblings or []]
        stale = [name for name in names if _is_shard(name) and name not in files]
        if _hides_test(files) and not _hides_test(names) and (MANIFEST in names or stale):
            raise InputError(
                f"{repo} holds an earlier upload, whose references would stay in its history. Give a new name."
            )
        for operations in _commits(files, names, stale):
            api.create_commit(repo, operations, commit_message=message, repo_type="dataset")
    except InputError:
        raise
    except Exception as error:  # the client, its HTTP library and its Xet extension have no base class in common
        raise InputError(f"Publishing {repo} failed. {_explanation(error, api.endpoint)}") from error
    if stale and not any(map(_is_shard, files)):
        log.warning("The text that %s held is removed, but stays in its history.", repo)
    return str(url), bool(found.private)


def _commits(
    files: Mapping[str, Path | bytes], present: Collection[str], stale: list[str]
) -> list[list[CommitOperation]]:
    """New shards join the old ones, one commit switches the card and manifest over, and only then the old ones go.

    A shard's name holds its hash, so one that is present is not sent again, and a failed upload resumes.
    """
    shards = [CommitOperationAdd(name, files[name]) for name in files if _is_shard(name) and name not in present]
    switch = [CommitOperationAdd(name, files[name]) for name in files if not _is_shard(name)]
    *before, last_shards = _batches(shards)
    first_removals, *after = _batches([CommitOperationDelete(name) for name in stale])
    return [*before, [*last_shards, *switch, *first_removals], *after]


def _batches(operations: Sequence[CommitOperation]) -> list[list[CommitOperation]]:
    return [list(operations[start : start + _BATCH]) for start in range(0, len(operations) or 1, _BATCH)]


def _hides_test(names: Iterable[str]) -> bool:
    return any(Path(name).name.startswith(HIDDEN_PREFIX) for name in names)


def _is_shard(name: str) -> bool:
    return Path(name).match(SHARD_PATTERN)


def _explanation(error: Exception, endpoint: str) -> str:
    """The cause and the next step."""
    if isinstance(error, HfHubHTTPError):
        return f"The Hub answered {_answer(error)}. {_next_step(error.response.status_code)}"
    if isinstance(error, OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE is set. Unset it, and run this again."
    if isinstance(error, json.JSONDecodeError):  # the client reads some answers before it looks at their status
        title = _PAGE_TITLE.search(error.doc)
        page = f'the page "{_shortened(title[1])}"' if title else "something other than JSON"
        return f"{endpoint} answered with {page}, so the Hub or a proxy before it is in trouble. {_TRY_LATER}"
    if _is_connection_error(error):
        return f"{endpoint} could not be reached ({_shortened(error)}). Check the connection, and run this again."
    # Large files go to a storage service, whose refusals have nothing to do with the user's login.
    if isinstance(error.__cause__, HfHubHTTPError):
        return f"{_shortened(error)}. The storage answered {_answer(error.__cause__)}. {_TRY_LATER}"
    if _is_connection_error(error.__cause__):
        return f"{_shortened(error)}. The connection broke. Check it, and run this again."
    return f"The Hub's client reports {type(error).__name__}: {_shortened(error)}. {_TRY_LATER}"


def _next_step(status: int) -> str:
    if status == HTTPStatus.UNAUTHORIZED:
        return "Log in by `hf auth login` with a token that may write there, and run this again."
    if status in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
        return "Check the owner's name, their storage quota, and that your token (`hf auth login`) may write there."
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return f"It is limiting your requests. {_TRY_LATER}"
    if status == HTTPStatus.REQUEST_TIMEOUT or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return f"The fault is on its side. {_TRY_LATER}"
    return "Mend what it names, and run this again."


def _answer(error: HfHubHTTPError) -> str:
    status = f"HTTP {error.response.status_code}"
    return f"{status} ({_shortened(error.server_message)})" if error.server_message else status


def _is_connection_error(error: BaseException | None) -> bool:
    """huggingface-hub 1 raises httpx's errors, and 2 those of httpx2."""
    return type(error).__module__.startswith("httpx")


def _shortened(message: object) -> str:
    return " ".join(str(message).split())[:300].rstrip(".")
