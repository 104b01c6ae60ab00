"""Where the marking pages are being served, and to whom."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Annotated
from urllib.parse import quote, urlencode

from fastapi import Depends, Request

from ....grades.marking import Claim, MarkStore

Transaction = Callable[[], AbstractContextManager[MarkStore]]


@dataclass(frozen=True)
class Site:
    """A router that includes the pages checks who is asking, then sets `request.state.site`.

    `layout` is the template around the pages. `reports` is the address of the uploads' reports.
    """

    url: str
    title: str
    layout: str
    reports: str
    marker: str
    session: str
    reading: Transaction
    writing: Transaction
    notices: Sequence[str] = ()
    hides_names: bool = False

    def link(self, *parts: object, **query: object) -> str:
        """An address on this site, at which names stay hidden if they are now."""
        path = "/".join([self.url, *(quote(str(part), safe="") for part in parts)])
        given = {"names": "hidden" * self.hides_names, **query}
        return f"{path}?{urlencode({k: v for k, v in given.items() if v})}".removesuffix("?")

    def claim(self, id: int, item: str) -> Claim:
        return Claim(id, item, self.session, self.marker)


async def _site(request: Request, names: str = "") -> Site:
    site: Site = request.state.site
    return replace(site, hides_names=names == "hidden")


CurrentSite = Annotated[Site, Depends(_site)]
