"""Reading and writing JSON with its formatting preserved."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diorama.runtime.scene.json_address import MISSING, with_value
from diorama.runtime.scene.json_text import TextStyle, parse, serialize

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=30)


def rewritten(text):
    return serialize(*parse(text.encode())).decode()


@given(VALUES)
def test_what_is_written_reads_back_and_is_written_the_same_again(value):
    content = serialize(value, TextStyle())
    assert json.dumps(json.loads(content)) == json.dumps(value)
    assert serialize(*parse(content)) == content


@given(VALUES, st.sampled_from([2, 4, "\t"]), st.sampled_from(["\n", "\r\n"]))
def test_indentation_and_line_endings_are_kept(value, indent, newline):
    text = (json.dumps({"value": value}, indent=indent, ensure_ascii=False) + "\n").replace("\n", newline)
    assert rewritten(text) == text


@pytest.mark.parametrize("text", ["[1, 1.0, 1.50, 1e-7, 2E3]\n", '["caf\\u00e9"]\n', '["café"]\n', '["]\\"{"]\n'])
def test_spelling_is_kept(text):
    assert rewritten(text) == text


def test_a_new_container_takes_one_line_if_that_fits_in_100_columns():
    def lines(width):
        return serialize({"a": ["x" * width], "b": 1}, TextStyle()).decode().splitlines()

    assert len(lines(88)[1]) == 100
    assert lines(89)[1] == '  "a": ['


def test_a_long_line_stays_one_line_until_it_gains_entries():
    data, style = parse(json.dumps({"a": list(range(60))}).encode())
    assert serialize(with_value(data, ("a", 0), 7), style).count(b"\n") == 1
    assert serialize(with_value(data, ("a",), list(range(61))), style).count(b"\n") > 60


def test_an_edit_keeps_the_layout_and_the_other_numbers_spelling():
    data, style = parse(b'{\n  "a": [\n    1.0,\n    2.50\n  ]\n}\n')
    assert serialize(with_value(data, ("a",), [3, 2.5]), style) == b'{\n  "a": [\n    3,\n    2.50\n  ]\n}\n'


def test_with_value_leaves_the_original_alone():
    original = {"a": {"b": 1}}
    assert with_value(original, ("a", "c", "d"), 2) == {"a": {"b": 1, "c": {"d": 2}}}
    assert with_value(original, ("a", "b"), MISSING) == {"a": {}}
    assert original == {"a": {"b": 1}}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_other_unicode_encodings_read_alike(encoding):
    assert parse('{"name": "Tür"}'.encode(encoding))[0] == {"name": "Tür"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ('{"a": [1, 2', "cut off"),
        ('{"a": "tex', "cut off"),
        ('{\n// note\n"a": 1}', "Line 2, column 1: JSON does not allow comments"),
        ('{"a": [1,]}', "comma after the last entry"),
        ('{"a": 1,\n}', "comma after the last entry"),
        ('{"name": "Box", "a": 1, "a": 2}', "'a' appears twice in the object named 'Box'"),
        ('["NaN",\nNaN]', "Line 2: NaN"),
        ("[1e999]", "too large"),
        ("[" + "9" * 5000 + "]", "thousands of digits"),
        ("[" * 5000, "nest"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json_is_explained(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse(text.encode())
