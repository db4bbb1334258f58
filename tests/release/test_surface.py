"""What a release made public may be added to, and never removed or changed."""

import pytest

from diorama.runtime.behaviors.built_in import BUILT_IN_BEHAVIORS
from diorama.runtime.nodes import BUILT_IN_TYPES
from diorama.runtime.scene.scene_settings import SETTINGS
from tests.release import surface
from tests.release.surface import differences, signature_breaks


def test_python_names_take_the_same_arguments(release):
    released, today = release.expected("python"), surface.python_names()
    assert released.keys() <= today.keys()
    assert [f"{name}: {it}" for name in released for it in signature_breaks(released[name], today[name])] == []


def test_commands_take_the_same_flags(release):
    assert list(differences(release.expected("commands"), surface.commands())) == []


def test_commands_print_the_same_keys(release):
    assert list(differences(release.expected("output"), surface.output_keys(release.scene("ticking")))) == []


def test_built_ins_have_the_same_props_defaults_signals_and_handlers(release):
    today = surface.declarations(BUILT_IN_TYPES, BUILT_IN_BEHAVIORS, SETTINGS)
    assert list(differences(release.expected("declarations"), today)) == []


@pytest.mark.parametrize(
    ("today", "count"),
    [
        ({"size": [1.0, 0], "signals": ["new", "died"], "new": 1}, 0),
        ({"signals": ["died"]}, 1),
        ({"size": [1, False], "signals": ["died"]}, 1),
        ({"size": [1, 0, 0], "signals": []}, 2),
    ],
)
def test_the_comparison_allows_only_additions(today, count):
    assert len(list(differences({"size": [1, 0], "signals": ["died"]}, today))) == count


def test_a_signature_may_only_gain_optional_parameters_at_its_end():
    scene, steps = ["scene", "POSITIONAL_OR_KEYWORD"], ["steps", "POSITIONAL_OR_KEYWORD", "None"]
    seed = ["seed", "POSITIONAL_OR_KEYWORD", "0"]
    assert not list(signature_breaks([scene, steps], [scene, steps, seed]))
    for today in ([scene], [scene, seed, steps], [scene, steps[:2]], [scene, steps, seed[:2]]):
        assert list(signature_breaks([scene, steps], today))
