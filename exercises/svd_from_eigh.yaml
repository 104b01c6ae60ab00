title: The SVD from an eigenproblem
tags: [pca, eigenvectors]
difficulty: hard
function: svd_from_eigh(A)
statement: |
  If $A = U \operatorname{diag}(s)\, V^\top$ with orthonormal columns in $U$ and $V$, then
  $A^\top A = V \operatorname{diag}(s^2)\, V^\top$. So a symmetric eigenproblem gives $V$ and $s$,
  and $A v_j = s_j u_j$ then gives $U$.

  `A` is an $m \times n$ float matrix with $m \ge n$ and independent columns. Return `(U, s, Vt)`:

  - `U` is $m \times n$, with orthonormal columns;
  - `s` holds the $n$ singular values, largest first;
  - `Vt` is the orthogonal $n \times n$ matrix $V^\top$;
  - together they rebuild `A`.

  Any such factors are right; singular values may repeat. Use `np.linalg.eigh`. A solution that
  calls a library's SVD earns nothing.
returns: {U: shape, s: close, Vt: shape}
check: |
  identity = np.eye(A.shape[1])
  if not abs(U.T @ U - identity).max() < 1e-5:
      return "The columns of your `U` are not orthonormal."
  if not abs(Vt @ Vt.T - identity).max() < 1e-5:
      return "Your `Vt` is not orthogonal."
  if not abs((U * s) @ Vt - A).max() < 1e-5 * abs(A).max():
      return "Your factors are orthonormal, but their product is not `A`."
  return 1
forbidden:
  - numpy.linalg.svd
  - numpy.linalg.svdvals
  - scipy.linalg.svd
  - scipy.linalg.svdvals
  - scipy.sparse.linalg.svds
  - sklearn.decomposition
examples:
  - A: [[2, 0], [0, -3]]
    returns: [[[0, 1], [-1, 0]], [3, 2], [[0, 1], [1, 0]]]
    explanation: Singular values are never negative, so the sign goes into a factor.
  - {A: [[3], [4]], returns: [[[0.6], [0.8]], [5], [[1]]]}
cases:
  round numbers:
    count: 3
    inputs: {A: "whole(-3, 3, (2 + index // 2, 2))"}
    require: 1.1 < np.linalg.cond(A) < 10
  any matrix:
    count: 9
    weight: 4
    inputs: {n: "1 + index % 6", A: "orthogonal(n + index % 3)[:, :n] * rng.uniform(2, 9) * spectrum(n) @ orthogonal(n)"}
  repeated singular values:
    count: 3
    inputs: {A: "orthogonal(4)[:, :3] * [[3, 3, 1], [4, 2, 2], [2, 2, 2]][index] * rng.uniform(1, 2) @ orthogonal(3)"}
properties:
  - measure: not np.allclose((U * s) @ Vt, A) and np.allclose((U * s) @ Vt.T, A)
    equals: "False"
    says: You return V, with the eigenvectors as columns. The task asks for its transpose.
    mistake: returns_v
  - measure: abs(np.triu(Vt @ A.T @ A @ Vt.T, 1)).max() > 1e-4
    equals: "False"
    says: >
      The rows of your `Vt` are not eigenvectors of AᵀA. The eigensolver returns those as columns,
      so it is columns that move when you sort.
    mistake: not_eigenvectors
  - measure: >
      np.allclose(abs(paired := U.T @ A @ Vt.T), np.diag(s), atol=1e-6) and paired.min() < -1e-6
    equals: "False"
    says: >
      Your vectors are right, but some columns of `U` have the wrong sign for their rows of `Vt`.
      Derive one factor from the other, so that they stay paired.
    mistake: signs_not_paired
  - measure: >
      np.allclose(s, expected.s) and abs(np.linalg.norm(U, axis=0) - 1).max() > 1e-3 and
      np.allclose(np.linalg.norm(A @ Vt.T, axis=0), s)
    equals: "False"
    says: >
      Your `s` and `Vt` are right, but the columns of `U` do not have length 1. By how much does `A`
      stretch each column of V?
    mistake: u_not_normalised
  - {measure: "(np.diff(s) <= 1e-9).all()", equals: "True", says: "Your singular values are not in falling order."}
  - {measure: "np.linalg.norm(U, axis=0)", equals: 1, says: "A column of your `U` has length {value}, not 1."}
conditions:
  A is square: A.shape[0] == A.shape[1]
pictures:
  - {kind: difference, caption: "The product of your factors, `A`, and their difference.", shows: {yours: "(U * s) @ Vt", expected: A}}
  - {kind: difference, caption: "Your singular values, the right ones, and their difference.", shows: {yours: s, expected: expected.s}}
  - {kind: difference, caption: "UᵀU from your `U`. For orthonormal columns it is the identity.", shows: {yours: U.T @ U, expected: np.eye(len(s))}}
