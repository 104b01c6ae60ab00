title: Negate a vector
function: negate(x)
statement: Return $-1 x$.
tags: [scaling]
examples:
  - {x: [0, 0], returns: [0, 0]}
cases:
  short: {count: 2, inputs: {x: "rng.normal(size=2)"}}
  long: {count: 2, weight: 3, inputs: {x: "rng.normal(size=9)"}}
