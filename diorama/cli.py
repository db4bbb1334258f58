"""The `diorama` command line: its arguments and subcommands."""

import argparse
import dataclasses
import gc
import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from functools import partial
from pathlib import Path
from typing import TextIO

from diorama import api
from diorama.runtime.export.built_in import BUILT_IN_EXPORTERS
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.scene.problems import Problem, SceneError, did_you_mean
from diorama.runtime.scene.project_file import scene_to_open
from diorama.runtime.tree.loading.open_scene import GC_THRESHOLD, open_tree
from diorama.runtime.tree.scripts.script_folder import SCRIPT_FOLDER_NAME, ScriptFolder

_MAX_IMAGE_SIDE = 8192


def main(argv: Sequence[str] | None = None) -> int:
    parser, commands = _parser()
    args = list(sys.argv[1:] if argv is None else argv)
    if not args or (args[0] not in commands and not args[0].startswith("-")):
        if args and not Path(args[0]).exists() and "." not in args[0] and did_you_mean(args[0], commands):
            parser.error(f"there is no command '{args[0]}'.{did_you_mean(args[0], commands)}")
        args.insert(0, "edit")
    options = parser.parse_args(args)
    if options.action is _run and options.steps is None and not options.tape:
        parser.error("run needs --steps or --tape")
    gc.set_threshold(GC_THRESHOLD)
    try:
        with _reserve_stdout() as output, redirect_stdout(sys.stderr):
            status: int = options.action(options, output) or 0
    except (SceneError, GameError) as error:
        print(error, file=sys.stderr)
        return 1
    except MemoryError:
        print(f"diorama: error: There is not enough memory for {' '.join(args)}.", file=sys.stderr)
        return 1
    except BrokenPipeError:
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def _reserve_stdout() -> TextIO:
    """Returns a stream for results only. Bullet prints warnings to standard output from C, so that goes to stderr."""
    output = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="backslashreplace")
    os.dup2(2, 1)
    return output


def _parser() -> tuple[argparse.ArgumentParser, list[str]]:
    parser = argparse.ArgumentParser(
        prog="diorama",
        usage="diorama [SCENE]\n       diorama COMMAND ...",
        description="A scene editor for 2D and 3D physics levels. With no command, it opens the editor.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="diorama", required=True)

    def command(name: str, action: object, help: str, scenes: str | None = None) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=help, description=help[0].upper() + help[1:] + ".")
        sub.set_defaults(action=action)
        if name not in ("schema", "import"):
            sub.add_argument("scene", type=Path, metavar="SCENE", nargs=scenes)
        if name not in ("schema", "import", "edit"):
            sub.add_argument("--scripts", type=Path, metavar="DIR", help="trust and run the Python scripts there")
        return sub

    command("edit", _edit, "open the editor", scenes="?")
    play = command("play", _play, "run the game alone in a window")
    play.add_argument("--touch", action="store_true", help="show the on-screen controls, with the mouse as a finger")
    check = command("check", _check, "list problems", scenes="+")
    check.add_argument("--json", action="store_true", help="print them as JSON")
    check.add_argument("--target", choices=["incanto"], help="also list what Incanto lacks or may lack")
    export = command("export", _export, "write the level for Godot, as glTF, for your own program, or as scene JSON")
    export.add_argument("-o", "--output", type=Path, metavar="OUT", required=True)
    formats = [exporter.id for exporter in BUILT_IN_EXPORTERS]
    export.add_argument("--format", choices=formats, default="json", help="default: json")
    export.add_argument("--flatten", action="store_true", help="expand prefabs into plain nodes")
    export.add_argument("--bundle", action="store_true", help="copy local assets and prefabs beside OUT")
    import_ = command("import", _import, "turn a Tiled, LDtk or glTF level into a scene, and list what is left out")
    import_.add_argument("file", type=Path, metavar="FILE")
    import_.add_argument("-o", "--output", type=Path, metavar="SCENE", required=True)
    import_.add_argument("--json", action="store_true", help="print the list as JSON")
    import_.add_argument("--replace", action="store_true", help="also replace files that have been edited")
    build = command("build", _build, "make a game that plays with nothing installed")
    build.add_argument("-o", "--output", type=Path, metavar="DIR", required=True)
    build.add_argument("--title", default="", help="the game's name. Default: the project's, or else the scene's")
    build.add_argument("--icon", type=Path, metavar="IMAGE", help="the window's icon")
    build.add_argument("--fullscreen", action="store_true", help="start the game on the whole screen")
    run = command("run", _run, "play some steps with no window, and print the result")
    run.add_argument("--steps", type=_parse_count, metavar="N", help="each is 1/60 s. Default: the whole tape")
    run.add_argument("--tape", type=Path, metavar="FILE", help="input to play back")
    run.add_argument("--trace", action="append", default=[], metavar="PATH", help="a node to follow step by step")
    explore = command("explore", _explore, "play the level by itself, to find what can be reached and any traps")
    explore.add_argument("--json", action="store_true", help="print the findings as JSON")
    explore.add_argument("--tapes", type=Path, metavar="DIR", help="keep the proofs there, and try those first")
    explore.add_argument("--target", action="append", default=[], metavar="PATH", help="a further node to reach")
    explore.add_argument("--seconds", type=_parse_seconds, metavar="S", help="the time limit. Default: 300")
    explore.add_argument("--seed", type=_parse_count, default=0, metavar="N", help="default: 0")
    command("colliders", _colliders, "print the physics world before any step")
    render = command("render", _render, "draw one frame")
    render.add_argument("-o", "--output", type=Path, metavar="PNG", required=True)
    render.add_argument("--size", type=_parse_size, default=(1280, 720), metavar="WxH", help="default: 1280x720")
    render.add_argument("--colliders", action="store_true", help="draw the wireframes too")
    render.add_argument("--hud", action="store_true", help="draw the HUD too, as the game starts with it")
    schema = command("schema", _schema, "print the JSON Schema of scene files")
    schema.add_argument("--resolved", action="store_true", help="print that of resolved levels instead")
    return parser, list(commands.choices)


def _parse_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number of 0 or more")
    return int(text)


def _parse_seconds(text: str) -> float:
    with suppress(ValueError):
        if float(text) >= 0:
            return float(text)
    raise argparse.ArgumentTypeError(f"'{text}' is not a number of 0 or more")


def _parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,5})[xX×](\d{1,5})", text)
    if not match or not all(0 < int(side) <= _MAX_IMAGE_SIDE for side in match.groups()):
        raise argparse.ArgumentTypeError(f"'{text}' is not a size such as 1280x720, from 1 to {_MAX_IMAGE_SIDE} a side")
    return int(match[1]), int(match[2])


def _check(options: argparse.Namespace, output: TextIO) -> int:
    check = partial(api.check, target=options.target, scripts=options.scripts)
    return _list_problems([problem for scene in options.scene for problem in check(scene)], options.json, output)


def _import(options: argparse.Namespace, output: TextIO) -> int:
    try:
        problems = api.import_file(options.file, options.output, replace=options.replace)
    except SceneError as error:
        if options.json:
            _list_problems(error.problems, True, output)
        raise
    return _list_problems(problems, options.json, output)


def _list_problems(problems: list[Problem], as_json: bool, output: TextIO) -> int:
    errors = sum(problem.severity == "error" for problem in problems)
    if as_json:
        print(json.dumps({"problems": [dataclasses.asdict(problem) for problem in problems]}), file=output)
    else:
        output.writelines(f"{problem}\n" for problem in problems)
        output.flush()
        print(f"{errors} error(s), {len(problems) - errors} warning(s)", file=sys.stderr)
    return 1 if errors else 0


def _export(options: argparse.Namespace, output: TextIO) -> None:
    export = partial(api.export, format=options.format, flatten=options.flatten, bundle=options.bundle)
    for warning in export(options.scene, options.output, scripts=options.scripts):
        print(warning, file=sys.stderr)


def _build(options: argparse.Namespace, output: TextIO) -> None:
    from diorama.editor.build_game.game_build import BuildOptions, GameBuild

    choices = BuildOptions(options.output, options.title, options.icon, options.fullscreen)
    game = GameBuild(open_tree(options.scene, options.scripts), choices)
    game.write()
    for warning in game.warnings:
        print(warning, file=sys.stderr)
    print(game.launcher, file=output)


def _run(options: argparse.Namespace, output: TextIO) -> None:
    _warn_of_untrusted_scripts(options)
    report = api.run(options.scene, options.steps, tape=options.tape, trace=options.trace, scripts=options.scripts)
    print(json.dumps(report), file=output)


def _explore(options: argparse.Namespace, output: TextIO) -> int:
    from diorama.editor.explore.command.report import explore_file, has_passed
    from diorama.editor.explore.command.terminal import progress_line, report_lines

    _warn_of_untrusted_scripts(options)
    choices = options.scene, options.tapes, options.target, options.seconds, options.seed, options.scripts
    with progress_line(sys.stderr) as show_progress:
        report = explore_file(*choices, warn=partial(print, file=sys.stderr), on_change=show_progress)
    print(json.dumps(report) if options.json else "\n".join(report_lines(report)), file=output)
    return 0 if has_passed(report) else 1


def _warn_of_untrusted_scripts(options: argparse.Namespace) -> None:
    folder = scene_to_open(options.scene).parent / SCRIPT_FOLDER_NAME
    if not options.scripts and ScriptFolder(folder).files:
        print(f"diorama: going on without the scene's scripts. To trust them, add --scripts {folder}", file=sys.stderr)


def _colliders(options: argparse.Namespace, output: TextIO) -> None:
    print(json.dumps(api.colliders(options.scene, scripts=options.scripts)), file=output)


def _schema(options: argparse.Namespace, output: TextIO) -> None:
    print(json.dumps(api.schema(resolved=options.resolved), indent=2), file=output)


def _edit(options: argparse.Namespace, output: TextIO) -> int:
    from diorama.panels.app.launch import edit

    return edit(options.scene)


def _play(options: argparse.Namespace, output: TextIO) -> int:
    from diorama.runtime.host.standalone import play

    _warn_of_untrusted_scripts(options)
    return play(options.scene, scripts=options.scripts, touch=options.touch)


def _render(options: argparse.Namespace, output: TextIO) -> None:
    from diorama.runtime.host.standalone import render

    render(options.scene, options.output, options.size, options.colliders, options.scripts, options.hud)
