"""Which schemas are taken, and which answers fit them."""

import pytest

from sessions_core.validation.child import judged, schema_problems

TREE = {"type": "object", "properties": {"kids": {"type": "array", "items": {"$ref": "#"}}}}


@pytest.mark.parametrize(
    ("schema", "said"),
    [
        ({"type": "text"}, "$.type"),
        ({"properties": {"a": {"pattern": "("}}}, "$.properties.a.pattern"),
        ({"$schema": "made up"}, "no known draft"),
        ({"$schema": []}, "no known draft"),
        ({"items": {"$ref": "#/$defs/missing"}}, "names no part"),
        ({"title": "x", "items": {"$ref": "#/title"}}, "names no part"),
        ({"$ref": "#"}, "without end"),
    ],
)
def test_a_bad_schema_is_told_what_is_wrong(schema, said):
    assert said in next(schema_problems(schema))


def test_a_reference_is_not_read_from_a_file(tmp_path):
    (file := tmp_path / "schema.json").write_text('{"type": "integer"}')
    schema = {"$ref": file.as_uri()}
    assert "nothing else is fetched" in next(schema_problems(schema))
    with pytest.raises(Exception, match="Unresolvable"):
        judged(schema, "1")


@pytest.mark.parametrize("schema", [{}, TREE, {"$schema": "http://json-schema.org/draft-07/schema#", **TREE}])
def test_a_sound_schema_is_taken(schema):
    assert list(schema_problems(schema)) == []


@pytest.mark.parametrize("text", ['{"kids": [{}]}', ' ```json\n{"kids": [{}]}\n```\n'])
def test_an_answer_may_stand_in_a_fence(text):
    assert judged(TREE, text) == {"problems": [], "output": {"kids": [{}]}}


@pytest.mark.parametrize(
    "text", ["", "Sure! {}", "NaN", "1e999", str(2**64), '"\\u0000"', "[" * 200 + "]" * 200]
)
def test_what_is_no_storable_json_fits_no_schema(text):
    [problem] = judged({}, text)["problems"]
    assert "not valid JSON" in problem


def test_a_problem_names_its_place_and_its_rule_however_long_the_value():
    [problem] = judged(TREE, '{"kids": ["%s"]}' % ("x" * 9000))["problems"]
    assert problem.startswith("At $.kids[0]")
    assert problem.endswith("is not of type 'object'.")
    assert len(problem) < 400
