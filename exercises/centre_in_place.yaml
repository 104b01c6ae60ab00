title: Centre in place
tags: [toolkit]
difficulty: easy
function: centre_in_place(X)
statement: |
  A copy of a large data set may not fit in memory. The points are the rows of the $n \times d$
  float array `X`. Subtract the mean point from `X` itself, so that the caller's array is centred
  afterwards, and return that mean as a vector of length $d$.
returns: {mean: close}
changes: [X]
examples:
  - {X: [[1, 2], [3, 6]], returns: [[2, 4], [[-1, -2], [1, 2]]]}
cases:
  round numbers:
    count: 3
    inputs: {X: "3 * whole(0, 3, (3, 2)) + [3, 12]"}
  any shape:
    count: 8
    weight: 3
    inputs: {X: "rng.normal(size=(1 + index, 1 + index % 3)) + 2"}
