"""The scenes of tile layers, Tiled maps and scene batches. `scenes.py` lists them with the rest."""

from functools import partial

import numpy as np
from release import kinds
from release.stage import FULL, HEIGHT, PLAIN, WIDTH

import glsprites as gs


def tile_layout(layout, stage):
    for options, lens in (
        ("", {}),
        (PLAIN, {}),
        ("fractional far", {"zoom": stage.choice(2, 1.5, 2.37)}),
        ("fractional shadow", {"zoom": 1.25, "rotation": stage.choice(90, 30, -12.3)}),
    ):
        stage.allow(options)
        layer = kinds.new_tile_layer(stage, layout, (9, 9))
        layer[2:4, 3] = stage.integer(-1, 3)
        stage.manager.draw(layer)
        stage.finish(camera=stage.camera(**lens))


def maps(names, stage):
    for name in stage.shuffled(names.split()):
        stage.allow(stage.choice("", "fractional", PLAIN, PLAIN))
        stage.manager.draw(kinds.load_map(stage, name))
        lens = stage.choice({}, {}, {"zoom": 2}, {"zoom": 0.8}, {"rotation": 25})
        stage.finish(camera=stage.camera(**lens))


def map_animation(stage):
    """Maps whose time moves on after they are recorded, which still counts for the frame."""
    for name in "left-down.tmx", "isometric.json":
        tilemap = kinds.load_map(stage, name)
        for _ in range(4):
            stage.manager.draw(tilemap)
            tilemap.time += stage.between(0.05, 0.4)
            stage.finish()


def map_objects_sorted(stage):
    """Sprites among a map's objects, at orders that tie with the objects' feet."""
    for name in "aligned.tmx", "isometric-objects.tmx", "templates.tmx", "quarters.json":
        stage.allow(stage.choice("", PLAIN))
        tilemap = kinds.load_map(stage, name)
        for layer in tilemap.layers.values():
            layer.sort_objects = True
            if layer.objects and stage.chance(0.5):
                layer.shadow_depth = [stage.integer(0, 3) for _ in layer.objects]
        stage.manager.draw(tilemap)
        for each in stage.shuffled(tilemap.objects)[:8]:
            x, y, _, height = each.bounds
            x, foot = x + tilemap.offset[0], y + height + tilemap.offset[1]
            order = foot + stage.choice(0, 0, -1e-6, 3)
            stage.manager.blit(stage.choice(*stage.sheet), (x, foot - 4), order=order)
        stage.finish(sort=True)


def scene_batch(options, stage):
    """Three scenes at a time. A `SceneBatch` gives no statistics, so only pixels are kept."""
    count = 3
    batch = gs.SceneBatch(stage.device, count, (WIDTH - stage.integer(0, 3), HEIGHT - 1))
    for has_cameras in False, True:
        stage.allow(options + " far" * (has_cameras and stage.chance(0.5)))
        if has_cameras:
            batch.draw(kinds.new_tile_layer(stage, kinds.any_layout(stage), (count, 3, 4)))
            batch.draw(kinds.new_tile_layer(stage, kinds.any_layout(stage), (2, 3)))
        else:
            batch.draw(kinds.load_map(stage, stage.choice("templates.tmx", "aligned.tmx")))
        batch.blit(stage.choice(stage.textures[0], stage.sheet[1]), stage.position(), order=1)
        batch.draw_many(stage.sheet, **kinds.bulk(stage, (count, 5)))
        shared = stage.array((3,), stage.position)
        batch.draw_many(stage.sheet, shared, [0, 1, 2], **stage.looks((count, 1), "tint rotation"))
        clears = stage.array((count,), stage.color)
        for pixels in batch.render(
            clear=stage.choice(clears, clears[:, :3]) if has_cameras else stage.color(),
            cameras=[stage.camera().position for _ in range(count)] if has_cameras else None,
            channels=stage.choice(3, 4),
            sort="order" in stage.options,
        ):
            stage.keep(pixels)


def batch_in_passes(stage):
    """More scenes than one surface holds. Those at the ends of both passes are kept."""
    count = 360  # llvmpipe's tallest surface holds 356.
    stage.allow(PLAIN + " order")
    batch = gs.SceneBatch(stage.device, count, (WIDTH, HEIGHT))
    batch.draw(kinds.new_tile_layer(stage, kinds.any_layout(stage), (count, 3, 3)))
    batch.draw_many(stage.sheet, **kinds.bulk(stage, (count, 4)))
    cameras = np.array([stage.camera().position for _ in range(count)])
    pixels = batch.render(clear=stage.array((count,), stage.color), cameras=cameras, sort=True)
    for index in 0, 355, 356, 359:
        stage.keep(pixels[index])


SCENES = {
    "tiles_orthogonal": partial(tile_layout, "orthogonal"),
    "tiles_isometric": partial(tile_layout, "isometric"),
    "tiles_staggered": partial(tile_layout, "staggered"),
    "tiles_hexagonal": partial(tile_layout, "hexagonal"),
    "maps_of_tiles": partial(
        maps,
        "right-down.tmx left-up.tmx isometric.json staggered-x-odd.json hexagonal-y-even.json "
        "hexagonal-turns.tmx infinite-isometric.json odd-side-x.tmx",
    ),
    "maps_of_objects": partial(
        maps,
        "aligned.tmx fractions.json groups.tmx isometric-objects.tmx quarters.json scaled.tmx "
        "soft.tmx tints.json",
    ),
    "map_animation": map_animation,
    "map_objects_sorted": map_objects_sorted,
    "batch_plain": partial(scene_batch, "fractional"),
    "batch_looks": partial(scene_batch, FULL),
    "batch_sorted": partial(scene_batch, PLAIN + " order huge"),
    "batch_in_passes": batch_in_passes,
}
