title: Draw the next centre
tags: [toolkit]
function: next_centre(X, centres)
statement: |
  k-means++ spreads its starting centres out by drawing each new one far from those it has. The
  points are the rows of the float array `X`, and the centres so far are the rows of `centres`.

  Return the index of one row of `X`, drawn with probability proportional to its squared distance
  from the nearest centre. Use any of Python's or NumPy's generators. Your function is called many
  times, and the calls must be independent.
unchanged: true
limits: {seconds: 20}
returns:
  index: {compare: distribution, draws: 1500, weight: 9}
check: |
  if not np.isin(index, range(len(X))).all():
      return "Some of your results are not the index of a row of `X`."
  if (X[index.astype(int), None] == centres).all(axis=2).any():
      return "You sometimes draw a point that is a centre already. Its probability is 0."
  return 1
examples:
  - X: [[0, 0], [1, 0], [0, 2]]
    centres: [[0, 0]]
    returns: {1: 0.2, 2: 0.8}
    explanation: The squared distances are 0, 1 and 4.
cases:
  one centre:
    count: 2
    inputs:
      # Many near points weigh as much as a single far one only if distances are squared.
      offsets: "np.vstack([[0, 0], [[0, 1], [1, 0], [0, -1], [-1, 0]] * 3, [0, 4]])"
      centres: "whole(2, 6, (1, 2))"
      X: "centres + rng.permutation(offsets) * [1, 0.25][index]"
  several centres:
    count: 2
    weight: 2
    inputs:
      centres: "rng.permutation(8 * np.eye(3, 6)) + rng.normal(size=6)"
      # Steps along an axis and along a diagonal tell the Euclidean distance from others.
      steps: "[[0.5] * 6, [0, 0, 0, 0, 0, 1.5], [0, 0, 0, 0.4, 0, 0], [0, 0, 0, 0, 0.4, 0]]"
      X: "rng.permutation(np.vstack([centres[:1], centres[[index, 1 - index, 2, 2]] + steps]))"
equivalent_mutants:
  "_squared_distances: return ((X[:, None] - centres) ** 2).mean(axis=2)": A common factor changes no probability.
