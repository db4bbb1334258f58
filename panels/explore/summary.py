"""The top of the Explore dock, which says how the search stands and how far to trust it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QProgressBar, QVBoxLayout, QWidget

from diorama.editor.exploring.report import headline, outcome
from diorama.editor.exploring.results import Results
from diorama.panels.widgets.common import configured
from diorama.runtime.scene.problems import and_more

_INTRODUCTION = (
    "Explore plays this level by itself. It shows where the player can get to, which targets it reaches, and where it "
    "can get stuck."
)
_STALE = "Out of date: the scene has changed since this search began."
_CAVEAT = "A target that was not reached may still be possible."
_NO_TARGETS = "Pickups, checkpoints and wired triggers are targets. You can also mark any node as one."


class Summary(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.headline, self.outcome, self.status = _label("exploreHeadline"), _label(""), _label("dim")
        self.warning = _label("exploreWarning")
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        layout = configured(QVBoxLayout(self), spacing=5)
        layout.setContentsMargins(10, 6, 10, 4)
        for widget in (self.headline, self.outcome, self.progress, self.status, self.warning):
            layout.addWidget(widget)

    def show_results(self, results: Results) -> None:
        found = results.exploration
        has_looked = bool(found and (found.map or found.targets))
        texts = {
            self.headline: headline(found) if found and has_looked else _headline_without_findings(results),
            self.outcome: outcome(found) if found and has_looked else "",
            self.status: _status(results),
            self.warning: "\n\n".join(_warnings(results)),
        }
        for label, text in texts.items():
            label.setText(text)
            label.setVisible(bool(text))
        self.progress.setVisible(results.search is not None)
        self.progress.setValue(round(1000 * found.progress) if found else 0)


def _headline_without_findings(results: Results) -> str:
    if results.search:
        return "Exploring…"
    return "Not explored" if results.version else "Can this level be finished?"


def _status(results: Results) -> str:
    found = results.exploration
    if results.search:
        return f"{found.activity if found else 'Mapping the level'}…"
    if not results.version:
        return _INTRODUCTION
    if not (found and found.is_complete):
        return ""
    return _CAVEAT if found.unreached else "" if found.targets else _NO_TARGETS


def _warnings(results: Results) -> list[str]:
    found, warnings = results.exploration, []
    if results.error:
        first_line, _, rest = results.error.partition("\n")
        warnings.append(f"{first_line} … The Log has the rest." if rest else first_line)
    elif found and not results.search and not found.is_complete:
        warnings.append(f"{found.activity}: the search did not finish, so it may have missed targets and traps.")
    if results.is_stale and (found or results.search):
        warnings.append(_STALE)
    if names := results.skipped_scripts:
        warnings.append(f"The folder is not trusted, so Explore skips {names[0]}{and_more(len(names) - 1)}.")
    return warnings


def _label(name: str) -> QLabel:
    return configured(QLabel(), objectName=name, textFormat=Qt.TextFormat.PlainText, wordWrap=True, minimumWidth=1)
