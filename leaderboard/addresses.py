"""The addresses of a board's repository and of ctxcap, which the site and the workflow make public."""

import re
import subprocess
from pathlib import Path

from ..benchmark.errors import InputError

_WITH_PASSWORD = re.compile(r"https?://[^/\s]*@", re.IGNORECASE)
_HTTPS_ORIGIN = re.compile(r"https://(?:[^/]*@)?([\w.:-]+)/([\w./-]+)")
_SSH_ORIGIN = re.compile(r"git@([\w.-]+):([\w./-]+)|ssh://git@([\w.-]+)(?::\d+)?/([\w./-]+)")


def check_public_text(text: str, option: str) -> str:
    """An address or a command, on one line."""
    text = text.strip()
    if "${{" in text or not text.isprintable() or text.startswith("-"):
        raise InputError(f"{option} holds what GitHub or a shell would act on. Give it as one plain line.")
    if _WITH_PASSWORD.search(text):
        raise InputError(f"{option} holds a user name or a token, and the site would show it. Leave that out.")
    return text


def git_origin(board: Path) -> str:
    """The web address of the remote `origin`, if the board is at the top of a clone, or else ""."""
    command = ["git", "config", "--file", str(board / ".git/config"), "--get", "remote.origin.url"]
    try:
        address = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False).stdout
    except OSError:  # git is not installed
        return ""
    found = _HTTPS_ORIGIN.fullmatch(address.strip()) or _SSH_ORIGIN.fullmatch(address.strip())
    return "https://" + "/".join(filter(None, found.groups())) if found else ""
