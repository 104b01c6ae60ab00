title: Means of a stream
tags: [toolkit]
statement: |
  `points` is an iterator over float vectors of one length, and it may never end. Return an
  iterator, such as a generator, over the mean of the first point, of the first two, of the first
  three, and so on. It ends when `points` does.

  The caller may keep the means, so one that you have yielded must not change afterwards.
limits: {seconds: 5}
functions:
  - name: finite
    function: running_means(points)
    types: {points: iterator}
    yields: 20
    unchanged: true
    returns: {means: close}
    examples:
      - {points: [[2, 0], [4, 2], [0, 7]], returns: [[2, 0], [3, 1], [2, 3]]}
    cases:
      round numbers:
        count: 3
        inputs: {points: "6 * whole(1, 4, (3, 2)) * [[1], [2], [5]]"}
      any length:
        count: 7
        inputs: {points: "rng.normal(size=(1 + index, 1 + index % 4))"}
  - name: endless
    function: running_means(points)
    types: {points: endless}
    yields: n
    unchanged: true
    returns: {means: close}
    examples:
      - {points: [[2], [4], [9]], n: 4, returns: [[2], [3], [5], [4.25]], explanation: These points come round again and again.}
    cases:
      the first few:
        count: 4
        weight: 2
        inputs: {n: 4 + 3 * index, points: "rng.normal(size=(n, 2 + index))"}
      a long way on:
        inputs: {n: 1100, points: "rng.normal(size=(7, 2))"}
