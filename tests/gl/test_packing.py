import numpy as np
import pytest

from glsprites.gl.packing import Packer


@pytest.mark.parametrize("seed", range(5))
def test_rectangles_never_overlap_and_all_room_comes_back(seed):
    rng, packer, live = np.random.default_rng(seed), Packer((256, 512)), []
    used, placed = np.zeros((512, 256), bool), 0
    for _ in range(1500):
        width, height = rng.integers(1, rng.choice([20, 129]), 2).tolist()
        if live and rng.random() < 0.45:
            spot, area = live.pop(rng.integers(len(live)))
            packer.free(spot)
            area[:] = False
        elif spot := packer.place((width, height)):
            area = used[spot.shelf.y :, spot.x :][:height, :width]
            assert area.shape == (height, width) and not area.any()
            area[:] = True
            live.append((spot, area))
            placed += 1
    for spot, _ in live:
        packer.free(spot)
    assert placed > 500 and packer.place((256, 512))


def test_equal_squares_fill_a_page():
    packer = Packer((256, 256))
    assert all(packer.place((32, 32)) for _ in range(64))
    assert packer.place((1, 1)) is None
