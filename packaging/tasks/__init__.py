"""The work of `make.py`. It uses only the standard library, and runs on Python 3.8 so that it can find a newer one."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class SetupError(Exception):
    """Its message tells the user what went wrong, and what to do."""
