"""Keeps a script's bare `except:` or `except BaseException:` from swallowing the watchdog's interruption."""

import ast

TIMEOUT_NAME = "__script_timeout__"  # the built-in name that scripts have for ScriptTimeout


def reraise_timeouts(module: ast.Module) -> ast.Module:
    """Puts `except ScriptTimeout: raise` first in each such `try`. It costs nothing until something is raised."""
    for statement in ast.walk(module):
        if isinstance(statement, ast.Try) and any(map(_catches_all, statement.handlers)):
            handler = ast.ExceptHandler(ast.Name(TIMEOUT_NAME, ast.Load()), None, [ast.Raise(None, None)])
            statement.handlers.insert(0, ast.fix_missing_locations(ast.copy_location(handler, statement.handlers[0])))
    return module


def _catches_all(handler: ast.ExceptHandler) -> bool:
    if handler.type is None:
        return True
    return any(isinstance(it, ast.Name) and it.id == "BaseException" for it in ast.walk(handler.type))
