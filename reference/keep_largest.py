import numpy as np
from scipy import sparse

from grader import alternative, mistake


def keep_largest(Z, s):
    least = np.sort(abs(Z), axis=0)[-s]
    return sparse.csc_array(np.where(abs(Z) >= least, Z, 0))


@alternative
def plain_loops(Z, s):
    kept = sparse.lil_matrix(Z.shape)
    for j in range(Z.shape[1]):
        for _, i in sorted((-abs(Z[i, j]), i) for i in range(len(Z)))[:s]:
            kept[i, j] = Z[i, j]
    return kept


@alternative
def with_stored_zeros(Z, s):
    rank = np.argsort(np.argsort(-abs(Z), axis=0), axis=0)
    return sparse.coo_matrix(((Z * (rank < s)).ravel(), np.nonzero(np.ones(Z.shape))), Z.shape)


@mistake
def dense_result(Z, s):
    """Your entries are right, but in a dense array, which stores every zero. Return a matrix from
    `scipy.sparse`."""
    return keep_largest(Z, s).toarray()


@mistake
def largest_by_signed_value(Z, s):
    """You keep the most positive entries. A large negative one matters just as much."""
    return sparse.csc_array(np.where(np.sort(Z, axis=0)[-s] <= Z, Z, 0))


@mistake
def keeps_the_smallest(Z, s):
    """You keep the entries of smallest magnitude. `argsort` puts the largest last."""
    return sparse.csc_array(np.where(abs(Z) <= np.sort(abs(Z), axis=0)[s - 1], Z, 0))


@mistake
def along_the_rows(Z, s):
    """You keep `s` entries in each row. The task asks for `s` in each column."""
    return keep_largest(Z.T, min(s, Z.shape[1])).T


@mistake
def drops_the_signs(Z, s):
    """You keep the magnitudes. Use them to choose the entries, and keep the entries' signs."""
    return keep_largest(abs(Z), s)
