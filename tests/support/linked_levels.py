"""Small games whose levels lead to each other, and a way to see where a level leads when it is played."""

import textwrap

from diorama.runtime.game import Game
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.gameplay import behavior_node, signal_connection
from tests.support.scenes import node, scene, write

DOOR_SCRIPT = """
    import diorama

    class Door(diorama.Behavior):
        level = diorama.ScenePath("Where it leads.")
        sign = diorama.FilePath("What its sign says.", [".txt"])
        note = diorama.Text("", "Any text.")

        def ready(self, game):
            self.game = game

        @diorama.handler("open")
        def open(self):
            self.game.change_scene(self.level)

        @diorama.handler("openTo", diorama.Number(0, "delay"), diorama.ScenePath("the level"))
        def open_to(self, delay, level):
            self.game.change_scene(level)

    class Portal(diorama.Node3D):
        level = diorama.ScenePath("Where it leads.")

        def ready(self, game):
            self.game = game

        @diorama.handler("open")
        def open(self):
            self.game.change_scene(self.level)
"""


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write_door_script(folder):
    (folder / "behaviors").mkdir(parents=True, exist_ok=True)
    (folder / "behaviors/door.py").write_text(textwrap.dedent(DOOR_SCRIPT))


def instance(name, url, **keys):
    return {"name": name, "instance": url, **keys}


def flow(**props):
    return behavior_node("Exit", "GameFlow", **props)


def exit_wire(receiver, handler="changeScene", *args):
    """The connection that `next_level` sets off."""
    return signal_connection("%Go", "timeout", receiver, handler, **({"args": list(args)} if args else {}))


def level(*children, wires=(), **header):
    return scene(node("Go", "Timer"), *children, connections=list(wires), **header)


def _prefab(root, *wires):
    return scene(connections=list(wires)) | {"root": root}


_TWO, _UP = "more/two.scene.json", "../more/two.scene.json"
_PART = instance("Part", "parts/part.scene.json")
_GO = node("Go", "Timer")

# Each way for a level to lead to another: the level, and its prefabs by name.
LAYOUTS = {
    "prop": (level(node("Part", "Node3D", flow(nextScene=_TWO)), wires=[exit_wire("Part/Exit")]), {}),
    "prop of the branch's root": (level(flow(nextScene=_TWO) | {"name": "Part"}, wires=[exit_wire("Part")]), {}),
    "argument": (level(node("Part", "Node3D", flow()), wires=[exit_wire("Part/Exit", "changeScene", _TWO)]), {}),
    "argument inside the branch": (
        scene(node("Part", "Node3D", _GO, flow()), connections=[exit_wire("Part/Exit", "changeScene", _TWO)]),
        {},
    ),
    "prop in a prefab": (
        level(_PART, wires=[exit_wire("Part/Exit")]),
        {"part": _prefab(node("Part", "Node3D", flow(nextScene=_UP)))},
    ),
    "argument in a prefab": (
        scene(_PART),
        {"part": _prefab(node("Part", "Node3D", _GO, flow()), exit_wire("Exit", "changeScene", _UP))},
    ),
    "argument for a prefab's flow": (
        level(_PART, wires=[exit_wire("Part/Exit", "changeScene", _UP)]),
        {"part": _prefab(node("Part", "Node3D", flow()))},
    ),
    "script's prop": (
        level(
            node("Part", "Node3D", behavior_node("Exit", "Door", level=_TWO)), wires=[exit_wire("Part/Exit", "open")]
        ),
        {},
    ),
    "script's argument": (
        level(node("Part", "Node3D", behavior_node("Exit", "Door")), wires=[exit_wire("Part/Exit", "openTo", 1, _TWO)]),
        {},
    ),
    "script's prop on a prefab's root": (
        level(_PART, wires=[exit_wire("Part", "open")]),
        {"part": _prefab(behavior_node("Part", "Door", level=_UP))},
    ),
    "override of a script's type": (
        level(_PART | {"overrides": {"level": _TWO}}, wires=[exit_wire("Part", "open")]),
        {"part": _prefab(node("Part", "Portal"))},
    ),
    "inner override of a script's type": (
        level(_PART | {"innerOverrides": {"Exit": {"level": _TWO}}}, wires=[exit_wire("Part/Exit", "open")]),
        {"part": _prefab(node("Part", "Node3D", node("Exit", "Portal", level="elsewhere.json")))},
    ),
    "prop of a nested prefab's root": (
        level(_PART, wires=[exit_wire("Part/Exit")]),
        {
            "part": _prefab(node("Part", "Node3D", instance("Exit", "deep/flow.scene.json"))),
            "deep/flow": _prefab(flow(nextScene=_UP)),
        },
    ),
}


def write_game(folder, layout):
    """Writes a game whose first level leads to the level named Two, and returns the first level's path."""
    first, prefabs = LAYOUTS[layout] if isinstance(layout, str) else layout
    for name, prefab in prefabs.items():
        write(folder / f"parts/{name}.scene.json", prefab)
    write(folder / _TWO, scene(name="Two"))
    write_door_script(folder)
    return write(folder / "one.scene.json", first)


def next_level(path, scripts=None):
    """Plays a level, sets off its exit, and returns the file that the game goes on in."""
    with Game(open_tree(path, scripts)) as game:
        game.tick()
        game.tree.find("%Go").emit("timeout")
        game.tick()
        return game.tree.scope.file.path
