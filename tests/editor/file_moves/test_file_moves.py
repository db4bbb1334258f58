"""Renaming and moving files, and what follows them."""

import json
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from diorama.editor.assets.loader import AssetLoader
from diorama.editor.assets.model_palettes import add_painted_node
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.file_moves.mover import FileMover
from diorama.editor.file_moves.moves import Moves
from diorama.editor.file_moves.project_folder import guess_project_folder
from diorama.editor.messages import Messages
from diorama.editor.operations import hierarchy
from diorama.editor.path_watcher import PathWatcher
from diorama.editor.settings.preferences import Preferences
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.editor.tools.paint.models.palette_items import palette_files
from diorama.runtime.assets.dependencies import dependency_paths
from diorama.runtime.nodes.scatter.scatter_3d import Scatter3D
from diorama.runtime.tree.files.finder import file_uses
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support import models
from tests.support.scenes import change, mesh, node, scene, write
from tests.support.systems import skip_under_wine


class Game:
    """A project in which each kind of file names another, with its first level open."""

    def __init__(self, root):
        self.root = root
        models.save_sign(root / "art/sign.gltf")
        models.save_image(root / "art/brick.png")
        note = {"note": {"type": "file", "value": "../art/brick.png"}}
        tiles = {"0": {"customProperties": note}}
        write(root / "sets/wall.tileset.json", {"type": "tileSet", "texture": "../art/brick.png", "tiles": tiles})
        write(root / "sets/wall.material.json", {"type": "material", "normalTexture": "../art/brick.png"})
        write(root / "parts/post.scene.json", scene(node("Sign", "ModelInstance3D", model="../art/sign.gltf")))
        flow = {"name": "GameFlow", "props": {"nextScene": "./two.scene.json"}}
        first = scene(
            {"name": "Post", "instance": "../parts/post.scene.json"},
            node("Sign", "ModelInstance3D", model="$sign", customProperties=note),
            mesh("Wall", materialFile="../sets/wall.material.json"),
            node("Flow", "Node3D", script=flow),
            assets={"sign": {"type": "model", "url": "../art/sign.gltf"}},
        )
        write(root / "levels/one.scene.json", first)
        second = scene({"name": "Post", "instance": "../parts/post.scene.json"})
        (root / "levels/two.scene.json").write_text(json.dumps(second, indent="\t") + "\n")
        (root / "spare").mkdir()
        self.level = EditedScene.open(root / "levels/one.scene.json")
        self.scenes = OpenScenes(self.level, Preferences(), Messages())
        self.assets = AssetLoader(self.level.project.assets)
        self.mover = FileMover(self.scenes, self.assets, Messages())

    def plan(self, *pairs):
        moves = Moves({self.root / old: self.root / new for old, new in pairs})
        return self.mover.plan(moves, self.mover.project_folder_for(moves))

    def contents(self):
        return {it: it.read_bytes() for it in self.root.rglob("*") if it.is_file()}

    def links(self):
        """Returns, for each file, the files that it names."""
        return {
            it: {use.path for use in file_uses(open_tree(it))} if ".scene." in it.name else set(dependency_paths(it))
            for it in self.contents()
        }


@pytest.fixture
def game(themed, tmp_path):
    game = Game(tmp_path / "game")
    yield game
    game.assets.close()
    game.level.close()


@pytest.mark.parametrize(
    "pairs",
    [
        [("art/brick.png", "art/$tone é.png")],
        [("art", "spare/models")],
        [("art/sign.gltf", "sign.gltf"), ("sets/wall.tileset.json", "wall.tileset.json")],
        [("art/paint job", "spare/paint job")],
        [("sets/wall.material.json", "levels/$wall.material.json")],
        [("parts/post.scene.json", "post.scene.json")],
        [("levels/two.scene.json", "spare/2.scene.json")],
        [("levels/one.scene.json", "first.scene.json")],
        [("levels", "spare/levels")],
    ],
    ids=lambda pairs: pairs[0][0],
)
def test_every_link_leads_to_the_same_file_after_a_move_and_undo_restores_every_byte(game, pairs):
    contents, links, level_path = game.contents(), game.links(), game.level.document.path
    assert len(links[level_path]) == 5 and all(path.exists() for paths in links.values() for path in paths)
    plan = game.plan(*pairs)
    assert game.contents() == contents and plan.new_urls and not plan.warnings

    game.mover.move(plan)
    moved = plan.moves.new_path
    assert game.links() == {moved(file): set(map(moved, paths)) for file, paths in links.items()}
    document = game.level.document
    assert document.path == moved(level_path) and json.loads(document.path.read_text("utf-8")) == document.file.data
    assert not (document.is_modified or document.differs_from_disk)
    assert {use.path for use in file_uses(game.level.tree)} == set(map(moved, links[level_path]))
    for path in ("Sign", "Post/Sign"):
        sign = game.level.tree.find(path)
        assert sign.loaded or (game.assets.library.deliver_loaded(wait=True) and sign.loaded)
    assert "\n\t\t" in moved(game.root / "levels/two.scene.json").read_text("utf-8")

    after = game.contents()
    game.mover.undo()
    assert game.contents() == contents and document.path == level_path
    game.mover.redo()
    assert game.contents() == after


@pytest.mark.parametrize(("old", "new"), [("art/sign.gltf", "art/Sign.gltf"), ("art", "Art")])
@skip_under_wine("does nothing for a rename that changes only the case")
def test_a_rename_that_changes_only_the_case_reaches_the_scenes(game, old, new):
    path = game.level.document.path
    before = path.read_bytes()
    game.mover.move(game.plan((old, new)))
    assert (game.root / new).name in [it.name for it in (game.root / new).parent.iterdir()]
    assert new.encode() in path.read_bytes() and new.encode() not in before
    game.mover.undo()
    assert path.read_bytes() == before


def test_a_folder_is_moved_while_nothing_inside_it_is_watched(game, monkeypatch):
    """Windows would refuse."""
    watcher, watched_meanwhile, rename = PathWatcher(QApplication.instance()), [], Path.rename
    inside, outside = str(game.root / "art/paint job"), str(game.root / "levels")
    watcher.addPaths([inside, outside])
    monkeypatch.setattr(Path, "rename", lambda *it: (watched_meanwhile.append(watcher.directories()), rename(*it)))
    with pytest.raises(EditError, match="Nothing was changed"):
        game.mover.move(game.plan(("art", "gone/art")))
    assert set(watcher.directories()) == {inside, outside}
    game.mover.move(game.plan(("art", "models")))
    assert watched_meanwhile == [[outside], [outside]]
    watcher.deleteLater()


def test_unsaved_changes_stay_unsaved_and_the_history_follows_the_move(game):
    level, path = game.level, game.level.document.path
    change(level, "Sign", "model", "../art/sign.gltf")
    hierarchy.delete(level, [level.tree.find("Wall")])
    unsaved = EditedScene.new(3)
    change(unsaved, "Ground", "customProperties", {"a": {"type": "file", "value": str(game.root / "art/brick.png")}})
    game.scenes.open_tab(unsaved)
    game.scenes.switch_to(level)
    game.mover.move(game.plan(("art", "models"), ("sets", "looks")))
    assert [use.path for use in file_uses(unsaved.tree)] == [game.root / "models/brick.png"]
    assert level.document.is_modified and '"../looks/wall.material.json"' in path.read_text("utf-8")
    assert game.mover.is_next_to_undo
    level.document.undo()
    assert all(use.path.exists() for use in file_uses(level.tree)) and level.tree.find("Wall")

    level.save(path)
    game.mover.undo()
    assert all(use.path.exists() for use in file_uses(open_tree(path)))
    assert open_tree(path).find("Sign").model == "../art/sign.gltf"
    unsaved.close()


def test_a_file_that_a_script_declares_comes_back_with_its_scene(game, monkeypatch):
    monkeypatch.setattr("diorama.editor.edited_scene.is_trusted", lambda folder: folder.name == "levels")
    (game.root / "levels/behaviors").mkdir()
    (game.root / "levels/behaviors/skin.py").write_text(
        "from diorama import Behavior, FilePath\n\nclass Skin(Behavior):\n    image = FilePath('An image.')\n"
    )
    script = {"name": "Skin", "props": {"image": "../art/brick.png"}}
    path = write(game.root / "levels/boss.scene.json", scene(node("Boss", "Node3D", script=script)))
    boss, contents = EditedScene.open(path), game.contents()
    game.scenes.open_tab(boss)
    game.mover.move(game.plan((path, "boss.scene.json")))
    assert '"art/brick.png"' in boss.document.path.read_text("utf-8") and not boss.tree.find("Boss").behavior
    game.mover.undo()
    assert path.read_bytes() == contents[path] and boss.tree.find("Boss").behavior.image == game.root / "art/brick.png"
    boss.close()


def test_a_glb_keeps_its_texture(game):
    header = json.dumps({"asset": {"version": "2.0"}, "images": [{"uri": "brick.png"}]}).encode().ljust(72)
    binary = b"\4\0\0\0BIN\0data"
    words = (2, 20 + len(header) + len(binary), len(header))
    (game.root / "art/a.glb").write_bytes(
        b"glTF" + b"".join(it.to_bytes(4, "little") for it in words) + b"JSON" + header + binary
    )
    game.mover.move(game.plan(("art/a.glb", "spare/a.glb")))
    content = (game.root / "spare/a.glb").read_bytes()
    assert dependency_paths(game.root / "spare/a.glb") == [game.root / "art/brick.png"]
    assert (
        content.endswith(binary) and int.from_bytes(content[8:12], "little") == len(content) and len(content) % 4 == 0
    )


def test_what_cannot_be_updated_is_named(game):
    obj = models.save_obj(game.root / "art/quad.obj")
    (game.root / "levels/behaviors").mkdir()
    (game.root / "levels/behaviors/spawn.py").write_text("SKIN = '../art/brick.png'\n")
    (game.root / "cut.scene.json").write_text('{"root": {"props": {"texture": "art/brick.png"')
    script = {"name": "Unknown", "props": {"skin": "art/brick.png"}}
    write(game.root / "boss.scene.json", scene(node("Boss", "Node3D", script=script)))
    plan = game.plan(("art/brick.png", "brick.jpg"), (obj, "quad.obj"), ("levels/one.scene.json", "one.scene.json"))
    warnings = {file.name: " ".join(messages) for file, messages in plan.warnings.items()}
    expected = {
        "quad.obj": "no longer find",
        "spawn.py": "mentions 'brick.png'",
        "cut.scene.json": "could not be searched",
        "boss.scene.json": "'Unknown' is not trusted or not loaded",
        "one.scene.json": "lose its scripts",
        "brick.png": "the ending '.png'",
    }
    assert warnings.keys() == expected.keys() and all(text in warnings[name] for name, text in expected.items())


def test_nothing_is_replaced_and_a_failure_changes_nothing(game):
    for pairs, cause in [
        ([("art/brick.png", "art/sign.gltf")], "already a sign.gltf"),
        ([("art", "spare")], "already a spare"),
        ([("art", "art/paint job/art")], "into itself"),
        ([("art/brick.png", "spare/a"), ("art/sign.gltf", "spare/a")], "already a a"),
    ]:
        with pytest.raises(EditError, match=cause):
            game.plan(*pairs)
    for name in ("", "a/b", "..", "a?", "a\n"):
        with pytest.raises(EditError):
            Moves.renaming(game.root / "art", name)

    data = json.dumps(game.level.document.file.data)
    second_move_fails = game.plan(("art", "models"), ("sets", "gone/sets"))
    edited_meanwhile = game.plan(("art", "models"))
    for plan in (second_move_fails, edited_meanwhile):
        contents = game.contents()
        with pytest.raises(EditError, match="Nothing was changed"):
            game.mover.move(plan)
        assert game.contents() == contents and json.dumps(game.level.document.file.data) == data
        assert not game.level.document.differs_from_disk
        write(game.root / "sets/wall.tileset.json", {})
    assert not game.mover.undo_label


def test_the_project_is_the_repository_or_the_folder_that_holds_what_the_scene_uses(tmp_path):
    levels = tmp_path / "repo/games/one/levels"
    assert guess_project_folder(levels, [levels / "a.png", Path("/usr/share/a.ttf")]) == levels
    assert guess_project_folder(levels, [levels.parent / "art/a.png"]) == levels.parent
    (tmp_path / "repo/.git").mkdir(parents=True)
    assert guess_project_folder(levels, []) == tmp_path / "repo"


def test_a_scatters_palette_follows_its_models_and_prefabs(game):
    add_painted_node(game.level, Scatter3D, [game.root / "art/sign.gltf", game.root / "parts/post.scene.json"])
    game.mover.move(game.plan(("art/sign.gltf", "art/board.gltf"), ("parts", "spare/parts")))
    files = palette_files(game.level.tree.find("Scatter"))
    assert [it.path for it in files] == [game.root / "art/board.gltf", game.root / "spare/parts/post.scene.json"]
