"""Runs each test once for each release that has a folder here."""

import hashlib
import json
import re
import shutil
from pathlib import Path

import pytest

RELEASES = sorted(it.parent for it in Path(__file__).parent.glob("*/home"))
_PATH_AS_KEY = re.compile(r'(?<=\\")@HOME@/([^\\]+)')


class Release:
    """A copy of a release's frozen files, so that no test can change the originals."""

    def __init__(self, folder, home):
        self.folder = folder
        self.home = shutil.copytree(folder / "home", home, dirs_exist_ok=True)
        self.project = home / "project"

    def scene(self, name):
        return self.project / f"{name}.scene.json"

    def expected(self, name):
        return json.loads((self.home / "expected" / f"{name}.json").read_bytes())

    def fill_placeholders(self):
        """Makes the user's files those of this copy. A project's player files are found by a hash of its path."""
        for file in [*self.home.rglob("*.conf"), *self.home.rglob("*.origin")]:
            text = _PATH_AS_KEY.sub(self._native_key, file.read_text("utf-8"))
            file.write_text(text.replace("@HOME@", self.home.as_posix()), "utf-8")
        digest = hashlib.sha256(bytes(self.project.resolve())).hexdigest()[:12]
        (players,) = self.home.rglob("@PLAYER@")
        players.rename(players.with_name(f"{self.project.name}-{digest}"))

    def _native_key(self, match):
        """A path that is a key is compared as text. Its backslashes are escaped for JSON, and again for Qt."""
        return str(self.home / match[1]).replace("\\", "\\" * 4)


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path):
    return Release(request.param, tmp_path)


@pytest.fixture
def returning_editor(release, qapp, request):
    """Returns the editor of a user who last ran the release. `editor` reads the copy's `settings` and `data`."""
    release.fill_placeholders()
    name = qapp.applicationName()
    qapp.setApplicationName("Diorama")
    request.addfinalizer(lambda: qapp.setApplicationName(name))
    return request.getfixturevalue("editor")
