"""Damaged files either load or raise an `AssetError` that names a file."""

import json
import os
import plistlib
import random
import re
import warnings

import pytest
from PIL import Image
from sheet_files import WRITERS, original, plist, save

from glsprites import AssetError, Sheet

ROUNDS = int(os.environ.get("GLSPRITES_MUTATIONS", 150))
WORDS = [b"", b"-1", b"0", b"1e999", b"nan", b"9" * 12, b"9" * 5000, b"0.5", b"true", b"\0", b"\n"]
VALUES = [None, True, -1, 0, 0.5, 2**31, 10**400, float("inf"), "", "..", "\ud800", [], [[]], {}]


def animation(suffix):
    def write(folder):
        first, *rest = (Image.fromarray(original(index)).resize((9, 9)) for index in range(3))
        first.save(folder / f"hero{suffix}", save_all=True, append_images=rest, duration=50)
        return folder / f"hero{suffix}"

    return pytest.param(write, id=suffix)


def refused(path):
    """Tell whether the file, or some item of it, was refused."""
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            Sheet.load(path)
    except AssetError as error:
        assert str(path.parent) in str(error)
        return True
    return bool(caught)


def damaged(data, rng):
    start, stop = rng.choice([word.span() for word in re.finditer(rb"[\w.]+", data)])
    at = rng.randrange(len(data))
    return rng.choice(
        [
            data[:at],
            data[:at] + rng.randbytes(1) + data[at + 1 :],
            data[:at] + data[at + rng.randrange(1, 30) :],
            data[:at] + data[max(at - 40, 0) :],
            data[:start] + rng.choice(WORDS) + data[stop:],
        ]
    )


def binary_plist(folder):
    return plist(folder, 3, plistlib.FMT_BINARY)


@pytest.mark.parametrize(
    "write", [*WRITERS, binary_plist, *map(animation, [".gif", ".png", ".webp"])]
)
def test_damaged_bytes(tmp_path, write):
    path = write(tmp_path)
    clean, rng = path.read_bytes(), random.Random(7)
    refusals = 0
    for _ in range(ROUNDS):
        path.write_bytes(damaged(clean, rng))
        refusals += refused(path)
    assert refusals > ROUNDS // 4


def slots(node):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from slots(node[key])


@pytest.mark.parametrize("write", WRITERS[:4])
def test_json_values_of_the_wrong_kind(tmp_path, write):
    path = write(tmp_path)
    clean, rng = path.read_text(), random.Random(7)
    refusals = 0
    for _ in range(ROUNDS):
        root = json.loads(clean)
        node, key = rng.choice(list(slots(root)))
        node[key] = rng.choice(VALUES)
        refusals += refused(save(path, root))
    assert refusals > ROUNDS // 4
