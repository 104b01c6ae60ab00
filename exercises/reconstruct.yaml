title: There and back
tags: [toolkit]
difficulty: easy
function: reconstruct(X, U, K)
builds_on: [project_data, recover_data]
must_call: [project_data, recover_data]
statement: |
  Compress the rows of `X` to their coefficients on the first `K` columns of the orthogonal matrix
  `U`, and rebuild points from those. Return the rebuilt points, in the shape of `X`. You have
  already written both steps.
returns: {rebuilt: close}
unchanged: true
examples:
  - {X: [[5, 0], [3, 4]], U: [[0.6, -0.8], [0.8, 0.6]], K: 1, returns: [[1.8, 2.4], [3, 4]]}
cases:
  round numbers:
    count: 3
    inputs: {X: "25 * whole(1, 4, (2, 2))", U: [[0.8, -0.6], [0.6, 0.8]], K: 1}
  any data:
    count: 8
    weight: 4
    inputs: {d: "3 + index % 3", X: "rng.normal(size=(1 + index, d)) + 1", U: "orthogonal(d)", K: "1 + index % d"}
