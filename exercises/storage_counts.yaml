title: Count the numbers stored
tags: [compression, counting]
difficulty: easy
function: storage_counts(n, d, k)
statement: |
  A data set has $n$ points, each with $d$ coordinates. Stored **raw**, every coordinate of
  every point is one number.

  Suppose instead that every point is a combination of the same $k$ *representatives*, each
  itself a point with $d$ coordinates. The **compressed** form stores the representatives once,
  and for each point its $k$ coefficients, one for each representative.

  Given positive integers `n`, `d` and `k`, return `(raw, compressed)`: how many numbers each
  form stores, as exact integers. There may be billions of points, and counts beyond $2^{53}$,
  which a float cannot hold exactly. Report the compressed count even where it is the larger
  of the two.
returns:
  raw: exact
  compressed: exact
examples:
  - {n: 4, d: 2, k: 1, returns: [8, 6], explanation: "One representative takes 2 numbers, and the 4 points a coefficient each."}
  - {n: 1000, d: 50, k: 1, returns: [50000, 1050]}
  - {n: 5, d: 2, k: 1, returns: [10, 7]}
  - {n: 5, d: 2, k: 2, returns: [10, 14], explanation: "A second representative costs more than the raw data."}
cases:
  one representative:
    count: 5
    weight: 2
    inputs: {n: "rng.integers(6, 40)", d: "rng.integers(3, 10)", k: 1}
    require: n != d
  several representatives:
    count: 8
    weight: 4
    inputs: {k: "rng.integers(2, 5 + 3 * index)", d: "k + rng.integers(2, 6 + 20 * index)", n: "rng.integers(4, 9) * d + 1"}
  worse than raw:
    count: 4
    weight: 2
    inputs: {n: "rng.integers(1, 30)", d: "rng.integers(2, 8)", k: "d + index"}
  one point or one coordinate:
    count: 2
    inputs: {m: "rng.integers(2, 50)", n: "[1, m][index]", d: "[m, 1][index]", k: 1}
  billions of points:
    count: 4
    inputs:
      n: 2 * rng.integers(2 * 10**9, 5 * 10**9) + 1 if index else 10**9 + 10**6 * rng.integers(0, 70)
      d: 2 + 49 * index if index < 2 else 2 * rng.integers(10**7, 10**8) + 1
      k: 1 + 2 * index
conditions:
  k is 1: k == 1
  the compressed form is the smaller: k * (n + d) < n * d
  the counts fit in 32 bits: max(n * d, k * (n + d)) < 2**31
  the counts are beyond the integers that a float can hold: n * d > 2**53
