"""A node's reference to the asset file that one of its props names."""

from pathlib import Path
from typing import Generic, TypeVar

from diorama.runtime.assets.library import Asset, Reader
from diorama.runtime.assets.model import ImageData
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.problems import excerpt
from diorama.runtime.scene.urls import is_local_url, url_rebaser

T = TypeVar("T")


def asset_location(node: Node, prop: str, text: str = "") -> tuple[str, Path] | None:
    """Returns the URL that a prop names, and the folder of the scene that set the prop.

    If `text` is given, it is used in place of the prop's value.
    """
    text = text or node.get(prop)
    scope = node.prop_layer_of(prop).scope
    url = scope.settings["assets"].get(text[1:], {"url": ""})["url"] if text.startswith("$") else text
    return (url, scope.file.folder) if url else None


def url_from_scene(node: Node, prop: str) -> str:
    """Returns what names a prop's file in the open scene, wherever the prop itself is written."""
    url, folder = asset_location(node, prop) or ("", Path())
    return url_rebaser(folder, node.tree.scope.file.folder)(url) if is_local_url(url) else url


class AssetRef(Generic[T]):
    def __init__(self, node: Node, prop: str, read: Reader[T], text: str = "") -> None:
        """`text` is the entry that names the file, if the prop is a list."""
        self._text = text
        self._node = node
        self._prop = prop
        self._read = read
        self._location: tuple[str, Path] | None = None
        self._asset: Asset[T] | None = None

    @property
    def asset(self) -> Asset[T] | None:
        if (location := asset_location(self._node, self._prop, self._text)) != self._location:
            if self._asset:
                self._asset.listeners.discard(self)
            self._location = location
            self._asset = self._node.tree.assets.get(self._read, *location) if location else None
            if self._asset:
                self._asset.listeners.add(self)
        return self._asset

    @property
    def value(self) -> T | None:
        return asset.value if (asset := self.asset) else None

    @property
    def is_loading(self) -> bool:
        return (asset := self.asset) is not None and asset.is_loading

    @property
    def name(self) -> str:
        return excerpt(self._location[0] if self.asset and self._location else "", 80)

    @property
    def load_warning(self) -> str:
        asset = self.asset
        if asset and isinstance(asset.value, ImageData) and asset.value.warnings:
            return f"{self.name} does not look quite as it does in its own editor. {' '.join(asset.value.warnings)}"
        return f"A placeholder stands in for {self.name}. {asset.error}" if asset and asset.error else ""

    def wait_until_loaded(self) -> None:
        if asset := self.asset:
            self._node.tree.assets.load_now(asset)

    def asset_changed(self) -> None:
        if self._node in self._node.tree:
            self._node.tree.notify_changed(self._node, self._prop)
