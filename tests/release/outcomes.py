"""Reduces what Diorama gives for a scene or a tape to the part that must hold in later releases.

A release's `freeze.py` runs this file under that release, so it imports nothing from Diorama but the public package.
"""

import diorama

# These follow each contact, so they change with any correction of the physics.
CONTACT_SIGNALS = ("triggerEnter", "triggerExit", "movementStateChanged")


def problems(scene, target=None):
    """Leaves out the messages, which may be reworded."""
    found = diorama.check(scene, target=target, scripts=scene.parent / "behaviors")
    return sorted({f"{it.severity} {it.code} {it.path}" for it in found})


def values(scene):
    """Returns each node's pose, props and behaviour before the first step."""
    return diorama.run(scene, 0, scripts=scene.parent / "behaviors")["nodes"]


def colliders(scene):
    found = diorama.colliders(scene, scripts=scene.parent / "behaviors")["colliders"]
    return {it["path"]: [it["kind"], it["shape"], it["enabled"]] for it in found}


def played(scene, tape):
    """Returns the game's own signals in order, and what its behaviours and HUD hold at the end."""
    report = diorama.run(scene, tape=tape, scripts=scene.parent / "behaviors")
    signals = [
        [it["from"], it["signal"], it["args"]] for it in report["signals"] if it["signal"] not in CONTACT_SIGNALS
    ]
    nodes = report["nodes"].items()
    return {
        "steps": report["steps"],
        "emitted": signals,
        "paths": sorted(report["nodes"]),
        "behaviors": {path: node["script"] for path, node in nodes if node["script"]},
        "hud": {path: node["props"] for path, node in nodes if node["type"].startswith("Ui")},
    }


def tour(scene):
    """Plays a scene with the Tour script, whose assertions raise GameError, and returns the stops that it passed."""
    tape = scene.with_name(scene.name.replace(".scene.", ".tape."))
    report = diorama.run(scene, tape=tape, scripts=scene.parent / "behaviors")
    return report["nodes"]["/root/Guide"]["script"]["passed"]


def read_by_script(scene):
    """Returns each node's props as the Members script reads them, through their Python attributes."""
    report = diorama.run(scene, 1, scripts=scene.parent / "behaviors")
    return report["nodes"]["/root/Members"]["script"]["read"]


def only_read(nodes, read):
    """Leaves out of each node's values what is no prop of a built-in, such as its pose and read-backs."""
    return {
        path: {
            part: {name: nodes[path][part][name] for name in names if name in nodes[path][part]}
            for part, names in parts.items()
        }
        for path, parts in read.items()
    }
