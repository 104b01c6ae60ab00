title: Train an autoencoder
tags: [toolkit]
difficulty: hard
packages: [torch]
function: train_autoencoder(X, k)
statement: |
  A linear autoencoder that is trained well does what PCA does. `X` is a centred float32 tensor of
  about 200 rows and 8 columns, whose spreads range from 0.3 to 3.

  Return a model: any callable that takes a float32 tensor of rows, and gives their reconstructions
  through `k` linear features, where `k` is less than 8. It is tried on fresh points from the same
  source. There its mean squared error may be at most 10% above that of PCA fitted to `X`.
unchanged: [X]
limits: {seconds: 60}
types: {X: tensor, fresh: tensor}
run: |
  model = train_autoencoder(X, k)
  return torch.cat([torch.as_tensor(model(rows)) for rows in fresh.split(100)])
returns: {rebuilt: {compare: shape, strict_shape: true}}
check: |
  points, size = fresh.double().numpy(), np.linalg.norm(fresh.numpy())
  linear = np.c_[points, np.ones(len(points))]
  if np.linalg.norm(linear @ np.linalg.lstsq(linear, rebuilt, rcond=None)[0] - rebuilt) > 1e-3 * size:
      return "Your model is not linear. Use no activation and no dropout."
  if (rank := np.linalg.matrix_rank(rebuilt - rebuilt.mean(axis=0), 1e-3 * size)) > k:
      return f"Your reconstructions span {rank} dimensions, but must pass through only {k}."
  ratio = np.mean((rebuilt - points) ** 2) / np.mean((expected.rebuilt - points) ** 2)
  return 1 if ratio <= 1.1 else (
      f"On fresh points your error is {ratio:.2f} times that of PCA, and may be 1.1 times at most. "
      "Print the loss as you train: does it fall, and has it settled by the end?")
cases:
  fresh points:
    count: 3
    inputs:
      k: "[2, 1, 3][index]"
      source: "cloud(500, np.geomspace(3, 0.3, 8))"
      X: "source[:200] - source[:200].mean(axis=0)"
      fresh: "source[200:] - source[:200].mean(axis=0)"
