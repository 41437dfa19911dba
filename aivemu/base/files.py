"""Writing a file so that a failure never leaves half of it."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from aivemu.base.errors import UsageError


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse, before a long run, a place that cannot be written to. Nothing is created or changed."""
    target = Path(os.path.realpath(path))
    if os.path.isdir(target) or os.fspath(path).endswith(os.sep):
        trouble = "it is a directory; name a file in it"
    elif not os.path.isdir(target.parent):
        trouble = f"the directory {Path(path).parent} does not exist; create it first"
    elif len(os.fsencode(target.name)) > os.pathconf(target.parent, "PC_NAME_MAX"):
        trouble = "its name is too long; shorten it"
    elif not os.access(target if os.path.exists(target) else target.parent, os.W_OK):
        trouble = "permission denied; choose another place"
    else:
        return
    raise UsageError(f"cannot write {path}: {trouble}")


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary stream whose contents replace `path` only if the block ends well."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".aivemu-{secrets.token_hex(6)}.tmp")
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe must be written to, not replaced.
            with open(path, "wb") as stream:
                yield stream
            return
        with open(draft, "xb") as stream:
            yield stream
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror or error}; choose another place") from None
    finally:
        with suppress(OSError):
            draft.unlink()
