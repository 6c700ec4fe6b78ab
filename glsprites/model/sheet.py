"""What a sheet reader returns, whatever the format."""

from dataclasses import dataclass, field

from glsprites.model.animation import Animation
from glsprites.model.frame import Frame


@dataclass
class SheetContents:
    """Frames, the animations that index them, and for a font the character of each frame."""

    frames: list[Frame]
    animations: dict[str, Animation] = field(default_factory=dict)
    characters: str | None = None
