import numpy as np
import pytest

from glsprites.gl.packing import Packer


@pytest.mark.parametrize("seed", range(5))
def test_rectangles_never_overlap_and_all_room_comes_back(seed):
    rng, packer, live = np.random.default_rng(seed), Packer(128), []
    used = np.zeros((200, 128, 128), bool)
    for _ in range(1500):
        if live and rng.random() < 0.48:
            spot, area = live.pop(rng.integers(len(live)))
            packer.free(spot)
            area[:] = False
        else:
            width, height = rng.integers(1, rng.choice([20, 129]), 2).tolist()
            spot = packer.place((width, height))
            area = used[spot.shelf.page, spot.shelf.y :, spot.x :][:height, :width]
            assert area.shape == (height, width) and not area.any()
            assert spot.shelf.page < packer.page_count
            area[:] = True
            live.append((spot, area))
    for spot, _ in live:
        packer.free(spot)
    assert packer.page_count == 0


def test_equal_squares_fill_a_page():
    packer = Packer(256)
    for _ in range(64):
        packer.place((32, 32))
    assert packer.page_count == 1
