title: Slope of the squared error
tags: [derivations, gradients]
difficulty: easy
kind: formula
variables: {w: real, x: real, y: real, n: positive}
prompt: What is the derivative of $(wx - y)^2 / n$ with respect to $w$?
answer: 2 x (w x - y) / n
mistakes:
  - {name: no_inner_derivative, answer: 2 (w x - y) / n, hint: By the chain rule the derivative of $wx - y$ is a factor too.}
  - {name: with_respect_to_x, answer: 2 w (w x - y) / n, hint: That is the derivative with respect to $x$.}
solution: |
  The square gives $2(wx - y)$, and the inside gives $x$, so the derivative is ${{ answer }}$.
