"""What a plug-in's importer writes to."""

import re
from pathlib import Path
from typing import Any

from diorama.editor.importers.plan import ImportPlan
from diorama.editor.plugins.api.sealed import Sealed
from diorama.editor.plugins.props import to_json
from diorama.runtime.export.left_out import LEFT_OUT
from diorama.runtime.scene.json_text import TextStyle, serialize
from diorama.runtime.scene.scene_file import FORMAT, SUFFIX, SceneFile, scene_stem


class ImportOutput(Sealed):
    """Gathers an import's files. The editor writes them afterwards, once it has checked what they would replace.

    They all go into the folder of `path`. A further file gets a number if its name is taken, so use the name that is
    returned.
    """

    __slots__ = ("_plan",)

    def __init__(self, plan: ImportPlan) -> None:
        self._plan = plan

    @property
    def path(self) -> Path:
        """The scene that the user chose."""
        return self._plan.destination

    def write_scene(self, scene: dict[str, Any], name: str = "") -> str:
        """Adds the scene that the user chose, or else a prefab or level called `name`. Returns the file's name.

        `scene` is the [JSON of a scene](format.md), in which `format` and `type` are filled in.
        """
        data = {"format": FORMAT, "type": "scene"} | to_json(dict(scene), "A scene")
        content = serialize(SceneFile.checked(data, TextStyle(), self.path).data, TextStyle())
        if name:
            return self._plan.add_shared(scene_stem(name), SUFFIX, content)
        self._plan.set_content(self.path, content)
        return self.path.name

    def write(self, content: str | bytes, name: str) -> str:
        """Adds any other file, such as `ground.tileset.json` or `sheet.png`. Returns the file's name."""
        if not isinstance(content, str | bytes):
            raise TypeError(f"'content' must be text or bytes, not {type(content).__name__}.")
        if not (parts := re.fullmatch(r"(.+?)((?:\.\w{1,20}){1,3})", name, re.ASCII)):
            raise ValueError(f"'name' must be a file's name with a suffix, which {name!r} is not.")
        return self._plan.add_shared(parts[1], parts[2], content.encode() if isinstance(content, str) else content)

    def url_of(self, file: str | Path) -> str:
        """Returns the path by which the new scenes name a file. `file` may start from the imported file's folder."""
        return self._plan.url_of(self._plan.source.parent / file)

    def leave_out(self, message: str, path: str = "") -> None:
        """Tells the user of something that the scene lacks. `path` is that of the node, if there is one."""
        self._plan.warn(LEFT_OUT, str(message), str(path))
