title: Storage in general
tags: [derivations, compressing]
difficulty: easy
kind: parts
variables: {n: positive_integer, d: positive_integer, k: positive_integer}
values:
  points: 100 * rng.integers(2, 10)
  dimensions: 10 * rng.integers(2, 9)
  representatives: rng.integers(2, 6)
prompt: |
  Each of $n$ points in $d$ dimensions is a combination of the same $k$ representatives.
parts:
  - kind: formula
    name: stored
    prompt: How many numbers do the representatives and the coefficients take together?
    answer: k n + k d
    weight: 2
    mistakes:
      - {name: forgets_representatives, answer: k n, hint: The representatives must be stored too.}
      - {name: one_representative_stored, answer: k n + d, hint: Each representative has $d$ coordinates.}
      - {name: one_coefficient_a_point, answer: n + k d, hint: A point has a coefficient for each representative.}
  - kind: formula
    prompt: What is the size of the raw data, divided by that?
    answer: n d / (k (n + d))
    carried: n d / stored
    mistakes:
      - {name: upside_down, answer: k (n + d) / (n d), hint: The raw size goes on top.}
  - kind: number
    prompt: |
      How many numbers are stored when $n = {{ points }}$, $d = {{ dimensions }}$ and
      $k = {{ representatives }}$?
    answer: representatives * (points + dimensions)
    carried: stored
    at: {n: points, d: dimensions, k: representatives}
solution: |
  The representatives take $kd$ numbers and the coefficients $kn$, against $nd$ for the raw data.
  Here ${{ representatives }}\,({{ points }} + {{ dimensions }}) = {{ answer[2] }}$.
