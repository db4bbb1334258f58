import diorama


class Starter(diorama.Behavior):
    """Counts, and signals each count. This sentence shows in the inspector."""

    interval = diorama.Number(1.0, "The time between counts.", unit="s", positive=True)

    signals = ("counted",)  # connections can start from these
    readable = ("count",)  # the inspector shows these during Play

    def ready(self, game: diorama.Game) -> None:
        self.restart()

    def fixed_update(self, game: diorama.Game) -> None:
        """Runs 60 times a second. self.node is the node that has this script."""
        self.waited += game.dt
        if self.waited >= self.interval:
            self.waited -= self.interval
            self.count += 1
            self.emit("counted", self.count)

    @diorama.handler("restart")  # connections can lead to this
    def restart(self) -> None:
        self.waited, self.count = 0.0, 0
