"""After any edit or undo, the tree, meshes and wireframes match a fresh build of the document."""

import contextlib
import json
import os
import random

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QModelIndex
from PySide6.QtTest import QAbstractItemModelTester

from editor import arranging, clipboard, copying, prefabs, solids, structure, surfaces, wiring
from editor.access import Refused
from editor.options import Role
from editor.placing import Placement
from editor.presets import add_preset, add_type, presets_for, types_for
from editor.resizing import Resizer, turn_of
from editor.rows import rows_of
from editor.workspace import Workspace
from panels.tree_model import TreeModel
from runtime.headless import collider_report
from runtime.scene.addresses import MISSING
from runtime.scene.containers import Variant
from runtime.scene.fields import Choice, Flag, Number, Vector
from runtime.scene.jsontext import serialize
from runtime.scene.scene_file import raw_nodes
from runtime.tree.connections import connections
from tests.support import models
from tests.support.scenes import write


def random_value(rng, row, node):
    match row.declared:
        case _ if row.can_reset and rng.random() < 0.3:
            return MISSING
        case Variant():
            return row.declared.starter(rng.choice(list(row.declared.cases)), node)
        case Vector():
            return [round(rng.uniform(0.5, 3), 2) for _ in row.declared.default or (0, 0)]
        case Number():
            return row.declared.clamp(rng.randint(1, 3))
        case Flag():
            return not row.value
        case Choice():
            return rng.choice(row.declared.choices)
    return MISSING


def random_edit(rng, workspace):
    node, other = rng.choices(list(workspace.tree.root.walk()), k=2)
    workspace.selection.set([node])
    both, dimension, folder = [node, other], workspace.tree.dimension, workspace.document.path.parent

    def resize():
        for top in workspace.posable([node]):
            resizer = Resizer([top], turn_of(top))
            factors = np.where(
                np.isin(range(3), resizer.bound([rng.randrange(dimension)])[0]), rng.uniform(0.6, 1.5), 1
            )
            with workspace.document.begin("Scale") as transaction:
                resizer.apply(transaction, factors, top.world_matrix[:3, 3])

    def repeat():
        with workspace.document.begin("Repeat") as transaction:
            copying.repeat(workspace, transaction, [node], (3, 1, 1), np.array([workspace.metre, 0, 0]))

    def place():
        workspace.options.role = rng.choice(list(Role))
        Placement(
            workspace, [folder / rng.choice(["part.scene.json", "art.glb" if dimension == 3 else "art.png"])]
        ).drop()

    def change():
        row = rng.choice([row for row in rows_of(workspace.tree, node) if row.is_shareable])
        if workspace.can_edit(node, row.address):
            gesture = workspace.edit([node], row.address, "Change")
            gesture.update(random_value(rng, row, node))
            rng.choice([gesture.commit] * 4 + [gesture.cancel])()

    edits = [
        lambda: add_preset(workspace, rng.choice(presets_for(workspace.tree.dimension))),
        lambda: add_type(workspace, rng.choice(types_for(workspace))),
        lambda: structure.rename(workspace, node, rng.choice("ABCD")),
        lambda: copying.duplicate(workspace, [node]),
        lambda: structure.delete(workspace, [node]),
        *[lambda: structure.reparent(workspace, [node], other, rng.choice([None, *other.children]))] * 2,
        lambda: clipboard.paste(workspace, clipboard.copy_text([node]), other, rng.random() < 0.5),
        lambda: arranging.group(workspace, both),
        lambda: arranging.ungroup(workspace, [node.parent or node]),
        lambda: arranging.align(workspace, both, 0, 0.5),
        lambda: arranging.toggle_hidden(workspace, both),
        lambda: surfaces.drop_to_floor(workspace, both),
        lambda: prefabs.make_local(workspace, both),
        lambda: prefabs.revert(workspace, both),
        lambda: prefabs.save_as_prefab(workspace, node, folder / f"{rng.getrandbits(40)}.scene.json"),
        lambda: wiring.connect(workspace, wiring.Wire(node, "triggerEnter", other, "queueFree", [])),
        lambda: solids.convert(workspace, both, rng.choice(["StaticBody", "RigidBody", "Area"])),
        resize,
        repeat,
        place,
        workspace.document.undo,
        workspace.document.redo,
        *[change] * 5,
    ]
    with contextlib.suppress(Refused):
        rng.choice(edits)()


def names(model, parent):
    rows = (model.index(row, 0, parent) for row in range(model.rowCount(parent)))
    return [(index.data(), names(model, index)) for index in rows]


def raw_names(node):
    return (node.name, [raw_names(child) for child in node.children])


def drawn(workspace):
    batches = workspace.stage.draw_list.meshes.batches.values()
    return {
        node.path: (workspace.stage.draw_list.boxes([node]).round(4).tolist(), paint.tolist())
        for it in batches
        for node, paint in zip(it.owners, it.rows["paint"], strict=True)
    }


def connected_paths(workspace):
    return sorted((it.emitter.path, it.receiver.path) for it in connections(workspace.tree))


@pytest.mark.parametrize("seed", range(int(os.environ.get("DIORAMA_SEEDS", 4))))
def test_wireframes_meshes_and_tree_match_the_document_and_undo_restores_every_byte(
    themed, edit, tmp_path, space, seed
):
    fresh = Workspace.new(space.dimension)
    fresh.close()
    data = fresh.document.file.data
    write(tmp_path / "part.scene.json", data | {"root": data["root"]["children"][0]})
    models.save(tmp_path / "art.glb", models.arch())
    models.save_image(tmp_path / "art.png")
    data["root"]["children"].append({"name": "Part", "instance": "part.scene.json"})
    path = write(tmp_path / "a.scene.json", data)
    rng, workspace = random.Random(seed), edit(path)
    document, model = workspace.document, TreeModel(workspace)
    tester = QAbstractItemModelTester(model, QAbstractItemModelTester.FailureReportingMode.Fatal) if not seed else None
    for count in range(1, 91):
        random_edit(rng, workspace)
        QCoreApplication.processEvents()
        held = workspace.physics.colliders
        assert sum(len(batch.owners) for batch in held.wires.batches.values()) == len(held.by_node)
        if count % 10 == 0:
            rebuilt = edit(write(tmp_path / "copy.scene.json", document.file.data))
            ours, theirs = (collider_report(it.physics)["colliders"] for it in (workspace, rebuilt))
            assert [(it["path"], it["shape"]) for it in ours] == [(it["path"], it["shape"]) for it in theirs]
            for mine, other in zip(ours, theirs, strict=True):
                assert np.allclose(mine["lines"], other["lines"], atol=1e-4)
                assert np.allclose(mine["aabb"], other["aabb"], atol=1e-4)
            assert drawn(workspace) == drawn(rebuilt)
            assert connected_paths(workspace) == connected_paths(rebuilt)
            uids = [raw["uid"] for raw in raw_nodes(document.file.data["root"]) if "uid" in raw]
            assert len(set(uids)) == len(uids)
            assert names(model, QModelIndex()) == [raw_names(rebuilt.tree.root)]
            rebuilt.close()
    del tester
    done, last = document.history.index(), json.dumps(document.file.data)
    document.history.setIndex(0)
    assert serialize(document.file.data, document.file.style) == path.read_bytes()
    document.history.setIndex(done)
    assert done > 10
    assert json.dumps(document.file.data) == last
