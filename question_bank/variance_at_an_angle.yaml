title: The variance at an angle
tags: [derivations, variance]
difficulty: medium
kind: formula
variables: {theta: real}
values:
  a: rng.integers(5, 10)
  b: rng.integers(1, 3)
  c: rng.integers(2, 5)
  C: np.array([[a, b], [b, c]])
prompt: |
  Data has the covariance {{ C }}. What is its variance along $(\cos\theta, \sin\theta)$?
answer: a cos(theta)^2 + 2 b sin(theta) cos(theta) + c sin(theta)^2
mistakes:
  - name: diagonal_only
    answer: a cos(theta)^2 + c sin(theta)^2
    hint: The entries off the diagonal count too.
  - name: one_cross_term
    answer: a cos(theta)^2 + b sin(theta) cos(theta) + c sin(theta)^2
    hint: There are two entries off the diagonal.
solution: |
  The variance along a unit vector $w$ is $w^T C w$, which here is $${{ answer }}$$
