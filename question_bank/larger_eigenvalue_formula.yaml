title: The larger eigenvalue
tags: [derivations, variance]
difficulty: hard
kind: formula
variables: {a: positive, b: real}
prompt: |
  What is the larger eigenvalue of $\begin{bmatrix} a & b \\ b & a \end{bmatrix}$? Note that $b$
  may be negative.
answer: a + |b|
mistakes:
  - {name: assumes_positive_b, answer: a + b, hint: That is the smaller one when $b$ is negative.}
  - {name: gives_the_smaller, answer: a - |b|, hint: That is the smaller eigenvalue.}
solution: |
  The eigenvectors $(1, 1)$ and $(1, -1)$ have the eigenvalues $a + b$ and $a - b$. The larger of
  them is ${{ answer }}$.
