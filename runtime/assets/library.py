"""The cache of assets in use. Each is loaded once, shared, and freed with the last node that holds it."""

import base64
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar
from weakref import WeakSet, WeakValueDictionary

from runtime.assets.companions import companions_of
from runtime.assets.model import AssetError, Content, read_asset
from runtime.scene.files import Stamp, stamp_of
from runtime.scene.urls import is_remote, located

T = TypeVar("T")
Reader = Callable[[Content], T]


class Holder(Protocol):
    def asset_changed(self) -> None: ...


class _Outcome(NamedTuple):
    value: Any
    failure: str
    files: dict[Path, Stamp]


class Asset(Generic[T]):
    """One asset, with its value or its error. It keeps its old value while it reloads."""

    def __init__(self, read: Reader[T], source: Path | str) -> None:
        self.read = read
        self.source = source  # a file, or else a URL
        self.value: T | None = None
        self.failure = ""
        self.files: dict[Path, Stamp] = {}  # each file that it was read from, with its stamp at that time
        self.holders: WeakSet[Holder] = WeakSet()

    @property
    def is_loading(self) -> bool:
        return self.value is None and not self.failure


class Library:
    """Loads and caches assets. Loading is synchronous until `enable_background_loading` is called."""

    def __init__(self) -> None:
        self._assets: WeakValueDictionary[tuple[Reader[Any], Path | str], Asset[Any]] = WeakValueDictionary()
        self._pending: dict[Asset[Any], Future[_Outcome]] = {}
        self._worker: ThreadPoolExecutor | None = None
        self.on_loaded: Callable[[], None] = lambda: None  # called on the worker thread, to ask for `deliver_loaded`

    @property
    def is_busy(self) -> bool:
        return bool(self._pending)

    @property
    def files(self) -> set[Path]:
        return {file for asset in self._assets.values() for file in asset.files}

    def work_in_background(self) -> None:
        self._worker = self._worker or ThreadPoolExecutor(1, "assets")

    def get(self, read: Reader[T], url: str, folder: Path) -> Asset[T]:
        """Returns an asset, and starts loading it if it is new. The caller's reference keeps it loaded."""
        source = located(url, folder) or url
        if (asset := self._assets.get((read, source))) is None:
            asset = self._assets[read, source] = Asset(read, source)
            self._start(asset)
        return asset

    def reload_changed(self) -> None:
        for asset in list(self._assets.values()):
            if asset not in self._pending and any(stamp_of(file) != stamp for file, stamp in asset.files.items()):
                self._start(asset)

    def deliver(self, wait: bool = False) -> bool:
        """Applies finished loads and notifies their listeners. Returns whether there were any."""
        ready = [asset for asset, future in self._pending.items() if wait or future.done()]
        for asset in ready:
            _settle(asset, self._pending.pop(asset).result())
        return bool(ready)

    def hurry(self, asset: Asset[Any]) -> None:
        """Finishes loading an asset now, ahead of the queue."""
        if future := self._pending.pop(asset, None):
            _settle(asset, _load(asset.read, asset.source) if future.cancel() else future.result())

    def close(self) -> None:
        self.on_loaded = lambda: None
        if self._worker:
            self._worker.shutdown(cancel_futures=True)
        self._worker = None
        self._pending = {}

    def _start(self, asset: Asset[Any]) -> None:
        if self._worker:
            self._pending[asset] = self._worker.submit(_load, asset.read, asset.source)
            self._pending[asset].add_done_callback(lambda _: self.on_loaded())
        else:
            _settle(asset, _load(asset.read, asset.source))


def _settle(asset: Asset[Any], result: _Outcome) -> None:
    asset.value, asset.failure, asset.files = result
    for listener in list(asset.holders):
        listener.asset_changed()


def _load(read: Reader[Any], source: Path | str) -> _Outcome:
    """Loads an asset. Its files' stamps are taken first, so that a write during the read is noticed later."""
    files = {file: stamp_of(file) for file in (source, *companions_of(source))} if isinstance(source, Path) else {}
    try:
        return _Outcome(read(_fetch(source)), "", files)
    except AssetError as error:
        return _Outcome(None, str(error), files)


def _fetch(source: Path | str) -> Content:
    if isinstance(source, Path):
        return Content(read_asset(source), source)
    if not source.startswith("data:"):
        remote = "It is not a local file, and Diorama uses no network."
        raise AssetError(remote if is_remote(source) else "This is not a file's name.")
    try:
        return Content(base64.b64decode(source.partition(",")[2]), None)
    except ValueError:
        raise AssetError("Its data is not base64.") from None
