"""Where a test's references are kept: `references/MODULE/TEST.png`, beside the module."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path

_FOLDER = "references"
_LONGEST_PART = 100  # A file's name has two parts, and may be 255 bytes long.
_XDIST_GROUP = re.compile(r"@[^\[\]]*$")  # `--dist loadgroup` adds it to a test's id.


def folder_of(module: Path) -> Path:
    return module.parent / _FOLDER / module.stem


def file_name(test: str, name: str | None = None, number: int = 1) -> str:
    """Return the name of the file for the `number`th picture of a `name` in the test with an id."""
    named = "" if name is None else f"+{safe(name)}"
    return f"{_stem(test)}{named}{f'~{number}' if number > 1 else ''}.png"


def safe(text: str) -> str:
    """Return text as part of a file's name that is its own on any file system.

    What cannot be kept, capitals included, is made up for by a checksum.
    """
    kept = re.sub(r"[^\w.\[\]-]+", "_", text, flags=re.ASCII)[:_LONGEST_PART]
    if kept.lower() == text:
        return text
    return f"{kept}-{zlib.crc32(text.encode('utf-8', 'backslashreplace')):08x}"


def _stem(test: str) -> str:
    name, bracket, parameters = _XDIST_GROUP.sub("", test.partition("::")[2]).partition("[")
    return safe(name.replace("::", ".") + bracket + parameters)


def unused(
    patterns: list[str], modules: set[Path], unfinished: set[tuple[Path, str]], used: set[Path]
) -> Iterator[Path]:
    """Yield the references, of modules that ran or that are gone, which no test has a use for.

    `patterns` are those of test modules' names. `unfinished` has the module and the id of each test
    that may not have come to its pictures.
    """
    spared = {(folder_of(module), _stem(test)) for module, test in unfinished}
    for tests in sorted({module.parent for module in modules}):
        for path in sorted(tests.glob(f"{_FOLDER}/*/*.png")):
            module = tests / f"{path.parent.name}.py"
            is_gone = any(map(module.match, patterns)) and not module.exists()
            owner = path.parent, re.split("[+~]", path.stem)[0]
            if (
                (module in modules or is_gone)
                and owner not in spared
                and path.resolve() not in used
            ):
                yield path
