"""Listening for requests."""

import socket
import sys

import httpx
import uvicorn

from ..errors import GraderError
from ..lms.lti.transport import check_address, is_loopback, origin
from .backend import Backend
from .web.app import create_app

OPEN_FILES = 10_000


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise GraderError(f"Cannot listen on {host}, port {port}: {error}") from error
    # Connections inherit this. Without it each reply would wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def allow_many_connections() -> None:
    """Raise the limit on open files, since each waiting student holds a connection."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:
            wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def public_url(given: str | None, host: str, port: int) -> str:
    """The address that users reach. It must be HTTPS, unless it is on loopback."""
    if given is None:
        if not is_loopback(host):
            raise GraderError(f"To listen on {host}, give the HTTPS proxy's address with --url.")
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    check_address(given, allow_loopback=True)
    if httpx.URL(given).raw_path != b"/":
        raise GraderError("--url must have no path: the server needs a host name of its own.")
    return origin(given)


class WebServer(uvicorn.Server):
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        # An access log would record sign-in links.
        config = uvicorn.Config(
            create_app(backend),
            # httptools, which would be chosen where it is installed, has no limit on headers.
            http="h11",
            access_log=False,
            log_config=None,
            server_header=False,
            lifespan="off",
            timeout_graceful_shutdown=10,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Requests that wait for a report are answered now. Their pages will ask again."""
        self._backend.queue.notifications.release_all()
        await super().shutdown(sockets)
