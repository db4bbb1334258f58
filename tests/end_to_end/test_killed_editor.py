"""Kills editors in the middle of saving. DIORAMA_SEEDS sets how many tens."""

import os
import random
import subprocess
import sys
import time

import pytest

from diorama import resources
from diorama.editor.persistence.recovery_store import RecoveryStore
from diorama.runtime.assets.library import AssetLibrary
from diorama.runtime.scene.scene_file import SceneFile
from tests.support.scenes import node, scene, write
from tests.support.systems import needs_posix

NODES = 300


# It loads once, and forks an editor for each line that it is given. That counts up in the scene's name,
# saves and autosaves by turns, and prints each count that it has been told is safe.
EDITORS = """
import itertools, os, sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
import diorama.runtime.physics.bullet.backend
from diorama.editor.document.changes import SCENE_HANDLE
from diorama.editor.persistence.autosave import Autosaver
from diorama.editor.session import Session
from diorama.editor.edited_scene import EditedScene

for line in sys.stdin:
    if os.fork():
        os.wait()
        print("dead", flush=True)
        continue
    application = QApplication(["", "-platform", "offscreen"])
    application.setOrganizationName("Diorama")
    application.setApplicationName(sys.argv[1])
    edited_scene = EditedScene.open(path := Path(line.strip()))
    session = Session(edited_scene)
    autosaver = Autosaver(session.scenes, session.play_mode, session.messages)
    print(os.getpid(), flush=True)
    for count in itertools.count(1):
        with edited_scene.document.begin("Count") as transaction:
            transaction.set(SCENE_HANDLE, ("name",), str(count))
        autosaver.save_now() if count % 3 else edited_scene.save(path)
        os.write(1, b"%d\\n" % count)
"""


@needs_posix
@pytest.mark.parametrize("ten", range(int(os.environ.get("DIORAMA_SEEDS", 1))))
def test_a_killed_editor_leaves_a_whole_file_and_its_latest_work(themed, qapp, tmp_path, monkeypatch, ten):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    luck, command = random.Random(ten), [sys.executable, "-c", EDITORS, qapp.applicationName()]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": resources.ROOT.parent}
    with subprocess.Popen(command, **pipes) as editors:
        for _ in range(10):
            path = write(tmp_path / "a.scene.json", scene(*(node(f"N{it}", "Node3D") for it in range(NODES)), name="0"))
            print(path, file=editors.stdin, flush=True)
            editor, first = int(editors.stdout.readline()), editors.stdout.readline()
            time.sleep(luck.uniform(0, 0.08))
            os.kill(editor, 9)
            safe = int([first, *iter(editors.stdout.readline, "dead\n")][-1])
            recovery = RecoveryStore()
            copies = list(recovery.abandoned_copies())
            offered = [copy.open(AssetLibrary()) for copy in copies]
            found = [SceneFile.read(path).data, *(it.document.file.data for it in offered)]
            assert all(len(it["root"]["children"]) == NODES for it in found)
            assert max(int(it["name"]) for it in found) >= safe
            for copy, edited_scene in zip(copies, offered, strict=True):
                assert edited_scene.document.path == path
                edited_scene.close()
                copy.discard()
            recovery.close()
