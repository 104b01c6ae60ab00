"""`grader review`: mark a results folder by hand, in the browser."""

import argparse
import signal
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", type=Path, metavar="DIR", help="a results folder written by `grader grade`")
    add("--port", type=int, default=0, metavar="N", help="default: any free port")
    add("--no-browser", action="store_true", help="only print the address")


def run(options: argparse.Namespace) -> int:
    import uvicorn

    from ..batch.adjusting import Results
    from ..batch.mark_store import MarkedFolder
    from ..server.folder_review import FolderReview
    from ..server.serving import listen

    folder = MarkedFolder(Results(options.results, options.course))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        listen("127.0.0.1", options.port) as listener,
        FolderReview(folder, listener.getsockname()[1]) as review,
        TemporaryDirectory() as private,
        suppress(KeyboardInterrupt),
    ):
        print(f"Mark {options.results} at {review.url}")
        print("Whoever has this address can change marks. Press Ctrl+C to stop.", flush=True)
        if not options.no_browser:
            _open_browser(review.url, Path(private))
        config = uvicorn.Config(review.app, access_log=False, log_config=None, lifespan="off")
        uvicorn.Server(config).run([listener])
    print(f"The reports and tables in {options.results} have every mark.")
    return 0


def _open_browser(url: str, private: Path) -> None:
    """Open the address by way of a file, since other users can read a browser's command line."""
    start = private / "review.html"
    start.write_text(f'<meta http-equiv="refresh" content="0; url={url}">')
    threading.Thread(target=webbrowser.open, args=[start.as_uri()], daemon=True).start()
