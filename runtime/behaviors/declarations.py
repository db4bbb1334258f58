"""What is known of scripts' props. Diorama runs no script, but must know which nodes they only clone."""

from runtime.scene.containers import ListOf, Record
from runtime.scene.fields import Link
from runtime.scene.notes import Refers

_TEMPLATE = Link(Refers.TEMPLATE, "", "The child that is cloned.")

ANY_SCRIPT_PROPS = Record("The script's props.", {}, open=True)
SCRIPT_PROPS = {
    "Spawner": Record("", {"prefab": _TEMPLATE}, open=True),
    "WaveSpawner": Record("", {"waves": ListOf(Record("", {"prefab": _TEMPLATE}, open=True), "")}, open=True),
}

SHELF = "PrefabShelf"  # its every child is a template
