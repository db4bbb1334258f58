"""How each scene was last exported. This is in the user's settings, so a scene can't choose what saving it writes."""

from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from diorama.editor.edited_scene import EditedScene
from diorama.editor.settings.user_settings import load_json_setting, save_json_setting
from diorama.runtime.export.exporter import ExportOptions

_EXPORTS_KEY = "exports"


class ExportChoice(NamedTuple):
    options: ExportOptions
    on_save: bool = False


class ExportChoices:
    def __init__(self) -> None:
        self._of_unsaved: WeakKeyDictionary[EditedScene, ExportChoice] = WeakKeyDictionary()

    @property
    def last_format(self) -> str:
        """The format that any scene was last exported in, or an empty string."""
        stored = list(load_json_setting(_EXPORTS_KEY).values())
        return str(stored[-1].get("format", "")) if stored and isinstance(stored[-1], dict) else ""

    def of(self, edited_scene: EditedScene) -> ExportChoice | None:
        if edited_scene.document.path and (choice := self._of_unsaved.get(edited_scene)):
            self.remember(edited_scene, choice)  # the scene has been saved since
        if not edited_scene.document.path:
            return self._of_unsaved.get(edited_scene)
        match load_json_setting(_EXPORTS_KEY).get(str(edited_scene.document.path)):
            case {
                "format": str(id),
                "path": str(path),
                "flatten": bool(flatten),
                "bundle": bool(bundle),
                "onSave": bool(on_save),
            }:
                return ExportChoice(ExportOptions(id, Path(path), flatten, bundle), on_save)
        return None

    def remember(self, edited_scene: EditedScene, choice: ExportChoice) -> None:
        if not (scene := edited_scene.document.path):
            self._of_unsaved[edited_scene] = choice
            return
        self._of_unsaved.pop(edited_scene, None)
        others = {key: it for key, it in load_json_setting(_EXPORTS_KEY).items() if key != str(scene)}
        stored = choice.options._asdict() | {"path": str(choice.options.path), "onSave": choice.on_save}
        save_json_setting(_EXPORTS_KEY, others | {str(scene): stored})
