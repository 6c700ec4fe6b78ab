"""Who takes part, and in what. A contender's module is imported only in its own worker."""

from typing import Any

from benchmarks import plan, release
from benchmarks.contenders.entry import RELEASE, Entry
from benchmarks.plan import Job

_UPRIGHT = ("still", "moving", "shadowed", "textures")
_SPRITES = (*_UPRIGHT, "changing")
_OBJECTS = (*_SPRITES, "sizes", "animated")
_BLITS = (*_SPRITES, "guard", "calls", "single", "clips", "uniforms", "widgets")
_CAP = 100_000  # For those that run Python for each sprite.
_IN = "benchmarks.contenders"


def _ours(name: str, maker: str, workloads: tuple[str, ...], **options: Any) -> Entry:
    return Entry(name, f"{_IN}.glsprites.{maker}", "glsprites", workloads, **options)


def _released(entry: Entry, *jobs: Job) -> Entry:
    """Return the same contender on the release, for the jobs where the two are compared."""
    return entry._replace(
        name=release.name_of(entry.name),
        package=RELEASE,
        workloads=tuple(dict.fromkeys(job.workload for job in jobs)),
        weighed=False,
        only=jobs,
    )


def _one_turned(entry: Entry) -> Entry:
    """Return a variant for the plain whole frame, in which the middle sprite is rotated."""
    return entry._replace(
        name=f"{entry.name}-one-turned",
        workloads=("moving",),
        modes=("frame",),
        instead="one-turned",
        only=(plan.PLAIN_FRAME,),
    )


_LAYER = _ours("SpriteLayer", "bulk:Layer", (*_SPRITES, "images"), weighed=True)
_DRAW_MANY = _ours("draw_many", "bulk:DrawMany", _SPRITES, weighed=True)
_SPRITE = _ours("Sprite", "sprites:Sprites", (*_OBJECTS, "single"), most=_CAP)
_BLIT = _ours("blit", "calls:Blit", _BLITS, most=_CAP)
_TEXT = _ours("draw_text", "text:Text", plan.TEXTS)
_BATCH = _ours("SceneBatch", "scenes:Batch", ("scenes",), modes=("frame",))
_TILES = _ours("TileLayer", "tiles:Tiles", ("tiles",))
_WRITE = _ours("Texture.write", "pixels:Write", ("write",))
_READ = _ours("device.read", "pixels:Read", ("read",))

_OURS = (
    _LAYER,
    _DRAW_MANY,
    _SPRITE,
    _ours("draw_all", "sprites:DrawAll", _OBJECTS, modes=("cpu",), most=_CAP),
    _BLIT,
    _TEXT,
    _ours("draw_labels", "text:Labels", plan.TEXTS),
    _ours("layout", "text:Layouts", ("text", "sentences"), modes=("cpu",)),
    _ours("blits-and-glyphs", "text:BlitsAndGlyphs", ("text", "sentences"), modes=("cpu",)),
    _BATCH,
    _ours("one-by-one", "scenes:OneByOne", ("scenes",), modes=("frame",)),
    _ours("guarded", "guard:Guarded", ("guard",)),
    _ours("unguarded", "guard:Unguarded", ("guard",)),
    _ours("guard-alone", "guard:GuardAlone", ("guard",), draws=False),
    _ours("Sprite-flash", "flash:FlashingSprites", ("flash",), most=_CAP),
    _ours("draw_many-flash", "flash:FlashingMany", ("flash",)),
    _ours("draw_rects", "shapes:Boxes", ("boxes",)),
    _ours("draw_lines", "shapes:Strokes", ("strokes",)),
    _ours("draw_circles", "shapes:Circles", ("circles",)),
    _ours("depth_test", "guard:Markers", ("markers",)),
    _ours("ids", "ids:WithIds", ("ids",)),
    _ours("no-ids", "ids:Read", ("ids",)),
    _TILES,
    _WRITE,
    _READ,
    _ours("Texture", "textures:Label", ("label",)),
    _ours("small-sheet", "textures:Multiplied", ("multiplied",)),
)
_VARIANTS = (
    _ours("Sprite-equal", "sprites:Sprites", ("sizes",), most=_CAP, instead="moving"),
    _ours("blit-rotated", "calls:Blit", ("calls",), most=_CAP, instead="rotated"),
    _ours("blit-tinted", "calls:Blit", ("calls",), most=_CAP, instead="tinted"),
    _ours("draw_rect", "calls:Rects", ("calls",), most=_CAP, instead="rects"),
    _ours("draw_line", "calls:Lines", ("calls",), most=_CAP, instead="lines"),
    _ours("Sprite-tinted", "sprites:Sprites", ("flash",), most=_CAP, instead="tinted"),
    _ours("draw_many-tinted", "bulk:DrawMany", ("flash",), instead="tinted"),
    _ours("draw_many-sprites", "bulk:DrawMany", plan.SHAPES, instead="moving"),
    _ours("no-depth_test", "guard:UntestedMarkers", ("markers",)),
    _ours("ids-tinted", "ids:WithIds", ("ids",), instead="tinted"),
    _ours("no-ids-tinted", "ids:Read", ("ids",), instead="tinted"),
    _ours("blit-tenth", "calls:Blit", ("widgets",), most=_CAP, divisor=10),
    _ours("SpriteLayer-tenth", "bulk:Layer", ("images",), instead="fewer-images"),
    _one_turned(_LAYER),
    _one_turned(_DRAW_MANY),
    _ours("Texture-crowded", "textures:Label", ("label",), instead="label-crowded"),
    _ours("large-sheet", "textures:Multiplied", ("multiplied",), instead="large-sheet"),
)
_RELEASED = (
    _released(_LAYER, *plan.BULK),
    _released(_DRAW_MANY, *plan.BULK),
    _released(_SPRITE, plan.MOVING, plan.CHANGING, plan.ANIMATED, plan.SINGLE),
    _released(_BLIT, plan.CALLS, plan.SINGLE, plan.CLIPS, plan.UNIFORMS),
    _released(_TEXT, plan.TEXT, plan.NUMBERS, plan.TEXT_FRAME),
    _released(_BATCH, plan.SCENES),
    _released(_TILES, plan.TILES),
    _released(_WRITE, plan.WRITE),
    _released(_READ, plan.READ),
)
_OTHERS = (
    Entry("arcade", f"{_IN}.arcade:make", "arcade", (*_SPRITES, "text", "animated"), most=_CAP),
    Entry("pyglet", f"{_IN}.pyglet:make", "pyglet", (*_SPRITES, "text", *plan.SHAPES), most=_CAP),
    Entry(
        "raylib",
        f"{_IN}.raylib:make",
        "raylib",
        (*_SPRITES, "text"),
        ("frame",),
        most=_CAP,
        needs_display=True,
    ),
    Entry(
        "pygame-ce",
        f"{_IN}.pygame:make",
        "pygame-ce",
        (*_UPRIGHT, "tiles", "scenes"),
        ("frame",),
        most=_CAP,
    ),
    Entry("bare-draw", f"{_IN}.bare:Draw", "moderngl", _UPRIGHT, ("frame",)),
    Entry("bare-upload", f"{_IN}.bare:Upload", "moderngl", ("moving",), ("cpu",), draws=False),
    Entry("ctypes-pass", f"{_IN}.state_pass:StatePass", "moderngl", ("guard",), draws=False),
)
ENTRIES = (*_OURS, *_VARIANTS, *_RELEASED, *_OTHERS)
