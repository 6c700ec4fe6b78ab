"""`TextSprite`: a sprite that draws one of its frames for each character of a string."""

from collections.abc import Iterator

from glsprites.batch.camera import unit
from glsprites.batch.stamps import PLAIN, Stamps
from glsprites.checks.values import Numbers
from glsprites.drawables.recorder import Recorder
from glsprites.drawables.sprite import OWN_FILL, Sprite
from glsprites.model.texture import Picture


class TextSprite(Sprite):
    """A row of fixed-width characters, each a frame; `dimensions` is the first one's rectangle.

    It adds the fields `text`, `character_set` and `default_character`. A character's first
    index in the set is its frame. One that is not there becomes the default character (at
    first, the set's first), and leaves a gap if that is missing too.
    """

    def __init__(
        self,
        manager: Recorder,
        dimensions: Numbers,
        texture: Picture,
        source_position: Numbers,
        frames_across: int,
        character_set: str,
    ) -> None:
        super().__init__(manager, dimensions, texture, source_position, frames_across)
        self.text = ""
        self.character_set = character_set
        self.default_character: str | None = character_set[:1]

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The upright `(x, y, width, height)` that encloses the whole string."""
        return self._enclosing(float(self.width) * len(self.text))

    def _record(self, out: Stamps) -> None:
        self._checked_cell(0)
        frames = list(self._frames())
        if type(self).fill_vertex_array is not OWN_FILL:
            self._record_each(out, frames)
            return
        style, step = self._style or PLAIN, float(self.width) * unit(self.rotation)
        start = complex(self.left, self.top) + complex(*self._anchor or (0, 0))
        templates = {frame: self._add_template(out, frame) for frame in {f for _, f in frames}}
        for index, frame in frames:
            position = start + index * step
            out.rows += position.real, position.imag, templates[frame]
        out.style_last(len(frames), style)

    def _record_each(self, out: Stamps, frames: list[tuple[int, int]]) -> None:
        """Pose as each character in turn for an override, and then put the fields back."""
        left, top, frame, recorded = self.left, self.top, self.current_frame, len(out)
        step = float(self.width) * unit(self.rotation)
        try:
            for index, self.current_frame in frames:
                self.left, self.top = left + index * step.real, top + index * step.imag
                self._record_own_vertices(out)
        except Exception:
            out.truncate(recorded)
            raise
        finally:
            self.left, self.top, self.current_frame = left, top, frame

    def _frames(self) -> Iterator[tuple[int, int]]:
        """Yield the place in the text and the frame of each character that has one."""
        for name in ("text", "character_set"):
            if not isinstance(value := getattr(self, name), str):
                raise TypeError(f"{name} must be a string, not {value!r}")
        find, default = self.character_set.find, self.default_character
        fallback = find(default) if default and len(default) == 1 else -1
        for index, character in enumerate(self.text):
            if (frame := find(character)) >= 0 or (frame := fallback) >= 0:
                yield index, frame
