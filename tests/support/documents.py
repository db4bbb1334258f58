"""Helpers that edit an open document and read back what it holds."""

from tests.support.scenes import box, mesh, node, scene


def find_nodes(edited_scene, *paths):
    return [edited_scene.tree.find(path) for path in paths]


def trigger_connection(emitter, receiver, **keys):
    return {"signal": "triggerEnter", "from": emitter, "to": receiver, "handler": "disable", **keys}


def connection_ends(edited_scene):
    return [(it["from"], it["to"]) for it in edited_scene.tree.settings["connections"]]


def drag_prop(edited_scene, path, address, *values):
    gesture = edited_scene.edit([edited_scene.tree.find(path)], ("props", *address.split(".")), "Change")
    for value in values:
        gesture.update(value)
    gesture.commit()


def written_props(edited_scene, path):
    raw = edited_scene.tree.find(path).sources[0].raw
    return raw.get("props", raw.get("overrides"))


def connected_level():
    pilot = node("Pilot", "CharacterController3D", skinPath="/root/Hero/Body")
    hero = node("Hero", "RigidBody3D", mesh("Body"), pilot, collider=box(1, 1, 1))
    wire = {
        "signal": "triggerEnter",
        "from": "Hero",
        "to": "%Body",
        "handler": "queueFree",
        "args": ["/root/Hero", "Hero"],
    }
    return scene(
        hero, node("Group", "Node3D", position=[1, 2, 3], rotation=[0, 90, 0], scale=[2, 2, 2]), connections=[wire]
    )
