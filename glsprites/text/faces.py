"""A face that fonts and threads can share."""

import threading

from glsprites.model.face import Face, Glyph, Shaped, Shaper


class SharedFace:
    """Asks a face one thing at a time, since it may draw as it answers, and keeps its glyphs."""

    def __init__(self, face: Face) -> None:
        self.face = face
        self._glyphs: dict[str, Glyph | None] = {}
        self._shapers: list[Shaper | None] = []  # Empty until one is needed.
        self._lock = threading.RLock()

    def __reduce__(self) -> tuple[type["SharedFace"], tuple[Face]]:
        return SharedFace, (self.face,)

    def glyph(self, character: str) -> Glyph | None:
        """Return a character's glyph, or None if the face lacks it."""
        with self._lock:
            if character not in self._glyphs:
                self._glyphs[character] = self.face.glyph(character)
            return self._glyphs[character]

    def stand_in(self) -> Glyph | None:
        """Return the glyph that the face shows for a missing character, if it has one."""
        with self._lock:
            return self.face.stand_in()

    def kerning(self, first: str, second: str) -> float:
        """Return the pixels to add between two characters."""
        with self._lock:
            return self.face.kerning(first, second)

    def shaper(self) -> Shaper | None:
        """Return the face's shaper, if it has one. Shape with `shape`, which takes the lock."""
        if not self._shapers:
            with self._lock:
                self._shapers = self._shapers or [self.face.shaper()]
        return self._shapers[0]

    def shape(self, text: str, start: int, stop: int, is_backwards: bool) -> list[Shaped]:
        """Do what `Shaper.shape` does, for a face that has a shaper."""
        shaper = self.shaper()
        assert shaper is not None
        with self._lock:
            return shaper.shape(text, start, stop, is_backwards)
