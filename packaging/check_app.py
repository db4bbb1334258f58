"""Tests a standalone app: it wins an example from a tape, builds it as a game, and plays it in the editor's window."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tasks.processes import on_display


def check_app(app: Path, place: Path, has_window: bool) -> None:
    [app_launcher] = (it for it in app.glob("diorama*") if it.name in ("diorama", "diorama.exe", "diorama.command"))
    variables = os.environ | {"XDG_DATA_HOME": str(place / "data"), "XDG_CONFIG_HOME": str(place / "settings")}

    def diorama(*arguments: str) -> str:
        return subprocess.check_output([app_launcher, *arguments], cwd=place, env=variables, encoding="utf-8")

    shutil.copytree(app / "python/packages/diorama/resources/examples/sky_steps", place / "example")
    scene = "example/sky_steps.scene.json"
    if '"signal": "won"' not in diorama("run", scene, "--tape", "example/sky_steps.tape.json"):
        sys.exit("The example's tape did not win.")
    print("The app wins an example from its tape.")

    launcher = diorama("build", scene, "-o", "game").strip()
    if not (place / launcher).is_file():
        sys.exit(f"The built game has no {launcher}.")
    print("The app builds a game.")

    if has_window:
        libraries = str(app / "python" / "libraries")
        variables |= {"LD_LIBRARY_PATH": libraries, "DYLD_LIBRARY_PATH": libraries}
        python = [str(app / "python" / "python"), "-X", "utf8", "-B"]
        play = [*python, str(Path(__file__).resolve().with_name("play_example.py"))]
        subprocess.run(on_display(play, is_private=True), cwd=place, env=variables, check=True)
        print("The app opens the example in the editor, and plays it.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("app", type=Path, help="the app's folder")
    parser.add_argument("--no-window", action="store_true", help="for a machine without OpenGL 3.3")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        check_app(options.app.resolve(), Path(folder), has_window=not options.no_window)
