"""The editor's first frame waits for no module that only a command, a dialog or another kind of scene needs."""

import importlib.util
import json
import os
import subprocess
import sys

from tests.support.scenes import box, mesh, node, scene, write

LAUNCH = """
import json, os, sys
from pathlib import Path
from diorama import cli
from diorama.panels.app import launch

def report():
    print(json.dumps(list(sys.modules)), flush=True)
    os._exit(0)

launch._warm_up = lambda window: None  # on a busy machine, its turn may come before the first frame
window = launch.open_window(Path(sys.argv[1]))
window.viewport.frameSwapped.connect(report)
launch.QApplication.exec()
"""
LIBRARIES = """
    DracoPy importlib.metadata manifold3d miniaudio OpenGL.GL packaging pymunk pyqtgraph qtawesome qtpy scipy sdl2
    soundfile vhacdx
"""
OWN_MODULES = """
    editor.build_game editor.explore.search editor.importers.ldtk editor.importers.tiled.reading
    panels.animation.panel panels.dialogs.connection panels.dialogs.region panels.dialogs.repeat panels.export.dialog
    panels.plugins panels.replay.plots panels.sprite_frames panels.tile_sets.window
    runtime.export.gltf runtime.export.godot runtime.level.resolve runtime.loaders.level_source
"""


def test_the_first_frame_comes_before_these_modules_are_imported(tmp_path):
    path = write(tmp_path / "a.scene.json", scene(node("Crate", "StaticBody3D", mesh(), collider=box(1, 1, 1))))
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", LAUNCH, path], env=environment))
    assert "diorama.runtime.render.renderer" in loaded
    own = [f"diorama.{it}" for it in OWN_MODULES.split()]
    assert all(map(importlib.util.find_spec, own))  # or a module that is renamed would pass unseen
    assert not set(loaded).intersection([*LIBRARIES.split(), *own])
