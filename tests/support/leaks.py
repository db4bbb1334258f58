"""Counts the resources that Play must release: physics clients, timers and the renderer's objects."""

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication

from diorama.runtime.physics.bullet.client import BulletClient, pybullet


def resource_counts(window):
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert len(BulletClient.idle_ids) <= 1
    clients = sum(map(pybullet.isConnected, range(128))) - len(BulletClient.idle_ids)
    return clients, len(window.findChildren(QTimer)), window.game_view.renderer.gpu_object_count
