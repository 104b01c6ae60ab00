title: A linear layer, forwards and backwards
tags: [toolkit]
defines:
  - linear_forward(X, W, b)
  - linear_backward(dout, cache)
statement: |
  A layer maps the $n \times d$ batch `X` to $XW + b$, where `W` is $d \times m$ and `b` has length
  $m$. `linear_forward` returns `(out, cache)`: that result, and any object that holds what the
  backward pass will need.

  `linear_backward` gets the gradient `dout` of a loss with respect to `out`, and that `cache`. It
  returns `(dX, dW, db)`, the gradients with respect to `X`, `W` and `b`, each in the same shape.
  Several forward calls may come before their backward calls.
run: |
  out, cache = linear_forward(X, W, b)
  linear_forward(X + 1, W - 1, b)
  dX, dW, db = linear_backward(dout, cache)
  return out, dX, dW, db
returns: {out: close, dX: close, dW: close, db: close}
unchanged: true
examples:
  - {X: [[1, 2]], W: [[3], [4]], b: [5], dout: [[2]], returns: [[[16]], [[6, 8]], [[2], [4]], [2]]}
cases:
  round numbers:
    count: 3
    inputs: {X: "whole(1, 4, (2, 2))", W: "whole(-3, 3, (2, 2))", b: "whole(1, 5, 2)", dout: "whole(1, 3, (2, 2))"}
  any sizes:
    count: 9
    weight: 4
    inputs:
      X: rng.normal(size=(1 + index % 5, 1 + index % 4))
      W: rng.normal(size=(X.shape[1], 1 + index % 3))
      b: rng.normal(size=W.shape[1])
      dout: rng.normal(size=(len(X), len(b)))
