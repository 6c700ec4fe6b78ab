"""Lets the readers treat a file in a zip archive or in a package as they treat one on disk."""

import io
import os
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from importlib.resources.abc import Traversable
from pathlib import Path, PurePosixPath
from typing import IO, Any, TypeAlias, TypeGuard, cast

from glsprites.checks.values import StrPath
from glsprites.errors import AssetError, LimitError

AssetPath: TypeAlias = StrPath | Traversable
"""What a loader takes: a path, or what `importlib.resources` or `zipfile.Path` gives."""

MAX_MEMBER_BYTES = 256 * 2**20


def is_path(value: object) -> TypeGuard[AssetPath]:
    """Say whether a value names a file or a folder."""
    if isinstance(value, str | os.PathLike):
        return True
    return hasattr(value, "iterdir") and isinstance(value, Traversable)  # The second test is slow.


def as_path(value: AssetPath) -> Path:
    """Return a `Path`, or a `Member` in its place."""
    if isinstance(value, zipfile.Path):
        return cast(Path, Member(zipfile.Path(value.root), PurePosixPath(value.at)))
    if isinstance(value, Member):
        return cast(Path, value)
    if not isinstance(value, str | os.PathLike) and isinstance(value, Traversable):
        return cast(Path, Member(value, PurePosixPath()))
    return Path(value)


@dataclass(frozen=True, eq=False)
class Member:
    """A place within `bundle`, with as much of `Path` as the readers use. Nothing lies outside."""

    bundle: Traversable
    inner: PurePosixPath

    @property
    def name(self) -> str:
        return self.inner.name or posixpath.basename(self._bundle_name())

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix

    @property
    def parent(self) -> "Member":
        return self / ".."

    @property
    def parents(self) -> list["Member"]:
        return [Member(self.bundle, each) for each in self.inner.parents]

    def joinpath(self, *names: StrPath) -> "Member":
        return Member(self.bundle, PurePosixPath(posixpath.normpath(self.inner.joinpath(*names))))

    __truediv__ = joinpath

    def resolve(self) -> "Member":
        return self.joinpath()

    def is_file(self) -> bool:
        return (found := self._found()) is not None and found.is_file()

    def is_dir(self) -> bool:
        return (found := self._found()) is not None and found.is_dir()

    def exists(self) -> bool:
        return self.is_file() or self.is_dir()

    def iterdir(self) -> Iterator["Member"]:
        if (found := self._found()) is not None and found.is_dir():
            yield from (self / child.name for child in found.iterdir())

    def read_bytes(self) -> bytes:
        if (found := self._found()) is None or not found.is_file():
            raise FileNotFoundError(f"there is no file {self}")
        try:
            with found.open("rb") as file:
                data = file.read(MAX_MEMBER_BYTES + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise AssetError(f"{self}: cannot take it from its archive ({error})") from error
        if len(data) > MAX_MEMBER_BYTES:
            raise LimitError(f"{self}: the file is past the limit of {MAX_MEMBER_BYTES >> 20} MiB")
        return data

    def read_text(self, encoding: str | None = None) -> str:
        return self.read_bytes().decode(encoding or "utf-8")

    def open(self, mode: str = "r", encoding: str | None = None) -> IO[Any]:
        """Read the whole file, since decoders seek, which is slow in a compressed one."""
        file = io.BytesIO(self.read_bytes())
        file.name = str(self)
        return file if "b" in mode else io.TextIOWrapper(file, encoding)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Member) and (self.bundle, self.inner) == (
            other.bundle,
            other.inner,
        )

    def __hash__(self) -> int:
        return hash(self.inner)

    def __deepcopy__(self, memo: object) -> "Member":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """An open archive cannot be pickled, so a map's file property becomes just its name."""
        return PurePosixPath, (str(self),)

    def __str__(self) -> str:
        return posixpath.join(self._bundle_name(), *self.inner.parts)

    def _bundle_name(self) -> str:
        if isinstance(self.bundle, zipfile.Path):
            return self.bundle.root.filename or "the archive"  # One in memory has no name.
        return self.bundle.name

    def _found(self) -> Traversable | None:
        if self.inner.is_absolute() or ".." in self.inner.parts:
            return None
        return reduce(lambda folder, name: folder / name, self.inner.parts, self.bundle)
