"""The links, files, flags, menu items and shortcuts that the manual names exist."""

import re
from pathlib import Path

import pytest

from diorama import cli
from diorama.panels.dialogs.command_palette import menu_entries
from tests.support.scenes import scene

ROOT = Path(__file__).parents[2]
PAGES = {it: it.read_text("utf-8") for it in [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *ROOT.glob("docs/*.md")]}
PROSE = {page: re.sub(r"```.*?```", "", text, flags=re.S) for page, text in PAGES.items()}

# Keys of the Animation panel, the tile set editor and a built game, and examples of a game's and a plug-in's.
KEYS_OF_NO_COMMAND = {"Shift+Left", "Shift+Right", "Ctrl+H", "F11", "Alt+Enter", "Shift+Tab", "Shift+L"}


def mentions(pattern, texts=PROSE):
    """Returns each match with its page. A match may be broken across lines."""
    found = [(page, it) for page, text in texts.items() for it in re.findall(pattern, " ".join(text.split()))]
    assert found
    return found


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", PROSE[page], re.M)
    return {re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings}


def leads_somewhere(page, link):
    file, _, anchor = link.partition("#")
    target = (page.parent / file).resolve() if file else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


def test_links_lead_to_files_and_headings():
    assert [it for it in mentions(r"\]\((?!https?:)([^)]+)\)") if not leads_somewhere(*it)] == []


def test_every_picture_is_shown_and_every_page_is_in_the_readme():
    shown = {page.parent / link for page, link in mentions(r"!\[[^\]]+\]\(([^)]+)\)")}
    assert set(ROOT.glob("docs/images/*")) == shown
    assert [it.name for it in ROOT.glob("docs/*.md") if f"(docs/{it.name}" not in PAGES[ROOT / "README.md"]] == []


def test_files_and_modules_of_the_repository_exist():
    files = mentions(r"(?<![\w/.-])((?:tests|resources|packaging|runtime|editor|panels)/[\w/.-]*\w)", PAGES)
    modules = [(page, it.replace(".", "/")) for page, it in mentions(r"-m (tests\.[\w.]*\w)", PAGES)]
    assert [it for it in files + modules if not ((ROOT / it[1]).exists() or (ROOT / f"{it[1]}.py").exists())] == []


def test_commands_have_their_flags(capsys):
    unknown = []
    for page, text in PAGES.items():
        for command, arguments in re.findall(r"(?:^ *|`)diorama ([a-z]+)\b(?!\.)([^`\n]*)", text, re.M):
            with pytest.raises(SystemExit):
                cli._parser()[0].parse_args([command, "--help"])
            known = re.findall(r"[\w-]+", capsys.readouterr().out)
            unknown += [
                (page, it) for it in [command, *re.findall(r"(?<![\w-])--?[a-z]+", arguments)] if it not in known
            ]
    assert unknown == []


def test_menu_paths_exist(editor):
    paths = []
    for dimension in (2, 3):
        editor.show(scene(dimension=dimension))
        paths += [f"{it.menu_path} › {it.text.rstrip('…')} › " for it in menu_entries(editor.window.menuBar())]
    named = mentions(r"\*\*((?:File|Edit|Add|Arrange|Tools|View|Physics|Play|Help) > [^*]+?)…?\*\*")
    assert [it for it in named if not any(path.startswith(f"{it[1].replace('>', '›')} › ") for path in paths)] == []


def test_shortcuts_exist(editor):
    keys = {key for it in editor.window.commands.registry for key in it.keys.split("; ")} | KEYS_OF_NO_COMMAND
    named = mentions(r"(?<![`\w+])((?:(?:Ctrl|Shift|Alt)\+)+[A-Z0-9]\w*|F\d\d?\b)")
    assert [it for it in named if it[1].replace("Page", "Pg") not in keys] == []
