"""The released glsprites, taken from git history so that workers can time it beside this one."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

VERSION, COMMIT = "0.1", "3618ed6089e3d0e37f2473ee051339d3687e04e2"
_CHECKOUT = Path(__file__).parents[1]


def name_of(contender: str) -> str:
    """Return a contender's name when it runs on the release, such as `Sprite@0.1`."""
    return f"{contender}@{VERSION}"


def unpack(folder: Path) -> bool:
    """Put the release's package in a folder. Return False if git or the commit is missing."""
    command = ["git", "archive", "--format=zip", COMMIT, "glsprites", "shaders"]
    try:
        archive = subprocess.run(command, cwd=_CHECKOUT, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return False
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        files.extractall(folder)
    (folder / "shaders").rename(folder / "glsprites" / "shaders")  # As installing it does.
    return True


def prefer(folder: Path) -> None:
    """In a fresh worker, make `import glsprites` find the unpacked release before any other."""
    sys.path.insert(0, str(folder))


def check_imports(folder: Path) -> None:
    """In a worker, raise unless glsprites is imported, and all of it from the unpacked release.

    Every module is looked at, as an editable install supplies those that the release lacks.
    """
    if "glsprites" not in sys.modules:
        raise ImportError("the release's worker has not imported glsprites")
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == "glsprites":
            file = getattr(module, "__file__", None)
            if not (file and Path(file).is_relative_to(folder)):
                raise ImportError(f"{name} came from {file}, and not from the release")
