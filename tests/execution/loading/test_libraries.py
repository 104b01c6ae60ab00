"""Which errors are put down to a library that is not installed."""

import pytest

from grader.execution.protocol import Wanted
from tests.execution.loading.uploads import program


@pytest.fixture
def blamed(not_installed):
    not_installed("sklearn", "matplotlib")

    def library(upload):
        student = program(upload)
        [(function, located)] = student.load_together([Wanted("f")])
        if located.state == "broken":
            return located.raised.missing_library
        with pytest.raises(Exception) as caught:
            function()
        return student.raised(caught.value).missing_library

    return library


@pytest.mark.parametrize(
    "upload",
    [
        "from sklearn.metrics import mse\ndef f():\n    return mse()",
        "from sklearn.metrics import *\ndef f():\n    return mse()",
        "def f():\n    import sklearn.metrics",
        "import sklearn\nX = sklearn.load()\ndef f():\n    return X",
        "try:\n    import sklearn\nexcept ImportError:\n    pass\nf = lambda: sklearn.k",
        "import sklearn\n@sklearn.wrap\ndef f():\n    return 1",
        {"hw.py": "from h import g\nf = lambda: g()", "h.py": "import sklearn\ng = sklearn.g"},
    ],
)
def test_the_library_is_named(blamed, upload):
    assert blamed(upload) == "sklearn"


def test_a_stand_in_that_falls_short_names_its_library(blamed):
    code = "import matplotlib.pyplot as plt\ndef f():\n    a, b = plt.plot(1, 2, 3, 4)"
    assert blamed(code) == "matplotlib"


@pytest.mark.parametrize(
    "upload",
    [
        "from sklaern.metrics import mse\ndef f():\n    return mse()",
        "from my_helpers import g\ndef f():\n    return g()",
        "import numpy.linlag\ndef f():\n    import pytest.absent",
        "import sklearn\ndef f():\n    return misspelt",
        "import matplotlib.pyplot as plt\ndef f():\n    plt.plot()\n    return 1 / 0",
    ],
)
def test_the_students_own_error_is_not_put_down_to_a_library(blamed, upload):
    assert blamed(upload) is None
