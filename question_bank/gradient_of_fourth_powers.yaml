title: The gradient of the fourth powers
tags: [derivations, gradients]
difficulty: hard
kind: formula
variables: {A: matrix D x D, X: matrix D x N}
prompt: |
  The columns of $X$ are points. What is the gradient, with respect to $A$, of the sum of the
  fourth powers of the entries of $AX$? A power of a matrix that is not square is taken entry by entry.
answer: 4 (A X)^3 X^T
mistakes:
  - {name: drops_the_four, answer: (A X)^3 X^T, hint: 'MSP may drop the constant factor, but the gradient has it.'}
  - {name: keeps_the_power, answer: 4 (A X)^4 X^T, hint: Differentiating lowers the power.}
  - {name: transposed, answer: 4 X ((A X)^3)^T, hint: That is the transpose of the gradient.}
solution: |
  With $Z = AX$, the gradient with respect to $Z$ is $4Z^3$, entry by entry. Since $Z$ is linear in
  $A$, the chain rule multiplies that by $X^T$: ${{ answer }}$.
