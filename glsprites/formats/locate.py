"""Finds the files that a description names, though it was written on another computer."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from glsprites.errors import AssetError

IMAGE_SUFFIXES = (".png", ".webp", ".gif", ".bmp", ".tga", ".jpg", ".jpeg", ".tif", ".tiff")

# Only these are searched: any other subfolder may hold another sprite's "sheet.png".
_IMAGE_FOLDERS = ("images", "img", "textures")
_LONGEST_PATH = 4096
_LONGEST_TAIL = 8


def find_file(description: Path, named: str, *, search: Sequence[Path] = ()) -> Path:
    """Return the file at the path `named`, or else the one of that base name beside `description`.

    The folders of `search` come between the two, and may hold any end of the path.
    Backslashes separate folders, and letter case matters only where it tells two files apart.
    """
    candidates = _as_named(named)
    if found := _searched(description, named, search) or _first(description.parent, candidates):
        return found
    raise AssetError(
        f"{description}: cannot find the file {named!r}; tried {_listed(candidates)}"
        f"{_also_in(search)}"
    )


def find_image(
    description: Path, named: str, *, own_stem: bool = True, search: Sequence[Path] = ()
) -> Path:
    """Like `find_file`, then try the description's own stem, then the usual image subfolders.

    `named` may be empty. Turn `own_stem` off where the description names several images.
    """
    candidates = _as_named(named)
    beside = candidates[-1:]
    if own_stem:
        stem = description.stem
        suffixes = [name.suffix for name in beside if name.suffix] + list(IMAGE_SUFFIXES)
        names = [stem] if stem.lower().endswith(IMAGE_SUFFIXES) else [stem + s for s in suffixes]
        beside += map(PurePosixPath, names)
    candidates += beside
    below = [folder / name for folder in _IMAGE_FOLDERS for name in beside]
    found = _searched(description, named, search) or _first(description.parent, candidates + below)
    if found:
        return found
    raise AssetError(
        f"{description}: cannot find {f'the image {named!r}' if named else 'its image'}; "
        f"tried {_listed(candidates)} in its folder and in {'/, '.join(_IMAGE_FOLDERS)}/"
        f"{_also_in(search)}"
    )


def files_above(folder: Path, suffix: str) -> Iterator[list[Path]]:
    """Yield the files with a suffix in a folder, and then in each above it that has any."""
    for each in (folder, *folder.parents):
        found = []
        with suppress(OSError):
            found = [
                path for path in each.iterdir() if path.name.endswith(suffix) and path.is_file()
            ]
        if found:
            yield sorted(found, key=str)


def _searched(description: Path, named: str, search: Sequence[Path]) -> Path | None:
    """Return the file where it is named, or else the longest end of its path in any folder."""
    if not search or not (candidates := _as_named(named)):
        return None
    path = candidates[0]
    parts = path.relative_to(path.anchor).parts[-_LONGEST_TAIL:]
    tails = [parts[start:] for start in range(len(parts)) if ".." not in parts[start:]]
    places = [(description.parent, path)]
    places += [(folder, PurePosixPath(*tail)) for tail in tails for folder in search]
    return next(filter(None, (_first(folder, [name]) for folder, name in places)), None)


def _also_in(search: Sequence[Path]) -> str:
    return f", and in {', '.join(map(str, search))}" if search else ""


def _as_named(named: str) -> list[PurePosixPath]:
    if len(named) > _LONGEST_PATH:
        return []
    path = PurePosixPath(named.replace("\\", "/"))
    if not path.name:
        return []
    base = PurePosixPath(path.name)
    # Windows would contact the server of a //server/share path.
    return [base] if path.root == "//" else [path, base]


def _listed(candidates: list[PurePosixPath]) -> str:
    return ", ".join(dict.fromkeys(map(str, candidates))) or "nothing"


def _first(folder: Path, candidates: list[PurePosixPath]) -> Path | None:
    for candidate in dict.fromkeys(candidates):
        # A name that this system cannot even look up is one more that is not there.
        with suppress(OSError, ValueError):
            if found := _existing(folder, candidate):
                return found
    return None


def _existing(folder: Path, candidate: PurePosixPath) -> Path | None:
    if (folder / candidate).is_file():
        return folder / candidate
    path = folder
    for part in candidate.parts:
        if not (path / part).exists():
            wanted = _folded(part)
            alike = [child.name for child in path.iterdir() if _folded(child.name) == wanted]
            if not alike:
                return None
            part = min(alike)
        path /= part
    return path if path.is_file() else None


def _folded(name: str) -> str:
    """Return a name as Windows and macOS compare it: without case or a form of accents."""
    return unicodedata.normalize("NFD", name).casefold()
