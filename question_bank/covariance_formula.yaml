title: The covariance as a product
tags: [derivations, variance]
difficulty: easy
kind: parts
variables: {X: matrix n x d, n: positive_integer}
prompt: |
  The rows of $X$ are $n$ centred points.
parts:
  - kind: formula
    name: C
    prompt: What is their covariance matrix, with the divisor $n$?
    answer: X^T X / n
    mistakes:
      - {name: sum_not_mean, answer: X^T X, hint: That is a sum over the points. Take the mean.}
      - {name: sample_divisor, answer: X^T X / (n - 1), hint: The divisor here is $n$.}
  - kind: formula
    variables: {w: unit_vector d}
    prompt: What is their variance along the unit vector $w$?
    answer: w^T X^T X w / n
    carried: w^T C w
solution: |
  The covariance is the mean of $x x^T$ over the points, which is ${{ answer[0] }}$. The
  coefficients along $w$ are the entries of $Xw$, whose mean square is ${{ answer[1] }}$.
