"""Compiles modules for a build, which holds no source for them."""

import marshal
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import CodeType

from diorama.editor.build_game.build_files import Source

_HEADER = MAGIC_NUMBER + bytes(12)  # with no source beside it, Python reads only the magic number


def compiled(source: Source, name: str) -> bytes:
    """Returns a `.pyc` file whose tracebacks give `name`, and so no path on the machine that built it."""
    try:
        if isinstance(source, Path):
            code = SourceFileLoader(name, str(source)).get_code(name)  # this reuses Python's cached bytecode
        else:
            code = compile(source, name, "exec", dont_inherit=True)
    except SyntaxError as error:  # some packages ship templates as .py files
        return compiled(f"raise SyntaxError({error.msg!r})".encode(), name)
    assert code
    return _HEADER + marshal.dumps(_renamed(code, name))


def _renamed(code: CodeType, name: str) -> CodeType:
    constants = tuple(_renamed(it, name) if isinstance(it, CodeType) else it for it in code.co_consts)
    return code.replace(co_filename=name, co_consts=constants)
