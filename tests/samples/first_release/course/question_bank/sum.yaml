title: A sum
kind: number
values: {a: "rng.integers(100, 900)"}
prompt: What is {{ a }} plus 1?
answer: a + 1
solution: Count on from {{ a }}.
