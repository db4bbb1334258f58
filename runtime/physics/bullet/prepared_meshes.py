"""Builds mesh shapes ahead of time, for the next world that is simulated.

Bullet takes about 3 ms for each 1,000 triangles, and can't share a shape between clients. So the shapes are built in a
client of their own, which the next world takes over. It has never held a body, so that world runs as a new one would.
"""

from collections.abc import Collection, Iterator

from diorama.runtime.geometry.shapes import TriangleMesh
from diorama.runtime.physics.bullet.client import BulletClient
from diorama.runtime.physics.bullet.shapes import ShapeCache

_MAX_STALE_TRIANGLES = 100_000  # of meshes that are no longer wanted, which only a new client can free


class PreparedMeshes:
    def __init__(self) -> None:
        self.meshes: set[TriangleMesh] = set()
        self._shapes: ShapeCache | None = None

    def prepare(self, wanted: Collection[TriangleMesh]) -> Iterator[None]:
        """Builds the meshes that are not built yet, and yields after each."""
        if sum(len(it.triangles) for it in self.meshes.difference(wanted)) > _MAX_STALE_TRIANGLES:
            self.discard()
        for mesh in wanted:
            if mesh not in self.meshes:
                self._shapes = self._shapes or ShapeCache(BulletClient())
                self._shapes.build(mesh)
                self.meshes.add(mesh)
                yield

    def take(self) -> ShapeCache:
        """Returns what has been built, or else an empty cache. The caller owns its client."""
        shapes, self._shapes, self.meshes = self._shapes, None, set()
        return shapes or ShapeCache(BulletClient())

    def discard(self) -> None:
        if self._shapes:
            self.take().client.close()


prepared_meshes = PreparedMeshes()
