"""What the Assets panel's search, and a move, find in a project's folders."""

from pathlib import Path

from diorama.editor.assets.folder_listing import folder_entries
from diorama.runtime.scene.game_file import MANIFEST_NAME


def test_the_copies_in_a_built_game_are_not_found(tmp_path):
    for name in ("art/coin.png", "builds/game/data/art/coin.png", f"builds/game/{MANIFEST_NAME}"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    found = {Path(it).relative_to(tmp_path).as_posix() for it in folder_entries(tmp_path, recursive=True)}
    assert found == {"art", "art/coin.png", "builds", "builds/game"}
