"""A member that Diorama adds, now or later, never breaks a script that uses the same name."""

import pytest

import diorama
from diorama.runtime.behaviors.built_in import BUILT_IN_BEHAVIORS
from diorama.runtime.nodes import BUILT_IN_TYPES
from diorama.runtime.nodes.core.script_names import script_attribute
from diorama.runtime.tree.scripts.reserved_names import reserved_members, reserved_names_of
from tests.support.gameplay import signal_connection
from tests.support.scenes import advance, box, build, node, scene
from tests.support.scripts import scripted_game, write_project


def falling(kind="Mine", script=None, **header):
    return scene(node("It", kind, collider=box(1, 1, 1), script=script and {"name": script}), **header)


def unreserved_names(instance):
    return sorted(it for it in {*dir(instance)} - reserved_names_of(type(instance)) if not it.startswith("__"))


@pytest.mark.parametrize("how", ["defines", "assigns"])
@pytest.mark.parametrize("base", ["RigidBody3D", "Behavior"])
def test_a_script_may_use_every_name_that_is_not_reserved(tmp_path, base, how):
    built_in = build(falling("RigidBody3D")).find("It")
    names = unreserved_names(built_in if base == "RigidBody3D" else diorama.Behavior(built_in))
    assert {"check", "set"} < set(names)
    lines = [f"class Mine(diorama.{base}):", *(f"    {it} = '{it}'" for it in names if how == "defines")]
    lines += ["    def ready(self, game):", *(f"        self.{it} = '{it}'" for it in names if how == "assigns")]
    lines += ["        self.enabled = True", "    def update(self, game):"]
    lines += [f"        assert self.{it} == '{it}'" for it in names]
    data = falling() if base == "RigidBody3D" else falling("RigidBody3D", "Mine")
    path = write_project(tmp_path, data, "\n".join(lines))
    assert diorama.check(path, scripts=tmp_path) == []
    assert diorama.run(path, 60, scripts=tmp_path)["nodes"]["/root/It"]["position"][1] == pytest.approx(-4.9, abs=0.2)


def test_handlers_and_readable_attributes_of_such_names_are_the_scripts(tmp_path):
    source = """
    class Mine(diorama.Behavior):
        signals, readable = ("done",), ("category",)
        category = 0

        def update(self, game):
            self.emit("done")

        @diorama.handler("check")
        def check(self):
            self.category += 1
    """
    data = falling("RigidBody3D", "Mine", connections=[signal_connection("It", "done", "It", "check")])
    report = diorama.run(write_project(tmp_path, data, source), 3, scripts=tmp_path)
    assert report["nodes"]["/root/It"]["script"]["category"] == 3


def test_a_node_that_assigns_its_own_world_position_keeps_it_and_is_told_how_to_move(tmp_path, caplog):
    source = """
    class Mine(diorama.StaticBody3D):
        def update(self, game):
            self.world_position = "north"
            self.set_world_position((1, 2, 3))

    """
    with scripted_game(tmp_path, falling(), source) as game:
        advance(game, 2)
        it = game.tree.find("It")
        assert (script_attribute(it, "world_position"), it.position) == ("north", (1, 2, 3))
    (message,) = caplog.messages
    assert "set_world_position(value)" in message


def test_scripts_may_extend_each_other_and_cache_properties_under_such_names(tmp_path):
    source = """
    from functools import cached_property

    class First(diorama.Behavior): pass

    class Second(diorama.Behavior):
        def check(self):
            return 2

    class Mine(First, Second):
        readable = ("set",)

        @cached_property
        def set(self):
            return self.check() + 1

        def update(self, game):
            self.enabled = self.set == 3
    """
    report = diorama.run(write_project(tmp_path, falling("RigidBody3D", "Mine"), source), 2, scripts=tmp_path)
    assert report["nodes"]["/root/It"]["script"] == {"enabled": True, "set": 3}


def test_a_script_may_keep_its_own_attributes_on_the_game(tmp_path):
    source = """
    class Mine(diorama.Behavior):
        def ready(self, game):
            game.view, game.restart, game.tree = "top", 3, "oak"

        def update(self, game):
            assert (game.view, game.restart, game.tree) == ("top", 3, "oak")
    """
    data = falling("RigidBody3D", "Mine")
    data["root"]["script"] = {"name": "GameFlow"}
    with scripted_game(tmp_path, data, source) as game:
        first_tree = game.tree
        game.tree.root.call_handler("restart", ())
        advance(game, 1)
        assert game.tree is not first_tree


def test_a_prop_that_is_added_later_leaves_a_scripts_prop_of_that_name_alone(tmp_path, monkeypatch):
    before_it_was_added = [it for it in reserved_members()["RigidBody3D"] if it != "gravity_scale"]
    monkeypatch.setitem(reserved_members(), "RigidBody3D", before_it_was_added)
    data = falling()
    data["root"]["children"][0]["props"]["gravityScale"] = "moon"
    source = 'class Mine(diorama.RigidBody3D):\n    gravity_scale = diorama.Text("earth", "A planet.")'
    with scripted_game(tmp_path, data, source) as game:
        advance(game, 60)
        it = game.tree.find("It")
        assert (script_attribute(it, "gravity_scale"), it.position[1]) == ("moon", pytest.approx(-4.9, abs=0.2))


def test_a_scripts_class_takes_the_place_of_a_built_in_that_is_added_later(tmp_path, monkeypatch):
    path = write_project(tmp_path, falling("RigidBody3D", "Health"), "class Health(diorama.Behavior): pass")
    assert "name of a built-in" in diorama.check(path, scripts=tmp_path)[0].message
    monkeypatch.delitem(reserved_members(), "Health")
    assert diorama.run(path, 1, scripts=tmp_path)["nodes"]["/root/It"]["script"] == {"enabled": True}


@pytest.mark.parametrize("member", ["name = 1", "position = 1", "def emit(self): pass"])
def test_a_reserved_name_is_refused(tmp_path, member):
    path = write_project(tmp_path, falling(), f"class Mine(diorama.RigidBody3D):\n    {member}")
    assert "which RigidBody3D uses itself" in diorama.check(path, scripts=tmp_path)[0].message


def test_every_reserved_name_still_exists():
    classes = {it.__name__: it for it in (*BUILT_IN_TYPES, *BUILT_IN_BEHAVIORS, diorama.Behavior)}
    assert all(hasattr(classes[kind], name) for kind, names in reserved_members().items() for name in names)
