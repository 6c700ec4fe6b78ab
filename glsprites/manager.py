"""`SpriteManager`: the recorder's drawing calls, and the device that they are finished on."""

from glsprites.batch.camera import Camera, View
from glsprites.checks import values
from glsprites.checks.values import Color
from glsprites.device import Device, check_target
from glsprites.drawables.recorder import Recorder
from glsprites.errors import DeviceError
from glsprites.gl.renderer import DrawStats
from glsprites.model.texture import RenderTarget


class SpriteManager(Recorder):
    """Collects a frame's drawing, and sends it to `device` at `finish_draw`.

    Call order is paint order. Recording needs no GL, so the device may be set or changed at any
    time. A call that raises records nothing, and the manager goes on working.
    """

    def __init__(self, device: Device | None = None) -> None:
        super().__init__()
        self.device = device

    @property
    def device(self) -> Device | None:
        """Where frames go. Textures and layers follow to a new device by themselves."""
        return self._device

    @device.setter
    def device(self, device: Device | None) -> None:
        if device is not None and not isinstance(device, Device):
            raise TypeError(f"device must be a Device, such as window.device, not {device!r}")
        self._device = device

    def finish_draw(
        self,
        *,
        clear: Color | None = None,
        target: RenderTarget | None = None,
        camera: Camera | None = None,
        sort: bool = False,
    ) -> DrawStats:
        """Draw all that was recorded, into `target` or else the device, and empty the list.

        `clear` fills the viewport first. With `sort`, a higher `order` is painted later, and
        equal ones keep their call order. A closed or lost device draws nothing. A bad argument,
        or having no device (`DeviceError`), leaves the list as it is; a frame that cannot be
        drawn is dropped whole.
        """
        color = None if clear is None else values.color("clear", clear)
        check_target(target)
        if camera is not None and not isinstance(camera, Camera):
            raise TypeError(f"camera must be a Camera, not {camera!r}")
        if self._device is None:
            raise DeviceError("the manager has no device; set manager.device before finish_draw")
        is_ready = self._device._is_ready()
        recorded = self._take()
        if not is_ready:
            return DrawStats()
        with self._device._entered(target) as (renderer, viewport):
            if 0 in viewport.size:
                return DrawStats()
            view = View.of(camera, viewport.size)
            items = recorded.resolve(view, sort=sort)
            if target is not None and any(item.shows(target) for item in items):
                raise ValueError("a render target cannot be drawn into itself; use a second one")
            return renderer.draw(items, view, viewport, color, recorded.stamps.meshes)
