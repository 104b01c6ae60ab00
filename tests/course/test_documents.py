import pytest

from grader.errors import CourseError
from tests.courses import DOUBLE, DOUBLE_REFERENCE, write_course


def load(tmp_path, spec):
    return write_course(tmp_path, double=(spec, DOUBLE_REFERENCE)).exercises["double"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    weight: 3", "    count: 4", "12: `count` is repeated; it is already on line 11"),
        ("weight: 3", "wieght: 3", "12: cases > long > wieght: unknown key; did you mean `weight`"),
        ("weight: 3", "weight: heavy", "12: cases > long > weight: expected a number, but found"),
        ("weight: 3", "weight: 0", "12: cases > long > weight: expected greater than 0"),
        ("double(x)", "double(x", "2: function: expected a signature"),
        ("size=9)", "size=9", "13: cases > long > inputs > x: expected Python"),
        ('{x: "rng.normal(size=9)"}', "{y: 1}", "13: cases > long > inputs: expected a value for"),
        ("{x: [1, 2],", "{X: [1, 2],", "5: examples > 1 > X: expected a parameter"),
        ("statement: Return $2x$.", "", "1: statement: this key is required"),
        (
            "examples:",
            "returns: {y: near}\nexamples:",
            "4: returns > y > compare: expected 'exact'",
        ),
        ("examples:", "returns: {y: {each: row}}\nexamples:", "4: returns > y: `each` goes with"),
        ("examples:", "returns: {y: {rtoll: 1}}\nexamples:", "4: returns > y > rtoll: unknown key"),
        ("examples:", "returns: {y: any}\nexamples:", "4: returns > y: `any` needs a `check`"),
        ("examples:", "format: 2\nexamples:", "4: format: expected 1"),
        ("Return $2x$.", "Note: return it", "3: mapping values are not allowed"),
        ("Return $2x$.", r'"$\frac{4}{2} x$"', "3: statement: double quotes swallow"),
        ("Return $2x$.", r'"$2 \times x$"', "3: statement: double quotes swallow"),
        ("statement: Return $2x$.", "statement:", "3: statement: expected a string, but found not"),
        ("  long:", "\tlong:", "10: found"),
    ],
)
def test_a_fault_names_its_file_line_and_what_was_expected(tmp_path, old, new, message):
    with pytest.raises(CourseError) as caught:
        load(tmp_path, DOUBLE.replace(old, new))
    assert f"exercises/double.yaml:{message}" in str(caught.value)


def test_a_lone_result_needs_no_name(tmp_path):
    returns = load(tmp_path, DOUBLE + "returns: up_to_sign\n").parts[0].spec.returns
    assert [rule.compare for rule in returns.values()] == ["up_to_sign"]


def test_plain_scalars_mean_what_people_expect(tmp_path):
    spec = DOUBLE.replace("[1, 2], r", "[1e-6, 1E3, 010, -.5, no, 23:59, 2027-01-02], r")
    (example,) = load(tmp_path, spec).parts[0].spec.examples
    assert example.arguments["x"] == [1e-6, 1000, 10, -0.5, "no", "23:59", "2027-01-02"]


def test_a_number_or_a_bool_where_text_is_wanted_is_kept_as_typed(tmp_path):
    spec = DOUBLE.replace("  long:", "  1.10:") + "tags: [007, True, 1e3]\n"
    exercise = load(tmp_path, spec).spec
    assert exercise.tags == ["007", "True", "1e3"]
    assert exercise.cases["1.10"].weight == 3
    assert exercise.examples[0].arguments["x"] == [1, 2]


@pytest.mark.parametrize("inputs", ["inputs: {x: rng.normal(0, 1)}", "limits: {seconds: 1,5 s}"])
def test_text_that_yaml_splits_at_a_comma_is_explained(tmp_path, inputs):
    spec = DOUBLE + ("  other:\n    " if inputs.startswith("inputs") else "") + inputs
    with pytest.raises(CourseError, match="put quotes around text that holds a comma"):
        load(tmp_path, spec)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(tmp_path, encoding):
    course = write_course(tmp_path)
    text = DOUBLE.replace("a vector", "ä vector").replace("\n", "\r\n")
    (tmp_path / "exercises" / "double.yaml").write_bytes(text.encode(encoding))
    assert course.exercises["double"].spec.title == "Double ä vector"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected `key: value` lines"),
        ("a: " + "[" * 500 + "]" * 500, "nested more than"),
        ("a: &a [*a]", "aliases expand"),
        ("a: !!python/object/apply:os.getcwd []", "constructor"),
        ("a:\u00a0x\nb: y", "Line 1 has a no-break space"),
        ("a: !!int x", "double.yaml"),
    ],
)
def test_what_is_not_a_document(tmp_path, text, message):
    with pytest.raises(CourseError, match=message):
        load(tmp_path, text)


def test_an_unknown_exercise_is_blamed_on_the_assignments_line(tmp_path):
    course = write_course(tmp_path, "exercises:\n  - doubel\n")
    with pytest.raises(CourseError, match=r"hw.yaml:3: .* did you mean `double`"):
        course.assignments["hw"]
