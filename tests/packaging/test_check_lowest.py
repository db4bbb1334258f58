"""The check of the lowest versions."""

from check_lowest import QUICK_TESTS, pinned_to_lowest
from packaging.requirements import Requirement
from requirements import declared_requirements


def test_a_requirement_is_pinned_to_its_lowest_version_and_keeps_its_marker():
    assert pinned_to_lowest("a>=1.2,<2; python_version >= '3.12'") == "a==1.2,<2; python_version >= '3.12'"


def test_every_dependency_has_a_lowest_version_and_quick_tests():
    pins = [Requirement(pinned_to_lowest(it)) for it in declared_requirements()]
    assert {it.name for it in pins} == QUICK_TESTS.keys()
    assert all(any(it.operator == "==" for it in pin.specifier) for pin in pins)
