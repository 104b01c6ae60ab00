"""Which libraries a student's process finds loaded already."""

from grader.execution.sandbox import open_runner
from grader.execution.sandbox.preloading import imports_in
from tests.execution.sandbox.tasks import run, values

LOADED = """
import sys

def f(name):
    return name in sys.modules

def unused():
    {}
"""


def is_loaded(runner, name, statement="pass", **task):
    return values(run(runner, LOADED.format(statement), name, **task)) == [True]


def test_only_a_listed_module_keeps_a_third_part_of_its_name():
    code = "import statsmodels.formula.api as smf\nfrom scipy.stats import norm"
    assert imports_in(code) == {"statsmodels.formula", "statsmodels.formula.api", "scipy.stats"}


def test_a_student_who_does_not_import_pytorch_gets_a_process_without_it(machine):
    with open_runner() as runner:
        assert not is_loaded(runner, "torch")
        assert is_loaded(runner, "torch", "from torch import nn")
        assert not is_loaded(runner, "torch")


def test_an_undeclared_library_has_had_its_first_use_once_several_students_import_it(machine):
    with open_runner() as runner:
        used = [is_loaded(runner, "pandas.io.formats.csvs", "import pandas") for _ in range(6)]
    assert (used[0], used[-1]) == (False, True)


def test_what_the_authors_tests_import_is_loaded_and_may_be_absent(machine):
    with open_runner() as runner:
        assert is_loaded(runner, "doctest", imports=frozenset({"doctest", "no_such_library"}))


def test_a_packages_listed_parts_are_loaded_without_another_students_import(machine):
    with open_runner() as runner:
        assert is_loaded(runner, "PIL.Image", "import PIL")
