"""What goes into a built game, and what stops a build before anything is written."""

import ast
import io
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from PIL import Image

import diorama
from diorama import runtime
from diorama.editor.build_game.build_files import BuildFile
from diorama.editor.build_game.bundled_python.launcher import LAUNCHER_SUFFIX
from diorama.editor.build_game.bundled_python.packages import InstalledPackages
from diorama.editor.build_game.bundled_python.small_scipy import small_scipy
from diorama.editor.build_game.game_build import BuildOptions, GameBuild
from diorama.editor.build_game.game_data import GameData
from diorama.editor.build_game.game_packages import MODULES_BY_DIMENSION, RUNTIME_MODULES, game_packages
from diorama.editor.build_game.icon import icon_png
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.models import save_image
from tests.support.scenes import node, scene, write
from tests.support.scripts import write_project
from tests.support.systems import needs_symlinks

SCRIPT = "class Mine(diorama.Behavior): pass\n"
SCRIPTED = node("Thing", "Node3D", script={"name": "Mine"})


def leading_to(level):
    return scene(node("Flow", "Node3D", script={"name": "GameFlow", "props": {"nextScene": level}}))


def test_untrusted_scripts_stop_the_build_if_any_level_needs_them_and_are_otherwise_left_out(tmp_path):
    write(tmp_path / "b.scene.json", scene(SCRIPTED))
    start = write_project(tmp_path, leading_to("b.scene.json"), SCRIPT)
    with pytest.raises(diorama.SceneError, match=r"b.scene.json: /root/Thing.*'Mine'.*not trusted.*--scripts"):
        diorama.build(start, tmp_path / "game")
    assert not (tmp_path / "game").exists()
    assert set(GameData(open_tree(start, tmp_path)).files) == {"a.scene.json", "b.scene.json", "behaviors/mine.py"}
    write(tmp_path / "b.scene.json", scene())
    assert set(GameData(open_tree(start)).files) == {"a.scene.json", "b.scene.json"}


@pytest.mark.parametrize("text", ["{", '{"format": 1, "root": {"name": "A", "type": "Node3D", "props": {"scale": 0}}}'])
def test_a_linked_level_that_would_not_play_stops_the_build(tmp_path, text):
    (tmp_path / "b.scene.json").write_text(text)
    with pytest.raises(diorama.SceneError, match=r"b\.scene\.json"):
        diorama.build(write(tmp_path / "a.scene.json", leading_to("b.scene.json")), tmp_path / "game")


def test_the_files_that_scripts_name_are_in_the_game(tmp_path):
    project = tmp_path / "project"
    write(project / "levels" / "2.scene.json", scene(node("Sign", "Sprite2D", texture="sign.png"), dimension=2))
    save_image(project / "levels" / "sign.png")
    for path in (project / "words.txt", project / "unused.txt", tmp_path / "outside.txt"):
        path.write_text("text")
    outside = str(tmp_path / "outside.txt")
    source = f"names = ['words.txt', '../outside.txt', {outside!r}, f'levels/{{2}}.scene.json', 'a\\0.b']"
    start = write_project(project, scene(), source)
    (project / "behaviors" / "table.csv").write_text("1,2")
    data = GameData(open_tree(start, project))
    expected = {"behaviors/mine.py", "behaviors/table.csv", "words.txt", "levels/2.scene.json", "levels/sign.png"}
    assert set(data.files) == {"a.scene.json", *expected}
    assert data.dimensions == {2, 3}


def test_an_import_that_the_game_will_lack_is_a_warning(tmp_path):
    source = "import json, helper\ndef later():\n    from nowhere_at_all import a\n    from diorama import plugins"
    start = write_project(tmp_path, scene(), source)
    (tmp_path / "behaviors" / "helper.py").write_text("")
    warnings = GameBuild(open_tree(start, tmp_path), BuildOptions(tmp_path / "game")).warnings
    assert [it.message.split("'")[1] for it in warnings] == ["nowhere_at_all", "diorama.plugins"]


@pytest.mark.parametrize(
    ("title", "name", "launcher"),
    [
        ("", "Sky Steps!", "sky-steps"),
        ("", None, "cave"),
        ("../Été", "A", "été"),
        ("Data", "A", "play-data"),
        ("Aux", "A", "play-aux"),
    ],
)
def test_the_launcher_is_named_after_the_game(tmp_path, title, name, launcher):
    start = write(tmp_path / "cave.scene.json", scene(**({"name": name} if name else {})))
    build = GameBuild(open_tree(start), BuildOptions(tmp_path / "game", title))
    assert build.launcher == tmp_path / "game" / f"{launcher}{LAUNCHER_SUFFIX}"


def test_an_icon_is_made_square_and_a_bad_one_is_named(tmp_path):
    save_image(tmp_path / "wide.png")
    icon = Image.open(io.BytesIO(icon_png(tmp_path / "wide.png")))
    assert (icon.size, icon.getpixel((128, 128)), icon.getpixel((128, 9))[3]) == ((256, 256), (255, 0, 0, 255), 0)
    with pytest.raises(diorama.SceneError, match=r"a\.scene\.json: error: This can't be the icon"):
        icon_png(write(tmp_path / "a.scene.json", scene()))


def test_a_game_holds_only_its_own_engine_and_all_that_its_scripts_import(tmp_path, monkeypatch):
    (tmp_path / "my_module.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    packages = game_packages({2}, ["jsonschema", "my_module", "PySide6.QtNetwork"])
    modules = ["pymunk", "jsonschema", "referencing", "my_module", "PySide6.QtNetwork", "pybullet", "scipy", "trimesh"]
    assert [it for it in modules if not any(package.has_module(it) for package in packages)] == modules[-3:]


def test_the_runtime_imports_only_what_a_build_holds():
    imported = set()
    for file in Path(runtime.__file__).parent.rglob("*.py"):
        for statement in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(statement, ast.Import):
                imported |= {it.name for it in statement.names}
            elif isinstance(statement, ast.ImportFrom):
                imported |= {f"{statement.module}.{it.name}" for it in statement.names}
    tops = {it.partition(".")[0] for it in imported} - sys.stdlib_module_names - {"diorama"}
    assert tops == RUNTIME_MODULES.union(*MODULES_BY_DIMENSION.values())
    assert {it for it in imported if it.startswith("scipy")} == {
        "scipy.spatial.ConvexHull",
        "scipy.spatial.KDTree",
        "scipy.sparse.coo_array",
        "scipy.sparse.csr_array",
        "scipy.sparse.csgraph.connected_components",
        "scipy.sparse.csgraph.dijkstra",
    }
    qt_modules = {it.split(".")[1] for it in imported if it.startswith("PySide6")}
    assert qt_modules == {"QtCore", "QtGui", "QtOpenGL", "QtOpenGLWidgets", "QtWidgets"}


def test_the_reduced_scipy_does_the_runtimes_work(tmp_path):
    scipy = small_scipy(InstalledPackages().providing({"scipy"})["scipy"].trimmed())
    for name, source in scipy.files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(BuildFile.of(source).read())
    if (libraries := Path(find_spec("scipy").origin).parents[1] / "scipy.libs").is_dir():
        shutil.copytree(libraries, tmp_path / libraries.name)
    code = """if True:
        import numpy as np, scipy.spatial
        from diorama.runtime.geometry.mesh_volume import MeshVolume
        from scipy.sparse.csgraph import dijkstra
        assert dijkstra(scipy.sparse.csr_array([[0, 2.0], [0, 0]]), indices=[0], min_only=True).tolist() == [0, 2]
        hull = scipy.spatial.ConvexHull(np.array(list(np.ndindex(2, 2, 2)), float))
        print(scipy.__file__, MeshVolume(hull.points, hull.simplices).contains(np.array([[0.5] * 3, [2] * 3])))
    """
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == f"{tmp_path / 'scipy/__init__.py'} [ True False]\n", done.stderr


@needs_symlinks
def test_each_file_from_outside_the_project_is_named(tmp_path):
    save_image(tmp_path / "art.png")
    (tmp_path / "shared.py").write_text("")
    (tmp_path / "game").mkdir()
    start = write_project(tmp_path / "game", scene(node("Art", "Sprite2D", texture="../art.png"), dimension=2), SCRIPT)
    (tmp_path / "game/behaviors/linked.py").symlink_to(tmp_path / "shared.py")
    assert [it.message for it in GameData(open_tree(start, start.parent)).warnings] == [
        f"Took {tmp_path / name} from outside the scene's folder." for name in ("art.png", "shared.py")
    ]
