"""A program that calls each function of the Python API. `main` takes the project's folder."""

import json

import diorama


def main(project):
    level, faulty, scripts = project / "level_3d.scene.json", project / "faulty.scene.json", project / "behaviors"
    assert diorama.check(level, scripts=scripts) == []
    assert any(it.severity == "error" for it in diorama.check(str(level), target="incanto", scripts=str(scripts)))
    problem = diorama.check(faulty)[0]
    assert isinstance(problem, diorama.Problem) and problem.file.endswith("faulty.scene.json")
    assert (problem.severity, problem.path, problem.code) == ("error", "/root/Crate", "wrong-type")
    assert "mass" in problem.message

    report = diorama.run(level, 3, trace=["/root/Player"], scripts=scripts)
    assert report["steps"] == 3 and report["trace"]["/root/Player"] == [report["nodes"]["/root/Player"]["position"]] * 3
    assert diorama.run(scene=level, steps=1)["nodes"]["/root/Notes"]["script"] == {}  # no script runs unless trusted

    for name, length in (("level_3d", 3), ("level_2d", 2)):
        floor = diorama.colliders(project / f"{name}.scene.json", scripts=scripts)["colliders"][0]
        assert (floor["path"], floor["kind"], floor["enabled"]) == ("/root/Floor", "static", True)
        assert len(floor["aabb"][0]) == len(floor["lines"][0][0]) == length

    assert diorama.schema()["$defs"]["RigidBody3D"]["properties"]["mass"]["default"] == 1

    output = project / "out" / "game.scene.json"
    output.parent.mkdir()
    assert (
        diorama.export(project / "every_type_2d.scene.json", output, flatten=True, bundle=True, scripts=scripts) == []
    )
    assert (output.parent / "sheet.png").is_file() and '"instance"' not in output.read_text()

    bad_tape = project / "bad.tape.json"
    event = {"step": 0, "call": "/root/Player", "handler": "fly", "args": []}
    bad_tape.write_text(json.dumps({"format": 1, "type": "tape", "events": [event]}))
    assert raised(lambda: diorama.run(faulty, 1), diorama.SceneError).problems[0] == problem
    assert "fly" in str(raised(lambda: diorama.run(level, tape=bad_tape), diorama.GameError))


def raised(call, kind):
    try:
        call()
    except kind as error:
        return error
    raise AssertionError(f"no {kind.__name__} was raised")
