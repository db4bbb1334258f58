"""The cache of assets in use. Each is loaded once, shared, and freed with the last node that holds it."""

import base64
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar
from weakref import WeakSet, WeakValueDictionary

from diorama.runtime.assets.dependencies import dependency_paths
from diorama.runtime.assets.model import AssetContent, AssetError, read_asset
from diorama.runtime.scene.files import FileStamp, file_stamp
from diorama.runtime.scene.urls import is_remote, resolve_url

T = TypeVar("T")
Reader = Callable[[AssetContent], T]


class AssetListener(Protocol):
    def asset_changed(self) -> None: ...


class _LoadResult(NamedTuple):
    value: Any
    error: str
    files: dict[Path, FileStamp]


class Asset(Generic[T]):
    """One asset, with its value or its error. It keeps its old value while it reloads."""

    def __init__(self, read: Reader[T], source: Path | str) -> None:
        self.read = read
        self.source = source  # a file, or else a URL
        self.value: T | None = None
        self.error = ""
        self.files: dict[Path, FileStamp] = {}  # each file that it was read from, with its stamp at that time
        self.listeners: WeakSet[AssetListener] = WeakSet()

    @property
    def is_loading(self) -> bool:
        return self.value is None and not self.error


class AssetLibrary:
    """Loads and caches assets. Loading is synchronous until `enable_background_loading` is called."""

    def __init__(self) -> None:
        self._assets: WeakValueDictionary[tuple[Reader[Any], Path | str], Asset[Any]] = WeakValueDictionary()
        self._pending: dict[Asset[Any], Future[_LoadResult]] = {}
        self._worker: ThreadPoolExecutor | None = None
        self.on_loaded: Callable[[], None] = lambda: None  # called on the worker thread, to ask for `deliver_loaded`

    @property
    def is_busy(self) -> bool:
        return bool(self._pending)

    @property
    def files(self) -> set[Path]:
        return {file for asset in self._assets.values() for file in asset.files}

    def enable_background_loading(self) -> None:
        self._worker = self._worker or ThreadPoolExecutor(1, "assets")

    def get(self, read: Reader[T], url: str, folder: Path) -> Asset[T]:
        """Returns an asset, and starts loading it if it is new. The caller's reference keeps it loaded."""
        source = resolve_url(url, folder) or url
        if (asset := self._assets.get((read, source))) is None:
            asset = self._assets[read, source] = Asset(read, source)
            self._start_loading(asset)
        return asset

    def reload_changed(self) -> None:
        for asset in list(self._assets.values()):
            if asset not in self._pending and any(file_stamp(file) != stamp for file, stamp in asset.files.items()):
                self._start_loading(asset)

    def deliver_loaded(self, wait: bool = False) -> bool:
        """Applies finished loads and notifies their listeners. Returns whether there were any."""
        ready = [asset for asset, future in self._pending.items() if wait or future.done()]
        for asset in ready:
            _apply_result(asset, self._pending.pop(asset).result())
        return bool(ready)

    def load_now(self, asset: Asset[Any]) -> None:
        """Finishes loading an asset now, ahead of the queue."""
        if future := self._pending.pop(asset, None):
            _apply_result(asset, _load(asset.read, asset.source) if future.cancel() else future.result())

    def close(self) -> None:
        self.on_loaded = lambda: None
        if self._worker:
            self._worker.shutdown(cancel_futures=True)
        self._worker = None
        self._pending = {}

    def _start_loading(self, asset: Asset[Any]) -> None:
        if self._worker:
            self._pending[asset] = self._worker.submit(_load, asset.read, asset.source)
            self._pending[asset].add_done_callback(lambda _: self.on_loaded())
        else:
            _apply_result(asset, _load(asset.read, asset.source))


def _apply_result(asset: Asset[Any], result: _LoadResult) -> None:
    asset.value, asset.error, asset.files = result
    for listener in list(asset.listeners):
        listener.asset_changed()


def _load(read: Reader[Any], source: Path | str) -> _LoadResult:
    """Loads an asset. Its files' stamps are taken first, so that a write during the read is noticed later."""
    files = {file: file_stamp(file) for file in (source, *dependency_paths(source))} if isinstance(source, Path) else {}
    try:
        return _LoadResult(read(fetch_asset(source)), "", files)
    except AssetError as error:
        return _LoadResult(None, str(error), files)


def fetch_asset(source: Path | str) -> AssetContent:
    if isinstance(source, Path):
        return AssetContent(read_asset(source), source)
    if not source.startswith("data:"):
        remote = "It is not a local file, and Diorama uses no network."
        raise AssetError(remote if is_remote(source) else "This is not a file's name.")
    try:
        return AssetContent(base64.b64decode(source.partition(",")[2]), None)
    except ValueError:
        raise AssetError("Its data is not base64.") from None
