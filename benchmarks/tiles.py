"""What a frame of a tile layer costs on the CPU, and how much memory a layer takes.

Run `python benchmarks/tiles.py`. Mesa's no-op driver accepts every call and draws nothing, so the
times are those that would limit a fast GPU. The view is 1280x720, and scrolls in every frame.
"""

import os
import statistics
import time
import tracemalloc

import numpy as np

import glsprites as gs

VIEW = 1280, 720
SIDES = 200, 2000
FRAMES = 600
LAYOUTS = {
    "orthogonal": (16, 16),
    "isometric": (32, 16),
    "staggered": (32, 16),
    "hexagonal": (16, 16),
}


def make_layer(side: int, layout: str) -> tuple[gs.TileLayer, float]:
    """Return a full layer of 256 kinds of tile, and the bytes that it keeps for each cell."""
    random = np.random.default_rng(0)
    width, height = size = LAYOUTS[layout]
    sheet = gs.Sheet.grid(random.integers(0, 256, (16 * height, 16 * width, 3), np.uint8), size)
    tiles = random.integers(0, len(sheet), (side, side))
    tracemalloc.start()
    layer = gs.TileLayer(sheet, tiles, size, layout=layout)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return layer, kept / tiles.size


def frame(manager: gs.SpriteManager, layer: gs.TileLayer, step: int) -> tuple[float, gs.DrawStats]:
    """Draw one step of a circle round the layer's middle; return the seconds and the counts."""
    x, y, width, height = layer.bounds
    turn = np.exp(1j * step / 50) / 14
    camera = gs.Camera((x + width * (0.5 + turn.real), y + height * (0.5 + turn.imag)))
    start = time.perf_counter()
    manager.draw(layer)
    stats = manager.finish_draw(clear="black", camera=camera)
    return time.perf_counter() - start, stats


def compare_sizes(manager: gs.SpriteManager, layout: str) -> None:
    layers, costs = zip(*(make_layer(side, layout) for side in SIDES), strict=True)
    # The sizes take turns, so that other work on the machine slows both alike.
    steps = [[frame(manager, layer, step) for layer in layers] for step in range(FRAMES)]
    small, large = (statistics.median(step[i][0] for step in steps) * 1e6 for i in range(2))
    print(
        f"{layout:11} {steps[-1][1][1].quads:6} {small:10.0f} {large:12.0f} "
        f"{large / small:6.2f} {costs[1]:13.2f}"
    )


def change_a_tile(manager: gs.SpriteManager) -> None:
    layer, _ = make_layer(SIDES[-1], "orthogonal")
    frame(manager, layer, 0)
    unchanged = frame(manager, layer, 0)[1].bytes_uploaded
    x, y, width, height = layer.bounds
    cell = layer.to_cell((x + width * (0.5 + 1 / 14), y + height / 2))
    layer[cell] = (layer[cell] + 1) % len(layer.sheet)
    changed = frame(manager, layer, 0)[1].bytes_uploaded
    print(f"Bytes uploaded in a frame: {unchanged:,} unchanged, {changed:,} with a changed tile")


def main() -> None:
    os.environ.setdefault("GALLIUM_NOOP", "1")
    with gs.Device.headless(VIEW) as device:
        manager = gs.SpriteManager(device)
        print(f"{device.renderer}; median of {FRAMES} frames")
        print("layout       tiles  200² (µs)  2,000² (µs)  ratio  bytes a cell")
        for layout in LAYOUTS:
            compare_sizes(manager, layout)
        change_a_tile(manager)


if __name__ == "__main__":
    main()
