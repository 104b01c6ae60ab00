"""Model-written and model-labelled answers carry their labels through these decorators."""

import importlib


def right(function):
    function.label = None
    return function


def wrong(mistake=None, says=""):
    """`mistake` is the name to be reported, and `says` is part of the headline or its advice."""

    def label(function):
        function.label = (mistake, says)
        return function

    return label


def labelled(exercise):
    module = importlib.import_module(f"tests.grading.diagnosis.answers.{exercise}")
    return [answer for answer in vars(module).values() if hasattr(answer, "label")]
