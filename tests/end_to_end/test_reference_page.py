"""docs/reference.md matches the declarations of the nodes and behaviours."""

from diorama.runtime.behaviors.behavior_fields import Length
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Node3D
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Choice
from tests.support.reference import PAGE, page


def test_the_reference_page_is_current():
    is_current = PAGE.read_text(encoding="utf-8") == page()
    assert is_current, "docs/reference.md is stale. Run `make reference`."


def test_the_page_follows_the_declarations():
    class Beacon(Node3D):
        """Shines."""

        mode = Choice("on", ["on", "off"], "On | off.", incanto=Incanto.NO)

    class Guard(Behavior):
        """Watches."""

        signals, readable = ("alarmed",), ("last_seen",)
        sight_range = Length(3, "How far it sees.", maximum=50)

        @handler("doze", Number(1, "Seconds."), optional=1)
        def doze(self, seconds=1): ...

    beacon, guard = page([Node3D, Beacon], [Guard]).split("### Beacon")[1].split("### Guard")
    assert '| `mode` † | `on`, `off` | `"on"` | On &#124; off. |' in beacon
    assert "Shines. It also has all that [Node3D](#node3d) has." in beacon and "`position`" not in beacon
    assert "| `sightRange` | a number, from 0 up to 50 | `3` m; in 2D `300` px | How far it sees. |" in guard
    assert guard.endswith("- Signals: `alarmed`\n- Handlers: `doze(seconds?)`\n- Readable: `lastSeen`\n")
