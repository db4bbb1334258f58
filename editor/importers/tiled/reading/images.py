"""Reads a reference to an image, and finds the image's size."""

from pathlib import Path

from diorama.editor.importers.tiled.reading.entry import Entry
from diorama.editor.importers.tiled.reading.model import Image, Size
from diorama.runtime.assets.images import MAX_IMAGE_SIZE, image_size
from diorama.runtime.assets.model import AssetError
from diorama.runtime.scene.files import read_file
from diorama.runtime.scene.problems import SceneError


class ImageReader:
    def __init__(self) -> None:
        self._sizes: dict[Path, Size | None] = {}

    def read(self, owner: Entry) -> Image | None:
        """The file's real size counts, as it does in Tiled. The stated one serves if the file can't be read."""
        stated = owner.integer("imagewidth"), owner.integer("imageheight")
        transparent_color = owner.color("transparentcolor")
        owner.ignore("image format", "image id", "image data")
        if "image data" in owner:
            owner.leave_out("Images that are embedded in the file")
        if not (path := owner.path("image")):
            return None
        if path not in self._sizes:
            self._sizes[path] = _size_of(path, owner)
        size = self._sizes[path] or (min(stated[0], MAX_IMAGE_SIZE), min(stated[1], MAX_IMAGE_SIZE))
        return Image(path, size, transparent_color)


def _size_of(path: Path, owner: Entry) -> Size | None:
    try:
        return image_size(read_file(path))
    except (SceneError, AssetError) as error:
        cause = error.cause if isinstance(error, SceneError) else str(error)
        owner.source.leave_out("Images that can't be read", f"{path.name} ({cause.rstrip('.')})")
        return None
