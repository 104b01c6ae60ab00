"""The life of a child process: read the request, load the student's code, perform the tasks."""

import errno
import gc
import os
import pickle
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import BinaryIO, NoReturn

from ..protocol import Task
from . import messages
from .data_files import copy_before_writing, link_in_upload
from .sender import Sender
from .session import Session

_NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EIO)
_exit = os._exit


def serve(requests: BinaryIO, sender: Sender, prepare: Callable[[list[Task]], Session]) -> NoReturn:
    """Write the upload into the current folder, get a session from `prepare`, and run it."""
    try:
        try:
            submission, headers = pickle.load(requests)
            links = headers[0].links
            _write_files({**submission.files, **headers[0].task.data}, links)
            if links:
                replaced = {name for h in headers for *_, files in h.calls for name in files}
                link_in_upload({name: links[name] for name in replaced & links.keys()}, submission)
                copy_before_writing(links.values())
            session = prepare([header.task for header in headers])
            # In a fork, a collection that visited the libraries' objects would copy their pages.
            gc.freeze()
            gc.enable()
            session.admit(submission)
        except Exception as error:
            sender.send_value(messages.FAULT, str(error) or type(error).__name__)
        else:
            session.perform(headers, requests)
            _exit(0)
    finally:
        _exit(1)


def _write_files(files: Mapping[str, bytes], links: Mapping[str, str]) -> None:
    for name, content in files.items():
        path = Path(name)
        if path.anchor or ".." in path.parts:
            continue
        try:
            if len(path.parts) > 1:
                path.parent.mkdir(parents=True, exist_ok=True)
            if name in links:
                path.symlink_to(links[name])
            else:
                path.write_bytes(content)
        except (OSError, ValueError) as error:
            # A name that this system cannot store must not cost the rest of the upload.
            if getattr(error, "errno", None) in _NO_SPACE:
                raise
