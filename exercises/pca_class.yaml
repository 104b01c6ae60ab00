title: PCA as a class
tags: [toolkit]
difficulty: hard
statement: |
  `PCA(k)` makes a model with `k` components. Points are the rows of float arrays.

  - `fit(X)` sets `mean_`, the mean point, and `components_`, a $k \times d$ array. Its rows are the
    first principal directions: of length 1, largest variance first, with either sign. It returns
    `self`.
  - `transform(X)` returns the $n \times k$ coefficients of any points on those rows, after
    subtracting `mean_`.
  - `inverse_transform(Z)` returns the points that have those coefficients.

  Two models share nothing, and a second `fit` forgets the first.
functions:
  - name: one model
    class: PCA(k)
    methods: [fit(X), transform(X), inverse_transform(Z)]
    run: |
      model = PCA(k)
      returns_self = model.fit(X) is model
      # Either sign is right, so each component is taken to have a positive sum.
      signs = np.sign(np.sum(model.components_, axis=1))
      coefficients = model.transform(Y) * signs
      points = model.inverse_transform(Z * signs)
      return returns_self, model.mean_, model.components_, coefficients, points
    returns:
      returns_self: {compare: exact, weight: 0.25}
      mean_: {compare: close, weight: 0.5}
      components_: {compare: up_to_sign, each: row, strict_shape: true}
      coefficients: {compare: close, strict_shape: true}
      points: close
    unchanged: true
    examples:
      - {k: 1, X: [[0, 1], [4, 1]], Y: [[5, 3]], Z: [[-1]], returns: [true, [2, 1], [[1, 0]], [[3]], [[1, 1]]]}
    cases:
      any data:
        count: 9
        weight: 2
        inputs:
          d: 2 + index % 4
          k: 1 + index // 2 % d
          X: (cloud(d + 2 + 2 * index, 5 * spectrum(d)) + rng.uniform(2, 6, d)).round(2)
          Y: whole(-5, 5, (1 + index % 3, d))
          Z: whole(1, 4, (1 + index % 3, k))
  - name: two models, fitted twice
    class: PCA(k)
    run: |
      model, other = PCA(k), PCA(1)
      model.fit(Y)
      model.transform(Y)
      model.fit(X)
      other.fit(Y)
      return model.mean_, model.components_, model.inverse_transform(model.transform(Y))
    returns: {mean_: close, components_: {compare: up_to_sign, each: row}, rebuilt: close}
    unchanged: true
    examples:
      - {k: 1, X: [[0, 1], [4, 1]], Y: [[5, 3], [5, 7]], returns: [[2, 1], [[1, 0]], [[5, 1], [5, 1]]]}
    cases:
      state:
        count: 4
        inputs:
          k: 1 + index % 2
          X: (cloud(5 + index, [5, 2, 1]) + 3).round(2)
          Y: (cloud(4, [4, 2, 1]) - 2).round(2)
