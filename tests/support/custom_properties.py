"""Custom properties for tests, written briefly, and a level whose prefabs declare and override some."""

from tests.support.scenes import node, scene, write


def typed(type_name, value, **keys):
    """Returns an entry. A tuple is a vector, and a list makes it a list."""
    is_list = {"list": True} if isinstance(value, list) else {}
    plain = [list(it) if isinstance(it, tuple) else it for it in value] if isinstance(value, list | tuple) else value
    return {"type": type_name, **keys, **is_list, "value": plain}


def holder(name, *children, dimension=2, **entries):
    return node(name, f"Node{dimension}D", *children, customProperties=entries)


def instance(name, url, inner=None, **entries):
    raw = {"name": name, "instance": url} | ({"overrides": {"customProperties": entries}} if entries else {})
    overrides = {path: {"customProperties": it} for path, it in (inner or {}).items()}
    return raw | ({"innerOverrides": overrides} if overrides else {})


def write_chest(folder, dimension=2, **changes):
    entries = {
        "gold": typed("number", 25),
        "locked": typed("flag", True),
        "loot": typed("choice", "Gem", choices=["Key", "Gem"]),
        "note": typed("file", "note.txt"),
        "lid": typed("node", "Lid"),
    }
    lid = holder("Lid", dimension=dimension, angle=typed("number", 10), sound=typed("text", "creak"))
    root = holder("Chest", lid, dimension=dimension, **entries | changes)
    write(folder / "parts/chest.scene.json", scene(dimension=dimension) | {"root": root})
    (folder / "parts/note.txt").write_text("Gold!")


def write_level(folder, *children, dimension=2):
    """Writes the prefabs parts/chest and rooms/vault, which holds a chest, and a level with these children."""
    write_chest(folder, dimension)
    chest = instance(
        "Chest", "../parts/chest.scene.json", {"Lid": {"angle": typed("number", 20)}}, gold=typed("number", 50)
    )
    vault = holder("Vault", chest, dimension=dimension)
    write(folder / "rooms/vault.scene.json", scene(dimension=dimension) | {"root": vault})
    return write(folder / "level.scene.json", scene(*children, dimension=dimension))
