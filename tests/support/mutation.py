"""Damages files at random, and caps the memory and time that reading one may take."""

import json
import re
import signal
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from diorama.runtime.scene.json_address import with_value
from tests.support.fuzzing import ODD_VALUES, addresses, damaged

_ODD_FIELDS = [
    b"\0",
    b"\1",
    b"\x80",
    b"\xff",
    b"\0\0",
    b"\xff\xff",
    b"\xff\x7f",
    b"\0" * 4,
    b"\xff" * 4,
    b"\xff\xff\xff\x7f",
]
_ODD_WORDS = [b"", b"0", b"-1", b"99999", b"1e38", b"1e-320", b"nan", b"NaN", b"9" * 5000, b"\\ud800", b"\\u0000"]
_ODD_WORDS += [b"../..", b"x" * 5000, b"[" * 5000, b'"', b"\\", b"\n", "²".encode(), "\u2028".encode()]
_ODD_JSON = [*ODD_VALUES, 2**31, 2**63, 1e308, -1e308, 1e-320, 0.5, "\ud800", "x" * 5000, [None], [1e308] * 3]


def mutated(rng, content):
    """Returns a file's content with one to three faults."""
    for _ in range(rng.choice([1, 1, 2, 3])):
        data = _as_json(content)
        if data and rng.random() < 0.7:
            content = json.dumps(_with_odd_value(rng, data)).encode()
        elif content.isascii() and rng.random() < 0.7:
            content = _with_odd_word(rng, content)
        else:
            content = _with_odd_bytes(rng, content)
    return content


def _as_json(content):
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict | list) else None


def _with_odd_value(rng, data):
    if rng.random() < 0.5:
        return damaged(rng, data)
    return with_value(data, rng.choice(list(addresses(data))), rng.choice(_ODD_JSON))


def _with_odd_word(rng, text):
    words = list(re.finditer(rb"[\w.+-]+|$", text))
    word = rng.choice(words)
    new = rng.choice(_ODD_WORDS) if rng.random() < 0.7 else rng.choice(words)[0]
    return text[: word.start()] + new + text[word.end() :]


def _with_odd_bytes(rng, content):
    """Half of these faults are near the start, where a binary file has its sizes and counts."""
    at = rng.randint(0, min(len(content), rng.choice([256, len(content)])))
    start, rest, length = content[:at], content[at:], rng.randint(1, 64)
    field = rng.choice([*_ODD_FIELDS, rng.randbytes(1), rng.randbytes(1), rng.randbytes(4)])
    overwritten = start + field + rest[len(field) :]
    return rng.choice([*[overwritten] * 6, start, start + rest[length:], start + rest[:length] + rest])


@contextmanager
def capped(gigabytes=2, seconds=20):
    """Turns a huge allocation into a MemoryError, and a hang into a failure. The seconds are of CPU time.

    Only Linux has such caps. Elsewhere the block runs without them.
    """
    if sys.platform != "linux":
        yield
        return
    import resource

    used = int(Path("/proc/self/statm").read_text("utf-8").split()[0]) * resource.getpagesize()
    limits = resource.getrlimit(resource.RLIMIT_AS)
    handler = signal.signal(signal.SIGPROF, lambda *_: pytest.fail(f"It takes more than {seconds} s."))
    resource.setrlimit(resource.RLIMIT_AS, (used + gigabytes * 2**30, limits[1]))
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        resource.setrlimit(resource.RLIMIT_AS, limits)
        signal.signal(signal.SIGPROF, handler)
