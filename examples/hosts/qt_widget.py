"""A PySide6 widget that draws sprites. Space moves it to a window of its own; Escape quits."""

import time
from importlib.resources import files

from PySide6.QtCore import Qt
from PySide6.QtGui import QSurfaceFormat
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QApplication, QMainWindow

import glsprites as gs


class SpriteWidget(QOpenGLWidget):
    def __init__(self):
        super().__init__()
        self.props = gs.Sheet.load(files("glsprites.cli") / "art" / "props.png")
        self.manager = gs.SpriteManager()
        self.frameSwapped.connect(self.update)

    def initializeGL(self):
        # Qt calls this again, with a new context, when the widget moves to another window.
        self.manager.device = gs.Device.attach()
        self.context().aboutToBeDestroyed.connect(self.close_device)

    def close_device(self):
        self.makeCurrent()
        self.manager.device.close()
        self.doneCurrent()

    def paintGL(self):
        # The device's pixels are the screen's, of which there may be several to Qt's unit.
        camera = gs.Camera((0, 0), zoom=2 * self.devicePixelRatio())
        flame = self.props.animations["campfire"].index_at(time.monotonic())
        self.manager.blit(self.props["cottage"], (-30, 20), shadow_depth=2)
        self.manager.blit(self.props[flame], (40, 30))
        self.manager.finish_draw(clear=(51, 153, 51), camera=camera)

    def keyPressEvent(self, event):
        if event.key() == Qt.Key.Key_Space and self.parent():
            self.setParent(None)
            self.setWindowTitle("glsprites in Qt, detached")
            self.show()
        elif event.key() == Qt.Key.Key_Escape:
            QApplication.quit()


surface_format = QSurfaceFormat()
surface_format.setVersion(3, 3)
surface_format.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
QSurfaceFormat.setDefaultFormat(surface_format)

application = QApplication()
window, widget = QMainWindow(), SpriteWidget()
window.setWindowTitle("glsprites in Qt")
window.setCentralWidget(widget)
window.resize(480, 320)
window.show()
widget.setFocus()
application.exec()
