"""Small levels for Explore, in metres with y up, and a search that runs in the test's own process."""

import pickle
from pathlib import Path

from diorama.editor.explore.search.jobs import Jobs
from diorama.editor.explore.search.scene_source import SceneSource
from diorama.editor.explore.search.search import Search, SearchOptions
from tests.support.scenes import ACTIONS, node


class InProcessPool:
    """Copies each job and its result, as sending them to a process would."""

    def run(self, jobs, on_report):
        for index, job in enumerate(jobs):
            yield index, _copied(_copied(job)(lambda it: on_report(_copied(it))))


def _copied(value):
    return pickle.loads(pickle.dumps(value))


def explore(data, on_change=lambda _: None, **options):
    options = SearchOptions(**options)
    jobs = Jobs(SceneSource(Path("test.scene.json"), data), options.seed)
    return Search(jobs, InProcessPool(), on_change).run(options)


def reached(exploration):
    return {it.path.removeprefix("/root/") for it in exploration.targets if it.proof}


class Level:
    """The player is 0.6 m wide and 1.2 m tall. It runs at 4 m/s, and jumps 1.2 m up and about 3.2 m across."""

    def __init__(self, space, respawns=True, health=0, at=(0, 0), **controller):
        self.space = space
        self.nodes, self.connections = [], []
        speeds = {"maxSpeed": 4 * space.metre, "jumpVelocity": 5 * space.metre, "sprintMultiplier": 1}
        parts = [node("Controller", f"CharacterController{space.dimension}D", **speeds | controller)]
        parts += [node("Catch", "Respawn", onDeath=True)] * respawns
        script = {"name": "Health", "props": {"max": health}} if health else None
        middle = (at[0], at[1] + 0.61)
        if space.dimension == 3:
            body = ("RigidBody", middle, space.capsule(0.3, 0.6))
            props = {"fixedRotation": True, "friction": 0}
        else:
            body, props = ("CharacterBody", middle, space.box(0.6, 1.2)), {}
        self.nodes.append(space.body("Player", *body, *parts, groups=["player"], script=script, **props))

    def block(self, left, right, top, bottom=None, *children, name="", one_way=False, **props):
        bottom = top - 1 if bottom is None else bottom
        collider = self.space.box(right - left, top - bottom, **({"oneWay": True} if one_way else {}))
        middle = ((left + right) / 2, (top + bottom) / 2)
        name = name or f"Block{len(self.nodes)}"
        self.nodes.append(self.space.body(name, "StaticBody", middle, collider, *children, **props))
        return self

    def side_walls(self, left, right, top, bottom):
        """Closes the front and the back of a 3D level, which is 4 m deep."""
        for z in (-2.5, 2.5) if self.space.dimension == 3 else ():
            collider = {"shape": "box", "size": [right - left, top - bottom, 1]}
            position = [(left + right) / 2, (top + bottom) / 2, z]
            self.nodes.append(node(f"Side{len(self.nodes)}", "StaticBody3D", position=position, collider=collider))
        return self

    def area(self, name, at, size=(1, 1), **props):
        self.nodes.append(self.space.body(name, "Area", at, self.space.box(*size), **props))
        return self

    def coin(self, name, x, y):
        pickup = {"name": "Pickup", "props": {"value": 1, "kind": "coin"}}
        self.nodes.append(self.space.body(name, "Area", (x, y), self.space.ball(0.25), script=pickup))
        return self

    def goal(self, x, y):
        self.nodes.append(node("Flow", "Node", script={"name": "GameFlow"}))
        return self.area("Goal", (x, y)).connect("Goal", "triggerEnter", "Flow", "win")

    def connect(self, source, signal, receiver, handler, **keys):
        if signal == "triggerEnter":
            keys["filter"] = {"group": "player"}
        self.connections.append({"from": source, "signal": signal, "to": receiver, "handler": handler, **keys})
        return self

    @property
    def data(self):
        actions = ACTIONS | {"interact": {"type": "button", "keys": ["KeyE"]}}
        return self.space.scene(*self.nodes, connections=self.connections, input=actions)
