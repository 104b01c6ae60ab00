title: The error as a function of the coefficient
tags: [derivations, compressing]
difficulty: medium
kind: formula
variables: {c: real}
values:
  x: whole(-5, 5, 2)
  w: whole(-3, 3, 2)
  length: w @ w
  overlap: x @ w
require: length > 1 and abs(overlap) > 1
prompt: |
  The point $x = {{ x }}$ is replaced by $c\,w$, where $w = {{ w }}$. What is the squared error,
  as a function of $c$?
answer: length c^2 - 2 overlap c
compare: up_to_constant
mistakes:
  - {name: one_cross_term, answer: length c^2 - overlap c, hint: The cross term comes twice.}
  - {name: assumes_unit_w, answer: c^2 - 2 overlap c, hint: $w$ does not have length 1.}
  - {name: adds_the_proxy, answer: length c^2 + 2 overlap c, hint: The error is $x$ less its proxy.}
solution: |
  Expanding gives ${\lVert x \rVert}^2 - 2c\,(x \cdot w) + c^2\,(w \cdot w)$. The first term does
  not depend on $c$, so it has no bearing on the best coefficient. That leaves ${{ answer }}$.
