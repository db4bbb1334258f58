"""The 2D controller's ladders, one-way platforms, stomps and walls."""

import itertools

import pytest

from diorama.editor.operations.presets import platformer_player
from diorama.runtime.nodes.controllers.footfalls import FOOT_SIGNALS
from tests.support import aseprite
from tests.support.gameplay import behavior, record_signals, script
from tests.support.platformer import block, enemy, ladder, level, player, tile_map
from tests.support.scenes import advance, box, node

UP, DOWN, LEFT, RIGHT, STILL = (0, -1), (0, 1), (-1, 0), (1, 0), (0, 0)


def near(value, within=0.6):
    return pytest.approx(value, abs=within)


class Run:
    def __init__(self, play, *children):
        self.game = play(level(*children))
        self.body, self.controller = self.game.find("Player"), self.game.find("Player/Controller")
        self.health = behavior(self.game, "Player/Health")
        moves = [it for it in self.controller.extension_signals if it not in FOOT_SIGNALS]
        self.signals = record_signals(self.game, "Player/Controller", *moves)
        self.tick(2)

    def tick(self, steps, move=STILL, jump=False):
        """Returns the height of the feet after each step."""
        return [advance(self.game, 1, move=move, jump=jump) or self.feet for _ in range(steps)]

    @property
    def feet(self):
        return self.body.position[1] + 30

    @property
    def x(self):
        return self.body.position[0]


@pytest.fixture(params=["area", "tiles", "tiles with a one-way top"])
def tower(request, tmp_path):
    """A ladder at x = 0, through a gap in a ledge at y = -200."""
    if request.param == "area":
        return ladder(), block("Ledge", 20, -200, 120, 40)
    return (tile_map(tmp_path, "H###" if request.param == "tiles" else "T###", "H   ", "T-  ", "H   ", "H   "),)


def test_it_climbs_a_ladder_stands_on_its_top_and_climbs_down(play, tower):
    run = Run(play, *tower, player(x=15))
    assert run.tick(30, UP)[-1] == near(-80.4)
    assert (run.x, run.controller.is_climbing) == (near(0, 0.01), True)
    assert set(run.tick(5)) == {run.feet}
    assert min(run.tick(55, UP)) == near(-200)
    assert (run.body.is_on_floor(), run.signals) == (True, [("climbStarted",), ("climbEnded",)])
    assert run.tick(10, RIGHT) + run.tick(16, LEFT) + run.tick(8) == near([-200] * 34)
    assert run.tick(90, DOWN)[-1] == near(0)
    assert (run.body.is_on_floor(), len(run.signals)) == (True, 4)


def test_a_ladder_is_passed_by_and_its_top_is_landed_on(play):
    run = Run(play, ladder(60, top=-100), player())
    assert run.tick(14, RIGHT) + run.tick(8) + run.tick(3, DOWN) == near([0] * 25)
    assert run.tick(60, jump=True)[-1] == near(-100)
    assert not run.signals


def test_it_jumps_off_a_ladder_lets_go_and_steps_off(play):
    run = Run(play, ladder(top=-600), player())
    start = run.tick(30, UP)[-1]
    assert run.tick(15, UP, jump=True)[-1] < start - 100
    assert not run.controller.is_climbing
    start = run.tick(10, UP, jump=True)[-1]
    assert run.controller.is_climbing
    run.tick(1)
    assert run.tick(12, DOWN, jump=True)[-1] > start + 35
    run.tick(10, UP)
    assert run.tick(45, RIGHT)[-1] == near(0)


def test_a_ladder_that_ends_on_a_one_way_platform_or_in_the_air(play):
    run = Run(play, ladder(0, -300, -200), block("Plank", -50, -200, 100, 8, oneWay=True), player(feet=-300))
    assert run.tick(60, DOWN)[-1] == near(-200)
    run = Run(play, ladder(0, -300, -200), player(feet=-300))
    assert run.tick(90, DOWN)[-1] == near(0)


def test_a_moving_ladder_carries_its_climber_and_a_hit_shakes_it_off(play):
    moving = ladder() | {"script": script("Patrol", speed=60, points=[[500, -100]])}
    run = Run(play, moving, player())
    run.tick(20, UP)
    run.tick(30)
    assert run.x == near(run.game.find("Ladder").position[0], 1.5)
    run.health.damage(1, (0, 0, 0))
    run.tick(2)
    assert not run.controller.is_climbing


def test_the_climb_animation_waits_while_it_hangs(play):
    hero = player()
    clips = {"idle": {}, "climb": {"from": 1, "to": 50, "fps": 60}}
    hero["children"].append(node("Skin", "AnimatedSprite2D", animations=clips))
    run = Run(play, ladder(), hero)
    skin = run.game.find("Player/Skin")
    run.tick(10, UP)
    frame = skin.frame
    run.tick(10)
    assert (skin.playing, skin.frame, frame > 5) == ("climb", frame, True)


@pytest.mark.parametrize(
    ("plays_fall", "tags", "played"),
    [
        (True, "Idle Jump Fall", "Jump Fall Idle"),
        (False, "Idle Jump Fall", "Jump Idle"),
        (True, "Idle Jump", "Jump Idle"),
    ],
)
def test_a_jump_plays_the_skins_tags_whatever_their_capitals(play, tmp_path, plays_fall, tags, played):
    (tmp_path / "hero.aseprite").write_bytes(aseprite.hero(*((tag, 0, 0, 0, 0) for tag in tags.split())))
    hero = player(playsFall=plays_fall)
    hero["children"].append(node("Skin", "AnimatedSprite2D", texture=str(tmp_path / "hero.aseprite")))
    run = Run(play, hero)
    playing = [run.tick(1, jump=True) and run.game.find("Player/Skin").playing for _ in range(70)]
    assert [name for name, _ in itertools.groupby(playing)] == played.split()


def test_a_controller_with_no_new_props_does_none_of_it(play):
    hero = player(feet=-100)
    hero["children"][2].pop("props")
    run = Run(play, ladder(), block("Plank", -50, -100, 100, 8, oneWay=True), hero)
    assert run.tick(5, UP) + run.tick(5, DOWN) == near([-100] * 10)
    assert run.tick(5, DOWN, jump=True)[-1] < -120


@pytest.mark.parametrize("of_tiles", [False, True])
def test_it_drops_through_one_platform_at_a_time(play, tmp_path, of_tiles):
    planks = [block(f"Plank{top}", -50, top, 100, 8, oneWay=True) for top in (-160, -80)]
    run = Run(play, *([tile_map(tmp_path, "--", "  ", "--", "  ")] if of_tiles else planks), player(feet=-160))
    assert run.tick(3, DOWN)[-1] == near(-160)
    for landing in (-80, 0):
        assert run.tick(30, DOWN, jump=True)[-1] == near(landing)
        run.tick(1)
    assert [it[0] for it in run.signals] == ["droppedThrough"] * 2
    assert run.tick(5, DOWN, jump=True)[-1] < -20  # on solid ground it is a jump


def test_down_alone_drops_unless_a_foot_is_on_something_solid(play):
    plank = block("Plank", -100, -80, 100, 8, oneWay=True)
    run = Run(play, plank, block("Rock", 0, -80, 50, 8), player(-5, -80, dropThrough="down"))
    assert run.tick(5, DOWN)[-1] == near(-80)
    run.tick(8, LEFT)
    assert run.tick(30, DOWN)[-1] == near(0)


@pytest.mark.parametrize("end", [-900, -20])
def test_it_drops_through_a_lift(play, end):
    lift = block("Lift", -50, -400, 100, 8, script=script("Patrol", speed=200, points=[[0, end]]), oneWay=True)
    run = Run(play, lift, player(feet=-400))
    run.tick(15)
    assert run.tick(20, DOWN, jump=True)[-1] > run.game.find("Lift").position[1] + 60


def _as_area(raw):
    hitbox = raw["children"].pop()
    props = {"position": raw["props"]["position"], "collider": box(40, 16)}
    return raw | {"type": "Area2D", "props": props, "script": hitbox["script"]}


def _with_large_hitbox(raw):
    raw["children"][-1]["props"]["collider"] = box(60, 60)
    return raw


@pytest.mark.parametrize("shaped", [lambda it: it, _as_area, _with_large_hitbox])
@pytest.mark.parametrize(("height", "is_enemy_first"), [(60, True), (900, False)])
def test_landing_on_an_enemy_kills_it_and_bounces(play, shaped, height, is_enemy_first):
    run = Run(play, *[player(10, -height), shaped(enemy(0))][:: -1 if is_enemy_first else 1])
    while not run.signals and run.game.ticks < 90:
        run.tick(1)
    assert run.feet - min(run.tick(25)) == near(380**2 / 2 / 980, 5)
    assert (run.signals, run.game.find("Enemy"), run.health.current) == ([("stomped", "Enemy")], None, 100)


def test_a_tough_enemy_takes_two_stomps_and_jump_bounces_higher(play):
    run = Run(play, enemy(0), player(0, -50, stompDamage=50))
    assert min(run.tick(50, jump=True)) == near(-32 - 160, 8)
    assert behavior(run.game, "Enemy/Health").current == 50
    run.tick(30)
    assert (run.game.find("Enemy"), run.health.current) == (None, 100)


def test_a_touch_from_the_side_hurts_and_death_respawns(play):
    run = Run(play, enemy(100), player())
    run.tick(30, RIGHT)
    assert (run.health.current, run.signals) == (66, [])
    run.body.position = (-200, -31)
    run.health.kill()
    run.tick(1)
    assert (run.health.current, run.x) == (100, 0)


def test_the_enemy_turns_at_ledges_and_walls_and_takes_slopes(play):
    ramp = {"shape": "polygon", "vertices": [0, 0, 60, 60, 0, 60]}
    ground = [block("High", -100, -160, 100, 60), node("Ramp", "StaticBody2D", position=[0, -160], collider=ramp)]
    ground += [block("Low", 0, -100, 160, 9), block("Wall", 160, -200, 20, 100)]
    game = play(level(*ground, enemy(-50, -160, speed=200)))
    turns = []
    game.find("Enemy").connect("turned", lambda: turns.append(game.find("Enemy").position[0]))
    game.tick(180)
    assert turns == near([-81, 140, -81], 3)


def test_it_slides_down_a_wall_and_jumps_off(play):
    run = Run(play, block("Wall", 19, -900, 20, 900), player(0, -500, wallSlideSpeed=90, wallJumpPush=300))
    feet = run.tick(30, RIGHT)
    assert feet[-1] - feet[-11] == near(15, 1)
    assert run.tick(8, RIGHT, jump=True)[-1] < feet[-1] - 60
    assert run.x == near(-39.4)
    assert run.signals == [("wallSlideStarted",), ("wallJumped",), ("wallSlideEnded",)]
    run.tick(1)
    run.tick(1, jump=True)
    assert len(run.signals) == 3


def test_a_smaller_player_jumps_as_many_times_its_height(play):
    preset = platformer_player(12, 20)
    run = Run(play, preset.node)
    run.tick(3)
    assert run.feet - min(run.tick(25, jump=True)) == near(160 / 3, 3)
    assert set(preset.actions) == {"move", "jump", "sprint"}
