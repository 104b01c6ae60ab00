title: Projecting onto any line
tags: [derivations, compressing]
difficulty: medium
kind: parts
variables: {x: vector d, w: vector d}
prompt: |
  The point $x$ is replaced by the closest multiple $c\,w$ of a non-zero vector $w$.
parts:
  - kind: formula
    name: c
    prompt: What is $c$?
    answer: (x · w) / (w · w)
    mistakes:
      - {name: assumes_unit_w, answer: x · w, hint: That holds only if $w$ has length 1.}
      - {name: divides_by_the_norm_once, answer: (x · w) / norm(w), hint: 'That is the length of the proxy, up to its sign. Doubling $w$ should halve $c$.'}
  - kind: formula
    prompt: What is the residue, the vector from the proxy to $x$?
    answer: x - (x · w) / (w · w) w
    carried: x - c w
    mistakes:
      - {name: gives_the_proxy, answer: (x · w) / (w · w) w, hint: That is the proxy itself.}
solution: |
  The residue $x - c\,w$ must be perpendicular to $w$, so $x \cdot w = c\,(w \cdot w)$. That gives
  $c = {{ answer[0] }}$, and the residue ${{ answer[1] }}$.
