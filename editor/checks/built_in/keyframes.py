"""The check for a clip that would carry every instance of a prefab to the same place."""

from __future__ import annotations

from typing import TYPE_CHECKING

from diorama.editor.checks.check import Check
from diorama.editor.transform.keyframes import AbsoluteTrack, absolute_tracks, write_values
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.physics.world import PhysicsWorld

if TYPE_CHECKING:
    from diorama.editor.document.transaction import Transaction


class AbsoluteRootTrack(Check):
    id = "absolute-root-track"
    node_type = AnimationPlayer
    is_local = True
    order = 60
    fix_label = "Make It an Offset Track"

    def warning(self, player: AnimationPlayer, physics: PhysicsWorld) -> str:
        if not (found := _root_tracks(player)):
            return ""
        file = player.prop_layer_of("clips").scope.file.path.name
        cure = "An offset track works anywhere." if self.can_fix(player) else f"Open {file} to make it an offset track."
        return f"The clip '{found[0].clip}' moves the root of {file} to fixed positions, wherever it is placed. {cure}"

    def can_fix(self, player: AnimationPlayer) -> bool:
        return player.prop_layer_of("clips").scope is player.tree.scope

    def fix(self, transaction: Transaction, player: AnimationPlayer, physics: PhysicsWorld) -> None:
        for found in _root_tracks(player):
            write_values(transaction, player, found.as_offset_track())


def _root_tracks(player: AnimationPlayer) -> list[AbsoluteTrack]:
    return absolute_tracks([player], [player.prop_layer_of("clips").scope.root], ["position"])
