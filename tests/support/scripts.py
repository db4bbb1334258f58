"""Plays a scene with a user's scripts."""

import textwrap

from diorama.runtime.game import Game
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.scenes import write


def write_project(folder, data, source):
    (folder / "behaviors").mkdir(exist_ok=True)
    (folder / "behaviors" / "mine.py").write_text("import diorama\n" + textwrap.dedent(source))
    return write(folder / "a.scene.json", data)


def scripted_game(folder, data, source):
    return Game(open_tree(write_project(folder, data, source), folder))
