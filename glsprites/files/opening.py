"""Opens an image file as `Image.open` does, but without its warning about size.

`Image.open` warns of a large image before its caller can see the size and refuse it. Only a
warnings filter could hide that, and the filters belong to the whole process. So this module asks
Pillow's plugins itself.
"""

import io
import struct
from contextlib import suppress
from typing import IO

from PIL import Image, ImageFile

_SIGNATURE_BYTES = 16
_NOT_THIS_FORMAT = SyntaxError, IndexError, TypeError, struct.error


def open_quietly(file: IO[bytes]) -> ImageFile.ImageFile:
    """Read an image's header. Raise what `Image.open` would, but do not warn of the size."""
    try:
        file.seek(0)
    except io.UnsupportedOperation:
        file = io.BytesIO(file.read())
    image, limit = _identified(file), Image.MAX_IMAGE_PIXELS
    if image is None or (limit is not None and image.width * image.height > 2 * limit):
        return Image.open(file)  # Pillow refuses both, and says why.
    return image


def _identified(file: IO[bytes]) -> ImageFile.ImageFile | None:
    signature = file.read(_SIGNATURE_BYTES)
    for load_plugins in (Image.preinit, Image.init):  # The few common ones, and then all.
        load_plugins()
        for open_as_format, accepts in Image.OPEN.copy().values():
            with suppress(*_NOT_THIS_FORMAT):
                verdict = accepts is None or accepts(signature)
                if verdict and not isinstance(verdict, str):  # A string says why it cannot.
                    file.seek(0)
                    return open_as_format(file, "")
    return None
