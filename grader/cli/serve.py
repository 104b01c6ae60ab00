"""`grader serve`: the web application."""

import argparse
import gc
import logging
import os
import signal
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path

from ..batch.workers import WorkerSettings, add_worker_arguments
from ..errors import GraderError

EXTRA = ("alembic", "fastapi", "joserfc", "sqlalchemy", "uvicorn")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000")
    parser.add_argument("--host", default="127.0.0.1", help="where to listen (default: 127.0.0.1)")
    parser.add_argument("--url", help="the public https:// address, when behind a proxy")
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        help="for the key and the SQLite database (default: beside the course secret)",
    )
    parser.add_argument(
        "--link", action="store_true", help="only print a new sign-in link, for a running server"
    )
    add_worker_arguments(parser)
    parser.epilog = "Set DATABASE_URL to use PostgreSQL."


def run(options: argparse.Namespace) -> int:
    if not all(map(find_spec, EXTRA)):
        raise GraderError('The server needs the `server` extra: pip install ".[server]"')
    from ..course.course import Course
    from ..execution.sandbox import prove_confinement
    from ..server.backend import new_administrator_link, open_backend
    from ..server.data_folder import DataFolder
    from ..server.serving import WebServer, allow_many_connections, listen, public_url

    url = public_url(options.url, options.host, options.port)
    course = Course(options.course)
    folder = DataFolder(options.data or course.private_folder / "server")
    with closing(folder.database(os.environ.get("DATABASE_URL"))) as database:
        if options.link:
            database.migrate()
            print(new_administrator_link(database, url))
            return 0
        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
        allow_many_connections()
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), listen(options.host, options.port) as listener:
            url = public_url(options.url, options.host, listener.getsockname()[1])
            settings = WorkerSettings.from_options(options)
            if settings.confined and not settings.scheduler:
                prove_confinement()
            with open_backend(course, settings, folder, database, url) as backend:
                server = WebServer(backend)
                if not settings.confined:
                    logging.warning("Unconfined: any upload can read and change all the data.")
                for fault in backend.assignments.faults():
                    logging.error("%s", fault)
                print(f"Serving {course.root} at {url}\nData is kept in {folder.path}")
                print(f"Staff sign-in link: {new_administrator_link(database, url)}", flush=True)
                backend.queue.when_idle(backend.workers.start_all)
                # What is loaded by now stays, so collections need not go through it.
                gc.freeze()
                gc.set_threshold(20_000)
                server.run([listener])
    return 0
