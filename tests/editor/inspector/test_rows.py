"""Which rows the inspector lists."""

from diorama.editor.inspector.rows import UNUSED_SECTION, rows_of
from tests.support.scenes import box, mesh, node, scene


def test_the_inspector_lists_only_props_with_an_effect_and_marks_those_that_are_only_stored(edit):
    wall = node("Wall", "StaticBody3D", mesh(mesh="sphere"), collider=box(1, 1, 1), mass=3, static=True)
    edited_scene = edit(scene(wall, node("Top", "RigidBody3D", fixedRotation=True)))

    def rows(path):
        return {row.label: row for row in rows_of(edited_scene.tree, edited_scene.tree.find(path))}

    assert [label for label, row in rows("Wall").items() if row.section == UNUSED_SECTION] == ["mass", "static"]
    assert not {"Mass", "Radius"} & rows("Wall").keys()
    assert rows("Wall/Mesh")["Size"].parts == ("radius",)
    assert "Mass" in rows("Top") and "Angular Velocity" not in rows("Top")
