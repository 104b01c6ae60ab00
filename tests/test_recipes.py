"""Each section of docs/recipes.md is an exercise that validates with no fault and no warning."""

import re
from pathlib import Path

import pytest

from grader.cli import main
from tests.courses import write_course

PAGE = (Path(__file__).parents[1] / "docs" / "recipes.md").read_text("utf-8")
RECIPES = dict(section.split("\n", 1) for section in PAGE.split("\n## ")[1:])


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_is_short_and_sound(title, tmp_path, capsys):
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", RECIPES[title], re.DOTALL | re.MULTILINE))
    assert len(blocks["yaml"].splitlines()) <= 22
    write_course(tmp_path, recipe=(blocks["yaml"], blocks["python"]))
    code = main(["validate", "recipe", "--course", str(tmp_path), "--seeds", "2", "--jobs", "1"])
    out = capsys.readouterr().out
    if out.startswith("skip"):
        pytest.skip(out)
    assert code == 0, out
    assert "warning" not in out
