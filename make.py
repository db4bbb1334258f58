"""Sets Diorama up in a clone, and runs it or its tests. It needs nothing but Python.

python make.py run [SCENE]    opens the editor
python make.py test [ARGS]    runs the tests, and passes any arguments to pytest
python make.py app            builds the standalone app, in dist/diorama
python make.py setup          only builds the virtual environment .venv, which the others do first
"""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 8):  # noqa: UP036 (from 3.8, the tasks can look for a newer Python)
        sys.exit("Diorama needs Python 3.11, 3.12 or 3.13, and this is Python " + sys.version.split()[0] + ".")

    from pathlib import Path

    # The folder can't be imported by its own name, which is also a library's.
    sys.path.insert(0, str(Path(__file__).resolve().parent / "packaging"))
    from tasks.commands import main

    sys.exit(main(sys.argv[1:], usage=__doc__))
