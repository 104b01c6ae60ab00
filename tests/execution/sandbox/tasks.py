import pickle
import textwrap

from grader.execution.protocol import Call, Task, Trial, Wanted
from grader.execution.submission.records import Submission


def task(function, *args, calls=1, **limits):
    arguments = pickle.dumps((args, {}))
    made = tuple(Call(Trial((function,)), arguments, seed) for seed in range(calls))
    return Task((Wanted(function),), made, **limits)


def script(text):
    return Submission.of_script(textwrap.dedent(text))


def run(runner, text, *args, **limits):
    """The run of the function `f` in `text`."""
    return runner.run(script(text), [task("f", *args, **limits)])[0]


def values(result):
    assert result.stop is None
    assert [outcome.raised for outcome in result.outcomes] == [None] * len(result.outcomes)
    return [outcome.value for outcome in result.outcomes]
