"""What a child process does: read the request, load the student's code, perform the tasks."""

import gc
import os
import pickle
from collections.abc import Callable
from typing import BinaryIO, NoReturn

from ..protocol import Task
from . import messages
from .data_files import fill_folder
from .sender import Sender
from .session import Session

_exit = os._exit


def serve(requests: BinaryIO, sender: Sender, prepare: Callable[[list[Task]], Session]) -> NoReturn:
    """Write the upload into the current folder, get a session from `prepare`, and run it."""
    try:
        try:
            submission, headers = pickle.load(requests)
            fill_folder(submission, headers)
            session = prepare([header.task for header in headers])
            # In a fork, a collection that visited the libraries' objects would copy their pages.
            gc.freeze()
            gc.enable()
            session.set_submission(submission)
        except Exception as error:
            sender.send_value(messages.FAULT, str(error) or type(error).__name__)
        else:
            session.perform(headers, requests)
            _exit(0)
    finally:
        _exit(1)
