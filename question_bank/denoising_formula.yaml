title: Denoising with a subspace
tags: [derivations, variance]
difficulty: easy
kind: formula
variables: {X: matrix n x d, U: orthonormal d x k}
prompt: |
  The rows of $X$ are noisy points, and the columns of $U$ are an orthonormal basis of the subspace
  that holds the signal. Which matrix has the points' projections onto that subspace as its rows?
answer: X U U^T
mistakes:
  - {name: changes_nothing, answer: X, hint: '$U^T U$ is the identity, but $U U^T$ is not.'}
  - {name: gives_the_noise, answer: X - X U U^T, hint: That is what the projection removes.}
solution: |
  $XU$ holds the coefficients of each point, and multiplying by $U^T$ rebuilds the points from
  them: ${{ answer }}$.
