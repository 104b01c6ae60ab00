"""A worker's life: it does one job at a time, until the pipe from its parent closes."""

import gc
import os
import pickle
import signal
import threading
import time
import traceback
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import IO, TYPE_CHECKING, NoReturn

from ...course import time_limit
from ...errors import GraderError

if TYPE_CHECKING:
    from .worker_state import WorkerState

_SIZE_BYTES = 8
_SECONDS_TO_TIDY = 10


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_SIZE_BYTES, "big") + message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(_SIZE_BYTES), "big")
    message = pipe.read(size)
    if not size or len(message) < size:
        raise EOFError
    return message


def main() -> NoReturn:
    # Whatever the course's code prints or reads must stay out of the pipes.
    jobs, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    serve(jobs, replies, None)


def serve(jobs: int, replies: int, state: "WorkerState | None") -> NoReturn:
    """Do jobs until the pipe closes. If `state` is None, it arrives as the first message."""
    gc.freeze()
    gc.set_threshold(20_000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    skipped_by_parent = time_limit.state.skipped
    inbox: SimpleQueue[bytes] = SimpleQueue()
    busy = threading.Event()
    threading.Thread(target=_listen, args=(jobs, inbox, busy), daemon=True).start()
    with suppress(KeyboardInterrupt, OSError), os.fdopen(replies, "wb") as pipe:
        time_limit.state.before_end = partial(_give_back, pipe)
        pickled_state = b"" if state else inbox.get()
        while job := inbox.get():
            try:
                state = state or pickle.loads(pickled_state)
                function, arguments, stuck = pickle.loads(job)
                time_limit.state.skipped = [*skipped_by_parent, *stuck]
                reply = pickle.dumps((function(state, *arguments), None))
            except (GraderError, OSError) as error:
                reply = pickle.dumps((None, error))
            except Exception:
                reply = pickle.dumps((None, RuntimeError(traceback.format_exc())))
            busy.clear()
            send(pipe, reply)
    if state:
        state.runner.close()
    os._exit(0)


def _give_back(pipe: IO[bytes], key: str) -> NoReturn:
    """Reply with the key of the course's code that is stuck, in place of an error, and end."""
    send(pipe, pickle.dumps((None, key)))
    os._exit(1)


def _listen(jobs: int, inbox: SimpleQueue[bytes], busy: threading.Event) -> NoReturn:
    """Read jobs in a thread of their own, so that a dead parent is noticed at once."""
    with suppress(EOFError, OSError), os.fdopen(jobs, "rb") as pipe:
        while True:
            message = receive(pipe)
            busy.set()
            inbox.put(message)
    inbox.put(b"")
    if busy.is_set():
        os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_SECONDS_TO_TIDY)
    os._exit(1)
