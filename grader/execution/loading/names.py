"""The global names that compiled code uses. The compiler has already worked out the scopes."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from opcode import EXTENDED_ARG, opmap
from types import CodeType

_CO_OPTIMIZED = 1
_LOAD_GLOBAL = opmap["LOAD_GLOBAL"]
_LOAD_GLOBAL_SHIFT = int(sys.version_info >= (3, 11))
_READS = {_LOAD_GLOBAL, opmap["LOAD_NAME"], opmap.get("LOAD_FROM_DICT_OR_GLOBALS")}
_GLOBAL_WRITES = {opmap["STORE_GLOBAL"], opmap["DELETE_GLOBAL"]}
_OWN_WRITES = {opmap["STORE_NAME"], opmap["DELETE_NAME"]}
_DELETES = {opmap["DELETE_NAME"], opmap["DELETE_GLOBAL"]}
_WATCHED = _READS | _GLOBAL_WRITES | _OWN_WRITES
_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>")


@dataclass
class Names:
    """What a statement reads and binds as it runs, and what its functions do when called."""

    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    later_reads: set[str] = field(default_factory=set)
    later_binds: set[str] = field(default_factory=set)


def names_in(statement: CodeType) -> Names:
    names = Names()
    pending = [(statement, False)]
    while pending:
        code, later = pending.pop()
        reads = names.later_reads if later else names.reads
        binds = names.later_binds if later else names.binds
        for operation, name in _name_operations(code):
            if operation in _READS or operation in _DELETES:
                reads.add(name)
            if operation in _GLOBAL_WRITES or (operation in _OWN_WRITES and code is statement):
                binds.add(name)
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                pending.append((constant, later or _is_function(constant)))
    return names


def _is_function(code: CodeType) -> bool:
    return bool(code.co_flags & _CO_OPTIMIZED) and code.co_name not in _COMPREHENSIONS


def _name_operations(code: CodeType) -> Iterator[tuple[int, str]]:
    """Reads the bytes directly, which is twenty times faster than `dis`."""
    raw = code.co_code
    for at in [at for at, operation in enumerate(raw[::2]) if operation in _WATCHED]:
        operation, argument, shift = raw[2 * at], raw[2 * at + 1], 8
        while at and raw[2 * at - 2] == EXTENDED_ARG:
            argument |= raw[2 * at - 1] << shift
            at, shift = at - 1, shift + 8
        if operation == _LOAD_GLOBAL:
            argument >>= _LOAD_GLOBAL_SHIFT
        yield operation, code.co_names[argument]
