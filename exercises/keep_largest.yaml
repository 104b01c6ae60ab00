title: Keep the largest coefficients
tags: [toolkit]
function: keep_largest(Z, s)
packages: [scipy.sparse]
statement: |
  A sparse code keeps only the coefficients that matter. In each column of the dense $d \times n$
  array `Z`, keep the `s` entries of largest magnitude, with their signs, and make the others zero.
  Here $1 \le s \le d$, and no two magnitudes in a column are equal.

  Return a SciPy sparse matrix or sparse array of the same shape, in any format.
returns: {kept: close}
unchanged: true
examples:
  - {Z: [[1, -5], [-3, 2], [2, 4]], s: 1, returns: [[0, -5], [-3, 0], [0, 0]], explanation: "The result is shown dense."}
cases:
  round numbers:
    count: 3
    inputs: {Z: "rng.permuted([[1, -2], [-6, 5], [3, -7]], axis=0) * (1.0 + index)", s: "1 + index % 2"}
  any shape:
    count: 10
    weight: 4
    inputs: {d: "3 + index % 5", Z: "rng.normal(size=(d, 1 + index))", s: "1 + index % d"}
