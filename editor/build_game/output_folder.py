"""Writes a build into a folder. It replaces an earlier build there, and never destroys any other file."""

import json
import os
import shutil
import stat
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath

from diorama.editor.build_game.build_files import BuildFiles, Progress
from diorama.runtime.platforms.process import is_running_program
from diorama.runtime.scene.files import make_folder, read_json, retried, write_atomically
from diorama.runtime.scene.game_file import MANIFEST_NAME
from diorama.runtime.scene.problems import SceneError, and_more

_STAGING_NAME = ".diorama-build.tmp"


def check_output_folder(folder: Path) -> None:
    """Raises SceneError unless the folder is missing, is empty, or holds an earlier build."""
    try:
        if not stat.S_ISDIR(folder.stat().st_mode):
            raise SceneError.in_file(folder, "unwritable", "This is a file. A game is built into a folder.")
        names = sorted({it.name for it in folder.iterdir()} - {_STAGING_NAME})
    except FileNotFoundError:
        return
    except (OSError, ValueError) as error:
        raise _unwritable(folder, error) from None
    if names and MANIFEST_NAME not in names:
        message = f"The folder holds {names[0]}{and_more(len(names) - 1)}. Choose an empty folder or a new one."
        raise SceneError.in_file(folder, "not-empty", message)


def write_build(folder: Path, files: BuildFiles, progress: Progress) -> None:
    """Writes the files. If that fails or is cancelled, the folder is left as it was. Raises SceneError."""
    check_output_folder(folder)
    is_new, staging = not folder.exists(), folder / _STAGING_NAME
    make_folder(folder)
    try:
        shutil.rmtree(staging, ignore_errors=True)  # a build that was killed leaves one
        earlier = _earlier_build(folder, files)
        checksums = _write_files(staging, files, progress)
        _remove(folder, earlier)
        write_atomically(folder / MANIFEST_NAME, json.dumps({"format": 1, "files": checksums}, indent=0).encode())
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            retried(Path.replace, staging / name, folder / name)
    except OSError as error:
        raise _unwritable(folder, error) from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def _earlier_build(folder: Path, files: BuildFiles) -> list[str]:
    """Returns the files of the earlier build. Raises SceneError if someone else's work is in the way."""
    checksums = _read_manifest(folder / MANIFEST_NAME)
    new_folders = {str(parent) for name in files for parent in PurePosixPath(name).parents}
    earlier = []
    for parent, folder_names, file_names in os.walk(folder):
        for path in (Path(parent, it) for it in (*folder_names, *file_names)):
            name = path.relative_to(folder).as_posix()
            if name in checksums and path.is_file() and not path.is_symlink():
                if zlib.crc32(path.read_bytes()) != checksums[name]:
                    message = "This file has been changed since it was built. Move or delete it, then build again."
                    raise SceneError.in_file(path, "not-empty", message)
                if is_running_program(path):
                    raise SceneError.in_file(path, "in-use", "The game is still running. Close it, then build again.")
                earlier.append(name)
            elif name in files or (name in new_folders and (path.is_symlink() or not path.is_dir())):
                message = "No build wrote this, and the game needs its name. Move it, then build again."
                raise SceneError.in_file(path, "not-empty", message)
    return earlier


def _read_manifest(path: Path) -> dict[str, int]:
    if not path.exists():
        return {}
    data = read_json(path)[0]
    if not isinstance(data, dict) or not isinstance(data.get("files"), dict):
        raise SceneError.in_file(path, "bad-file", "The list of the earlier build's files is damaged.")
    return data["files"]


def _write_files(folder: Path, files: BuildFiles, progress: Progress) -> dict[str, int]:
    checksums = {}
    for index, (name, file) in enumerate(files.items()):
        progress(index / len(files), "Copying the files…")
        content, path = file.read(), folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        if file.is_executable:
            path.chmod(0o755)
        checksums[name] = zlib.crc32(content)
    return checksums


def _remove(folder: Path, names: list[str]) -> None:
    """Removes files, and the folders that this leaves empty."""
    for name in names:
        retried(Path.unlink, folder / name)
    parents = {parent for name in names for parent in PurePosixPath(name).parents[:-1]}
    for parent in sorted(parents, reverse=True):
        with suppress(OSError):
            (folder / parent).rmdir()


def _unwritable(folder: Path, error: OSError | ValueError) -> SceneError:
    file, cause = getattr(error, "filename", None), getattr(error, "strerror", None) or error
    return SceneError.in_file(file or folder, "unwritable", f"The build could not be written: {cause}.")
