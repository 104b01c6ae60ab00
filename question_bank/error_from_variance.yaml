title: The error that a line leaves
tags: [derivations, variance]
difficulty: medium
kind: formula
variables: {C: positive_definite d, w: unit_vector d}
prompt: |
  Centred points have the covariance $C$, and are projected onto the line of the unit vector $w$.
  What is the mean squared distance from a point to its proxy? You may use the trace, tr.
answer: tr(C) - w^T C w
mistakes:
  - {name: gives_the_variance, answer: w^T C w, hint: 'That is the variance that the line captures, and not what it loses.'}
  - {name: gives_the_total, answer: tr(C), hint: That is the error with no line at all.}
solution: |
  By Pythagoras, error and captured variance add up to the mean squared norm, which is
  $\operatorname{tr}(C)$. The line captures $w^T C w$, and leaves ${{ answer }}$.
