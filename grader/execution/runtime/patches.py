"""Replacing attributes in a way that can be undone."""

from contextlib import ExitStack

_ABSENT = object()


class Patches(ExitStack):
    def set(self, owner: object, name: str, value: object) -> None:
        previous = vars(owner).get(name, _ABSENT)
        setattr(owner, name, value)
        if previous is _ABSENT:
            self.callback(delattr, owner, name)
        else:
            self.callback(setattr, owner, name, previous)
