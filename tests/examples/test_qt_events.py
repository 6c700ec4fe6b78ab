"""A real Qt widget, whose context is current only while it paints."""

import os
import shutil
from importlib.util import find_spec

import pytest
from hosting import run_script

WIDGET = """
    import logging
    import glsprites as gs
    from PySide6.QtCore import QTimer
    from PySide6.QtGui import QSurfaceFormat
    from PySide6.QtOpenGLWidgets import QOpenGLWidget
    from PySide6.QtWidgets import QApplication
    from x11 import xdotool

    logging.basicConfig(stream=sys.stdout)

    class Widget(QOpenGLWidget):
        def initializeGL(self):
            self.manager, self.sizes = gs.SpriteManager(gs.Device.attach()), []

        def paintGL(self):
            self.manager.finish_draw(clear="teal")
            if (size := self.manager.device.size) not in self.sizes:
                self.sizes.append(size)
                QTimer.singleShot(0, self.click if len(self.sizes) > 1 else self.grow)

        def grow(self):
            xdotool("windowsize", self.winId(), 300, 180)

        def click(self):
            xdotool("mousemove", "--window", self.winId(), 50, 50, "click", 1)

        def mousePressEvent(self, event):
            print(self.sizes[0], self.manager.device.is_created, self.manager.device.size)
            QApplication.quit()

    wanted = QSurfaceFormat()
    wanted.setRenderableType(QSurfaceFormat.RenderableType.{kind})
    wanted.setVersion(3, {minor})
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    QSurfaceFormat.setDefaultFormat(wanted)
    application, widget = QApplication(), Widget()
    widget.resize(200, 100)
    widget.show()
    application.exec()
    assert widget.context().isOpenGLES() == ("{kind}" == "OpenGLES")
"""


@pytest.mark.parametrize(
    ("kind", "minor", "system"),
    [("OpenGL", 3, "xcb_glx"), ("OpenGLES", 0, "xcb_egl")],
    ids=["desktop", "es"],
)
def test_a_mouse_handler_gets_the_last_frames_size_and_no_warning(
    display, need, kind, minor, system
):
    need(find_spec("PySide6") and shutil.which("xdotool"), "PySide6 and xdotool")
    env = os.environ | {"QT_QPA_PLATFORM": "xcb", "QT_XCB_GL_INTEGRATION": system}
    printed = run_script(WIDGET.format(kind=kind, minor=minor), env)
    assert printed == "(200, 100) False (300, 180)\n"
