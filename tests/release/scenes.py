"""Seeded scenes that use only the first release's public names. Each draws several frames."""

from functools import partial

import numpy as np
from release import kinds, tile_scenes
from release.stage import FULL, OPAQUE, PLAIN, SIZE, TRANSLUCENT, TRANSPARENT, Stage

import glsprites as gs

SCENES = dict(tile_scenes.SCENES)

# What a frame holds chooses its shader, so these go from the plainest frame to the fullest.
STEPS = [
    "",
    "fractional",
    PLAIN + " soft",
    "fractional scale",
    "fractional rotation",
    FULL + " order",
    "fractional scale rotation linear",
    "fractional shadow scale rotation far",
]
BLENDS = "alpha", "add", "multiply", "screen", "replace"

GLOW = """
uniform float amount;
uniform vec3 glow;
vec4 effect(vec4 color, vec2 uv) { return vec4(mix(color.rgb, glow, amount), color.a); }
"""
WIPE = """
uniform float amount;
vec4 effect(vec4 color, vec2 uv) {
    return vec4(color.r, uv.y, color.b, uv.x < amount ? color.a * 0.5 : color.a);
}
"""


def draw(name, seed, device):
    """Return a scene's `Drawing`. The device must be headless, and of the size `SIZE`."""
    stage = Stage(device, f"{name} {seed}")
    SCENES[name](stage)
    return stage.drawing()


def open_device():
    return gs.Device.headless(SIZE)


def scene(function):
    SCENES[function.__name__] = function
    return function


def scenes_of(function, variants):
    """Add a scene for each name in `variants`, whose value is the function's first argument."""
    SCENES.update({name: partial(function, variant) for name, variant in variants.items()})


def one_kind(kind, stage):
    for options in STEPS:
        stage.allow(options)
        for _ in range(10):
            kind(stage)
        stage.finish()


scenes_of(one_kind, {kind.__name__: kind for kind in kinds.KINDS if kind is not kinds.tiles})


@scene
def mixed(stage):
    for options in STEPS:
        stage.allow(options)
        kinds.some(stage, 12)
        stage.finish()


@scene
def sorted_kinds(stage):
    """Every kind in one sorted frame, and then under states, which sorting must carry along."""
    for options in PLAIN, FULL:
        stage.allow(options + " order")
        kinds.some(stage, len(kinds.KINDS))
        stage.finish()
        for _ in range(5):
            with stage.manager.state(blend=stage.choice(*BLENDS), clip=any_clip(stage)):
                kinds.some(stage, 2)
        stage.finish()


@scene
def close_orders(stage):
    """Many overlapping quads, so that the result of each tie or near tie in their order shows."""
    for kind in kinds.sprites, kinds.blits, kinds.many, kinds.layers:
        stage.allow("order")
        for _ in range(12):
            kind(stage)
            kinds.many(stage)
        stage.finish()


@scene
def far_positions(stage):
    """Where float32 has few fractions or none, so that it matters when a position is rounded."""
    for distance in 2**16, -(2**20), 3_000_000, 6_000_000, 2**23, 12_000_000, -12_000_000, 2**24:
        stage.allow("fractional shadow far")
        stage.corner = distance - 30, distance - 23
        for kind in kinds.blits, kinds.many, kinds.many, kinds.layers, kinds.sprites:
            kind(stage)
        kinds.some(stage, 6)
        stage.finish()


@scene
def crowds(stage):
    """Tens of thousands of quads, more than one upload takes. Most lie outside the view."""
    for options in "fractional", FULL + " order":
        stage.allow(options)
        rows = np.arange(70_001)
        columns = {
            name: np.asarray(column)[rows % 41] if isinstance(column, list | np.ndarray) else column
            for name, column in kinds.bulk(stage, (41,)).items()
        }
        columns["positions"][rows % 2_500 > 0] += 500
        kinds.some(stage, 2)
        stage.manager.draw_many(stage.sheet, **columns)
        kinds.some(stage, 2)
        stage.finish()
        stage.manager.draw(gs.SpriteLayer(stage.sheet, **columns | {"order": 0}))
        stage.finish()


@scene
def extreme_sizes(stage):
    """Quads that start far outside the view and reach into it, and some that never do."""
    for options in "fractional", "fractional shadow rotation":
        for reach in 3_000, 1_000_000, 30_000_000, 10**12:
            stage.allow(options)
            manager, texture = stage.manager, stage.textures[0]
            x, y = stage.position()
            sprite = gs.Sprite(manager, (x - reach, y, reach + 9, 11), texture)
            sprite.source_width = stage.choice(sprite.source_width, 20)
            sprite.draw()
            manager.draw_rect((stage.number(0, 50), -reach, 5, reach + 20), stage.color())
            manager.draw_line((x - reach, y - reach), (x + 9, y + 9), stage.color(), width=3)
            look = stage.look()
            manager.blit(texture, (x + reach, y), scale=(-reach / 24, 0.4), **look)
            manager.blit(texture, (reach, -reach), **look)
            manager.draw_many(stage.sheet, [(-reach, y), (x, y), (x, reach)], **look)
            stage.finish()


@scene
def layer_updates(stage):
    """One layer over many frames, while its columns and its length change."""
    stage.allow("fractional")
    layer = gs.SpriteLayer(stage.sheet, **kinds.layer_columns(stage, 12))
    for option in "fractional", "shadow", "tint", "scale", "rotation", "fractional":
        stage.manager.draw(layer)  # What follows still counts: a layer is read at `finish_draw`.
        stage.options.add(option)
        rows = np.array(stage.shuffled(range(len(layer)))[:4])
        mask = np.isin(range(len(layer)), rows)
        layer.update(stage.choice(rows, mask, slice(1, 9, 2)), **kinds.layer_columns(stage, 4))
        layer.update(-1, positions=stage.position())
        layer.remove(stage.choice(0, slice(2, 4), [1, 5]))
        layer.extend(**kinds.layer_columns(stage, 2))
        stage.finish()
    layer.update(scale=1, rotation=0, tint="white", shadow_depth=0, visible=True)
    for options in {"fractional"}, {"fractional", "scale"}:
        stage.options = options
        stage.manager.draw(layer)
        kinds.blits(stage)
        stage.manager.draw(layer)
        stage.finish()


@scene
def kept_sprites(stage):
    """The same sprites over many frames, while one field changes at a time."""
    stage.allow("fractional")
    sprites = [kinds.new_sprite(stage) for _ in range(12)]
    stage.options = set(FULL.split())
    changes = {
        "texture": lambda: stage.choice(*stage.textures),
        "shadow_depth": stage.shadow_depth,
        "tint": stage.tint,
        "source_left": lambda: stage.number(0, 20),
        "width": lambda: stage.number(-12, 12),
        "rotation": stage.rotation,
        "origin": lambda: (stage.number(0, 9), stage.number(0, 9)),
        "frames_across": lambda: stage.integer(1, 4),
    }
    for name, make in changes.items():
        for sprite in sprites:
            sprite.draw()
            setattr(sprite, name, make())  # Too late for this frame, as the fields were copied.
        stage.textures[0].write(stage.texels(5, 4), (stage.integer(0, 9), stage.integer(0, 9)))
        stage.finish()


@scene
def huge_textures(stage):
    """Textures too large for the atlas among small ones, and then two pages of the atlas."""
    for options in PLAIN, FULL + " order", "fractional scale linear":
        stage.allow(options + " huge")
        kinds.some(stage, 12)
        stage.finish()
    stage.allow(PLAIN)
    pages = [gs.Texture(np.tile(stage.texels(25, 25), (44, 44, 1))) for _ in range(2)]
    tall = gs.Texture(np.tile(stage.texels(15, 25), (90, 1, 1)))
    stage.sheet = stage.cut([*pages, tall])
    for kind in kinds.blits, kinds.many, kinds.layers, kinds.blits:
        kind(stage)
    stage.finish()


@scene
def render_targets(stage):
    """Drawing into a target, and then from it in every way."""
    for clear, options in (TRANSPARENT, PLAIN), (TRANSLUCENT, FULL + " linear"):
        stage.allow(options + " soft")
        target = gs.RenderTarget((40, 33), filter=stage.filter())
        kinds.some(stage, len(kinds.KINDS))
        stage.finish(target=target, clear=clear)
        stage.textures.append(target)
        stage.sheet = stage.cut([target, stage.textures[0]])
        stage.manager.blit(target, (stage.number(0, 20), stage.number(0, 12)), **stage.look())
        with stage.manager.state(blend=stage.choice(*BLENDS)):
            kinds.some(stage, 8)
        stage.finish()


def blend(mode, stage):
    """Hard and soft shadows on an opaque surface, a translucent one, and one left uncleared."""
    for options, clear in (
        (PLAIN, OPAQUE),
        (PLAIN + " soft", OPAQUE),
        (PLAIN, TRANSLUCENT),
        (PLAIN + " soft", TRANSLUCENT),
        (FULL, TRANSPARENT),
        (PLAIN + " soft", None),
    ):
        stage.allow(options)
        kinds.blits(stage)
        with stage.manager.state(blend=mode):
            kinds.many(stage)
            kinds.layers(stage)
            kinds.some(stage, 6)
        stage.finish(clear=clear)


scenes_of(blend, {f"blend_{mode}": mode for mode in BLENDS})


@scene
def blends_in_turn(stage):
    """Replacing makes an opaque surface translucent, which changes how later modes blend."""
    for options in PLAIN, PLAIN + " soft", FULL, PLAIN + " huge":
        stage.allow(options)
        for mode in "multiply", "replace", *stage.shuffled(BLENDS), "multiply":
            with stage.manager.state(blend=mode):
                kinds.some(stage, 1)
        stage.finish()


def any_clip(stage):
    return stage.number(-8, 20), stage.number(-8, 15), stage.number(15, 60), stage.number(15, 45)


@scene
def clips(stage):
    for options in "", PLAIN, FULL, PLAIN + " far":
        stage.allow(options)
        with stage.manager.state(clip=any_clip(stage)):
            stage.manager.draw_rect((*np.subtract(stage.corner, 20), 200, 200), stage.color())
            kinds.some(stage, 3)
            with stage.manager.state(clip=any_clip(stage)):
                kinds.some(stage, 10)
            with stage.manager.state(clip=(10, 10, 0, 20)):
                kinds.some(stage, 1)
            kinds.some(stage, 1)
        kinds.some(stage, 1)
        stage.finish()


@scene
def effects(stage):
    """Effects whose uniforms change between draws, inside a state and outside it."""
    glow = gs.Effect(GLOW, uniforms={"amount": 0.5, "glow": (1, 0.8, 0.1)})
    wipe = gs.Effect(WIPE, uniforms={"amount": 0.5})
    for options in "", PLAIN + " soft", FULL, PLAIN + " order":
        stage.allow(options)
        with stage.manager.state(effect=glow, blend=stage.choice(None, None, *BLENDS)):
            for _ in range(3):
                kinds.some(stage, 3)
                glow.uniforms["amount"] = stage.between(0, 1)
            with stage.manager.state(effect=wipe):
                kinds.some(stage, 2)
                glow.uniforms["glow"] = 0.2, stage.between(0, 1), 1
            kinds.some(stage, 1)
        wipe.uniforms["amount"] = stage.between(0, 1)
        kinds.some(stage, 1)
        stage.finish()


def camera(lens, stage):
    for options in "fractional", PLAIN + " far", FULL, "fractional scale rotation linear far":
        stage.allow(options)
        kinds.some(stage, len(kinds.KINDS))
        stage.finish(camera=stage.camera(**lens(stage)))


scenes_of(
    camera,
    {
        "camera_moved": lambda stage: {},
        "camera_zoomed": lambda stage: {"zoom": stage.choice(2, 3, 0.5, 1.5, stage.between(1, 2))},
        "camera_turned": lambda stage: {
            "zoom": stage.choice(1, 1, 2, 1.3),
            "rotation": stage.choice(90, 180, 45, stage.between(-360, 360)),
        },
    },
)
