"""The ExtraBehavior node, which gives its parent more than the one behaviour that a node's `script` can name."""

from collections.abc import Iterator

from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.diagnostics import Diagnostic


class ExtraBehavior(Node):
    """Holds one more behaviour for its parent. The behaviour acts on the parent, which also sends its signals and
    answers to its handlers. Add Behaviour makes this node when it is needed.
    """

    icon = "mdi6.script-text-outline"
    lends_behavior = True

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if not self.parent or self.parent.lends_behavior:
            yield Diagnostic("warning", "wrong-parent", "An ExtraBehavior goes directly under the node that it is for.")
        elif not self.script:
            yield Diagnostic("warning", "no-behavior", "It holds no behaviour, so it does nothing.")
