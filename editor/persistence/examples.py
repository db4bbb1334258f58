"""The example scenes that come with the editor."""

import shutil
from importlib.resources import as_file
from pathlib import Path

from diorama import resources
from diorama.editor.settings.user_settings import data_folder
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.scene_file import SUFFIX

EXAMPLES = {
    "sky_steps": "Sky Steps (3D)",
    "cottage": "Cottage (3D)",
    "sunset_keep": "Sunset Keep (3D)",
    "lantern_hollow": "Lantern Hollow (2D)",
    "meadow_run": "Meadow Run (2D)",
    "drawbridge": "Drawbridge (2D)",
    "island": "Island (3D)",
    "courtyard": "Courtyard (3D)",
    "contraption": "Contraption (3D)",
    "test_track": "Test Track (3D)",
    "night_hills": "Night Hills (2D)",
}


def user_copy_of(name: str) -> Path | None:
    """Returns the user's copy of an example that has a folder of files, or None for any other example.

    The folder is copied only once, so what the user saves there is kept.
    """
    if not (source := resources.ROOT / "examples" / name).is_dir():
        return None
    scene = data_folder() / "examples" / name / (name + SUFFIX)
    if not scene.exists():
        try:
            with as_file(source.joinpath(scene.name)) as original:
                shutil.copytree(original.parent, scene.parent, copy_function=_copy_if_missing, dirs_exist_ok=True)
        except OSError as error:
            raise SceneError.in_file(scene, "unwritable", f"The example could not be copied there: {error}") from None
    return scene


def _copy_if_missing(source: str, target: str) -> None:
    if not Path(target).exists():
        shutil.copyfile(source, target)
