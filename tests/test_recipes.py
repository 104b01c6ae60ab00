"""Each section of docs/recipes.md is an exercise that validates, and whose stub earns nothing."""

import json
import re
import shutil
from pathlib import Path

import jsonschema
import pytest
import yaml

from grader import Grader
from grader.authoring.schemas import schema_files
from grader.cli import main
from grader.execution.sandbox.support import can_confine
from grader.handout.build import Handouts
from tests.courses import write_course

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "recipes.md").read_text("utf-8")
RECIPES = dict(section.split("\n", 1) for section in PAGE.split("\n## ")[1:])


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_is_short_and_sound(title, tmp_path, capsys):
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", RECIPES[title], re.DOTALL | re.MULTILINE))
    assert len(blocks["yaml"].splitlines()) <= 22
    course = write_course(tmp_path, recipe=(blocks["yaml"], blocks["python"]))
    spec = yaml.safe_load(blocks["yaml"])
    jsonschema.validate(spec, json.loads(schema_files()["schemas/exercise.json"]))
    for name in spec.get("data", []):
        (tmp_path / "data").mkdir()
        (tmp_path / "data" / name).write_text(blocks["csv"])
    for id in spec.get("builds_on", []):
        for name in (f"exercises/{id}.yaml", f"reference/{id}.py"):
            shutil.copy(ROOT / name, tmp_path / name)
    code = main(["validate", "recipe", "--course", str(tmp_path), "--seeds", "2", "--jobs", "1"])
    out = capsys.readouterr().out
    if out.startswith("skip"):
        pytest.skip(out)
    assert code == 0, out
    assert out.count("warning:") == out.count("has no @alternative"), out
    stub = Handouts(course.assignments["hw"]).files()["hw.py"]
    with Grader(course.assignments["hw"], confined=can_confine()) as grader:
        assert grader.grade({"hw.py": stub}, "s").exercises[0].status == "not_attempted"
