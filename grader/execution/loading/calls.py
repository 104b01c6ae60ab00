"""What is assumed of a library's functions and methods, going by their names.

A call that is in no list may return a view of its arguments, and may change them if its
result is thrown away. A gap in `READ_ONLY` or `FRESH` therefore costs only time.
"""

import re


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# They change nothing that an answer could depend on.
READ_ONLY = words(
    """all allclose any array_equal bar check describe display head help hist imshow info len
    loglog matshow max mean min plot pprint print repr savefig scatter semilogx semilogy show
    std sum tail type"""
)
# Their results share no memory with their arguments.
FRESH = READ_ONLY - words("max min sum") | words(
    """abs arange argmax argmin argsort array binomial bool choice cos cov cumsum deepcopy det dot
    eig eigh eigvals eigvalsh empty empty_like exp eye float format full int integers inv isclose
    isinstance laplace linspace log matmul multivariate_normal norm normal ones ones_like outer
    perf_counter permutation pinv poisson qr rand randint randn random range round sin solve sqrt
    standard_normal str svd time tolist trace uniform var zeros zeros_like"""
)
_CHANGES_RECEIVER = re.compile(
    r"add|append(left)?|clear|discard|extend(left)?|fill|(partial_)?fit.*|insert|pop.*|put"
    r"|read(lines?)?|register|remove|resize|reverse|send|set.*|sort|update|write.*|.*_"
)
_CHANGES_ARGUMENT = re.compile(
    r"at|copyto|delattr|fill_diagonal|heap.*|insort.*|next|place|put.*|set(attr|item)|shuffle"
)
# Settings that a library keeps for its own later use, and those that hold for all code.
LIBRARY_SETTING = re.compile(r"seed|manual_seed|set_?[a-z].*|update")
PROCESS_SETTING = re.compile(r"filterwarnings|setrecursionlimit|set_int_max.*|simplefilter")
CHANGES_FILES = re.compile(r"chdir|dump|makedirs|mkdir|save(z.*|txt)?|to_(csv|json|pickle)|write.*")
READS_FILES = re.compile(r"(gen)?from(txt|file)|load(txt)?|open|read_.*")


def is_read_only(name: str) -> bool:
    return name in READ_ONLY or name.startswith("assert")


def changes_receiver(method: str) -> bool:
    return bool(_CHANGES_RECEIVER.fullmatch(method))


def changes_argument(function: str) -> bool:
    return bool(_CHANGES_ARGUMENT.fullmatch(function))
