"""The processes that Explore plays in."""

from functools import partial

from diorama.editor.explore.search.workers import WorkerPool
from tests.support.worker_jobs import evaluate


def test_a_script_can_print_any_text_and_never_meets_the_pools_own_pipes(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # as on Windows
    code = "print('日本'), print('日本', file=(sys := __import__('sys')).stderr), sys.stdin.read()"
    with WorkerPool(1, lambda: False) as pool:
        assert list(pool.run([partial(evaluate, code)], print)) == [(0, (None, None, ""))]
