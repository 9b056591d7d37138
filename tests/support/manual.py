"""Following a page of the manual as its reader would."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Block:
    language: str
    code: str
    file: str | None  # if the sentence before it ends in "as `FILE`:"

    @property
    def commands(self):
        """Each command's words."""
        return [shlex.split(line, comments=True) for line in self.code.replace("\\\n", " ").splitlines()]


def blocks(page):
    pattern = r"(?:\bas\s`([^`]+)`:\n\n)?^```(\w*)\n(.*?)^```"
    found = re.findall(pattern, (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
    return [Block(language, code, file or None) for file, language, code in found]


def follow(steps, run):
    """Save the files, and run the Python and ctxcap's commands, in the current folder. Gives what those printed."""
    printed = ""
    for block in steps:
        if block.file:
            Path(block.file).parent.mkdir(parents=True, exist_ok=True)
            Path(block.file).write_text(block.code)
        elif block.language == "python":
            exec(block.code, {})
        elif block.language == "sh":
            for program, *arguments in block.commands:
                assert program == "ctxcap"
                printed += run(*arguments)
    return printed
