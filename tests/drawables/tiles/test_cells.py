"""Indexing a tile layer, however its cells are stored."""

import copy

import numpy as np
import pytest
from tiled_files import write_json

import glsprites as gs

SHEET = gs.Sheet.grid(np.zeros((8, 64, 3), np.uint8), (8, 8))


def infinite_layer(folder, start=0):
    """Return a layer that stores only 2x2 cells, from the row and column `start`."""
    chunks = [{"x": start, "y": start, "width": 2, "height": 2, "data": [1, 2, 3, 4]}]
    layer = {"type": "tilelayer", "name": "a", "chunks": chunks}
    return gs.TileMap.load(write_json(folder, layer, infinite=True)).layers["a"]


@pytest.fixture(params=["plain", "stack", "infinite"])
def layer(request, tmp_path):
    if request.param == "infinite":
        return infinite_layer(tmp_path)
    shape = (4, 5) if request.param == "plain" else (3, 4, 5)
    return gs.TileLayer(SHEET, np.random.default_rng(0).integers(-1, 8, shape), (8, 8))


def test_an_ellipsis_works_as_in_numpy(layer):
    tiles = layer[:]
    random = np.random.default_rng(1)
    for key in [
        np.s_[...],
        np.s_[..., 3],
        np.s_[2, ...],
        np.s_[1, ..., 2],
        np.s_[..., 1:3, 0],
        np.s_[[0, 2], ..., [1, 3]],
        np.s_[:, [0, 2], ..., [1, 3]][-tiles.ndim - 1 :],
        np.s_[..., random.random(tiles.shape[-2:]) < 0.5],
        np.s_[random.random(tiles.shape) < 0.5, ...],
        np.s_[..., random.random(tiles.shape[-1]) < 0.5],
    ]:
        assert np.array_equal(layer[key], tiles[key]), key
        layer[key] = tiles[key] = random.integers(-1, 8, tiles[key].shape)
        assert np.array_equal(layer[:], tiles), key


@pytest.mark.parametrize(
    ("key", "message"),
    [
        (np.s_[..., -1], "column -1 is outside"),
        (np.s_[..., 99, :], "row 99 is outside"),
        (np.s_[..., 0, ...], "only one ellipsis"),
        (np.s_[0, 0, ..., 0, 0], "not 4 indexes"),
    ],
)
def test_indexes_round_an_ellipsis_are_checked(layer, key, message):
    with pytest.raises(IndexError, match=message):
        layer[key]
    with pytest.raises(IndexError, match=message):
        layer[key] = 0


def test_an_ellipsis_keeps_an_infinite_maps_numbers(tmp_path):
    layer = infinite_layer(tmp_path, -16)
    assert layer[..., -15][:3].tolist() == [1, 3, -1]
    layer[-1, ...] = np.ma.masked_equal([5, 9] * 8, 9)
    assert layer[-1, -16:-13].tolist() == [5, -1, 5]


@pytest.mark.parametrize("number", [np.int8, np.uint8, np.uint64])
def test_narrow_indexes_in_an_infinite_map(tmp_path, number):
    chunks = [{"x": at, "y": at, "width": 1, "height": 1, "data": [3]} for at in (-320, 120)]
    path = write_json(tmp_path, {"type": "tilelayer", "name": "a", "chunks": chunks}, infinite=True)
    layer = gs.TileMap.load(path).layers["a"]
    layer[number(120), number(121)] = number(4)
    assert layer[number(120), number(119) : number(122)].tolist() == [-1, 2, 4]


def test_a_shallow_copy_shares_the_sheet_but_not_the_cells(layer):
    before, copied = layer[...], copy.copy(layer)
    copied[..., 0, 0] = 7
    copied[...] = 6
    assert (layer[...] == before).all() and (copied[...] == 6).all()
    assert copied.sheet is layer.sheet
