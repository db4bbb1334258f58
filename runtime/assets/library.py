"""A project's models, by where they come from."""

import base64
from pathlib import Path
from weakref import WeakValueDictionary

from runtime.assets.model import AssetError, Model, read_asset
from runtime.scene.scene_file import is_remote


class Library:
    def __init__(self) -> None:
        self._models: WeakValueDictionary[tuple[Path, str], Model] = WeakValueDictionary()
        self._failures: dict[tuple[Path, str], str] = {}

    def model(self, url: str, folder: Path) -> Model:
        """The caller's reference keeps it loaded. Raises AssetError."""
        key = (folder, url)
        if key in self._failures:
            raise AssetError(self._failures[key])
        if (model := self._models.get(key)) is None:
            content, home = _fetch(url, folder)
            from runtime.assets.gltf import read_model  # trimesh is slow to import

            try:
                model = self._models[key] = read_model(content, home)
            except AssetError as error:
                self._failures[key] = str(error)
                raise
        return model


def _fetch(url: str, folder: Path) -> tuple[bytes, Path | None]:
    """The file's content, and the folder that it is in."""
    if url.startswith("data:"):
        try:
            return base64.b64decode(url.partition(",")[2]), None
        except ValueError:
            raise AssetError("Its data is not base64.") from None
    if is_remote(url):
        raise AssetError("It is not a local file, and Diorama uses no network.")
    return read_asset(folder / url), (folder / url).parent
