title: All distances without a loop
tags: [toolkit]
function: pairwise_distances(X, Y)
statement: |
  The points are the rows of the float arrays `X`, which is $n \times d$, and `Y`, which is
  $m \times d$. Return the $n \times m$ array of squared Euclidean distances between the
  rows of `X` and those of `Y`. Rounding errors near zero do not matter.

  Use no Python loop over the rows of either array. A comprehension is such a loop, and so is
  `np.apply_along_axis`. A loop over the columns is allowed.
unchanged: true
limits: {seconds: 10}
returns: {distances: close}
examples:
  - {X: [[0, 0], [1, 2]], Y: [[3, 4], [1, 2], [0, 1]], returns: [[25, 5, 1], [8, 0, 2]]}
cases:
  round numbers:
    count: 3
    inputs: {X: "whole(-3, 3, (2, 2))", Y: "whole(-3, 3, (1 + index, 2))"}
  any shape:
    count: 4
    inputs: {d: "[1, 3, 5, 12][index]", X: "rng.normal(size=([4, 1, 5, 9][index], d))", Y: "rng.normal(1, 2, size=(5, d))"}
  no loop over the rows:
    count: 3
    weight: 3
    cost: vectorised
    stable: false
    inputs: {n: "[3, 20, 300][index]", X: "whole(-3, 3, (n, 3))", Y: "whole(-3, 3, (n + 1, 3))"}
