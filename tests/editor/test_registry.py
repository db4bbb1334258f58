"""The registry that holds tools, commands, docks and field editors."""

from types import SimpleNamespace

import pytest

from diorama.editor.registry import Registry, RegistryError


def test_an_id_must_be_given_and_free():
    first = SimpleNamespace(id="a")
    registry = Registry("tool", [first])
    with pytest.raises(RegistryError, match="There is already a tool with the id 'a'"):
        registry.add(SimpleNamespace(id="a"))
    with pytest.raises(RegistryError, match="A tool needs an id"):
        registry.add(SimpleNamespace(id=""))
    with pytest.raises(RegistryError, match="There is no tool with the id 'b'"):
        registry.remove("b")
    assert registry["a"] is first and list(registry) == [first]


def test_an_entry_that_an_observer_refuses_is_taken_back_from_the_others():
    registry, heard = Registry("tool"), []
    registry.observe(lambda it: heard.append(f"+{it.id}"), lambda it: heard.append(f"-{it.id}"))
    registry.observe(lambda it: it.icon, lambda it: heard.append("the refusing observer"))
    with pytest.raises(AttributeError):
        registry.add(SimpleNamespace(id="a"))
    assert heard == ["+a", "-a"] and "a" not in registry
