"""What the trusted process asks of student code, and what comes back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from .submission.records import Submission

# As a call's seed, it lets random generators go on from where the call before left them.
NO_SEED = -1


@dataclass(frozen=True)
class Wanted:
    """A name to find in the upload: a function or a class, or any value if it is a `variable`."""

    name: str
    aliases: tuple[str, ...] = ()
    variable: bool = False


@dataclass(frozen=True)
class Loading:
    """How to run a student's file. The runner departs from the defaults only after a failure.

    `skips` says when to leave out statements that cannot affect the answer. The last resort also
    leaves out those that might do so through a library. With `repairs` the run goes on past errors.
    `second_file` takes the other of a notebook and a script that both hold an answer.
    """

    skips: Literal["when slow", "always", "last resort", "never"] = "when slow"
    repairs: bool = False
    second_file: bool = False


@dataclass(frozen=True)
class Observe:
    """What a trial gives besides, or in place of, the `returned` results of its own.

    After those come the gradient of the first with respect to each input in `gradients`, given by
    position and name, and then the `figure` drawn. With `draws` the trial runs that many times, and
    gives a sample. With `steps` its lines of Python are counted.
    """

    returned: int = 1
    gradients: tuple[tuple[int, str], ...] = ()
    figure: bool = False
    draws: int = 0
    steps: bool = False


@dataclass(frozen=True)
class Trial:
    """The author's lines that use the student's names and return what is to be judged.

    `body` is the body of a function whose parameters are a call's keyword arguments. It also sees
    the names in `uses`, `np` and `math`. With no body, the trial calls the one name that it uses.
    The calls that the student's code makes to the functions in `counted` are counted.
    """

    uses: tuple[str, ...]
    body: str | None = None
    counted: tuple[Wanted, ...] = ()
    observe: Observe = field(default=Observe(), kw_only=True)


@dataclass(frozen=True)
class Call:
    """A trial with its inputs. `arguments` is a pickled `(args, kwargs)`, so each use has copies.

    The calls of one `group` earn their points together, and stand next to each other in a task.
    `files` replace data files for this call. Variables are then computed anew.
    """

    trial: Trial
    arguments: bytes
    seed: int
    group: str = ""
    files: Mapping[str, bytes] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Task:
    """One exercise's calls. `seconds` is the CPU time for all of them together.

    With `step_seconds`, the calls are instead a notebook's cells and tests, each with that time.
    """

    functions: tuple[Wanted, ...]
    calls: tuple[Call, ...]
    seconds: float = 2.0
    memory_mb: int = 1024
    forbidden: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    data: Mapping[str, bytes] = field(default_factory=dict)
    loading: Loading = Loading()
    step_seconds: float | None = None
    # What the author's code may import. It is loaded ahead where that is safe, and may be absent.
    imports: frozenset[str] = field(default=frozenset(), kw_only=True)
    # Stays in the trusted process, and answers for the `counted` functions. From `(name, args,
    # kwargs)` it makes a pickle of ("returned", value), ("raised", class name, message) or None.
    answer: Callable[[object], bytes] | None = None


@dataclass(frozen=True)
class Frame:
    """A line of the student's own code. In a notebook, `line` counts within the cell."""

    file: str
    cell: int | None
    line: int
    function: str
    text: str


@dataclass(frozen=True)
class Raised:
    """An exception: its class names, most specific first, and its frames, outermost first.

    `missing_library` names the cause, where that is a known library which is not installed.
    """

    types: tuple[str, ...]
    message: str
    frames: tuple[Frame, ...] = ()
    missing_library: str | None = None


@dataclass(frozen=True)
class Outcome:
    """What one call did.

    `value` is plain data: None, bool, int, float, complex, str, bytes, list, tuple, set, dict,
    a NumPy array of numbers or booleans, or `Opaque`.
    `changed` has the places of the arguments that it changed, and `calls` how often it called
    each function that was counted or given as an input.
    """

    value: Any = None
    raised: Raised | None = None
    printed: str = ""
    steps: int = field(default=0, kw_only=True)
    changed: tuple[int, ...] = ()
    calls: Mapping[str, int] = field(default_factory=dict)


class GlobalRead(NamedTuple):
    """A function that reads global data. `unused` is a parameter that it never reads, if any."""

    function: str
    variable: str
    unused: str


@dataclass(frozen=True)
class Located:
    """Where a wanted function is. `broken` means that it is there but does not parse or load.

    `has_skipped` and `is_repairable` say whether a load that skips nothing, or one with repairs,
    could differ, and `has_second_file` whether one of the `second_file` would.
    """

    name: str
    state: Literal["found", "missing", "stub", "broken"]
    file: str | None = None
    notes: tuple[str, ...] = ()
    raised: Raised | None = None
    has_skipped: bool = False
    is_repairable: bool = False
    global_read: GlobalRead | None = None
    has_second_file: bool = False


@dataclass(frozen=True)
class Stop:
    """Why a task ended early. `message` is a sentence for the student that names the limit."""

    reason: Literal["cpu", "wall", "memory", "scratch", "threads", "reply", "crash", "exit"]
    message: str


@dataclass(frozen=True)
class Run:
    """What came of a task.

    `outcomes[i]` belongs to `calls[i]`. It is None, or lacking at the end, where the call gave no
    answer: its trial lacks a name, its index is in `stopped`, or a stop kept it from being run.
    `stop` is the first stop, and `forbidden` the first forbidden function that was called.
    `cpu_seconds` counts against the limit; `other_seconds` were spent loading or asleep.
    Two runs of a task with one `digest` have the same outcomes, up to any stop. Not all have one.
    """

    located: tuple[Located, ...] = ()
    outcomes: tuple[Outcome | None, ...] = ()
    stop: Stop | None = None
    forbidden: str | None = None
    cpu_seconds: float = 0.0
    other_seconds: float = 0.0
    stopped: tuple[int, ...] = ()
    digest: bytes | None = field(default=None, compare=False)


class Runner(Protocol):
    """Runs one student at a time. It raises only for a fault that is not the student's."""

    def run(self, submission: Submission, tasks: Sequence[Task]) -> list[Run]: ...

    def close(self) -> None: ...
