"""After any edit or undo, the tree, meshes and wireframes match a fresh build of the document."""

import contextlib
import json
import os
import random

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QModelIndex
from PySide6.QtTest import QAbstractItemModelTester

from diorama.editor.assets.instantiate import AssetDrop
from diorama.editor.document.scene_access import MIXED, EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.inspector.multi_edit import shared_rows
from diorama.editor.inspector.rows import rows_of
from diorama.editor.operations import arrange, clipboard, collider_commands, connections, duplicate, hierarchy
from diorama.editor.operations.add_node import add_node_of_type, add_preset, node_types_for
from diorama.editor.operations.presets import all_presets
from diorama.editor.operations.repeat import repeat_in_grid
from diorama.editor.prefabs import operations
from diorama.editor.settings.preferences import PlacementType
from diorama.editor.transform.resize import Resizer, world_basis
from diorama.editor.transform.world_pose import translate_nodes
from diorama.panels.scene_tree.model import SceneTreeModel
from diorama.runtime.headless import collider_report
from diorama.runtime.scene.fields.containers import Variant
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number, Vector
from diorama.runtime.scene.fields.text import Choice
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import serialize
from diorama.runtime.scene.scene_file import raw_nodes
from diorama.runtime.tree.connections.declared import resolve_connection
from tests.support import models
from tests.support.scenes import write


def random_value(rng, row, node):
    match row.definition:
        case _ if row.can_reset and rng.random() < 0.3:
            return MISSING
        case Variant():
            return row.definition.initial_value(rng.choice(list(row.definition.cases)), node)
        case Vector():
            return [round(rng.uniform(0.5, 3), 2) for _ in row.definition.default or (0, 0)]
        case Number():
            return row.definition.clamp(rng.randint(1, 3))
        case Flag():
            return not row.value
        case Choice():
            return rng.choice(row.definition.choices)
    return MISSING


def random_edit(rng, edited_scene):
    node, other = rng.choices(list(edited_scene.tree.root.walk()), k=2)
    edited_scene.selection.set([node])
    both, dimension, folder = [node, other], edited_scene.tree.dimension, edited_scene.document.path.parent
    below_root = list(edited_scene.tree.root.walk())[1:]
    several = rng.sample(below_root, min(len(below_root), rng.randint(2, 5)))

    def resize():
        for top in edited_scene.transformable([node]):
            resizer = Resizer([top], world_basis(top))
            factors = np.where(
                np.isin(range(3), resizer.linked_axes([rng.randrange(dimension)])[0]), rng.uniform(0.6, 1.5), 1
            )
            with edited_scene.document.begin("Scale") as transaction:
                resizer.apply(transaction, factors, top.world_matrix[:3, 3])

    def repeat():
        with edited_scene.document.begin("Repeat") as transaction:
            repeat_in_grid(edited_scene, transaction, [node], (3, 1, 1), np.array([edited_scene.metre, 0, 0]))

    def place():
        edited_scene.options.role = rng.choice(list(PlacementType))
        AssetDrop(
            edited_scene, [folder / rng.choice(["part.scene.json", "art.glb" if dimension == 3 else "art.png"])]
        ).drop()

    def change():
        row = rng.choice([row for row in rows_of(edited_scene.tree, node) if row.supports_multi_edit])
        if edited_scene.can_edit(node, row.address):
            gesture = edited_scene.edit([node], row.address, "Change")
            gesture.update(random_value(rng, row, node))
            rng.choice([gesture.commit] * 4 + [gesture.cancel])()

    def change_several():
        rows = shared_rows(several) if several else []
        if rows := [row for row in rows if row.address[0] == "props" and row.value is not MIXED]:
            row = rng.choice(rows)
            gesture = edited_scene.edit(several, row.address, "Change")
            for _ in range(2):
                gesture.update(random_value(rng, row, several[-1]))
            rng.choice([gesture.commit, gesture.cancel])()

    def translate():
        with edited_scene.document.begin("Move") as transaction:
            translate_nodes(transaction, edited_scene.transformable(several), np.array([0.5, -1, 0]))

    def cancelled_batch():
        before = json.dumps(edited_scene.document.file.data)
        edited_scene.selection.set(several)
        with pytest.raises(EditError), edited_scene.document.begin("Cancelled") as transaction:
            originals = hierarchy.require_movable(several, "duplicated")
            copies = duplicate.insert_copies(edited_scene, transaction, originals)
            translate_nodes(transaction, copies, np.ones(3))
            hierarchy.move_under(transaction, originals, copies[0])
            transaction.remove(copies[0].key.handle)
            raise EditError("Cancel was pressed.")
        assert json.dumps(edited_scene.document.file.data) == before
        assert edited_scene.selection.keys == tuple(it.key for it in several)

    edits = [
        lambda: duplicate.duplicate(edited_scene, several[:2]),
        lambda: hierarchy.delete(edited_scene, several[:2]),
        lambda: hierarchy.reparent(edited_scene, several, other, rng.choice([None, *other.children])),
        lambda: arrange.ungroup(edited_scene, below_root),
        change_several,
        translate,
        cancelled_batch,
        lambda: add_preset(edited_scene, rng.choice(all_presets(edited_scene.tree.dimension))),
        lambda: add_node_of_type(edited_scene, rng.choice(node_types_for(edited_scene))),
        lambda: hierarchy.rename(edited_scene, node, rng.choice("ABCD")),
        lambda: duplicate.duplicate(edited_scene, [node]),
        lambda: hierarchy.delete(edited_scene, [node]),
        *[lambda: hierarchy.reparent(edited_scene, [node], other, rng.choice([None, *other.children]))] * 2,
        lambda: clipboard.paste(edited_scene, clipboard.copy_text([node]), other, rng.random() < 0.5),
        lambda: arrange.group(edited_scene, both),
        lambda: arrange.ungroup(edited_scene, [node.parent or node]),
        lambda: arrange.align(edited_scene, both, 0, 0.5),
        lambda: arrange.toggle_hidden(edited_scene, both),
        lambda: arrange.drop_to_floor(edited_scene, both),
        lambda: operations.make_local(edited_scene, both),
        lambda: operations.revert_overrides(edited_scene, both),
        lambda: operations.save_as_prefab(edited_scene, node, folder / f"{rng.getrandbits(40)}.scene.json"),
        lambda: connections.connect(
            edited_scene, connections.ConnectionSpec(node, "triggerEnter", other, "queueFree", [])
        ),
        lambda: collider_commands.convert_body_type(
            edited_scene, both, rng.choice(["StaticBody", "RigidBody", "Area"])
        ),
        resize,
        repeat,
        place,
        edited_scene.document.undo,
        edited_scene.document.redo,
        *[change] * 5,
    ]
    with contextlib.suppress(EditError):
        rng.choice(edits)()


def names(model, parent):
    rows = (model.index(row, 0, parent) for row in range(model.rowCount(parent)))
    return [(index.data(), names(model, index)) for index in rows]


def raw_names(node):
    return (node.name, [raw_names(child) for child in node.children])


def drawn(edited_scene):
    batches = edited_scene.stage.draw_list.meshes.batches.values()
    return {
        node.path: (edited_scene.stage.draw_list.world_bounds([node]).round(4).tolist(), paint.tolist())
        for it in batches
        for node, paint in zip(it.owners, it.rows["paint"], strict=True)
    }


def loaded_nodes(edited_scene):
    """Returns what was read from each node's JSON. An edit reads only its changed props, and must come to the same."""
    return [
        (
            node.path,
            node.values,
            node.is_template,
            [(it.diagnostics.entries, it.diagnostics.references) for it in node.prop_layers],
        )
        for node in edited_scene.tree.root.walk()
    ]


def connected_paths(edited_scene):
    scopes = edited_scene.tree.references.scopes()
    found = (resolve_connection(it, index) for it in scopes for index in range(len(it.settings["connections"])))
    return sorted((it.emitter.path, it.receiver.path if it.receiver else "") for it in found if it)


@pytest.mark.parametrize("seed", range(int(os.environ.get("DIORAMA_SEEDS", 4))))
def test_wireframes_meshes_and_tree_match_the_document_and_undo_restores_every_byte(
    themed, edit, tmp_path, space, seed
):
    fresh = EditedScene.new(space.dimension)
    fresh.close()
    data = fresh.document.file.data
    write(tmp_path / "part.scene.json", data | {"root": data["root"]["children"][0]})
    models.save(tmp_path / "art.glb", models.arch())
    models.save_image(tmp_path / "art.png")
    data["root"]["children"].append({"name": "Part", "instance": "part.scene.json"})
    path = write(tmp_path / "a.scene.json", data)
    rng, edited_scene = random.Random(seed), edit(path)
    document, model = edited_scene.document, SceneTreeModel(edited_scene)
    tester = QAbstractItemModelTester(model, QAbstractItemModelTester.FailureReportingMode.Fatal) if not seed else None
    for count in range(1, 91):
        random_edit(rng, edited_scene)
        assert len(edited_scene.selection.nodes) == len(edited_scene.selection.keys)
        QCoreApplication.processEvents()
        held = edited_scene.physics.colliders
        assert sum(len(batch.owners) for batch in held.wireframes.batches.values()) == len(held.by_node)
        if count % 10 == 0:
            rebuilt = edit(write(tmp_path / "copy.scene.json", document.file.data))
            ours, theirs = (collider_report(it.physics)["colliders"] for it in (edited_scene, rebuilt))
            assert [(it["path"], it["shape"]) for it in ours] == [(it["path"], it["shape"]) for it in theirs]
            for mine, other in zip(ours, theirs, strict=True):
                assert np.allclose(mine["lines"], other["lines"], atol=1e-4)
                assert np.allclose(mine["aabb"], other["aabb"], atol=1e-4)
            assert drawn(edited_scene) == drawn(rebuilt)
            assert loaded_nodes(edited_scene) == loaded_nodes(rebuilt)
            assert connected_paths(edited_scene) == connected_paths(rebuilt)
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
