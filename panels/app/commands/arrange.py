"""Commands that place, group, lock and hide the selected nodes, and make bodies of them."""

from dataclasses import dataclass
from functools import partial

from diorama.editor.operations import arrange, collider_commands
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.app.viewport_dock import ViewportDock
from diorama.panels.commands.command import Command, Condition
from diorama.panels.play.settle_controller import SettleController

_BODY_TYPES = {
    "StaticBody": "Static Body",
    "RigidBody": "Rigid Body",
    "CharacterBody": "Character Body",
    "Area": "Area",
}
_ALIGNMENTS = {"Lowest": 0.0, "Middle": 0.5, "Highest": 1.0}


@dataclass
class ArrangeCommands(CommandGroup):
    viewport_dock: ViewportDock
    settle_controller: SettleController

    def commands(self) -> list[Command]:
        on_selection, enabled_if = self._on_selection, self._enabled_if
        session = self.session
        settler = self.settle_controller

        def repeat() -> None:
            from diorama.panels.dialogs.repeat import RepeatDialog

            dialog = RepeatDialog(self.viewport_dock.viewport, session.scenes.current)
            dialog.exec()
            dialog.deleteLater()

        def settle() -> None:
            settler.toggle()
            self.viewport_dock.take_focus()  # so that Esc reaches the viewport

        def lock() -> None:
            session.scenes.current.toggle_lock(self._selected_nodes)

        def are_locked() -> bool:
            return bool(self._selected_nodes) and session.scenes.current.locked.issuperset(
                session.scenes.current.selection.keys
            )

        def has_enough_nodes(minimum: int, axis: int = 0) -> Condition:
            return lambda: (
                self._is_editing()
                and axis < session.scenes.current.tree.dimension
                and len(session.scenes.current.selection.keys) >= minimum
            )

        hideable = enabled_if(lambda nodes: (node for node in nodes if "visible" in node.fields))
        commands = [
            Command(
                "group",
                "&Group",
                on_selection(arrange.group),
                menu="Arrange",
                order=200,
                icon="group",
                keys="Ctrl+G",
                enabled=self._has_movable_selection,
            ),
            Command(
                "ungroup",
                "&Ungroup",
                on_selection(arrange.ungroup),
                menu="Arrange",
                order=210,
                icon="ungroup",
                keys="Ctrl+Shift+G",
                enabled=enabled_if(arrange.ungroupable),
            ),
            Command(
                "drop",
                "Drop to &Floor",
                on_selection(arrange.drop_to_floor),
                menu="Arrange",
                order=100,
                icon="arrow-collapse-down",
                keys="PgDown",
                enabled=self._has_selection,
            ),
            Command(
                "settle",
                "Se&ttle",
                settle,
                menu="Arrange",
                order=110,
                icon="weight",
                keys="Shift+PgDown",
                enabled=self._has_selection,
                checked=lambda: settler.simulation,
            ),
            Command(
                "repeat",
                "&Repeat…",
                repeat,
                menu="Arrange",
                order=120,
                icon="dots-grid",
                keys="Ctrl+R",
                enabled=self._has_movable_selection,
            ),
            Command(
                "fit",
                "&Fit to Mesh",
                on_selection(collider_commands.fit_to_mesh),
                menu="Physics",
                order=400,
                icon="fit-to-page-outline",
                keys="Shift+F",
                enabled=enabled_if(collider_commands.fittable_bodies),
            ),
            Command(
                "make_solid",
                "Make &Solid",
                on_selection(collider_commands.make_solid),
                menu="Physics",
                order=410,
                icon="wall",
                keys="Shift+S",
                enabled=enabled_if(collider_commands.visuals_without_body),
            ),
            Command(
                "lock",
                "&Lock",
                lock,
                menu="Arrange",
                order=300,
                icon="lock-outline",
                keys="Ctrl+L",
                enabled=has_enough_nodes(1),
                checked=are_locked,
            ),
            Command(
                "hide",
                "&Hide or Show",
                on_selection(arrange.toggle_hidden),
                menu="Arrange",
                order=310,
                icon="eye-off-outline",
                keys="H",
                enabled=hideable,
            ),
        ]
        for family, text in _BODY_TYPES.items():
            convert = on_selection(partial(collider_commands.convert_body_type, family=family))
            commands.append(
                Command(
                    f"to_{family}",
                    text,
                    convert,
                    menu="Physics/Change Type",
                    order=100,
                    enabled=enabled_if(collider_commands.convertible_bodies),
                )
            )
        for axis, letter in enumerate("XYZ"):
            spread = on_selection(partial(arrange.distribute, axis=axis))
            commands.append(
                Command(
                    f"distribute_{letter}",
                    f"Distribute Along {letter}",
                    spread,
                    menu="Arrange/Distribute",
                    order=100,
                    enabled=has_enough_nodes(3, axis),
                )
            )
            for name, share in _ALIGNMENTS.items():
                align = on_selection(partial(arrange.align, axis=axis, share=share))
                commands.append(
                    Command(
                        f"align_{name}_{letter}",
                        f"Align {name} {letter}",
                        align,
                        menu="Arrange/Align",
                        order=100 * axis,
                        enabled=has_enough_nodes(2, axis),
                    )
                )
        return commands
