import diorama


class Fan(diorama.Behavior):
    """On an area: blows rigid bodies along. This sentence shows in the inspector."""

    force = diorama.Number(20.0, "How hard.", unit="N", minimum=0)

    signals = ("blew",)
    readable = ("blown",)

    blown = 0

    def fixed_update(self, game: diorama.Game) -> None:
        for body in self.node.overlapping():
            if isinstance(body, diorama.RigidBody3D):
                body.apply_impulse((self.force * game.dt, 0, 0))
                self.blown += 1
                self.emit("blew", body)

    @diorama.handler("setForce", diorama.Number(0.0, "force"))
    def set_force(self, force: float) -> None:
        self.force = force
