"""Objects from outside the package, which the user names as `module:name`. A stored file never gets here."""

import pkgutil
import sys
from pathlib import Path

from .errors import InputError


def is_import_name(text: str) -> bool:
    """Whether the text has the form `module:name`, which a Windows path such as `C:\\runs` has not."""
    module, _, name = text.partition(":")
    return all(part.isidentifier() for part in (*module.split("."), *name.split(".")))


def import_object(name: str, kind: str) -> object:
    """What `module:name` names. The module may be installed, on PYTHONPATH or in the current folder."""
    if not is_import_name(name):
        raise InputError(f"{name!r:.100} does not name a {kind}. Give module:name.")
    # Last, so that no file there can shadow an installed package.
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"There is no {kind} {name!r} ({error}). Its module must be installed, on PYTHONPATH or in this folder."
        ) from error
