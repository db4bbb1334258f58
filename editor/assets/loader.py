"""Loads models and images in the background, and delivers them on the main thread."""

from PySide6.QtCore import QObject, Qt, Signal

from diorama.runtime.assets.library import AssetLibrary


class AssetLoader(QObject):
    loaded = Signal()  # nodes have received assets that they were waiting for
    _arrived = Signal()  # from the loader's thread

    def __init__(self, library: AssetLibrary) -> None:
        super().__init__()
        self.library = library  # all open scenes share it
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        library.on_loaded = self._arrived.emit
        library.enable_background_loading()
        library.deliver_loaded()

    def reload_now(self) -> None:
        """Reloads the assets whose files have changed, and waits for them."""
        self.library.deliver_loaded(wait=True)  # one that is being loaded may have been read before the change
        self.library.reload_changed()
        self.library.deliver_loaded(wait=True)
        self.loaded.emit()

    def close(self) -> None:
        self.library.close()

    def _deliver(self) -> None:
        if self.library.deliver_loaded():
            self.loaded.emit()
