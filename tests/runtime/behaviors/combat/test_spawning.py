"""Spawners, waves and shelves."""

import pytest

from diorama.runtime.behaviors.combat import clones
from diorama.runtime.game import Game
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.validation import validate
from tests.support.gameplay import script
from tests.support.scenes import advance, build, corpus, node, scene


def enemy(space, name="Enemy"):
    health = script("Health", max=10)
    return space.body(name, "Area", (1, 0), space.ball(0.3), groups=["enemy"], script=health, visible=False)


def spawner(space, *children, kind="Spawner", place=(5, 0), turn=0, **props):
    props = {"prefab": "Enemy", "interval": 0.5, "max": 0, "autoStart": True} | props if kind == "Spawner" else props
    pose = {"position": space.vector(*place), "rotation": space.turn(turn)}
    return node("Nest", f"Node{space.dimension}D", enemy(space), *children, script=script(kind, **props), **pose)


def wave(count, interval=0, delay=0, prefab="Enemy"):
    return {"prefab": prefab, "count": count, "interval": interval, "delayBefore": delay}


def heard(game, *signals):
    log = []
    game.signal_loggers.append(
        lambda _, name, carried: name in signals and log.append((game.ticks + 1, name, *carried))
    )
    return log


def warnings(data):
    return [it.diagnostic.message for it in validate(build(data))]


def test_clones_are_visible_and_start_from_the_template_in_the_spawners_frame(play, space):
    game = play(space.scene(spawner(space, at=space.vector(2, 0), turn=90)))
    advance(game, 29)
    assert game.tree.in_group("enemy") == []
    advance(game, 31)
    made = game.tree.in_group("enemy")
    assert [(it.path, it.visible) for it in made] == [("/root/Nest/Enemy_1", True), ("/root/Nest/Enemy_2", True)]
    assert space.where(made[1]) == pytest.approx([5, 3])


def test_the_into_prop_changes_the_parent_and_not_the_position(play, space):
    pen = node("Pen", f"Node{space.dimension}D", position=space.vector(-3, 2), rotation=space.turn(40))
    game = play(space.scene(spawner(space, into="../Pen", turn=90), pen))
    clone, template = game.tree.find("Nest").behavior.spawn(), game.tree.find("Nest/Enemy")
    assert clone.parent.name == "Pen"
    assert clone.rigid_matrix == pytest.approx(template.rigid_matrix)


def test_max_counts_only_living_clones(play, space):
    game = play(space.scene(spawner(space, max=2)))
    advance(game, 150)
    first, second = game.tree.in_group("enemy")
    first.queue_free()
    second.behavior.damage(10)
    advance(game, 150)
    assert [it.name for it in game.tree.in_group("enemy")] == ["Enemy_2", "Enemy_3", "Enemy_4"]


def test_without_auto_start_a_spawner_waits_for_its_handlers(play, space):
    game = play(space.scene(spawner(space, autoStart=False)))
    nest, log = game.tree.find("Nest"), heard(game, "spawned")
    for handlers in (["spawn"], ["start"], ["stop"], ["disable", "spawn"]):
        for name in handlers:
            nest.call_handler(name, ())
        advance(game, 40)
    assert [it[0] for it in log] == [1, 70]


def test_a_trigger_can_spawn_a_body_in_the_middle_of_a_step(play, space):
    ball, gate = (space.body(kind, kind, (0, 0), space.ball(0.5)) for kind in ("RigidBody", "Area"))
    wire = {"signal": "triggerEnter", "from": "Area", "to": "Nest", "handler": "spawn"}
    game = play(space.scene(ball, gate, spawner(space, autoStart=False), connections=[wire]))
    advance(game, 5)
    (clone,) = game.tree.in_group("enemy")
    assert clone in game.physics.colliders.by_node


def test_each_wave_waits_until_the_last_is_cleared(play, space):
    waves = [wave(2, 0.5, 1), wave(3, delay=0.5, prefab="Boss")]
    game = play(space.scene(spawner(space, enemy(space, "Boss"), kind="WaveSpawner", waves=waves)))
    log = heard(game, "waveStarted", "waveCleared", "allCleared", "spawned")
    for _ in range(3):
        advance(game, 200)
        for it in game.tree.in_group("enemy"):
            it.behavior.damage(10)
    assert [tuple(getattr(part, "name", part) for part in entry) for entry in log] == [
        (60, "waveStarted", 0),
        (60, "spawned", "Enemy_1"),
        (90, "spawned", "Enemy_2"),
        (201, "waveCleared", 0),
        (231, "waveStarted", 1),
        *[(231, "spawned", f"Boss_{number}") for number in (1, 2, 3)],
        (401, "waveCleared", 1),
        (401, "allCleared"),
    ]


def test_all_cleared_can_start_the_waves_again(play, space):
    wire = {"signal": "allCleared", "from": "Nest", "to": "Nest", "handler": "start"}
    game = play(space.scene(spawner(space, kind="WaveSpawner", waves=[wave(0, delay=0.5)]), connections=[wire]))
    log = heard(game, "waveStarted")
    advance(game, 60)
    assert log == [(30, "waveStarted", 0), (60, "waveStarted", 0)]


def test_a_shelf_holds_the_children_it_lists_and_makes_clones_beside_itself(play, space):
    shelf = node("Shelf", "Node", enemy(space), enemy(space, "Guard"), script=script("PrefabShelf", prefabs=" Enemy,"))
    game = play(space.scene(shelf))
    shelf = game.tree.find("Shelf")
    shelf.call_handler("make", ("Enemy",))
    assert shelf.behavior.names() == ["Enemy"]
    assert [it.path for it in game.tree.in_group("enemy")] == ["/root/Shelf/Guard", "/root/Enemy_1"]
    with pytest.raises(ValueError, match=r"/root/Shelf holds no template 'Enemi'\. Did you mean 'Enemy'"):
        shelf.behavior.make("Enemi")


@pytest.mark.parametrize(
    ("props", "words"),
    [
        ({"prefab": ""}, "until 'prefab' names a child"),
        ({"prefab": ".."}, "holds the spawner itself"),
        ({"prefab": "Ghost"}, "leads nowhere"),
        ({"into": "Enemy"}, "would be templates"),
        ({"kind": "WaveSpawner"}, "no waves"),
    ],
)
def test_a_misconfigured_spawner_warns_and_the_game_goes_on(play, space, props, words):
    data = space.scene(spawner(space, **props))
    (message,) = warnings(data)
    assert words in message
    game = play(data)
    advance(game, 40)
    assert not [it for it in game.tree.in_group("enemy") if it.name != "Enemy"]


def test_a_shelf_warns_of_a_name_that_is_no_child():
    (message,) = warnings(
        scene(node("Shelf", "Node", node("Bolt", "Node"), script=script("PrefabShelf", prefabs="Bol")))
    )
    assert "Did you mean 'Bolt'" in message


def test_exceeding_the_spawn_limit_names_the_spawner(play, space, monkeypatch):
    monkeypatch.setattr(clones, "MAX_SPAWNED_NODES", 20)
    game = play(space.scene(spawner(space, kind="WaveSpawner", waves=[wave(10**9)])))
    with pytest.raises(GameError, match=r"/root/Nest: .*'Enemy' would make more than 20 spawned nodes"):
        game.tick()
    assert len(game.tree.in_group("enemy")) == 20


def test_a_huge_wave_with_nothing_to_spawn_ends_at_once(play, space):
    game = play(space.scene(spawner(space, kind="WaveSpawner", waves=[wave(10**9, prefab="Ghost")])))
    log = heard(game, "allCleared")
    game.tick()
    assert log == [(1, "allCleared")]


def test_the_arenas_first_wave_arrives():
    with Game(TreeBuilder(SceneFile.read(corpus("arena/game"))).tree) as game:
        advance(game, 119)
        assert game.tree.find("Spawner").behavior.alive == 0
        advance(game, 67)
        assert game.tree.find("Spawner").behavior.alive == 2
