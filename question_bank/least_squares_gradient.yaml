title: The gradient of least squares
tags: [derivations, gradients]
difficulty: medium
kind: parts
variables: {X: matrix n x d, w: vector d, y: vector n}
prompt: |
  Regression minimises $L(w) = \frac{1}{2} {\lVert Xw - y \rVert}^2$.
parts:
  - kind: formula
    name: gradient
    prompt: What is the gradient of $L$, as a column?
    answer: X^T (X w - y)
    weight: 2
    mistakes:
      - {name: forgets_the_half, answer: 2 X^T (X w - y), hint: The half cancels the 2 from the square.}
      - {name: forgets_y, answer: X^T X w, hint: The cross term with $y$ depends on $w$ too.}
  - kind: formula
    variables: {eta: positive}
    prompt: Where does one step of gradient descent, of size $\eta$, take $w$?
    answer: w - eta X^T (X w - y)
    carried: w - eta gradient
    mistakes:
      - {name: goes_uphill, answer: w + eta X^T (X w - y), hint: The gradient points uphill.}
solution: |
  Changing $w$ by a small $h$ changes $L$ by $(Xw - y)^T X h$, so the gradient is
  ${{ answer[0] }}$. A step goes against it, to ${{ answer[1] }}$.
