"""Gives bodies a gravity of their own, which pybullet has no call for.

A body in maximal coordinates keeps a copy of the world's gravity, and `setGravity` skips those that are asleep.
"""

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.physics.bullet.client import BoundClient

_KEY = "diorama.gravityScale"  # it is kept with the body, so that adding a second level does not lose it


def set_gravity_scale(client: BoundClient, body: int, scale: float) -> None:
    """It takes effect with the next `set_gravity`."""
    if scale != 1:
        client.addUserData(body, _KEY, repr(scale))


def set_gravity(client: BoundClient, gravity: Array) -> None:
    scaled: dict[float, list[int]] = {}
    for body in map(client.getBodyUniqueId, range(client.getNumBodies())):
        if (entry := client.getUserDataId(body, _KEY)) >= 0:
            scaled.setdefault(float(client.getUserData(entry)), []).append(body)
    for scale, bodies in scaled.items():
        _set_state(client, bodies, client.ACTIVATION_STATE_WAKE_UP)
        client.setGravity(*(gravity * scale))
        _set_state(client, bodies, client.ACTIVATION_STATE_SLEEP)
    client.setGravity(*gravity)
    for bodies in scaled.values():
        _set_state(client, bodies, client.ACTIVATION_STATE_DISABLE_SLEEPING)


def _set_state(client: BoundClient, bodies: list[int], state: int) -> None:
    for body in bodies:
        client.changeDynamics(body, -1, activationState=state)
