title: Breaking even in general
tags: [derivations, compressing]
difficulty: easy
kind: formula
variables: {n: positive, d: positive}
prompt: |
  Raw, $n$ points in $d$ dimensions take $nd$ numbers. With $k$ representatives they take
  $k(n + d)$. At which $k$, not necessarily whole, are the two the same?
answer: n d / (n + d)
mistakes:
  - {name: forgets_representatives, answer: d, hint: That would hold if the representatives were free.}
  - {name: upside_down, answer: (n + d) / (n d), hint: Divide the raw size by the cost of one representative.}
solution: |
  Solving $k(n + d) = nd$ gives $k = {{ answer }}$, which is less than both $n$ and $d$.
