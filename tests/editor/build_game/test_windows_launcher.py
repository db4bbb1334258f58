"""The `.exe` of a build, run on a copy of Python that holds one small module."""

import ctypes
import io
import json
import os
import shutil
import struct
import subprocess
import time

import pytest
from PIL import Image

from diorama.editor.build_game.build_files import BuildFile, ignore_progress
from diorama.editor.build_game.bundled_python.bundle import bundle_python
from diorama.editor.build_game.bundled_python.launcher import launcher
from diorama.editor.build_game.bundled_python.packages import Package
from diorama.editor.build_game.icon import icon_png
from diorama.editor.build_game.output_folder import write_build
from diorama.runtime.scene.problems import SceneError
from tests.support.systems import IS_WINDOWS

pytestmark = pytest.mark.skipif(not IS_WINDOWS, reason="only Windows builds and runs an .exe")

WM_CLOSE, MESSAGE_TEXT = 0x10, 0xFFFF
EXPLAINED = 7
PROGRAM = b"""
import json, os, sys
exec(sys.argv[1])
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    built = tmp_path_factory.mktemp("launcher") / "built"
    files = bundle_python([Package("Program", {"program.py": PROGRAM})], ignore_progress)
    files["console.exe"] = launcher("program", icon_png(None), has_console=True)
    files["window.exe"] = launcher("program", icon_png(None), has_console=False, explained_status=EXPLAINED)
    write_build(built, files, ignore_progress)
    moved = built.rename(built.with_name("Mön jeu & 日本 (2)"))
    yield moved
    shutil.rmtree(moved, ignore_errors=True)


def start_as_explorer_does(folder, code):
    """Starts the launcher with no console and no standard streams."""
    return subprocess.Popen([folder / "window.exe", code], creationflags=subprocess.DETACHED_PROCESS)


def message_of(process):
    """Returns the text of the process's message box, which it closes, or None if it ends without one."""
    user, text, deadline = ctypes.windll.user32, ctypes.create_unicode_buffer(4000), time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        if (box := user.FindWindowW(None, "window.exe")) and user.GetDlgItemTextW(box, MESSAGE_TEXT, text, len(text)):
            user.PostMessageW(box, WM_CLOSE, 0, 0)
        time.sleep(0.05)
    process.kill()
    return text.value or None


@pytest.mark.parametrize("name", ["console.exe", "window.exe"])
def test_it_passes_on_arguments_and_the_status_and_ignores_other_pythons(folder, tmp_path, name):
    (tmp_path / "json.py").write_text("raise SystemExit('the wrong json')")
    others = dict.fromkeys(("PYTHONHOME", "PYTHONPATH", "QT_PLUGIN_PATH"), str(tmp_path))
    code = "import bz2, ctypes, lzma, pyexpat, sqlite3, ssl, zlib\n"
    code += "print(json.dumps([sys.argv[2:], sys.path[1:], os.getenv('QT_PLUGIN_PATH')])); sys.exit(3)"
    arguments = ["two words", 'é "日本"', "%PATH% & ^", ""]
    environment = others | {"SYSTEMROOT": os.environ["SYSTEMROOT"], "PATH": ""}
    done = subprocess.run([folder / name, code, *arguments], env=environment, cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (3, b"")
    received, search_path, plugin_path = json.loads(done.stdout)
    assert (received, plugin_path) == (arguments, None)
    assert all(it.startswith(str(folder)) for it in search_path)


@pytest.mark.parametrize(
    ("code", "status", "ending"),
    [
        ("import gone", 1, "No module named 'gone'"),
        ("print('é' * 5000); sys.stderr.write('Déjà vu.'); sys.exit(2)", 2, "Déjà vu."),
        ("os.write(os.dup(1), b'From C.'); sys.exit(2)", 2, "From C."),
        ("print('In a dialog of its own.'); sys.exit(7)", EXPLAINED, None),
        ("sys.stdout.write('All is well.')", 0, None),
    ],
)
def test_with_no_console_a_failure_is_shown_in_a_message_box(folder, code, status, ending):
    process = start_as_explorer_does(folder, code)
    message = message_of(process)
    assert message.endswith(ending) if ending else message is None
    assert process.returncode == status


def test_a_game_asks_for_no_console_and_has_its_icon(tmp_path):
    png = io.BytesIO()
    Image.new("RGBA", (256, 256), "red").save(png, "PNG")
    content = launcher("program", png.getvalue(), has_console=False).read()
    [header] = struct.unpack_from("<I", content, 0x3C)
    assert struct.unpack_from("<H", content, header + 92) == (2,)  # the subsystem of programs with windows
    assert png.getvalue() in content
    (tmp_path / "game.exe").write_bytes(content)
    assert ctypes.windll.shell32.ExtractIconExW(str(tmp_path / "game.exe"), -1, None, None, 0) == 1


def test_a_running_game_stops_a_new_build_before_anything_is_removed(folder):
    names = sorted(folder.rglob("*"))
    with subprocess.Popen([folder / "window.exe", "sys.stdin.read()"], stdin=subprocess.PIPE):
        with pytest.raises(SceneError, match="still running"):
            write_build(folder, {"new": BuildFile.of(b"")}, ignore_progress)
        assert sorted(folder.rglob("*")) == names
