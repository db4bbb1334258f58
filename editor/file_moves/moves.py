"""Files and folders that get new paths, and what that does to the URLs which name them."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from diorama.editor.document.scene_access import EditError
from diorama.runtime.assets.dependencies import json_asset_urls
from diorama.runtime.scene.files import is_device_name
from diorama.runtime.scene.json_address import with_value
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import resolve_url, url_of
from diorama.runtime.tree.files.uses import FileUse

_FORBIDDEN_CHARACTERS = '/\\:*?"<>|'  # on Windows, where the project may be opened too


class Moves:
    def __init__(self, destinations: Mapping[Path, Path]) -> None:
        """Leaves out what would stay where it is, and what already moves with its folder."""
        pairs = {real_place(source): real_place(destination) for source, destination in destinations.items()}
        self.destinations = {
            source: destination
            for source, destination in pairs.items()
            if str(source) != str(destination) and pairs.keys().isdisjoint(source.parents)
        }
        self._new_urls: dict[tuple[str, Path], str] = {}  # since a scene may name one file thousands of times

    @classmethod
    def renaming(cls, source: Path, name: str) -> "Moves":
        """Raises EditError."""
        check_name(name)
        return cls({source: source.with_name(name)})

    @classmethod
    def into(cls, folder: Path, sources: Iterable[Path]) -> "Moves":
        return cls({source: folder / source.name for source in sources})

    @property
    def is_rename(self) -> bool:
        return all(source.parent == destination.parent for source, destination in self.destinations.items())

    @property
    def label(self) -> str:
        """The name of the undo step, such as "Rename coin.glb"."""
        names = [it.name for it in self.destinations]
        return f"{'Rename' if self.is_rename else 'Move'} {names[0] if len(names) == 1 else f'{len(names):,} Files'}"

    def reversed(self) -> "Moves":
        return Moves({destination: source for source, destination in self.destinations.items()})

    def check(self) -> None:
        """Raises EditError if a move is impossible, or would replace a file."""
        taken = set()
        for source, destination in self.destinations.items():
            if not os.path.lexists(source):
                raise EditError(f"{source.name} is no longer in {source.parent}.")
            if source in destination.parents:
                raise EditError(f"The folder {source.name} can't be moved into itself.")
            if source.is_symlink() and source.parent != destination.parent:
                raise EditError(f"{source.name} is a link, which might lead nowhere from another folder.")
            if destination in taken or would_replace(source, destination):
                raise EditError(f"There is already a {destination.name} in {destination.parent}.")
            taken.add(destination)

    def new_path(self, path: Path) -> Path:
        """Returns where a file will be. A file that does not move keeps the path that was given."""
        place = real_place(path)
        moved = self._moved(place)
        return path if moved is place else moved

    def new_url(self, url: str, holder: Path) -> str:
        """Returns the URL that will lead to the same file, for one that is relative to the file `holder`."""
        if (url, holder) not in self._new_urls:
            self._new_urls[url, holder] = self._work_out_url(url, holder)
        return self._new_urls[url, holder]

    def url_for(self, use: FileUse) -> str:
        return self.new_url(use.url, use.relative_to.path)

    def with_new_asset_urls(self, holder: Path, data: Json) -> Json:
        """Returns the new JSON of a material, a tile set or a project. That is `data` itself if no URL changes."""
        for address, url in list(json_asset_urls(data)):
            if (new_url := self.new_url(url, holder)) != url:
                data = with_value(data, address, new_url)
        return data

    def _work_out_url(self, url: str, holder: Path) -> str:
        folder = real_place(holder).parent
        new_folder = self._moved(folder / holder.name).parent
        if (real := resolve_url(url, folder)) is None:
            return url
        written = url.replace("\\", "/")
        target = self._moved(named := Path(os.path.normpath(folder / written)))
        if target is named and (moved := self._moved(real)) is not real:  # it is reached through a link
            target = moved
        if os.path.normpath(new_folder / written) == str(target):
            return url
        if Path(written).is_absolute():
            return target.as_posix()
        new = url_of(target, new_folder)
        keeps_dot = written.startswith("./") and not new.startswith("../")
        return f"./{new}" if keeps_dot or new.startswith("$") else new  # $name would be a key of the scene's assets

    def _moved(self, place: Path) -> Path:
        source = next((it for it in (place, *place.parents) if it in self.destinations), None)
        return self.destinations[source] / place.relative_to(source) if source else place


def real_place(path: Path) -> Path:
    """Follows the links in a path's folders, but not one that the path itself names."""
    return Path(os.path.realpath(path.parent)) / path.name


def would_replace(source: Path, destination: Path) -> bool:
    """A file system that ignores case finds a file under its new name too, when only the case changes."""
    if not os.path.lexists(destination):
        return False
    changes_case = str(source).casefold() == str(destination).casefold()
    return not changes_case or any(it.name == destination.name for it in destination.parent.iterdir())


def check_name(name: str) -> None:
    """Raises EditError unless a file or a folder can have this name on every system."""
    if not name.strip():
        raise EditError("The name is empty.")
    if name.startswith("."):
        raise EditError("A name that starts with a dot would hide the file.")
    if name.endswith((".", " ")):
        raise EditError("A name can't end with a dot or a space.")
    if is_device_name(name):
        raise EditError(f"Windows keeps the name {name.partition('.')[0]} for a device.")
    if not name.isprintable() or not set(name).isdisjoint(_FORBIDDEN_CHARACTERS):
        raise EditError(f"A name can't hold control characters, or any of {' '.join(_FORBIDDEN_CHARACTERS)}")
