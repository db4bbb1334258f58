"""Reads from the scripts' source which modules they import and which files they name."""

import ast
import glob
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from diorama.runtime.scene.files import read_file
from diorama.runtime.tree.scripts.script_folder import ScriptFolder


class ScriptReferences:
    def __init__(self, scripts: ScriptFolder) -> None:
        """Raises SceneError if a script can't be read."""
        self.imports: dict[str, Path] = {}  # each module's dotted name, with a script that imports it
        self._patterns: set[str] = set()
        assert scripts.path or not scripts.all_files
        siblings = {it.relative_to(scripts.path or "").parts[0].removesuffix(".py") for it in scripts.all_files}
        for file in scripts.all_files:
            with suppress(SyntaxError, ValueError):  # the game can't import such a file either
                for node in ast.walk(ast.parse(read_file(file))):
                    for module in _imported_by(node):
                        if (top := module.partition(".")[0]) not in siblings or top in (file.stem, "diorama"):
                            self.imports.setdefault(module, file)
                    self._patterns.add(_file_pattern(node))

    def files_in(self, folder: Path) -> list[Path]:
        """Returns the files inside a folder whose paths from it are strings in a script."""
        files = set()
        for pattern in self._patterns:
            if Path(pattern).suffix[1:].isalnum() and not Path(pattern).anchor:
                with suppress(OSError, ValueError):  # most strings are not paths
                    files |= {folder / os.path.normpath(it) for it in glob.glob(pattern, root_dir=folder)}  # noqa: PTH207
        return sorted(it for it in files if ".." not in it.relative_to(folder).parts and it.is_file())


def _imported_by(node: ast.AST) -> Iterator[str]:
    """Yields the modules that a statement may import. In `from a import b`, `b` may or may not be one."""
    if isinstance(node, ast.Import):
        yield from (it.name for it in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module
        yield from (f"{node.module}.{it.name}" for it in node.names)


def _file_pattern(node: ast.AST) -> str:
    """Returns a string as a glob pattern, in which each field of an f-string matches anything."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return glob.escape(node.value)
    if isinstance(node, ast.JoinedStr):
        return "".join(_file_pattern(it) if isinstance(it, ast.Constant) else "*" for it in node.values)
    return ""
