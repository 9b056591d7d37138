"""Reading users' text files, writing ours without leaving half of one, and hashing both."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet
from platformdirs import user_cache_path

from .errors import InputError

MEGABYTE = 1_000_000

StrPath = str | os.PathLike[str]

# Unicode, and the code pages that Windows saves in. Left to choose among all that it knows, chardet takes a file with
# one "é" for Greek, and with Mac Roman among them it reads "Bob’s" as "Bobís".
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "koi8-r"),
    *("gb18030", "big5hkscs", "cp932", "euc-jp", "cp949"),
)
# A Mac's line ends, or a capital, a sign or another script within a word, as in "cafŽ" and "M‡laga".
_GARBLED = (
    r"\A[^\r\n]*\r[^\r\n]|[a-z]{2}[À-ÞŠŽŸŐŤŹˆЂ-Џ\u0679-\u06ff\u2200-\u25ff]"
    r"|[A-Za-z][‡‰‹ƒ•™ŠŽŸÕŐ\u2200-\u25ff][a-z]|Ł\d|[\udc80-\udcff]"
)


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

    With `keep_lone_cr`, a CR without LF is a line end only where most are, as on a Mac.
    """
    encoding = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)["encoding"] or ""
    try:
        text = data.decode(encoding, "surrogateescape")
    except (LookupError, UnicodeDecodeError) as error:
        raise InputError(f"{source} is not plain text in a known encoding. Save it as UTF-8 text.") from error
    if not encoding.lower().startswith(("ascii", "utf-16", "utf-32")):
        _refuse_garbled(data.decode("utf-8", "surrogateescape"), text, source)
    text = re.sub("\r{1,2}\n", "\n", text)  # csv.writer doubles the CR on Windows
    return text if keep_lone_cr and text.count("\n") >= text.count("\r") else text.replace("\r", "\n")


def _refuse_garbled(utf8: str, text: str, source: str) -> None:
    """Any bytes pass for a code page: UTF-8 with one stray byte, and Excel for Mac's own code page."""
    stray = re.compile("[\udc80-\udcff]")
    is_utf8 = 2 * len(stray.findall(utf8)) < len(re.findall("[^\0-\x7f]", utf8)) or re.search("[a-z]{2}[à-ÿ’”]", utf8)
    if bad := stray.search(utf8) if is_utf8 else re.search(_GARBLED, text):
        line = len(bad.string[: bad.end()].splitlines())
        raise InputError(f"{source}, line {line} is neither UTF-8 nor clearly Windows text. Save it as UTF-8.")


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
    partial = path.with_name(f".{os.urandom(16).hex()}.partial")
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


def walk(folder: Path, skip: Callable[[Path], bool] = lambda path: False) -> Iterator[Path]:
    """The files under a folder, in order, and whatever cannot be read. Links are followed, but never in a circle."""
    pending = [folder]
    entered = set()
    while pending:
        path = pending.pop()
        try:
            if not path.is_dir():
                yield path
            elif path.resolve() not in entered:
                entered.add(path.resolve())
                pending += reversed([each for each in sorted(path.iterdir()) if not skip(each)])
        except OSError:
            yield path


def is_hidden(path: Path) -> bool:
    """Also what Office and macOS's archives leave beside a file."""
    return path.name.startswith((".", "~$", "__MACOSX"))


def cache_folder() -> Path:
    return Path(os.environ.get("CTXCAP_CACHE") or user_cache_path("ctxcap"))


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def value_hash(value: object) -> str:
    """64 bits of the SHA-256 of a JSON value, the same on every machine."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
