"""The two exception types that glsprites adds to Python's own."""


class AssetError(ValueError):
    """A file cannot be understood. The message names the file and the place in it."""


class DeviceError(RuntimeError):
    """OpenGL is missing, refused a request, or was used from the wrong thread or process."""
