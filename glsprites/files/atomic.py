"""Writes files so that a failure never leaves half of one, nor harms the one it would replace."""

import errno
import os
import secrets
import shutil
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    """Write `data` beside `path`, then move it there. Links and permissions are kept."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".glsprites-{secrets.token_hex(8)}.tmp")
    try:
        if target.exists() and not target.is_file():
            raise OSError(errno.EEXIST, "Exists and is not a regular file")
        try:
            temporary.write_bytes(data)
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:  # The temporary name would mean nothing to the user.
        raise OSError(error.errno, error.strerror, str(path)) from None
