"""Helpers that write scenes briefly, and open or play them."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from diorama.runtime.input.events import ActionEvent
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.tree.loading.builder import TreeBuilder

ACTIONS = {
    "move": {"type": "vector2", "keys": {"up": ["KeyW"], "down": ["KeyS"], "left": ["KeyA"], "right": ["KeyD"]}},
    "jump": {"type": "button", "keys": ["Space"]},
    "sprint": {"type": "button", "keys": ["ShiftLeft"]},
    "dash": {"type": "button", "keys": ["KeyX"]},
    "brake": {"type": "button", "keys": ["KeyB"]},
    "pause": {"type": "button", "keys": ["Escape"]},
}
CORPUS_SCENES = [
    "arena/game",
    "arena/cover",
    "arena/pillar",
    "freeview/game",
    "sideview/game",
    "stage/game",
    "village/village",
]


def corpus(name):
    return corpus_folder() / "incanto" / f"{name}.scene.json"


def corpus_folder():
    if "DIORAMA_CORPUS" not in os.environ:
        pytest.skip("DIORAMA_CORPUS is not set")
    return Path(os.environ["DIORAMA_CORPUS"])


def node(name, node_type, /, *children, groups=None, script=None, **props):
    parts = {"groups": groups, "props": props, "script": script, "children": list(children)}
    return {"name": name, "type": node_type} | {key: value for key, value in parts.items() if value}


def scene(*children, dimension=3, **header):
    root = node("Level", f"Node{dimension}D", *children)
    return {"format": 1, "type": "scene", "dimension": f"{dimension}d", "input": ACTIONS, **header, "root": root}


def box(*size, **keys):
    return {"shape": "box" if len(size) == 3 else "rect", "size": list(size), **keys}


def mesh(name="Mesh", **props):
    return node(name, "MeshInstance3D", **props)


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data, indent=2) + "\n")
    return path


def as_file(data):
    return SceneFile(json.loads(json.dumps(data)), Path("test.scene.json"))


def build(data):
    return TreeBuilder(as_file(data)).tree


def advance(game, steps, **actions):
    for name, value in actions.items():
        game.input.send(ActionEvent(name, value))
    for _ in range(steps):
        game.tick()


def walk_to(game, x, z, steps=600):
    """Steers the 3D player by its stick until it is there or out of steps. Returns where it stops."""
    player = game.tree.find("Player")
    for _ in range(steps):
        offset = np.subtract((x, z), player.position[::2])
        if np.linalg.norm(offset) < 0.1:
            break
        advance(game, 1, move=tuple((offset / max(np.linalg.norm(offset), 0.5)).tolist()))
    advance(game, 20, move=(0, 0))
    return player.position


def change(edited_scene, path, prop, value):
    gesture = edited_scene.edit([edited_scene.tree.find(path)], ("props", prop), "Change")
    gesture.update(value)
    gesture.commit()


class Space:
    """Lets one test serve both 2D and 3D, by converting from metres with y up."""

    def __init__(self, dimension):
        self.dimension = dimension
        self.metre = 1 if dimension == 3 else 100
        self.gravity = 9.81 if dimension == 3 else 9.8

    def vector(self, x, y):
        return [x, y, 0] if self.dimension == 3 else [100 * x, -100 * y]

    def read(self, vector):
        return np.array(vector[:2]) * ((1, 1) if self.dimension == 3 else (0.01, -0.01))

    def where(self, body):
        return self.read(body.rigid_pose)

    def turn(self, degrees):
        """Returns the rotation prop for an anticlockwise turn."""
        return [0, 0, degrees] if self.dimension == 3 else -degrees

    def box(self, width, height, **keys):
        return box(width, height, 4, **keys) if self.dimension == 3 else box(100 * width, 100 * height, **keys)

    def ball(self, radius):
        return {"shape": "sphere" if self.dimension == 3 else "circle", "radius": radius * self.metre}

    def capsule(self, radius, height):
        return {"shape": "capsule", "radius": radius * self.metre, "height": height * self.metre}

    def body(self, name, kind, at, collider, *children, **props):
        return node(name, f"{kind}{self.dimension}D", *children, position=self.vector(*at), collider=collider, **props)

    def block(self, name, at, size, **props):
        return self.body(name, "StaticBody", at, self.box(*size), **props)

    def floor(self, **props):
        return self.block("Floor", (0, -0.5), (200, 1), **props)

    def scene(self, *children, **header):
        return scene(*children, dimension=self.dimension, **header)
