"""Connections follow nodes as they are spawned, cloned and freed."""

import gc
import random
import weakref

import pytest

from diorama.runtime.game import Game
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.gameplay import signal_connection
from tests.support.scenes import advance, node, scene, write
from tests.support.scripts import scripted_game

SOURCE = """
class Counter(diorama.Behavior):
    signals = ("ping",)
    count = 0

    @diorama.handler("count")
    def count_one(self):
        self.count += 1

    @diorama.handler("echo")
    def echo(self):
        self.count += 1
        self.find("/root/A").emit("ping")

    @diorama.handler("grow", diorama.Argument("list"))
    def grow(self, items):
        items.append(1)
        self.count = len(items)
"""


def counter(name, *children):
    return node(name, "Node3D", *children, script={"name": "Counter"})


def ping(sender, receiver, handler="count", **keys):
    return signal_connection(sender, "ping", receiver, handler) | keys


@pytest.fixture
def start(tmp_path):
    games = []

    def start_game(*connections, nodes=("A", "B")):
        games.append(scripted_game(tmp_path, scene(*map(counter, nodes), connections=connections), SOURCE))
        return games[-1], *map(games[-1].tree.find, nodes)

    yield start_game
    for game in games:
        game.close()


def free(game, *nodes):
    for it in nodes:
        it.queue_free()
    advance(game, 1)


def test_a_spawned_prefab_is_wired_and_so_are_its_clones(start, tmp_path):
    write(tmp_path / "part.scene.json", scene(counter("In"), counter("Out"), connections=[ping("In", "Out")]))
    game, *_ = start()
    spawned = game.spawn({"name": "Part", "instance": "part.scene.json"}, game.tree.root)
    clone = game.clone(spawned, game.tree.root)
    for part in (spawned, clone, clone):
        part.children[0].emit("ping")
    assert [part.children[1].behavior.count for part in (spawned, clone)] == [1, 2]


def test_a_clone_of_a_clone_is_wired_once_at_either_end(start):
    game, a, b = start(ping("A", "B"))
    second_a = game.clone(game.clone(a, a.parent), a.parent)
    second_b = game.clone(game.clone(b, b.parent), b.parent)
    second_a.emit("ping")
    assert (b.behavior.count, second_b.behavior.count) == (1, 0)
    a.emit("ping")
    assert (b.behavior.count, second_b.behavior.count) == (2, 1)


def test_a_connection_waits_for_the_first_node_that_is_spawned_at_its_path(start):
    game, a = start(ping("A", "Player"), nodes=["A"])
    counts = []
    for _ in range(2):
        player = game.spawn(counter("Player"), game.tree.root)
        a.emit("ping")
        free(game, player)
        a.emit("ping")
        counts.append(player.behavior.count)
    assert counts == [1, 0]  # a script that replaces a node connects the new one itself


def test_a_freed_node_of_the_scene_can_be_cloned_with_its_connections(start):
    game, a, b = start(ping("A", "B"))
    free(game, a)
    game.clone(a, game.tree.root).emit("ping")
    assert b.behavior.count == 1


def test_two_once_connections_each_fire_once_when_a_handler_emits_the_signal_again(start):
    _, a, b, c = start(ping("A", "B", "echo", once=True), ping("A", "C", "echo", once=True), nodes="ABC")
    a.emit("ping")
    a.emit("ping")
    assert (b.behavior.count, c.behavior.count) == (1, 1)


def test_nothing_keeps_a_freed_clone_alive(start):
    game, a, b = start(ping("A", "B"), ping("B", "A"))
    clone = game.clone(b, b.parent)
    a.connect("ping", clone.behavior.count_one)
    clone.connect("ping", a.behavior.count_one)
    free(game, clone)
    a.emit("ping")
    assert clone.behavior.count == 0
    reference = weakref.ref(clone)
    del clone
    gc.collect()
    assert reference() is None


def test_a_listener_can_be_disconnected_even_while_its_signal_is_sent(start):
    _, a, b = start()
    a.connect("ping", lambda: a.disconnect("ping", b.behavior.count_one))
    a.connect("ping", b.behavior.count_one)
    a.emit("ping")
    assert b.behavior.count == 0


def test_a_handler_cannot_change_its_connections_arguments(start):
    _, a, b = start(ping("A", "B", "grow", args=[[0]]))
    a.emit("ping")
    a.emit("ping")
    assert b.behavior.count == 2


@pytest.mark.parametrize("seed", range(5))
def test_after_random_cloning_and_freeing_each_copy_is_wired_like_its_original(start, tmp_path, seed):
    start()  # writes the scripts
    write(tmp_path / "part.scene.json", scene(counter("In"), counter("Out"), connections=[ping("In", "Out")]))
    part = {"name": "Part", "instance": "part.scene.json"}
    connections = [ping("Part/In", "Total"), ping("Total", "Part/Out")]
    path = write(tmp_path / "b.scene.json", scene(part, counter("Total"), connections=connections))
    dice = random.Random(seed)
    with Game(open_tree(path, tmp_path)) as game:
        parts, total = [game.tree.find("Part")], game.tree.find("Total")
        for _ in range(40):
            if len(parts) > 1 and dice.random() < 0.4:
                free(game, parts.pop(dice.randrange(len(parts))))
            else:
                parts.append(game.clone(dice.choice(parts), game.tree.root))
        for it in parts:
            it.children[0].emit("ping")
        total.emit("ping")
        assert total.behavior.count == len(parts)
        assert {it.children[1].behavior.count for it in parts} == {2}
