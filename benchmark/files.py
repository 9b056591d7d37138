"""Reading users' text files, writing ours without leaving half of one, and hashing both."""

import hashlib
import json
import os
import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet
from platformdirs import user_cache_path

from .errors import InputError

MEGABYTE = 1_000_000

StrPath = str | os.PathLike[str]

# What English text, and English subtitles with a Chinese second line, are saved in. Left to choose among every
# code page, chardet takes a file with one "é" for Greek.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
ENCODINGS_8_BIT = ("cp1252", "mac-roman", "gb18030")

# UTF-8's western accents, dashes and curly quotes. A western code page would read them as "Ã©" or "â€™".
_UTF8_WESTERN = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]")


def read_text(path: Path, limit: int, *, keep_lone_cr: bool = False) -> str:
    """The file's text with LF line ends. A file of over `limit` bytes is refused."""
    return decode(read_bytes(path, limit), str(path), keep_lone_cr=keep_lone_cr)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            # `read` sets aside as much memory as it is asked for.
            size = path.stat().st_size if path.is_file() else limit
            data = file.read(size + 1) if size <= limit else None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from error
    if data is None or len(data) > limit:
        raise InputError(f"{path} is over the limit of {limit // MEGABYTE} MB. Check that it is the right file.")
    return data


def decode(data: bytes, source: str, *, keep_lone_cr: bool = False) -> str:
    """Bytes as text with LF line ends; `source` names them in the error.

    With `keep_lone_cr`, a CR without LF is a line end only in a file that has no other kind.
    """
    guess = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS + ENCODINGS_8_BIT)
    encoding = (guess["encoding"] or "").lower()
    if not encoding.startswith(("ascii", "utf-16", "utf-32")):
        _refuse_damaged_utf8(data, encoding, source)
    try:
        text = data.decode(encoding)
    except (LookupError, UnicodeDecodeError) as error:
        raise InputError(f"{source} is not plain text in a known encoding. Save it as UTF-8 text.") from error
    text = re.sub("\r{1,2}\n", "\n", text)  # csv.writer doubles the CR on Windows
    return text if keep_lone_cr and "\n" in text else text.replace("\r", "\n")


def _refuse_damaged_utf8(data: bytes, encoding: str, source: str) -> None:
    """One stray byte makes UTF-8 pass for a code page, in which every accent of the file would be garbled."""
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        valid = data.decode("utf-8", "ignore")
        stray_bytes = len(data) - len(valid.encode())
        accents = len(valid) - len(valid.encode("ascii", "ignore"))
        is_mixed = encoding not in ("", "gb18030") and _UTF8_WESTERN.search(data)
        if accents >= stray_bytes or is_mixed:
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError(
                f"{source}, line {line}: the byte {data[error.start]:#x} is not UTF-8, as other parts of the file "
                "are. Mend that line, and save the file as UTF-8."
            ) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` only if the block ends well."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give a file name.")
    if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_jsonl(path: Path, rows: Iterable[object], *, readable: bool = False) -> None:
    """In ASCII, which no tool misreads, unless people are to read it."""
    with replacing(path) as partial, partial.open("w", -1, "utf-8", "backslashreplace", "\n") as file:
        file.writelines(json.dumps(row, ensure_ascii=not readable) + "\n" for row in rows)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, "utf-8", "backslashreplace", "\n")


def cache_folder() -> Path:
    return Path(os.environ.get("CTXCAP_CACHE") or user_cache_path("ctxcap"))


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def value_hash(value: object) -> str:
    """64 bits of the SHA-256 of a JSON value, the same on every machine."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
