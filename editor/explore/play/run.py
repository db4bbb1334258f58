"""One run of the real game, which is played by adding to its tape and replaying that, and so can't differ from it."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from diorama.editor.explore.findings import Proof
from diorama.editor.explore.jumps.abilities import STEP_SECONDS, Abilities, abilities_of
from diorama.editor.explore.jumps.steering import Motion
from diorama.editor.explore.level.targets import SIGNALS, Target
from diorama.editor.explore.play.screens import event_to_close_screen
from diorama.runtime.behaviors.rules.health import Health
from diorama.runtime.game import Game
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.input.events import ActionEvent, Stick, TapeEvent
from diorama.runtime.input.tape import Tape
from diorama.runtime.navigation.agent import Layout
from diorama.runtime.nodes.controllers.character_2d import CharacterController2D
from diorama.runtime.nodes.controllers.character_3d import CharacterController3D
from diorama.runtime.nodes.controllers.player_lookup import feet_offset, find_player
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Area, Body, CharacterBody
from diorama.runtime.scene.problems import SceneError

_STICK_DECIMALS = 3
_STEPS_DEAD = 240  # after which a dead player is taken to stay dead
_STEPS_HELD_STILL = 240  # by a screen that does not close
_TELEPORT_METRES = 2.0  # in one step
_NO_PLAYER = (
    "The scene has no player to explore with. Add a Player, which is a body with a CharacterController2D or a "
    "CharacterController3D under it."
)


class Interrupted(Exception):
    """The player has been moved elsewhere, or the run is over."""


class Run:
    """Points and velocities are in ground coordinates. Raises SceneError if the scene has no player."""

    def __init__(self, game: Game, targets: Sequence[Target] = ()) -> None:
        self.game = game
        controller = find_player(game.tree)
        if not (controller and isinstance(controller.parent, Body) and game.physics.has_body(controller.parent)):
            game.close()
            raise SceneError.in_file(game.tree.scope.file.path, "no-player", _NO_PLAYER)
        self.controller, self.body = controller, controller.parent
        self.abilities: Abilities = abilities_of(controller, game)
        self.tape = Tape(seed=game.start.seed)
        self.reached: dict[Target, int] = {}  # the number of steps that each took
        self.springs: dict[Target, float] = {}  # the upward speed that each of these triggers gave
        self.is_over = self.is_won = False
        self.respawns = self.hits = 0
        self.on_reached: Callable[[Target], None] = lambda target: None

        is_top_down = self.abilities.layout is Layout.TOP_DOWN
        self._feet_offset = feet_offset(game.physics, self.body)
        self.to_middle = game.physics.bounds_of(self.body).mean(axis=0) - self.body.rigid_pose[:3] - self._feet_offset
        if is_top_down:  # the surface places it by its middle
            self._feet_offset, self.to_middle = self._feet_offset + self.to_middle, np.zeros(3)
        self.feet, self.velocity = self._read_feet(), np.zeros(3)
        self.previous_feet = self.feet
        self._trail: list[Array] = []
        self._held: dict[str, float | Stick] = {}
        self._steps_stopped = 0
        self._health = Health.find_in_ancestors(self.body)
        self._targets = {node: it for it in targets if (node := game.tree.find(it.path))}
        self._by_nearness = {node: it for node, it in self._targets.items() if it.kind not in SIGNALS}
        self._scene = game.tree.scope.file
        game.signal_loggers.append(self._hear)
        game.after_load.append(self._note_scene_change)
        game.input.replay(self.tape.events)

    @property
    def steps(self) -> int:
        return self.tape.steps

    @property
    def is_grounded(self) -> bool:
        """Also on a ladder."""
        return self.controller.movement_state not in ("airborne", "wallSlide", "swim")

    @property
    def is_climbing(self) -> bool:
        return self.controller.movement_state == "climb"

    @property
    def holds_jump(self) -> bool:
        return bool(self._held.get(self.controller.jump_action))

    @property
    def motion(self) -> Motion:
        move = self.body.last_move_result if isinstance(self.body, CharacterBody) else None
        side = -np.sign(move.wall.normal[0]) if move and move.wall and not self.is_grounded else 0
        return Motion(self.feet[None], self.velocity[None], np.array([self.is_grounded]), np.array([int(side)]))

    def proof(self, steps: int | None = None) -> Proof:
        steps = self.steps if steps is None else steps
        return Proof(self.tape.up_to(steps), self.trail[:steps])

    @property
    def trail(self) -> Array:
        """Where the feet were in the scene after each step."""
        return self.abilities.layout.to_scene(np.array(self._trail).reshape(-1, 3))

    def step(
        self, velocity: Array | None = None, *, jump: bool = False, dash: bool = False, up: float = 0, use: str = ""
    ) -> None:
        """Plays one step with the stick asking for a velocity along the ground. Raises Interrupted."""
        controller = self.controller
        wanted: dict[str, float | Stick] = {name: False for name, it in self._held.items() if it is True}
        wanted |= {controller.sprint_action: self.abilities.top_speed > self.abilities.walk_speed}
        wanted |= {controller.jump_action: bool(jump), controller.move_action: self._stick(velocity, up)}
        if dash and isinstance(controller, CharacterController2D):
            wanted[controller.dash_action] = True
        if use:
            wanted[use] = True
        actions = self.game.input.action_types
        changes = {name: it for name, it in wanted.items() if name in actions and it != self._held.get(name, False)}
        events: list[TapeEvent] = [ActionEvent(*it) for it in changes.items()]
        if not self.game.is_time_running and self._steps_stopped % 2 and (event := event_to_close_screen(self.game)):
            events.append(event)
        if self._advance(events):
            raise Interrupted

    def wait(self, steps: int) -> None:
        for _ in range(steps):
            self.step()

    def replay(self, tape: Tape, steps: int) -> None:
        """Plays the first steps of a tape, or as many of them as this run lasts."""
        while self.steps < steps and not self.is_over:
            events = tape.events.get(self.steps, [])
            actions = self.game.input.action_types
            self._advance([it for it in events if not isinstance(it, ActionEvent) or it.action in actions])

    def _stick(self, velocity: Array | None, up: float) -> Stick:
        x, y = (0.0, 0.0) if velocity is None else velocity[:2] / max(self.abilities.top_speed, 1e-9)
        if isinstance(self.controller, CharacterController3D):
            yaw = self.controller.stick_yaw(self.game)
            x, y = x * math.cos(yaw) - y * math.sin(yaw), x * math.sin(yaw) + y * math.cos(yaw)
        return round(float(x), _STICK_DECIMALS) + 0.0, round(float(y - up), _STICK_DECIMALS) + 0.0

    def _advance(self, events: list[TapeEvent]) -> bool:
        """Returns whether the player was interrupted."""
        if self.is_over:
            return True
        if events:
            self.tape.events[self.steps] = events
        self._held.update({it.action: it.value for it in events if isinstance(it, ActionEvent)})
        reached_before, respawns_before = len(self.reached), self.respawns
        self.previous_feet = before = self.feet
        self.tape.steps += 1
        self.game.tick()

        self.is_over |= self.body not in self.game.tree
        if not self.is_over:
            self.feet = self._read_feet()
            self._check_nearness()
            self._check_for_end()
        self._trail.append(self.feet)
        is_moved = np.linalg.norm(self.feet - before) > _TELEPORT_METRES * self.abilities.metre
        is_moved |= self.respawns != respawns_before
        velocity = np.zeros(3) if is_moved else (self.feet - before) / STEP_SECONDS
        self._check_for_spring(velocity[2])
        self.velocity = velocity
        for target in list(self.reached)[reached_before:]:
            self.on_reached(target)
        return bool(is_moved or self.is_over)

    def _read_feet(self) -> Array:
        return self.abilities.layout.to_ground(self.body.rigid_pose[:3] + self._feet_offset)

    def _check_nearness(self) -> None:
        for node, target in self._by_nearness.items():
            if target in self.reached or node not in self.game.tree:
                continue
            is_near = (self.feet >= target.outer_box[0]).all() and (self.feet <= target.outer_box[1]).all()
            if is_near and (not isinstance(node, Area) or self.game.physics.touching(node, [self.body])):
                self.reached[target] = self.steps

    def _check_for_end(self) -> None:
        is_dead = bool(self._health and self._health.is_dead)
        self._steps_stopped = self._steps_stopped + 1 if is_dead or not self.game.is_time_running else 0
        self.is_over |= self._steps_stopped > (_STEPS_DEAD if is_dead else _STEPS_HELD_STILL)

    def _check_for_spring(self, upward_speed: float) -> None:
        """A trigger is a spring if the player flies up just after it touches that, without having jumped."""
        gain = upward_speed - max(self.velocity[2], 0)
        if gain > 0.5 * max(self.abilities.jump_speed, self.abilities.walk_speed) and not self.holds_jump:
            for target, step in self.reached.items():
                if target.is_switch and self.steps - step <= 2:
                    self.springs[target] = upward_speed

    def _hear(self, node: Node, signal: str, arguments: tuple[Any, ...]) -> None:
        if (target := self._targets.get(node)) and signal == SIGNALS.get(target.kind) and self.body in arguments:
            self.reached.setdefault(target, self.steps)
        elif signal == "won" or (signal == "stateChanged" and arguments[:1] == ("won",)):
            self.is_won = self.is_over = True
        elif signal == "lost" or (signal == "stateChanged" and arguments[:1] == ("lost",)):
            self.is_over = True
        elif signal in ("respawned", "damaged") and self.body in node.self_and_ancestors():
            self.respawns += signal == "respawned"
            self.hits += signal == "damaged"

    def _note_scene_change(self) -> None:
        self.is_over = True
        if self.game.tree.scope.file is not self._scene:
            self.is_won, self.tape.leaves_scene_at = True, self.steps
