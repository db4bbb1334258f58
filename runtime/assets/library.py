"""The cache of assets in use. Each is loaded once, shared, and freed with the last node that holds it."""

import base64
import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar
from weakref import WeakSet, WeakValueDictionary

from diorama.runtime.assets.dependencies import dependency_paths
from diorama.runtime.assets.memory import Tally, asset_memory
from diorama.runtime.assets.model import AssetContent, AssetError, read_asset
from diorama.runtime.scene.files import FileStamp, file_stamp
from diorama.runtime.scene.urls import resolve_url, why_unresolved

T = TypeVar("T")
Reader = Callable[[AssetContent], T]

_WORKERS = 2  # images are decoded without Python's lock, but each worker holds one at its full size
_MAX_PAUSE_SECONDS = 0.25
_MIN_DELIVERED_BYTES = 100_000  # stands for the work of delivering any asset, however small


class AssetListener(Protocol):
    def asset_changed(self) -> None: ...


class _LoadResult(NamedTuple):
    value: Any
    error: str
    files: dict[Path, FileStamp]
    memory: Tally


class Asset(Generic[T]):
    """One asset, with its value or its error. It keeps its old value while it reloads."""

    def __init__(self, read: Reader[T], source: Path | str) -> None:
        self.read = read
        self.source = source  # a file, or else a URL
        self.value: T | None = None
        self.error = ""
        self.files: dict[Path, FileStamp] = {}  # each file that it was read from, with its stamp at that time
        self.refused_bytes = math.inf  # the least that it, or one of its images, found no memory for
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
        self._may_load = threading.Event()
        self._may_load.set()
        self.on_loaded: Callable[[], None] = lambda: None  # called on the worker thread, to ask for `deliver_loaded`

    @property
    def is_busy(self) -> bool:
        return bool(self._pending)

    @property
    def files(self) -> set[Path]:
        return {file for asset in self._assets.values() for file in asset.files}

    def enable_background_loading(self) -> None:
        self._worker = self._worker or ThreadPoolExecutor(_WORKERS, "assets")

    def get(self, read: Reader[T], url: str, folder: Path) -> Asset[T]:
        """Returns an asset, and starts loading it if it is new. The caller's reference keeps it loaded."""
        source = resolve_url(url, folder) or url
        if (asset := self._assets.get((read, source))) is None:
            asset = self._assets[read, source] = Asset(read, source)
            self._start_loading(asset)
        return asset

    def reload_changed(self) -> None:
        """Also reloads the assets that were refused for lack of memory, if there is room for them now."""
        # This is asked first, since the list below would keep the assets of closed scenes from being freed.
        has_room = asset_memory.has_room_for(min((it.refused_bytes for it in self._assets.values()), default=math.inf))
        for asset in [it for it in self._assets.values() if it not in self._pending]:
            has_changed = any(file_stamp(file) != stamp for file, stamp in asset.files.items())
            if has_changed or (has_room and asset_memory.has_room_for(asset.refused_bytes)):
                self._start_loading(asset)

    def deliver_loaded(self, wait: bool = False, max_bytes: float = math.inf) -> bool:
        """Applies finished loads and notifies their listeners. Returns whether there were any.

        It stops once the assets that it has delivered take `max_bytes` of memory.
        """
        ready = [asset for asset, future in self._pending.items() if wait or future.done()]
        for asset in ready:
            if max_bytes > 0 and (future := self._pending.pop(asset, None)):  # a listener may have finished it
                _apply_result(asset, result := future.result())
                max_bytes -= max(result.memory.reserved, _MIN_DELIVERED_BYTES)
        return bool(ready)

    def load_now(self, asset: Asset[Any]) -> None:
        """Finishes loading an asset now, ahead of the queue."""
        if future := self._pending.pop(asset, None):
            _apply_result(asset, _load(asset.read, asset.source) if future.cancel() else future.result())

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Holds back new loads for a short while each.

        Every call to OpenGL or to the file system gives up Python's lock, and then waits while a worker holds it.
        """
        is_outermost = self._may_load.is_set()
        self._may_load.clear()
        try:
            yield
        finally:
            if is_outermost:
                self._may_load.set()

    def close(self) -> None:
        self.on_loaded = lambda: None
        if self._worker:
            self._worker.shutdown(cancel_futures=True)
        self._worker = None
        self._pending = {}

    def _start_loading(self, asset: Asset[Any]) -> None:
        if self._worker:
            self._pending[asset] = self._worker.submit(self._load_in_turn, asset.read, asset.source)
            self._pending[asset].add_done_callback(lambda _: self.on_loaded())
        else:
            _apply_result(asset, _load(asset.read, asset.source))

    def _load_in_turn(self, read: Reader[Any], source: Path | str) -> _LoadResult:
        self._may_load.wait(_MAX_PAUSE_SECONDS)
        return _load(read, source)


def _apply_result(asset: Asset[Any], result: _LoadResult) -> None:
    if asset_memory.has_room_for(result.memory.refused):  # a closed scene may have held it
        result = _load(asset.read, asset.source)
    asset.value, asset.error, asset.files = result.value, result.error, result.files
    asset.refused_bytes = result.memory.refused
    for listener in list(asset.listeners):
        listener.asset_changed()


def _load(read: Reader[Any], source: Path | str) -> _LoadResult:
    """Loads an asset. Its files' stamps are taken first, so that a write during the read is noticed later."""
    files = {file: file_stamp(file) for file in (source, *dependency_paths(source))} if isinstance(source, Path) else {}
    with asset_memory.tally() as memory:
        try:
            return _LoadResult(read(fetch_asset(source)), "", files, memory)
        except AssetError as error:
            return _LoadResult(None, str(error), files, memory)


def fetch_asset(source: Path | str) -> AssetContent:
    if isinstance(source, Path):
        return AssetContent(read_asset(source), source)
    if not source.startswith("data:"):
        raise AssetError(why_unresolved(source))
    try:
        return AssetContent(base64.b64decode(source.partition(",")[2]), None)
    except ValueError:
        raise AssetError("Its data is not base64.") from None
