"""Counts the resources that Play must release: physics clients, timers and the renderer's objects."""

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication

from runtime.physics.bullet.client import Client, pybullet


def held_by(window):
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert len(Client.idle) <= 1
    clients = sum(map(pybullet.isConnected, range(128))) - len(Client.idle)
    return clients, len(window.findChildren(QTimer)), window.game_view.renderer.scene_objects
