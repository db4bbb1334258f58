"""Scripts and programs that were written for a release still run."""

import runpy

from tests.release import outcomes
from tests.release.surface import differences


def test_each_member_that_the_manual_names_gives_what_it_gave(release, space):
    name = f"tour_{space.dimension}d"
    assert outcomes.tour(release.scene(name)) == release.expected("tours")[name]


def test_each_built_in_has_its_props_handlers_and_readable_values_under_their_python_names(release, space):
    name = f"every_type_{space.dimension}d"
    expected, read = release.expected(f"{name}.values"), outcomes.read_by_script(release.scene(name))
    assert read.keys() == expected.keys()
    assert all("script" in read[path] for path, node in expected.items() if node["script"] and path != "/root/Members")
    assert list(differences(outcomes.only_read(expected, read), read, tolerance=1e-4)) == []


def test_a_program_that_calls_the_api_still_runs(release):
    runpy.run_path(str(release.folder / "uses_the_api.py"))["main"](release.project)
