title: A loss that PyTorch can differentiate
tags: [toolkit]
difficulty: easy
packages: [torch]
function: l4_loss(A, X)
statement: |
  With automatic differentiation, writing the objective is enough. `A` is an $m \times D$ and `X` a
  $D \times N$ float32 tensor.

  Return the sum of the fourth powers of all entries of $A X$, as a scalar tensor through which
  gradients flow to `A`.
unchanged: true
limits: {seconds: 5}
types: {A: tensor, X: tensor}
returns:
  loss: close
  A_grad: {gradient: A}
examples:
  - {A: [[1, 1]], X: [[1], [2]], returns: [81, [[108, 216]]], explanation: "$3^4$, and $4 \\cdot 3^3 X^T$."}
cases:
  round numbers:
    count: 2
    inputs: {A: "whole(-2, 2, (2, 2))", X: "whole(-2, 2, (2, 2 + index))"}
    require: (A @ X).abs().max() > 1
  any shape:
    count: 5
    weight: 4
    inputs: {D: "2 + index", A: "rng.normal(size=([3, 1, 4, 2, 6][index], D))", X: "rng.normal(size=(D, 1 + 4 * index))"}
