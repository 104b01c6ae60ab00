import numpy as np

from grader import alternative, mistake


def msp(X, A0, num_iters):
    A = A0
    for _ in range(num_iters):
        matches = A @ X
        P, _, Qt = np.linalg.svd((matches * matches * matches) @ X.T)
        A = P @ Qt
    return A


@alternative
def point_by_point(X, A0, num_iters):
    D, N = X.shape
    A = A0[::-1]
    for _ in range(num_iters):
        G = np.zeros((D, D))
        for i in range(D):
            for n in range(N):
                match = sum(A[i, j] * X[j, n] for j in range(D))
                G[i] += 4 * match**3 * X[:, n] / N
        Q, _, Pt = np.linalg.svd(G.T)
        A = (Q @ Pt).T
    return -A


def _polar(G):
    P, _, Qt = np.linalg.svd(G)
    return P @ Qt


def _iterated(X, A, num_iters, stretch=lambda matches: matches**3, project=_polar):
    for _ in range(num_iters):
        A = project(stretch(A @ X) @ X.T)
    return A


@mistake
def transposes_vt(X, A0, num_iters):
    """You transpose the third factor of the SVD, but NumPy hands it over already transposed."""

    def project(G):
        P, _, Q = np.linalg.svd(G)
        return P @ Q.T

    return _iterated(X, A0, num_iters, project=project)


@mistake
def squares_instead_of_cubes(X, A0, num_iters):
    """You square the matches, which loses their signs. The stretch is the derivative of a
    fourth power."""
    return _iterated(X, A0, num_iters, stretch=np.square)


@mistake
def fourth_power(X, A0, num_iters):
    """You stretch with the fourth power, which is the objective itself. A step follows its
    derivative."""
    return _iterated(X, A0, num_iters, stretch=lambda matches: matches**4)


@mistake
def cubes_the_product(X, A0, num_iters):
    """You cube after multiplying by Xᵀ. The stretch acts on the matches themselves, before the
    points are summed over."""
    return _iterated(X, A0, num_iters, lambda matches: matches, lambda G: _polar(G**3))


@mistake
def returns_the_dictionary(X, A0, num_iters):
    """You return the transpose, which estimates the dictionary U. The task asks for the matrix
    that undoes U, whose rows are the atoms."""
    return msp(X, A0, num_iters).T


@mistake
def restarts_from_a0(X, A0, num_iters):
    """Your result is that of a single step. Does each step start from the matrix that the step
    before produced, and does the loop run to its end?"""
    return msp(X, A0, 1)


@mistake
def ignores_a0(X, A0, num_iters):
    """You start from the identity. Until the iteration has converged, the start matters, so
    use the one that you are given."""
    return msp(X, np.eye(len(X)), num_iters)


@mistake
def normalises_rows_only(X, A0, num_iters):
    """You give each row length 1, but nothing keeps the rows perpendicular, so several can
    drift to the same atom. The projection has to treat them together."""
    return _iterated(X, A0, num_iters, project=lambda G: G / np.linalg.norm(G, axis=1)[:, None])


@mistake
def projects_by_qr(X, A0, num_iters):
    """You project with a QR factorisation. Its orthogonal factor is not the one nearest to G: it
    favours the first column, while the SVD treats all directions alike."""
    return _iterated(X, A0, num_iters, project=lambda G: np.linalg.qr(G)[0])


@mistake
def keeps_only_p(X, A0, num_iters):
    """You keep only the left factor of the SVD. The nearest orthogonal matrix keeps both
    orthogonal factors, and drops just the stretching between them."""
    return _iterated(X, A0, num_iters, project=lambda G: np.linalg.svd(G)[0])


@mistake
def keeps_only_q(X, A0, num_iters):
    """You keep only the right factor of the SVD. The nearest orthogonal matrix keeps both
    orthogonal factors, and drops just the stretching between them."""
    return _iterated(X, A0, num_iters, project=lambda G: np.linalg.svd(G)[2])


@mistake
def factors_in_reverse(X, A0, num_iters):
    """You multiply the two orthogonal factors of the SVD in reverse order. Matrices do not
    commute: keep the order that they have in G."""
    return _iterated(X, A0, num_iters, project=lambda G: (f := np.linalg.svd(G))[2] @ f[0])


@mistake
def factors_entry_by_entry(X, A0, num_iters):
    """You multiply the two orthogonal factors of the SVD entry by entry. Only their matrix
    product is orthogonal."""
    return _iterated(X, A0, num_iters, project=lambda G: (f := np.linalg.svd(G))[0] * f[2])


@mistake
def transposes_each_step(X, A0, num_iters):
    """Each of your steps gives the transpose of the next `A`. Check which way round you form G,
    and the product of its factors."""
    return _iterated(X, A0, num_iters, project=lambda G: _polar(G).T)


@mistake
def never_projects(X, A0, num_iters):
    """Your next `A` is G itself, which is not orthogonal. The projection has to leave the
    singular values out."""
    return _iterated(X, A0, num_iters, project=lambda G: G)


@mistake
def keeps_singular_values(X, A0, num_iters):
    """You multiply all three factors of the SVD together again, which only rebuilds G. The
    projection has to leave the singular values out."""

    def rebuilt(G):
        # G overflows in time. The SVD refuses NaN, but may never return from infinity.
        P, stretches, Qt = np.linalg.svd(np.where(np.isinf(G), np.nan, G))
        return P * stretches @ Qt

    return _iterated(X, A0, num_iters, project=rebuilt)


@mistake
def scales_instead_of_projecting(X, A0, num_iters):
    """Your next `A` is G divided by its overall size. That normalises a vector, but does not
    make a matrix orthogonal: every singular value has to become 1."""
    return _iterated(X, A0, num_iters, project=lambda G: G / np.linalg.norm(G))


@mistake
def returns_a0(X, A0, num_iters):
    """Your result is `A0` itself. Either the new `A` is never kept, or the matches are not cubed:
    without a stretch, the projection leads straight back to where it started."""
    return A0


@mistake
def stretch_loses_signs(X, A0, num_iters):
    """You cube the absolute values of the matches. A negative match has to stay negative, to
    pull its row the other way."""
    return _iterated(X, A0, num_iters, stretch=lambda matches: abs(matches) ** 3)


def _repeated(A, num_iters, gradient):
    for _ in range(num_iters):
        A = _polar(gradient(A))
    return A


@mistake
def cubes_the_data(X, A0, num_iters):
    """You cube the data, and then match it. A power binds more tightly than a product, so check
    what yours applies to."""
    return _repeated(A0, num_iters, lambda A: A @ X**3 @ X.T)


@mistake
def matches_with_columns(X, A0, num_iters):
    """You match the data against the columns of `A`. Its atoms are its rows."""
    return _repeated(A0, num_iters, lambda A: (A.T @ X) ** 3 @ X.T)


@mistake
def weights_the_matches(X, A0, num_iters):
    """You multiply the stretched matches by the matches again. Each row of G should be a
    weighted sum of the original points."""
    return _repeated(A0, num_iters, lambda A: (A @ X) ** 3 @ (A @ X).T)


@mistake
def adds_the_gradient(X, A0, num_iters):
    """You add G to `A` before projecting, as gradient ascent would. MSP keeps nothing of the
    old `A`."""
    return _repeated(A0, num_iters, lambda A: A + (A @ X) ** 3 @ X.T)


@mistake
def centres_the_data(X, A0, num_iters):
    """You subtract the mean point first, as for PCA. Here that would spoil the zeros in the
    codes, so the data is used as it is."""
    return msp(X - X.mean(axis=1, keepdims=True), A0, num_iters)


@mistake
def returns_the_codes(X, A0, num_iters):
    """You return the codes A X. The task asks for the matrix that produces them."""
    return msp(X, A0, num_iters) @ X


@mistake
def forces_a_rotation(X, A0, num_iters):
    """You project onto the nearest rotation. Reflections are orthogonal too, and sometimes one of
    them is nearer."""

    def project(G):
        P, _, Qt = np.linalg.svd(G)
        P[:, -1] *= np.sign(np.linalg.det(G))
        return P @ Qt

    return _iterated(X, A0, num_iters, project=project)


@mistake
def adds_a_small_step(X, A0, num_iters):
    """You add a small multiple of G to `A` before projecting, as gradient ascent would. MSP keeps
    nothing of the old `A`."""
    return _repeated(A0, num_iters, lambda A: A + 0.01 * (A @ X) ** 3 @ X.T)


@mistake
def adds_a_larger_step(X, A0, num_iters):
    """You add a small multiple of G to `A` before projecting, as gradient ascent would. MSP keeps
    nothing of the old `A`."""
    return _repeated(A0, num_iters, lambda A: A + 0.1 * (A @ X) ** 3 @ X.T)
