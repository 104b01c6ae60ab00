title: Many steps of power iteration
tags: [derivations, variance]
difficulty: medium
kind: parts
variables: {k: positive_integer}
values:
  low: rng.integers(2, 5)
  high: low + rng.integers(1, 5)
  share: rng.integers(2, 6)
prompt: |
  $M$ has the unit eigenvectors $u$ and $v$, with the eigenvalues {{ high }} and {{ low }}. Power
  iteration starts from $u + {{ share }}\,v$.
parts:
  - kind: formula
    name: ratio
    prompt: After $k$ steps, what is the component along $v$, divided by that along $u$?
    answer: share (low / high)^k
    mistakes:
      - {name: forgets_the_start, answer: (low / high)^k, hint: The two components do not start out equal.}
      - {name: upside_down, answer: share (high / low)^k, hint: The ratio should shrink.}
  - kind: number
    prompt: What is that ratio after two steps?
    answer: share * (low / high)**2
    carried: ratio
    at: {k: 2}
solution: |
  Each step multiplies each component by its eigenvalue, and normalising changes no ratio. So the
  ratio is ${{ answer[0] }}$, which is {{ answer[1] }} for $k = 2$.
