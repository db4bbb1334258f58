"""Fast bodies, characters, areas and shots, which meet areas and targets in the middle of a step."""

import pytest

from diorama.runtime.game import Game
from tests.support.bodies import shot
from tests.support.encounters import SPEEDS, encounter
from tests.support.gameplay import behavior, behavior_node, record_signals, script, signal_connection
from tests.support.scenes import advance, build, node

ONE_VISIT = ["triggerEnter", "triggerExit"]


def heard_by(body):
    log = []
    for signal in ONE_VISIT:
        body.connect(signal, lambda other, signal=signal: log.append((signal, other.name)))
    return log


def projectile(space, velocity):
    vector = space.vector(*velocity)
    return behavior_node("Flight", "Projectile", speed=sum(it**2 for it in vector) ** 0.5, direction=vector)


def mover(space, how, name, at, velocity, collider, *children, **props):
    if how == "rigid":
        props |= {"gravityScale": 0, "linearVelocity": space.vector(*velocity)}
        return space.body(name, "RigidBody", at, collider, *children, **props)
    if how in ("character", "crowd"):
        props |= {"velocity": space.vector(*velocity), "collideWithCharacters": how == "character"}
        return space.body(name, "CharacterBody", at, collider, *children, **props)
    if how == "carried":
        hitbox = space.body(name, "Area", (0, 0), collider, **props)
        return mover(space, "rigid", f"Carrier{name}", at, velocity, space.ball(0.01), hitbox, collisionMask=[])
    flight = [projectile(space, velocity)] if how == "projectile" and any(velocity) else []
    return space.body(name, "Area", at, collider, *flight, *children, **props)


def move(space, how, body, velocity):
    """Does what a script would do in each step."""
    if how == "character":
        body.move_and_slide()
    elif how == "crowd":
        body.tree.physics.queue_move(body)
    elif how == "placed":
        body.position = [a + b / 60 for a, b in zip(body.position, space.vector(*velocity), strict=True)]


def run(space, game, hows, case):
    for _ in range(case.steps):
        for how, name, velocity in zip(hows, "AB", case.velocities.tolist(), strict=True):
            if body := game.tree.find(f"%{name}"):
                move(space, how, body, velocity)
        game.tick()


def signals_of(space, hows, case):
    bodies = zip(hows, "AB", case.starts.tolist(), case.velocities.tolist(), map(space.ball, case.radii), strict=True)
    with Game(build(space.scene(*(mover(space, *it) for it in bodies)))) as game:
        logs = [heard_by(game.tree.find(f"%{name}")) for name in "AB"]
        run(space, game, hows, case)
    return [[signal for signal, _ in log] for log in logs]


PAIRS = [
    *[(how, "still") for how in ("rigid", "character", "crowd", "placed", "projectile", "carried")],
    ("rigid", "projectile"),
    ("projectile", "character"),
    ("projectile", "projectile"),
    ("placed", "rigid"),
]


def wrong_signals(space, hows, seeds, speed):
    return [
        (seed, meets)
        for seed in seeds
        for meets in (True, False)
        if signals_of(space, hows, encounter(seed, speed, meets=meets, other_speed=0 if "still" in hows else None))
        != [ONE_VISIT * meets] * 2
    ]


@pytest.mark.parametrize("hows", PAIRS, ids="-".join)
def test_a_pass_sends_one_enter_and_one_exit_and_a_near_miss_none(space, hows):
    assert wrong_signals(space, hows, [0], 30) + wrong_signals(space, hows, [1], 300) == []


@pytest.mark.long
@pytest.mark.parametrize("speed", SPEEDS)
@pytest.mark.parametrize("hows", PAIRS, ids="-".join)
def test_many_passes(space, hows, speed):
    assert wrong_signals(space, hows, range(10), speed) == []


@pytest.mark.parametrize("speed", [12, 30, 300])
def test_signals_come_in_the_order_of_the_path(play, space, speed):
    places = {"Third": (4.2, 0.1), "Second": (3, 0.1), "Around": (3, 1.4), "First": (1.2, 0.1)}
    areas = [space.body(name, "Area", (x, 0), space.box(width, 2)) for name, (x, width) in places.items()]
    game = play(space.scene(*areas, shot(space, space.ball(0.1), speed)))
    log = heard_by(game.tree.find("Shot"))
    advance(game, 30)
    assert " ".join(("+" if signal == "triggerEnter" else "-") + name for signal, name in log) == (
        "+First -First +Around +Second -Second -Around +Third -Third"
    )


def test_a_volley_passes_one_thin_area(play, space):
    shots = [mover(space, "rigid", f"S{n}", (-n % 3, n), (170, 0), space.ball(0.05)) for n in range(40)]
    game = play(space.scene(space.body("Gate", "Area", (7, 14.5), space.box(0.1, 30)), *shots))
    log = heard_by(game.tree.find("Gate"))
    advance(game, 5)
    assert sorted(log) == sorted((signal, f"S{n}") for signal in ONE_VISIT for n in range(30))


@pytest.mark.parametrize("how", ["rigid", "character", "still", "projectile"])
def test_a_teleport_meets_nothing_on_the_way(play, space, how):
    gate = space.body("Gate", "Area", (2, 0), space.box(0.1, 50))
    game = play(space.scene(gate, mover(space, how, "Thing", (0, 0), (0, 20), space.ball(0.1))))
    thing, log = game.tree.find("Thing"), heard_by(game.tree.find("Gate"))
    for step in range(12):
        if step % 3 == 2:
            thing.position = space.vector(4 - space.where(thing)[0], 0)
        move(space, how, thing, (0, 20))
        game.tick()
    assert log == []


def test_layers_filter_a_sweep(play, space):
    gates = [space.body(it, "Area", (2, 0), space.box(0.1, 2), collisionLayer=[it]) for it in ("default", "ghost")]
    game = play(space.scene(*gates, shot(space, space.ball(0.1), 300, collisionMask=["default"])))
    log = heard_by(game.tree.find("Shot"))
    game.tick()
    assert log == [(signal, "default") for signal in ONE_VISIT]


def target(space, name, at, velocity=(0, 0), collider=None):
    made = mover(space, "character", name, at, velocity, collider or space.capsule(0.3, 1))
    return made | {"script": script("Health", max=100, invulnerableFor=0), "groups": ["enemy"]}


def manual_shot(space, name, at, velocity, radius, **props):
    lifetime = behavior_node("Life", "Lifetime", seconds=3, freeParent=True)
    made = mover(space, "projectile", name, at, velocity, space.ball(radius), lifetime)
    return made | {"script": script("DamageOnContact", amount=10, **props)}


def freed_by(signal, name):
    return signal_connection(name, signal, name, "queueFree")


def wrong_shots(space, seeds, speed, running):
    wrong = []
    for seed in seeds:
        for meets in (True, False):
            case = encounter(seed, speed, meets=meets, other_speed=running)
            starts, velocities = case.starts.tolist(), case.velocities.tolist()
            bodies = (
                manual_shot(space, "A", starts[0], velocities[0], case.radii[0], targetGroup="enemy" * (seed % 2)),
                target(space, "B", starts[1], velocities[1], space.ball(case.radii[1])),
            )
            with Game(build(space.scene(*bodies, connections=[freed_by("dealtDamage", "A")] * (seed % 3 > 0)))) as game:
                run(space, game, ("projectile", "character"), case)
                if behavior(game, "B").current != 100 - 10 * meets:
                    wrong.append((seed, meets))
    return wrong


@pytest.mark.parametrize(("speed", "running"), [(60, 0), (300, 8)])
def test_a_shot_hurts_a_character_once_and_a_near_miss_does_not(space, speed, running):
    assert wrong_shots(space, range(4), speed, running) == []


@pytest.mark.long
@pytest.mark.parametrize("running", [0, 8, 100])
@pytest.mark.parametrize("speed", SPEEDS)
def test_many_shots(space, speed, running):
    assert wrong_shots(space, range(15), speed, running) == []


def healths(game, *names):
    return [behavior(game, name).current for name in names]


@pytest.mark.parametrize("signal", ["dealtDamage", "triggerEnter", None])
def test_a_shot_that_its_hit_frees_hurts_only_the_first_in_line(play, space, signal):
    targets = [target(space, name, (x, 0)) for name, x in (("Last", 5), ("Behind", 3), ("Front", 1.5))]
    connections = [freed_by(signal, "Shot")] if signal else []
    game = play(space.scene(*targets, manual_shot(space, "Shot", (0, 0), (300, 0), 0.05), connections=connections))
    advance(game, 3)
    assert healths(game, "Front", "Behind", "Last") == ([90, 100, 100] if signal else [90, 90, 90])


def test_a_shot_that_a_wall_frees_spares_whoever_is_behind_it(play, space):
    bodies = [target(space, "Behind", (3, 0)), target(space, "Last", (5, 0)), space.block("Wall", (2, 0), (0.02, 9))]
    bullet = manual_shot(space, "Shot", (0, 0), (300, 0), 0.05)
    game = play(space.scene(*bodies, bullet, connections=[freed_by("triggerEnter", "Shot")]))
    heard = record_signals(game, "Behind", *ONE_VISIT), record_signals(game, "Last", *ONE_VISIT)
    advance(game, 3)
    assert (healths(game, "Behind", "Last"), heard, game.tree.find("Shot")) == ([100, 100], ([], []), None)


def test_a_new_shot_hits_at_point_blank_and_spares_its_shooter(play, space):
    game = play(space.scene(target(space, "Shooter", (0, 0)), target(space, "Victim", (0.62, 0))))
    game.tick()
    game.spawn(manual_shot(space, "Shot", (0.31, 0), (300, 0), 0.1), game.tree.root)
    advance(game, 3)
    assert healths(game, "Shooter", "Victim") == [100, 90]


def test_a_fast_shot_shoves_its_target_the_way_that_it_flies(play, space):
    game = play(space.scene(target(space, "Victim", (1, 0)), manual_shot(space, "Shot", (0, 0), (300, 0), 0.05)))
    game.tick()
    assert behavior(game, "Victim").hit_direction == pytest.approx([1, 0, 0])


def test_a_turret_hits_with_every_fast_shot(play, space):
    bullet = manual_shot(space, "Shot", (0, 0), (300, 0), 0.05)
    shelf = node("Shelf", "Node", bullet, script=script("PrefabShelf"))
    aim = script("Turret", targetGroup="enemy", range=50 * space.metre, shelf="%Shelf", prefab="Shot", cooldown=0.2)
    turret = node("Turret", f"Node{space.dimension}D", script=aim)
    connections = [freed_by("dealtDamage", "Shelf/Shot")]
    game = play(space.scene(shelf, turret, target(space, "Victim", (12.7, 0)), connections=connections))
    advance(game, 58)
    assert (behavior(game, "Turret").shots, *healths(game, "Victim")) == (5, 50)


@pytest.mark.parametrize("how", ["rigid", "character", "projectile"])
@pytest.mark.parametrize("speed", [30, 300])
def test_a_long_body_meets_a_turned_thin_area_only_where_their_shapes_do(play, space, how, speed):
    tip = 1 + 0.5 * 0.5**0.5  # the capsule reaches up to 1, and a gate at 45° reaches down by the rest
    gates = [
        space.body(name, "Area", (x, tip + clearance), space.box(0.002, 1), rotation=space.turn(45))
        for name, x, clearance in (("Clear", 1.3, 0.01), ("Grazed", 2.9, -0.01))
    ]
    game = play(space.scene(*gates, mover(space, how, "Thing", (0, 0), (speed, 0), space.capsule(0.1, 1.8))))
    log = heard_by(game.tree.find("Thing"))
    for _ in range(9):
        move(space, how, game.tree.find("Thing"), (speed, 0))
        game.tick()
    assert log == [(signal, "Grazed") for signal in ONE_VISIT]
