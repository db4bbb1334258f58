"""Keeps track of what crushes each character, and emits `crushed`."""

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.physics.results import RayHit
from diorama.runtime.physics.character.shape_mover import slide_along_all

CRUSH_DEPTH_METRES = 0.01  # a character that is squeezed by less than this is not crushed


class Crushes:
    """A crusher passes into its character, which stays where it is trapped.

    Inside a solid, the nearest way out may lead through the floor. So a crusher stands for the plane with which it
    first pressed, until the two are apart again.
    """

    def __init__(self) -> None:
        self.by_character: dict[Body, dict[Body, RayHit]] = {}
        self._unannounced: list[tuple[Body, Body]] = []

    def of(self, character: Body) -> dict[Body, RayHit]:
        """Returns each body that crushes a character, with the contact at which it began."""
        return self.by_character.get(character, {})

    def pairs(self) -> list[tuple[Body, Body]]:
        return [(character, crusher) for character, crushers in self.by_character.items() for crusher in crushers]

    def constrain(self, character: Body, motion: Array) -> Array:
        """Returns a character's motion without the part that leads further into its crushers."""
        return slide_along_all(motion, (hit.normal for hit in self.of(character).values()))

    def begin(self, character: Body, hit: RayHit) -> None:
        if character not in self.by_character:
            self._unannounced.append((character, hit.node))
        self.by_character.setdefault(character, {})[hit.node] = hit

    def end(self, character: Body, crusher: Body) -> None:
        del self.by_character[character][crusher]
        if not self.by_character[character]:
            del self.by_character[character]

    def emit_signals(self) -> None:
        crushes, self._unannounced = self._unannounced, []
        for character, crusher in crushes:
            character.emit("crushed", crusher)
