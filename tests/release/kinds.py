"""Each kind of thing that can be drawn, as a function that records a few of them on a stage."""

from pathlib import Path

import numpy as np
from release.stage import HEIGHT, LETTERS, WIDTH

import glsprites as gs

MAPS = Path(__file__).parents[1] / "fixtures" / "tiled"
ANCHORS = "center", "bottom", "topright", "left", (3.5, 2.25)


class Computed(gs.Sprite):
    """A sprite with properties in place of a plain field and of part of its look."""

    @property
    def left(self):
        return self.x + self.current_frame

    @left.setter
    def left(self, left):
        self.x = left

    @property
    def tint(self):
        return 255, 200 - 30 * self.current_frame, 90, 230

    @tint.setter
    def tint(self, tint):
        pass


class Spinning(gs.Sprite):
    """A sprite that works out its rotation, its origin and its order."""

    rotation = property(lambda self: 37.5 * self.current_frame, lambda self, value: None)
    origin = property(lambda self: (self.width / 2, self.height / 3), lambda self, value: None)
    order = property(lambda self: self.current_frame, lambda self, value: None)


class Reshaped(gs.Sprite):
    """A sprite whose vertices pass through its `reshape` function."""

    def fill_vertex_array(self, out=None):
        out = super().fill_vertex_array(out)
        self.reshape(out)
        return out


class ReshapedText(Reshaped, gs.TextSprite):
    pass


def new_sprite(stage, kind=gs.Sprite, *more):
    width, height = stage.integer(4, 12), stage.integer(4, 8)
    texture, source = stage.choice(*stage.textures), (0, 0)
    if texture.width > 2048:
        source = stage.integer(2030, 2070), 0
    sprite = kind(stage.manager, (*stage.position(), width, height), texture, source, 2, *more)
    sprite.current_frame = stage.integer(0, 3)
    if stage.wants("scale"):
        x, y = stage.scale()
        sprite.width, sprite.height = width * x, stage.choice(height * y, stage.number(-14, 14))
    for name, value in stage.look("shadow_depth tint rotation order").items():
        setattr(sprite, name, value)
    if stage.chance(0.7):
        sprite.origin = stage.number(-3, 10), stage.number(-3, 10)
    return sprite


def sprites(stage):
    """Sprites, some of which are changed and drawn a second time."""
    for _ in range(2):
        sprite = new_sprite(stage)
        sprite.draw()
        sprite.left, sprite.top = map(stage.choice(float, np.float32), stage.position())
        if stage.chance(0.5):
            sprite.current_frame, sprite.rotation = stage.integer(0, 3), stage.rotation()
        stage.manager.draw(sprite)


def sprite_sources(stage):
    """Sprites whose sources are fractional, wrapped, reversed or empty."""
    for _ in range(3):
        sprite = new_sprite(stage)
        match stage.choice("moved", "moved", "far frame", "long", "reversed", "empty", "fraction"):
            case "moved":
                sprite.source_left += stage.number(-70, 70)
                sprite.source_top += stage.number(-70, 70)
            case "far frame":
                sprite.frames_across = stage.integer(1, 9)
                sprite.current_frame = stage.choice(7, 50, 1_000_003)
            case "long":
                sprite.source_width, sprite.source_height = stage.number(9, 70), stage.number(1, 50)
            case "reversed":
                sprite.source_left += stage.number(0, 20)
                sprite.source_width *= -1
                sprite.source_height *= stage.choice(1, -1)
            case "empty":
                name = stage.choice("source_width", "source_height", "width", "height")
                setattr(sprite, name, 0)
            case "fraction":
                sprite.source_left += stage.choice(0.5, 0.25, 1 / 3)
                sprite.source_height = stage.choice(0.4, 2.5, sprite.source_height)
        sprite.draw()


def property_sprites(stage):
    for kind in Computed, Spinning if "rotation" in stage.options else Computed:
        new_sprite(stage, kind).draw()


def as_rectangle(stage):
    """Return a function that moves or flips vertices, and leaves them the corners of a box."""
    shift, corners = stage.number(-2, 2), stage.choice([0, 1, 2, 3], [1, 0, 3, 2], [3, 2, 1, 0])

    def reshape(vertices):
        vertices["x"] += shift
        for name in "tu", "tv":
            vertices[name] = vertices[name][corners]

    return reshape


def as_sideways(stage):
    """Return a function that gives each vertex another's place, as a quarter turn does."""
    corners = stage.choice([1, 3, 0, 2], [2, 0, 3, 1], [0, 2, 1, 3], [3, 1, 2, 0])

    def reshape(vertices):
        for name in "x", "y":
            vertices[name] = vertices[name][corners]

    return reshape


def as_free_quad(stage):
    """Return a function that changes some fields by a different amount at each vertex."""
    changes = {
        "x": lambda: stage.number(-4, 4),
        "y": lambda: stage.number(-4, 4),
        "tu": lambda: stage.between(-0.2, 0.2),
        "rhw": lambda: stage.between(-0.5, 1),
    }
    added = {name: stage.array((4,), make) for name, make in changes.items() if stage.chance(0.6)}
    colors = stage.array((4,), lambda: int.from_bytes(stage.color(), "little"))
    is_shaded = stage.chance(0.4)

    def reshape(vertices):
        for name, amounts in added.items():
            vertices[name] += amounts
        if is_shaded:
            vertices["color"] = colors

    return reshape


def reshaped_sprites(stage, shape):
    for _ in range(2):
        sprite = new_sprite(stage, Reshaped)
        sprite.reshape = shape(stage)
        sprite.draw()


def own_rectangles(stage):
    reshaped_sprites(stage, as_rectangle)


def own_sideways_rectangles(stage):
    reshaped_sprites(stage, as_sideways)


def own_free_quads(stage):
    reshaped_sprites(stage, as_free_quad)


def text_sprites(stage, kind=gs.TextSprite):
    sprite = new_sprite(stage, kind, "abcda")
    if kind is ReshapedText:
        sprite.reshape = stage.choice(as_rectangle, as_sideways, as_free_quad)(stage)
    sprite.text = "".join(stage.choice(*"abcd?") for _ in range(stage.integer(0, 6)))
    sprite.default_character = stage.choice("a", "c", "?", None)
    sprite.draw()


def own_text_sprites(stage):
    text_sprites(stage, ReshapedText)


def blits(stage):
    for _ in range(3):
        frame = stage.textures[0] if stage.chance(0.06) else stage.choice(*stage.sheet)
        position = stage.position()
        position = stage.choice(position, list(position), np.array(position, np.float32))
        stage.manager.blit(frame, position, **stage.look())


def rects(stage):
    for _ in range(2):
        box = *stage.position(), stage.number(-16, 20), stage.number(-16, 20)
        outline = stage.choice(None, None, 1, stage.number(0, 4))
        look = stage.look("shadow_depth order")
        stage.manager.draw_rect(box, stage.color(), outline=outline, **look)


def lines(stage):
    for _ in range(2):
        (x, y), (other_x, other_y) = stage.position(), stage.position()
        ends = [(other_x, y), (x, other_y)]
        if stage.wants("scale") or stage.wants("rotation"):
            ends = [(other_x, other_y), (other_x, other_y), (x + 17, y - 17), (x, y)]
        width, look = stage.choice(1, stage.number(0, 4)), stage.look("shadow_depth order")
        stage.manager.draw_line((x, y), stage.choice(*ends), stage.color(), width=width, **look)


def nine_slices(stage):
    texture = stage.choice(*stage.textures)
    frame = stage.choice(
        stage.textures[0],
        gs.Frame(texture, (2, 1, 12, 10), border=(3, 2, 4, 5)),
        gs.Frame(texture, (5, 3, 9, 9), untrimmed=(-2, -1, 13, 12)),
    )
    border = stage.choice(None, None, 0, 2, 5, (1, 4, 0, 3))
    least = -25 if stage.wants("scale") else 3
    box = *stage.position(), stage.number(least, 25), stage.number(least, 22)
    look = stage.look("shadow_depth tint order")
    stage.manager.draw_nine_slice(frame, box, border=border, **look)


def text(stage):
    words = "ab" + "".join(stage.choice(*LETTERS, " ", " ") for _ in range(stage.integer(0, 9)))
    stage.manager.draw_text(
        stage.font(),
        words + stage.choice("", "", "\nfab"),
        stage.position(),
        width=stage.choice(None, stage.number(12, 35)),
        align=stage.choice("left", "center", "right"),
        anchor=stage.choice(None, None, *ANCHORS),
        **stage.look(),
    )


def bulk(stage, shape, names="shadow_depth tint scale rotation order"):
    """Return the arguments that `draw_many` and `SpriteLayer` share, after the sheet."""
    return {
        "positions": stage.any_type(stage.array(shape, stage.position)),
        "frames": stage.choice(3, *[stage.array(shape, lambda: stage.integer(0, 7))] * 3),
        "visible": stage.choice(True, stage.array(shape, lambda: stage.chance(0.8))),
        **stage.looks(shape, names),
    }


def many(stage):
    stage.manager.draw_many(stage.sheet, **bulk(stage, (stage.integer(1, 6),)))


def layer_columns(stage, count):
    return bulk(stage, (count,), "shadow_depth tint scale rotation")


def layers(stage):
    columns = layer_columns(stage, stage.integer(1, 6))
    stage.manager.draw(gs.SpriteLayer(stage.sheet, **columns, order=stage.order()))


def new_tile_layer(stage, layout, shape):
    size = stage.choice((8, 8), (12, 6), (9, 7), (10, 10))
    sheet = stage.sheet if stage.chance(0.4) else gs.Sheet.grid(stage.textures[0], size)
    options = stage.look("shadow_depth tint order")
    if layout in ("staggered", "hexagonal"):
        options["stagger"] = stage.choice("odd rows", "even rows", "odd columns", "even columns")
    if layout == "hexagonal":
        options["hex_side"] = stage.choice(None, 3, 4)
    x, y = stage.position() if shape[-1] < 5 else np.add(stage.corner, stage.number(-12, 0))
    tiles = stage.array(shape, lambda: stage.integer(-1, 3))
    return gs.TileLayer(sheet, tiles, size, layout=layout, offset=(x, y), **options)


def any_layout(stage):
    return stage.choice("orthogonal", "isometric", "staggered", "hexagonal")


def tiles(stage):
    stage.manager.draw(new_tile_layer(stage, any_layout(stage), (2, 3)))


def load_map(stage, name):
    """Load a map, move it into view, and change what may be set on its layers."""
    tilemap = gs.TileMap.load(MAPS / name)
    x, y, width, height = tilemap.bounds
    if name.startswith("infinite"):  # Its middle may be empty, so look at a filled cell.
        layer = next(iter(tilemap.layers.values()))
        row, column = stage.choice(*np.argwhere(layer[:, :] >= 0))
        x, y = layer.to_world(layer.rows[row], layer.columns[column])
        width = height = 0
    tilemap.offset = (
        stage.corner[0] - x - (width - WIDTH) // 2 + stage.number(-6, 6),
        stage.corner[1] - y - (height - HEIGHT) // 2 + stage.number(-6, 6),
    )
    tilemap.time = stage.between(0, 5)
    for layer in tilemap.layers.values():
        for field, value in stage.look("shadow_depth tint order").items():
            setattr(layer, field, value)
        if stage.wants("tint"):
            layer.opacity = stage.between(0.5, 1)
    return tilemap


KINDS = [
    sprites,
    sprite_sources,
    property_sprites,
    own_rectangles,
    own_sideways_rectangles,
    own_free_quads,
    text_sprites,
    own_text_sprites,
    blits,
    rects,
    lines,
    nine_slices,
    text,
    many,
    layers,
    tiles,
]


def some(stage, count):
    """Record that many different kinds, in any order."""
    for kind in stage.shuffled(KINDS)[:count]:
        kind(stage)
