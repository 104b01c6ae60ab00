title: The gradient of the captured variance
tags: [derivations, gradients]
difficulty: medium
kind: formula
variables: {C: symmetric d, w: vector d, lambda: real}
prompt: |
  To find the unit vector of greatest variance, one seeks where
  $w^T C w - \lambda\,(w^T w - 1)$ is stationary. What is its gradient with respect to $w$, as a column?
answer: 2 C w - 2 lambda w
mistakes:
  - {name: forgets_the_constraint, answer: 2 C w, hint: The term with $\lambda$ depends on $w$ too.}
  - {name: one_side_only, answer: C w - 2 lambda w, hint: $w$ stands on both sides of $C$.}
solution: |
  For a symmetric $C$ the gradient of $w^T C w$ is $2Cw$, so the whole is ${{ answer }}$. It is zero
  just where $w$ is an eigenvector, and $\lambda$ its eigenvalue.
