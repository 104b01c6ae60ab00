"""Platforms' public keys, cached, and fetched again when a platform changes them."""

import threading
import time
from dataclasses import dataclass, field
from typing import Any

from joserfc.jwk import RSAKey
from pydantic import TypeAdapter

from .errors import LtiError
from .messages import Record
from .transport import Transport

KEEP_SECONDS = 3600
# Tokens with made-up key ids must not turn into a stream of requests to the platform.
REFETCH_SECONDS = 10


class _KeySet(Record):
    keys: list[dict[str, Any]]


_KEY_SET = TypeAdapter(_KeySet)


@dataclass
class _Cached:
    keys: list[dict[str, Any]] = field(default_factory=list)
    fetched_at: float = float("-inf")
    failure: str = ""
    lock: threading.Lock = field(default_factory=threading.Lock)

    def matching(self, key_id: str | None) -> list[dict[str, Any]]:
        return [
            key for key in self.keys if key.get("kty") == "RSA" and key_id in (None, key.get("kid"))
        ]


class KeySets:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._cache: dict[str, _Cached] = {}

    def key(self, url: str, key_id: str | None) -> RSAKey:
        """A token that names no key is accepted only from a set of one."""
        cached = self._cache.setdefault(url, _Cached())
        with cached.lock:
            lifetime = KEEP_SECONDS if cached.matching(key_id) else REFETCH_SECONDS
            if time.monotonic() - cached.fetched_at >= lifetime:
                self._fetch(url, cached)
            found = cached.matching(key_id)
        if len(found) != 1:
            unknown = "The launch is signed with a key that the platform does not publish."
            raise LtiError(cached.failure or unknown)
        return RSAKey.import_key(found[0])

    def _fetch(self, url: str, cached: _Cached) -> None:
        """A failure is remembered too, so that a whole class does not wait for it in turn."""
        try:
            cached.keys = self._transport.request("GET", url).read_as(_KEY_SET).keys
            cached.failure = ""
        except LtiError as error:
            cached.keys, cached.failure = [], f"The platform's keys cannot be fetched. {error}"
        cached.fetched_at = time.monotonic()
