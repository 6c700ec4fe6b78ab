"""The exception types that glsprites adds to Python's own."""


class AssetError(ValueError):
    """A file cannot be understood. The message names the file and the place in it."""


class LimitError(AssetError):
    """A file is past a stated limit. Readers never skip this, as they may skip one bad item."""


class DeviceError(RuntimeError):
    """OpenGL is missing, refused a request, or was used from the wrong thread or process."""
