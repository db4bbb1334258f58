"""The part of a game that depends only on its scene, and that can be built without running a script."""

import copy
from collections.abc import Sequence
from contextlib import suppress

from diorama.editor.edited_scene import EditedScene
from diorama.editor.play.scene_snapshot import take_snapshot, unsaved_prefabs
from diorama.runtime.game.prepared_stage import PreparedStage
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.steps import Steps, run_to_end
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.scripts.script_folder import ScriptFolder


class PreparedGame:
    """A game's nodes and stage. The scene must not change while `steps` is being run."""

    def __init__(self, edited_scene: EditedScene, with_physics: bool) -> None:
        self.stage: PreparedStage | None = None
        self.steps = self._build(with_physics)
        self.freeing_steps = self._free()  # for a game that will not be played
        self._edited_scene = edited_scene
        self._builder: TreeBuilder | None = None

    def finish(self) -> SceneTree:
        """Runs the remaining steps, and gives the nodes the behaviours of the scripts that are now loaded."""
        run_to_end(self.steps)
        assert self._builder
        self._builder.add_scripts(self._edited_scene.project)
        return self._builder.tree

    def close(self) -> None:
        """Frees the physics world, unless a game has taken it."""
        if self.stage:
            self.stage.close()

    def _free(self) -> Steps[None]:
        """Only a full collection would find a tree's cycles, and that stalls the window. So this breaks them."""
        self.close()
        if self._builder:
            with suppress(SceneError):
                yield from self._builder.initial_steps  # a tree lists its nodes only once it is whole
                yield from _break_cycles(self._builder.tree)
        self.steps.close()

    def _build(self, with_physics: bool) -> Steps[None]:
        project = copy.copy(self._edited_scene.project)
        project.set_script_folder(ScriptFolder())
        snapshot = yield from take_snapshot(self._edited_scene, project)
        self._builder = snapshot.builder(in_steps=True)
        yield from self._builder.initial_steps
        self.stage = PreparedStage(self._builder.tree)
        yield from self.stage.build(with_physics)


def _break_cycles(tree: SceneTree) -> Steps[None]:
    """Leaves only what a node's `AssetRef` reads when its asset changes, since that may still happen."""
    nodes, parts = list(tree.nodes.values()), [*tree.observers, tree.builder, tree.scope]
    tree.nodes = {}
    for part in parts:
        vars(part).clear()
        yield
    while nodes:
        node = nodes.pop()
        node.__dict__ = {"tree": tree, "key": node.key}
        yield
    tree.__dict__ = {"nodes": {}}


def can_prepare(edited_scene: EditedScene, others: Sequence[EditedScene]) -> bool:
    """Returns whether a game would have the editor's nodes as they are now, and needs no script to build them."""
    if edited_scene.document.preview or unsaved_prefabs(edited_scene, others):
        return False
    script_types = set(edited_scene.project.script_folder.types.values())
    return script_types.isdisjoint(map(type, edited_scene.tree.nodes.values()))
