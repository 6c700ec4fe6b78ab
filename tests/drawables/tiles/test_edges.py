"""Tiles at the edge of the view and of each other: pads are not culled, and seams have no holes."""

import numpy as np
import pytest
from painter import render
from PIL import Image
from tiled_files import FIXTURES, SQUARE, picture, tile_layer, write_json

import glsprites as gs

PAINT = gs.Effect("vec4 effect(vec4 c, vec2 uv) { return vec4(1.0, 1.0, 1.0, 0.1); }", pad=5)
TURNED = {"gid": 1, "id": 1, "x": 0, "y": 0, "width": 24, "height": 24, "rotation": 45}


def check_culling(manager, level):
    """Hold small views, all round a map's corner, to the same parts of one large view."""
    with manager.state(effect=PAINT):
        whole = picture(manager, (-200, -200, 400, 400), level)
        for x in range(-80, 80, 3):
            for left, top, width, height in (x, -80, 2, 160), (-80, x, 160, 2):
                part = picture(manager, (left, top, width, height), level)[..., 3]
                expected = whole[top + 200 :, left + 200 :][:height, :width, 3]
                assert (part == expected).all(), (left, top)
    assert whole.any()


@pytest.mark.parametrize(
    "name", ["right-down.tmx", "isometric.json", "hexagonal-turns.tmx", "scaled.tmx", "groups.tmx"]
)
def test_a_pad_is_drawn_while_its_tile_is_out_of_view(manager, name):
    level = gs.TileMap.load(FIXTURES / name)
    for layer in level.layers.values():
        layer.parallax = 1, 1
    check_culling(manager, level)


def test_so_is_the_pad_of_a_turned_object(manager, tmp_path):
    things = {"type": "objectgroup", "name": "things", "objects": [TURNED]}
    check_culling(manager, gs.TileMap.load(write_json(tmp_path, things)))


def test_so_is_the_pad_of_a_tile_that_is_stretched_to_its_cell(manager, tmp_path):
    grid = {"tilewidth": 24, "tileheight": 16, "tilesets": [SQUARE | {"tilerendersize": "grid"}]}
    check_culling(manager, gs.TileMap.load(write_json(tmp_path, tile_layer(), **grid)))


@pytest.mark.parametrize("seed", range(6))
def test_opaque_flipped_tiles_have_no_pinholes_under_a_turned_camera(manager, tmp_path, seed):
    rng, size = np.random.default_rng(seed), {"width": 60, "height": 60}
    flipped = (1 + (rng.integers(0, 8, 60 * 60) << 29)).tolist()
    path = write_json(tmp_path, tile_layer(data=flipped, **size), **size)
    Image.new("RGB", (8, 8), "white").save(tmp_path / "square.png")
    level, target = gs.TileMap.load(path), gs.RenderTarget((160, 120))
    # Where the sine is a simple fraction, many pixels' centres lie on seams.
    for angle in 45, 135, 30, -60, *np.degrees(np.arctan2([3, 1], [4, 2])), *rng.uniform(0, 360, 9):
        for zoom in 1, 2, 2**0.5, rng.uniform(0.6, 3):
            position = 240 + rng.choice([0, 0.5, rng.random()], 2)
            manager.draw(level)
            camera = gs.Camera(position, zoom=zoom, rotation=angle)
            assert render(manager, target=target, camera=camera).min() == 255, camera
