"""Uses the members that the manual names, and asserts on what each gives.

Each stop of the tour is a generator, which yields to let one step pass. Lengths are written in metres with +y up.
"""

import random

import numpy as np

import diorama

STOPS = []


def stop(function):
    STOPS.append(function)
    return function


def wait(steps):
    for _ in range(steps):
        yield


def close(actual, expected, tolerance=1e-6):
    return np.allclose(actual, expected, rtol=0, atol=tolerance)


class Tour(diorama.Behavior):
    """Goes through the stops, each under a node of its own."""

    readable = ("passed",)

    def ready(self, game):
        self.passed = []
        self.steps = self.go(game)

    def fixed_update(self, game):
        next(self.steps, None)

    def go(self, game):
        for function in STOPS:
            site = Site(game, self)
            yield from function(site, game) or ()
            site.top.queue_free()
            self.passed.append(function.__name__)
            yield


class Site:
    def __init__(self, game, tour):
        self.game, self.tour = game, tour
        self.is_3d = isinstance(tour.node.parent, diorama.Node3D)
        self.suffix, self.metre = ("3D", 1) if self.is_3d else ("2D", 100)
        self.top = game.spawn({"name": "Site", "type": "Node" + self.suffix}, tour.node.parent)

    def at(self, x, y):
        return (x, y, 0) if self.is_3d else (100 * x, -100 * y)

    def raw(self, name, kind, *children, script=None, groups=(), **props):
        raw = {"name": name, "type": kind.replace("*", self.suffix), "groups": list(groups), "props": props}
        return raw | {"children": list(children)} | ({"script": script} if script else {})

    def add(self, *arguments, **props):
        return self.game.spawn(self.raw(*arguments, **props), self.top)

    def body(self, name, kind, x, y, *children, **props):
        ball = {"shape": "sphere" if self.is_3d else "circle", "radius": 0.5 * self.metre}
        return self.add(name, kind + "*", *children, **{"position": list(self.at(x, y)), "collider": ball} | props)

    def behavior(self, name, *children, **props):
        return self.add(name, "Node*", *children, script=script(name, **props)).behavior


def script(name, /, **props):
    return {"name": name, "props": props}


def listen(node, *signals):
    heard = []
    for signal in signals:
        node.connect(signal, lambda *arguments, signal=signal: heard.append((signal, *arguments)))
    return heard


@stop
def taped_input(site, game):
    """It comes first, since it reads the events that the tape has at fixed steps."""
    aim = site.behavior("Aim", action="fire")
    casts, given = listen(aim.node, "cast"), game.input
    assert game.ticks == 0 and given.pointer.place is None and not given.pointer.held
    yield from wait(2)
    assert game.ticks == 2 and given.is_pressed("jump") and given.just_pressed("jump")
    assert given.amount("jump") == 0.75 and close(given.vector("move"), (0.6, -0.8))
    assert close(given.pointer.place, (320, 180)) and 0 in given.pointer.held and given.pointer.wheel == 2
    yield
    assert given.is_pressed("jump") and not given.just_pressed("jump") and given.pointer.wheel == 0
    yield
    assert given.just_released("jump") and not given.is_pressed("jump") and not given.pointer.held
    yield from wait(2)
    assert given.is_pressed("fire") and not given.just_pressed("fire")  # the tape flushes this press
    yield from wait(10)
    assert len(casts) == 1


@stop
def scripted_input(site, game):
    game.input.press_action("jump")
    game.input.set_action_vector("move", 1, 0)
    assert game.input.is_pressed("jump") and close(game.input.vector("move"), (1, 0))
    yield
    assert game.input.just_pressed("jump") and game.input.amount("jump") == 1
    game.input.release_action("jump")
    game.input.set_action_vector("move", 0, 0)
    yield
    assert game.input.just_released("jump")
    game.input.flush()
    yield
    assert not game.input.is_pressed("jump")


@stop
def the_game(site, game):
    assert isinstance(game, diorama.Game) and close(game.dt, 1 / 60)
    assert isinstance(game.random, random.Random) and 0 <= game.random.random() < 1
    before = game.ticks
    game.stored["best"] = [1, 2]
    yield
    assert game.ticks == before + 1 and game.stored["best"] == [1, 2]
    try:
        site.add("Bad", "RigidBody*", mass="heavy")
    except diorama.SceneError as error:
        assert isinstance(error.problems[0], diorama.Problem) and not site.top.children
    else:
        raise AssertionError("a faulty node was spawned")


@stop
def nodes(site, game):
    node = site.add("Box", "Node*", site.raw("Lid", "Node"), groups=["loot"], position=list(site.at(1, 2)))
    (lid,) = node.children
    assert isinstance(node, diorama.Node3D if site.is_3d else diorama.Node2D) and type(lid) is diorama.Node
    assert (node.name, lid.path, lid.parent) == ("Box", "/root/Site/Box/Lid", node)
    assert list(node.groups) == ["loot"] and node.behavior is None and node.position == site.at(1, 2)
    for position in (site.at(3, 4), list(site.at(5, 6)), np.array(site.at(7, 8), np.float32)):
        node.position = position
        assert close(node.position, position)
    node.visible = False
    assert node.visible is False
    assert site.tour.find("../Site/Box") is node and site.tour.find("%Lid") is lid and site.tour.find("Nothing") is None
    lid.queue_free()
    assert len(node.children) == 1
    yield
    assert not node.children


@stop
def declarations(site, game):
    given = site.behavior("Everything", site.raw("Stamp", "Node*"), topSpeed=4, mood="wild", stamp="Stamp")
    assert (given.is_lit, given.top_speed, given.weight, given.count, given.corner) == (True, 4, 1, 3, (1, 2))
    assert (given.motto, given.mood, given.paint, given.button) == ("hello", "wild", "#ff8800", "jump")
    assert (given.reach, given.pace) == (2 * site.metre, 3 * site.metre)
    assert given.find(given.friend) is site.top and given.node.behavior is given and given.enabled
    given.top_speed, given.count, given.motto = np.float64(5), 4, "bye"
    assert (given.top_speed, given.count, given.motto) == (5, 4, "bye")
    heard = listen(given.node, "poked")
    given.poke(site.top, 2)
    assert heard == [("poked", site.top, 2)]
    copy = game.clone(given.find(given.stamp), site.top)
    assert copy.parent is site.top and copy.name.startswith("Stamp_")
    yield from wait(2)
    assert given.calls[0] == "ready" and given.calls[-2:] == ["fixed_update", "update"]
    given.disable()
    count = len(given.calls)
    yield
    assert not given.enabled and len(given.calls) == count
    given.enable()
    assert given.enabled


@stop
def own_node_types(site, game):
    beacon, compass = site.add("Beacon", "Beacon*", glow=10), site.add("Compass", "Compass*", worldPosition="south")
    heard = listen(beacon, "flashed")
    yield from wait(3)
    beacon.flash()
    assert heard == [("flashed", beacon.glow)] and beacon.glow > 10
    assert (compass.world_position, compass.world_rotation, compass.look_at()) == ("south", 7, "its own")


@stop
def rigid_bodies_and_areas(site, game):
    ball = site.body("Ball", "RigidBody", 0, 5, mass=2, gravityScale=0, groups=["toy"])
    area, post = site.body("Zone", "Area", 0, 5), site.body("Post", "StaticBody", 9, 5)
    for node, kind in ((ball, "RigidBody"), (area, "Area"), (post, "StaticBody")):
        assert isinstance(node, getattr(diorama, kind + site.suffix))
    heard = listen(area, "triggerEnter", "triggerExit")
    yield from wait(2)
    assert area.overlapping() == area.overlapping(group="toy") == [ball] and area.overlapping("other") == []
    ball.linear_velocity = site.at(10, 0)
    ball.apply_impulse(site.at(4, 0))
    assert close(ball.linear_velocity, site.at(12, 0), 0.01)
    yield from wait(10)
    assert close(ball.position, site.at(2, 5), 0.05 * site.metre)
    assert heard == [("triggerEnter", ball), ("triggerExit", ball)]
    ball.mass = 3
    ball.collider = ball.collider | {"radius": site.metre}
    ball.disable()
    assert (ball.mass, ball.collider["radius"], ball.enabled) == (3, site.metre, False)


@stop
def the_manuals_fan(site, game):
    ball = site.body("Ball", "RigidBody", 0, 5, gravityScale=0)
    fan = site.body("Fan", "Area", 0, 5, script=script("Fan")).behavior
    fan.set_force(30)
    yield from wait(4)
    assert fan.force == 30 and (fan.blown > 0) == (ball.linear_velocity[0] > 0) == site.is_3d


@stop
def the_starter_script(site, game):
    starter = site.behavior("Starter", interval=0.05)
    heard = listen(starter.node, "counted")
    yield from wait(8)
    assert heard[:2] == [("counted", 1), ("counted", 2)]


@stop
def character_bodies(site, game):
    walker = site.body("Walker", "CharacterBody", 0, 0.7)
    assert isinstance(walker, getattr(diorama, "CharacterBody" + site.suffix))
    for _ in range(10):
        walker.velocity = site.at(3, -3)
        walker.move_and_slide()
        yield
    assert close(walker.position, site.at(0.5, 0.5), 0.1 * site.metre)
    assert walker.is_on_floor() and not walker.is_on_wall() and not walker.is_on_ceiling()


@stop
def queries(site, game):
    floor, metre, down = site.tour.find("../Floor"), site.metre, np.divide(site.at(0, -1), site.metre)
    ray = game.physics.cast_ray(origin=site.at(1, 3), direction=down, length=5 * metre)
    ball = game.physics.cast_sphere(origin=site.at(1, 3), direction=down, radius=0.5 * metre, length=5 * metre)
    for hit, distance in ((ray, 3), (ball, 2.5)):
        assert hit.node is floor and close(hit.distance, distance * metre, 0.03 * metre)
        assert close(hit.point[: len(down)], site.at(1, 0), 0.03 * metre) and len(hit.point) == 3
        assert close(hit.normal[: len(down)], -down, 0.01)
    assert game.physics.cast_ray(site.at(1, 3), down, 2 * metre) is None
    assert game.physics.cast_sphere(site.at(1, 3), down, 0.5 * metre, 2 * metre) is None


@stop
def ballistics(site, game):
    start, target, speed, gravity = site.at(0, 0), site.at(6, 0), 10 * site.metre, 9.8 * site.metre
    up = 1 if site.is_3d else -1
    low = diorama.ballistic_aim(start, target, speed, gravity, "low")
    high = diorama.ballistic_aim(start=start, target=target, speed=speed, gravity=gravity, arc="high")
    assert 0 < low[1] * up < high[1] * up and diorama.ballistic_aim(start, site.at(60, 0), speed, gravity) is None
    path = diorama.ballistic_path(start, low, speed, gravity, seconds=5, stop=lambda point: point[1] * up < 0)
    assert close(path[0], start) and close(path[-1], target, 0.2 * site.metre)
    assert close(diorama.max_range_aim(start, target)[:2], (0.5**0.5, up * 0.5**0.5))


@stop
def joints_and_controllers(site, game):
    site.body("Post", "StaticBody", 0, 5)
    hinge = site.raw("Hinge", "Joint*", type="revolute", target="../../Post")
    wheel = site.body("Wheel", "RigidBody", 0, 5, hinge, site.raw("Catch", "Respawn"))
    hinge, catch = wheel.children
    hinge.set_motor_speed(90)
    yield from wait(10)
    assert hinge.motor_speed == 90 and hinge.angle > 1
    heard = listen(catch, "respawned")
    catch.respawn()
    assert heard == [("respawned",)]
    hero = site.body(
        "Hero", "RigidBody" if site.is_3d else "CharacterBody", 5, 1, site.raw("Pilot", "CharacterController*")
    )
    (pilot,) = hero.children
    pilot.disable()
    pilot.max_speed = 7
    assert (pilot.enabled, pilot.max_speed) == (False, 7)


@stop
def timers_sounds_and_cameras(site, game):
    timer, sound = site.add("Timer", "Timer", waitTime=0.05), site.add("Sound", "AudioPlayer", pitch=4)
    timeouts, finishes = listen(timer, "timeout"), listen(sound, "finished")
    timer.start()
    sound.play()
    yield from wait(5)
    timer.stop()
    yield from wait(8)
    sound.stop()
    assert timeouts == [("timeout",)] and finishes == [("finished",)]
    first, second = site.add("First", "Camera*", current=True), site.add("Second", "Camera*")
    second.make_current(0.5)
    assert (first.current, second.current) == (False, True)
    sparks = site.add("Sparks", "Particles*")
    sparks.stop()
    assert not sparks.emitting
    sparks.start()
    assert sparks.emitting


@stop
def nodes_of_one_dimension(site, game):
    if site.is_3d:
        cubes, trail, model = (
            site.add("Cubes", "VoxelGrid3D"),
            site.add("Trail", "Trail3D"),
            site.add("Art", "ModelInstance3D"),
        )
        cubes.set_block(1, 2, 3, 4)
        trail.stop()
        model.play("wave")
        assert (
            [list(row) for row in cubes.voxels] == [[1, 2, 3, 4]] and not trail.emitting and model.animation == "wave"
        )
        mesh = site.add("Mesh", "MeshInstance3D")
        mesh.material = mesh.material | {"color": "#102030"}
        assert (mesh.material["color"], mesh.material["roughness"]) == ("#102030", 1)
        day = site.behavior("DayNight")
        day.set_hour(15)
        assert close(day.hour, 15)
    else:
        tiles = site.add("Tiles", "TileMap2D")
        tiles.set_tile(2, -5, 0)
        sprite = site.add("Sprite", "AnimatedSprite2D", animations={"run": {"from": 2, "to": 3}})
        sprite.play("run")
        sprite.stop()
        yield
        assert sprite.frame == 2 and game.physics.cast_ray((80, -300), (0, 1), 200).node is tiles


@stop
def hud(site, game):
    kinds = ["Text", "Bar", "Banner", "Button", "VolumeSlider", "MuteToggle", "QualitySelect"]
    panel = site.raw("Panel", "UiPanel", *(site.raw(kind, "Ui" + kind) for kind in kinds), menu=True)
    layer = site.add("HUD", "HudLayer", panel, site.raw("Talk", "UiDialogue", charsPerSecond=0))
    panel, talk = layer.children
    text, bar, banner, button, volume, mute, quality = panel.children
    text.set_text(12)
    bar.set_value(3, 8)
    banner.hide()
    banner.show("Go", {"color": "#ff0000", "seconds": 1})
    assert (text.text, bar.value, bar.max, banner.visible) == ("12", 3, 8, True)
    banner.clear()
    text.text = 13
    volume.set_value(0.25)
    mute.press()
    quality.step(1)
    assert (game.stored["volume.master"], game.stored["muted"], game.stored["quality"]) == (0.25, True, "low")
    presses, cancels = listen(button, "pressed"), listen(layer, "cancelled")
    yield
    button.press()
    layer.point_at("Panel/Button")
    layer.navigate("accept")
    layer.navigate("back")
    panel.hide()
    button.press()
    assert presses == [("pressed",)] * 2 and cancels == [("cancelled",)]
    heard = listen(talk, "choiceMade", "dialogueFinished")
    talk.say("Elder", "Hello.")
    talk.say("Elder", "Stay?", ["Yes", "No"])
    talk.advance()
    talk.choose(1)
    talk.clear()
    assert heard == [("choiceMade", 1), ("dialogueFinished",)]


@stop
def health(site, game):
    health = site.behavior("Health", site.raw("Phases", "Node", script=script("Phases", at=[0.5])), max=10)
    phases, heard = health.find("Phases").behavior, listen(health.node, "damaged", "died")
    health.damage(6)
    health.heal(1)
    assert (health.current, health.is_dead, phases.phase, heard) == (5, False, 2, [("damaged", 6, 4)])
    health.protect(2)
    health.damage(1)
    assert (health.current, health.invulnerable_remaining) == (5, 2) and not health.staggered and not health.knocked
    health.kill()
    assert health.is_dead and heard[-1][0] == "died"
    health.revive(3)
    assert health.current == 3
    health.revive_full()
    assert health.current == 10


@stop
def tallies(site, game):
    keeper = site.behavior("ScoreKeeper", lives=2)
    keeper.add_score(5)
    keeper.gain_life()
    keeper.lose_life()
    keeper.win()
    keeper.lose()
    assert (keeper.score, keeper.lives_left, keeper.outcome) == (5, 2, "won")
    collector, wallet = site.behavior("Collector"), site.behavior("Wallet", max=10)
    collector.collect(2)
    wallet.set_amount(4)
    wallet.earn(3)
    wallet.spend(1)
    assert (collector.total, wallet.balance, wallet.room) == (2, 6, 4)
    fuse = site.behavior("Lifetime", seconds=1, startOnSignal=True)
    assert not fuse.is_running
    fuse.start_timer()
    yield from wait(3)
    assert fuse.is_running and 0.9 < fuse.remaining < 1


@stop
def noticing_the_player(site, game):
    metre, health = site.metre, script("Health", max=10)
    hero = site.body("Hero", "CharacterBody", 2, 5, site.raw("Catch", "Respawn"), groups=["player"], script=health)
    flag = site.body("Flag", "Area", 2, 5, script=script("Checkpoint")).behavior
    sight, face = site.behavior("Sight", coneDeg=360, los=False), site.behavior("FaceTarget", turnSpeed=1000)
    lever, turret = (
        site.behavior("Interactable", range=9 * metre),
        site.behavior("Turret", targetGroup="player", damage=1),
    )
    chase, zombie = site.behavior("Chase", target="../Hero", speed=metre), site.behavior("ZombieAI")
    lock, button = site.behavior("TargetLock", targetGroup="player"), site.behavior("Clickable")
    yield from wait(5)
    assert flag.is_active and sight.target is hero and sight.suspicion == 1 and face.target is hero and face.is_aimed
    assert lever.actor is hero and turret.target is hero and turret.shots == 1 and hero.behavior.current == 9
    assert chase.chasing and zombie.chasing and not button.hovering
    lock.pick_nearest()
    assert lock.target is hero
    lock.release()
    assert lock.target is None
    site.behavior("Rumble").buzz()


@stop
def movers(site, game):
    points, speed = [list(site.at(5, 0)), list(site.at(9, 0))], 6 * site.metre
    patrol = site.behavior("Patrol", speed=speed, points=points)
    follower = site.behavior("PathFollow", speed=speed, loop=False, autoStart=False)
    door = site.behavior("MoveTo", to=points[0], duration=5, startOnSignal=True)
    shot = site.behavior("Projectile", speed=speed)
    follower.set_path(points)
    door.start()
    shot.aim(site.at(-1, 0))
    yield from wait(5)
    assert patrol.is_going and patrol.next_point == 0 and patrol.node.position[0] > 0 > shot.node.position[0]
    assert follower.is_going and follower.next_point == 1 and door.is_running and not door.has_arrived
    follower.stop()
    door.finish()
    assert not follower.is_going and door.has_arrived and close(door.node.position, points[0])
    follower.start()
    assert follower.is_going


@stop
def camera_behaviours(site, game):
    hero = site.add("Hero", "Node*", groups=["player"])
    follow, chase, group = (
        site.add(name, "Camera*", script=script(name, **props)).behavior
        for name, props in {
            "FollowCamera": {"target": "../Hero"},
            "ChaseCamera": {"target": "../Hero"},
            "GroupCamera": {},
        }.items()
    )
    hero.position = site.at(30, 0)
    for camera in (follow, chase, group):
        camera.snap()
    assert (
        close(follow.node.position, np.add(hero.position, follow.offset)) and chase.node.position[0] > 20 * site.metre
    )
    assert close(group.centre[0], hero.position[0]) and group.zoom == 1 and chase.heading is not None


@stop
def spawners(site, game):
    rat, waves = site.raw("Rat", "Node*"), [{"prefab": "Rat", "count": 2, "interval": 0, "delayBefore": 0}]
    spawner = site.behavior("Spawner", rat, prefab="Rat", interval=9, max=0, autoStart=False)
    wave, shelf = site.behavior("WaveSpawner", rat, waves=waves, autoStart=False), site.behavior("PrefabShelf", rat)
    spawner.spawn()
    spawner.start()
    wave.start()
    assert shelf.make("Rat").parent is site.top
    yield from wait(5)
    assert (spawner.is_running, spawner.alive, wave.is_running, wave.wave, wave.alive) == (True, 1, True, 0, 2)
    spawner.stop()
    assert not spawner.is_running


@stop
def physical_behaviours(site, game):
    victim = site.body("Victim", "CharacterBody", 0, 1, script=script("Health", max=50))
    blast = site.behavior("Blast", falloff="none")
    blast.blast()
    assert blast.spent and victim.behavior.current == 10
    look = site.raw("Look", "MeshInstance3D" if site.is_3d else "ColorRect2D")
    vase = site.body("Vase", "RigidBody", 20, 1, look, script=script("Shatter", pieces=2, lifetime=0.02))
    heard = listen(vase, "shattered")
    vase.behavior.break_()
    assert heard == [("shattered", vase)]
    crate = site.body("Crate", "RigidBody", 11.5, 1, groups=["carryable"])
    rider = site.body("Rider", "CharacterBody", 10, 1, site.raw("Hands", "Node", script=script("Carry")))
    hands = rider.children[0].behavior
    hands.grab()
    assert hands.held is crate
    hands.drop()
    assert hands.held is None
    horse = site.body(
        "Horse", "CharacterBody", 8, 1, site.raw("Seat", "Node", script=script("Mount", rider="../../Rider"))
    )
    seat = horse.children[0].behavior
    seat.mount()
    assert seat.mounted and not rider.enabled
    seat.dismount()
    seat.toggle()
    assert seat.mounted
    if site.is_3d:
        site.add("Pond", "Water3D", position=[-20, 5, 0], size=[6, 6])
        boat = site.body("Boat", "RigidBody", -20, 5, script=script("Buoyancy")).behavior
        yield from wait(3)
        assert boat.is_afloat


@stop
def game_flow(site, game):
    menu = site.add("HUD", "HudLayer", site.raw("Map", "UiPanel", visible=False)).children[0]
    flow = site.behavior("GameFlow", saveSlots="tour")
    flow.screen(menu.path)
    assert (flow.state, list(flow.open_screens), menu.visible) == ("paused", [menu], True)
    flow.back()
    flow.pause()
    assert flow.state == "paused"
    flow.resume()
    assert flow.state == "playing" and not flow.has_save("2")
    flow.save("2")
    assert flow.has_save("2")
