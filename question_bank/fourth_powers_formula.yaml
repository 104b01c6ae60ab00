title: Fourth powers of equal entries
tags: [derivations, coding]
difficulty: easy
kind: formula
variables: {k: positive_integer}
values:
  length: rng.integers(2, 6)
prompt: |
  A vector of length {{ length }} has $k$ non-zero entries, all equal. What is the sum of the fourth
  powers of its entries?
answer: "{{ length**4 }} / k"
mistakes:
  - {name: one_entry_only, answer: "{{ length**4 }} / k^2", hint: That is the fourth power of one entry.}
  - {name: divides_the_length, answer: "{{ length**4 }} / k^3", hint: It is the squares of the entries that add up to the squared length.}
solution: |
  Each entry has the square ${{ length**2 }} / k$, so the $k$ fourth powers add up to ${{ answer }}$.
  The sparser the vector, the larger the sum.
