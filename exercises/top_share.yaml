title: How much does one direction explain?
tags: [toolkit]
difficulty: easy
variable: top_share
data: [readings.csv]
statement: |
  `readings.csv` has the header `station,t1,t2,t3,t4`: the name of a weather station, and its
  temperature at four times of day. Take each row's four numbers as a point. Centre the points, and
  do not scale them.

  Set the top-level variable `top_share` to the share of the total variance, from 0 to 1, that lies
  along the first principal direction. Compute it from the file: a typed-in number earns nothing.
cases:
  other readings:
    count: 3
    inputs:
      n: rng.integers(8, 16) + 15 * index
      X: (cloud(n, [4, 2.5, 1.5, 1]) + rng.uniform(8, 20, 4)).round(1)
    files:
      readings.csv: |
        dict(station=[f"S{i + 1:02}" for i in range(n)], t1=X[:, 0], t2=X[:, 1], t3=X[:, 2], t4=X[:, 3])
