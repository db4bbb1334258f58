"""A game's physics world and draw list, built ahead of the game."""

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.steps import Steps
from diorama.runtime.tree.drawing.draw_list import DrawList
from diorama.runtime.tree.observer import TreeObserver
from diorama.runtime.tree.scene_tree import SceneTree


class PreparedStage(TreeObserver):
    """It is good only for the bodies as they were, since a run depends on the order in which an engine gets them."""

    def __init__(self, tree: SceneTree) -> None:
        self.physics: PhysicsWorld | None = None
        self.draw_list = DrawList(tree, editing=False, in_steps=True)
        self._tree = tree
        self._has_changed = False
        tree.observers.append(self)

    def build(self, with_physics: bool) -> Steps[None]:
        yield from self.draw_list.initial_steps
        if with_physics:
            self.physics = PhysicsWorld(self._tree, simulate=True, in_steps=True)
            yield from self.physics.initial_steps

    def take_physics(self) -> PhysicsWorld | None:
        """Returns the world, which the caller then owns, unless a world that is built now might differ from it."""
        self._tree.observers.remove(self)
        if self._has_changed:
            self.close()
        physics, self.physics = self.physics, None
        return physics

    def close(self) -> None:
        if self.physics:
            self.physics.dismantle()
            self.physics = None

    def added(self, top: Node) -> None:
        self._has_changed |= any(isinstance(it, Body) for it in top.walk())

    def changed(self, node: Node, prop: str) -> None:
        self._has_changed = True
