"""The rules of Drawbridge."""

import math

import diorama

_AT_REST = 12  # pixels a second


class Referee(diorama.Behavior):
    """On the basket: lets the player take a few pieces away, and says whether the ball then ends up inside."""

    ball = diorama.NodePath("/root/Ball", "What has to come to rest in the basket.")
    moves = diorama.Integer(3, "How many pieces may be taken.", minimum=1)
    patience = diorama.Number(1.0, "How long the ball must lie still.", unit="s", minimum=0)

    signals = ("movesChanged", "won", "lost")
    readable = ("moves_left",)

    moves_left = 0
    _still_for = 0.0

    def ready(self, game: diorama.Game) -> None:
        self.moves_left = int(self.moves)
        self.emit("movesChanged", self.moves_left)

    @diorama.handler("take", diorama.Argument("piece"))
    def take(self, piece: diorama.Node) -> None:
        if self.moves_left:
            piece.queue_free()
            self.moves_left -= 1
            self._still_for = 0.0
            self.emit("movesChanged", self.moves_left)

    def fixed_update(self, game: diorama.Game) -> None:
        ball = self.find(self.ball)
        if not (isinstance(ball, diorama.RigidBody2D) and isinstance(self.node, diorama.Area2D)):
            return
        self._still_for = self._still_for + game.dt if math.hypot(*ball.linear_velocity) < _AT_REST else 0.0
        if self._still_for > self.patience:
            if ball in self.node.overlapping():
                self.emit("won")
            elif not self.moves_left:
                self.emit("lost")
