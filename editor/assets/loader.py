"""Loads models and images in the background, and delivers them on the main thread."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from diorama.runtime.assets.library import AssetLibrary
from diorama.runtime.assets.memory import asset_memory

_BATCH_BYTES = 8 * 2**20
_BATCH_MILLISECONDS = 20
_LARGE_LOAD_BYTES = 100 * 2**20


class AssetLoader(QObject):
    """Delivers in small batches, since the frame that follows each has to upload it and to make its colliders."""

    loaded = Signal()  # nodes have received assets that they were waiting for
    large_load_finished = Signal()  # the memory that decoding took is now worth handing back
    _arrived = Signal()  # from the loader's thread

    def __init__(self, library: AssetLibrary) -> None:
        super().__init__()
        self.library = library  # all open scenes share it
        self._used_when_idle = asset_memory.used
        self._timer = QTimer(self, singleShot=True, interval=_BATCH_MILLISECONDS)
        self._timer.timeout.connect(self._deliver)
        self._arrived.connect(self._schedule, Qt.ConnectionType.QueuedConnection)
        library.on_loaded = self._arrived.emit
        library.enable_background_loading()
        self._deliver()

    def reload_now(self) -> None:
        """Reloads the assets whose files have changed, and waits for them."""
        self.library.deliver_loaded(wait=True)  # one that is being loaded may have been read before the change
        self.library.reload_changed()
        self.library.deliver_loaded(wait=True)
        self.loaded.emit()

    def close(self) -> None:
        self._timer.stop()
        self.library.close()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _deliver(self) -> None:
        if self.library.deliver_loaded(max_bytes=_BATCH_BYTES):
            self.loaded.emit()
            self._timer.start()
        elif not self.library.is_busy:
            if asset_memory.used > self._used_when_idle + _LARGE_LOAD_BYTES:
                self.large_load_finished.emit()
            self._used_when_idle = asset_memory.used
