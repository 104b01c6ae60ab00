"""The file that `grader new question` writes."""

import json

_STARTER = r"""tags: []
difficulty: easy
kind: number  # or vector, matrix, choice, multiple, order, written, parts
values:  # drawn for each student
  x: whole(-5, 5, 3)
  w: whole(-3, 3, 3)
require: x @ w != 0
prompt: |
  What is the dot product of $x = {{ x }}$ and $w = {{ w }}$?
answer: x @ w
mistakes:
  - name: ignores_signs
    answer: abs(x) @ abs(w)
    hint: A negative coordinate keeps its sign in the product.
solution: |
  Multiply matching coordinates, and add: ${{ products(x, w) }} = {{ answer }}$.
"""


def starter_question(id: str) -> str:
    title = id.replace("_", " ").replace("-", " ").capitalize()
    return f"title: {json.dumps(title, ensure_ascii=False)}\n{_STARTER}"
