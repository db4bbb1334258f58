import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from diorama.panels.inspector.parts_editor import EYE, MATERIAL, NAME
from tests.support.model_parts import save_cart
from tests.support.scenes import node, scene, write


@pytest.fixture
def carts(editor, tmp_path):
    save_cart(tmp_path / "kit/cart.glb")
    write(tmp_path / "kit/red.material.json", {"format": 1, "type": "material", "color": "#ff0000"})
    prefab = node("Cart", "ModelInstance3D", model="cart.glb", parts={"Crate": {"materialFile": "red.material.json"}})
    write(tmp_path / "kit/cart.scene.json", scene() | {"root": prefab})
    instance = {"name": "Copy", "instance": "kit/cart.scene.json"}
    data = scene(node("Cart", "ModelInstance3D", model="kit/cart.glb"), instance)
    editor.window.files.open_path(write(tmp_path / "a.scene.json", data))
    editor.wait_for_assets()
    editor.select("Cart")
    return editor


def click(editor, part, column):
    view = editor.row("parts").editor.list
    (item,) = view.findItems(part, Qt.MatchFlag.MatchRecursive)
    point = QPoint(
        view.columnViewportPosition(column) + view.columnWidth(column) // 2, view.visualItemRect(item).y() + 5
    )
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=point)
    return view


def written(editor):
    return editor.data["root"]["children"][0]["props"].get("parts")


def test_the_eye_and_space_hide_and_show_a_part_and_leave_no_defaults(carts):
    click(carts, "Lamp", EYE)
    assert written(carts) == {"Lamp": {"visible": False}}
    assert carts.node("Cart").visual().mesh.bounds[1, 1] == 1
    QTest.keyClick(click(carts, "Lamp", NAME), Qt.Key.Key_Space)
    assert written(carts) is None
    carts.press("Del")
    assert written(carts) == {"Lamp": {"visible": False}}


@pytest.mark.long
def test_the_menu_offers_the_materials_in_use_and_shows_one_part_alone(carts):
    click(carts, "Lamp", MATERIAL)
    carts.pick_from_menu("red")
    click(carts, "Lamp", MATERIAL)
    carts.pick_from_menu("Show Only This")
    assert written(carts) == {"Lamp": {"materialFile": "kit/red.material.json"}, "Crate": {"visible": False}}


@pytest.mark.long
def test_an_instance_keeps_its_prefabs_material_from_another_folder(carts):
    carts.select("Copy")
    click(carts, "Lamp", EYE)
    overrides = carts.data["root"]["children"][1]["overrides"]
    assert overrides["parts"] == {"Crate": {"materialFile": "kit/red.material.json"}, "Lamp": {"visible": False}}
