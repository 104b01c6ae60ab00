"""A student's upload as a source of functions."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from types import CodeType, ModuleType

from ..protocol import Raised, Wanted
from ..submission.records import Submission
from . import tracebacks
from .attempts import Attempts, Loaded
from .finding import candidates
from .modules import Session
from .steps import Step
from .uploads import Upload


class Program:
    """Use it in the main thread, in the folder that holds the submission's files.

    `main` is the module in which the latest load ran the student's file.
    """

    def __init__(self, submission: Submission) -> None:
        self._upload = Upload(submission)
        self._candidates = cache(partial(candidates, self._upload))
        self._endless: set[Step] = set()
        self.main: ModuleType | None = None

    def survey(self, wanted: Iterable[Wanted]) -> None:
        """Do the reading that loads will need. No student code runs, so any fault is ours."""
        for one in wanted:
            for favourite in self._candidates(one)[:1]:
                self._upload.slicer(favourite.script)

    def load(self, wanted: Wanted) -> Loaded:
        """The function, in a namespace of its own: calls to it affect no other load."""
        return self.load_together([wanted])[0]

    def load_together(self, wanted: Sequence[Wanted]) -> list[Loaded]:
        """As `load`, but functions from the same file share their globals."""
        found = [self._candidates(one) for one in wanted]
        favourites = [choices[0] for choices in found if choices]
        attempts = Attempts(self._upload, Session(self.owns, self._endless), favourites)
        loaded = [attempts.best(one, choices) for one, choices in zip(wanted, found, strict=True)]
        self.main = attempts.main
        return loaded

    def raised(self, error: BaseException) -> Raised:
        return tracebacks.describe(error, self._upload.places)

    def owns(self, code: CodeType) -> bool:
        return self._upload.owns(code)


def warm_up() -> None:
    """Use the loader once, so that processes forked afterwards find its caches filled."""
    text = "%time a = [1]\nfor i in a:\n    print(i)\nif (\ndef f(x=a):\n    return np.sum(x)\n"
    Program(Submission.of_script(text)).load_together([Wanted("f"), Wanted("g")])
