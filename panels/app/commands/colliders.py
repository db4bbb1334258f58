"""Commands that make better colliders, and show how good they are."""

from dataclasses import dataclass
from functools import partial

from diorama.editor.colliders.best_fit import BestFits
from diorama.editor.colliders.convex_splitter import splittable_bodies
from diorama.editor.document.scene_access import EditError
from diorama.editor.operations.collider_preview import ColliderPreview, preview_subjects
from diorama.editor.settings.preferences import SplitQuality
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.commands.command import Command
from diorama.panels.dialogs.progress import run_with_progress
from diorama.panels.viewport.collider_cards.card import ColliderCard
from diorama.panels.viewport.collider_cards.fit_card import FitCard
from diorama.panels.viewport.collider_cards.trace_card import TraceCard
from diorama.panels.viewport.panes import ViewportPanes
from diorama.panels.viewport.split_bar import quality_label


@dataclass
class ColliderCommands(CommandGroup):
    panes: ViewportPanes

    def commands(self) -> list[Command]:
        session, options = self.session, self.session.view_options
        has_subject = self._enabled_if(preview_subjects)
        commands = [
            Command(
                "best_fit",
                "&Best Fit…",
                self._choose_fit,
                menu="Physics",
                order=402,
                icon="shape-outline",
                keys="Shift+B",
                enabled=has_subject,
            ),
            Command(
                "trace_outline",
                "T&race Outline…",
                lambda: TraceCard(self.panes, session, self._start_preview("Trace")).open(),
                menu="Physics",
                order=404,
                icon="vector-polygon",
                keys="Shift+T",
                enabled=lambda: session.scenes.current.tree.dimension == 2 and has_subject(),
            ),
            Command(
                "split_collider",
                "Split into &Pieces",
                self._on_selection(session.splitter.start),
                menu="Physics",
                order=406,
                icon="puzzle-outline",
                enabled=self._enabled_if(splittable_bodies),
            ),
            Command(
                "collider_distances",
                "Collider &Distances",
                options.toggle_distances,
                menu="Physics",
                order=530,
                icon="thermometer",
                keys="Shift+F4",
                enabled=self._is_editing,
                checked=lambda: options.shows_distances,
            ),
        ]
        for quality in SplitQuality:
            commands.append(
                Command(
                    f"split_{quality.value}",
                    quality_label(quality),
                    partial(self._set_split_quality, quality),
                    menu="Physics/Split Quality",
                    order=408,
                    checked=partial(lambda it: options.preferences.split_quality is it, quality),
                )
            )
        return commands

    def _start_preview(self, verb: str) -> ColliderPreview:
        for card in self.window.findChildren(ColliderCard):
            card.dismiss()
        return ColliderPreview(self.session.scenes.current, next(preview_subjects(self._selected_nodes)), verb)

    def _choose_fit(self) -> None:
        preview = self._start_preview("Fit")
        try:
            best = run_with_progress(self.window, "Fitting shapes…", lambda: BestFits(preview.body))
        except EditError:
            preview.cancel()
            raise
        if best:
            FitCard(self.panes, self.session, preview, best).open()
        else:
            preview.cancel()

    def _set_split_quality(self, quality: SplitQuality) -> None:
        self.session.view_options.set_preference("split_quality", quality)
        if quality is not self.session.splitter.quality:
            self.session.splitter.restart()
