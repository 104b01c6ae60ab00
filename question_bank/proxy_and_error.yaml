title: A proxy and its error
tags: [projection]
difficulty: easy
kind: parts
uses: [projection]
values:
  w: np.array([[1, 1], [1, -1], [1, 2], [2, 1], [2, -1], [1, 3], [3, -1]][rng.integers(7)])
  x: whole(-6, 6, 2)
prompt: |
  The point $x = {{ x }}$ is replaced by its proxy, the closest point on the line spanned by
  $w = {{ w }}$.
parts:
  - kind: vector
    name: proxy
    prompt: What is the proxy?
    answer: project(x, w)[0]
    mistakes: [assumes_unit_w, divides_by_the_norm_once]
  - kind: number
    prompt: What is the squared distance from $x$ to its proxy?
    answer: project(x, w)[1]
    carried: norm(x - proxy)^2
    mistakes:
      - {name: error_not_squared, hint: That is the distance itself. Square it.}
solution: |
  Here $x \cdot w = {{ products(x, w) }} = {{ x @ w }}$ and $w \cdot w = {{ w @ w }}$, so the
  proxy is ${{ x @ w / (w @ w) }}\,w = {{ answer[0] }}$. The error is {{ x - answer[0] }}, and
  its squared length is ${{ powers(x - answer[0]) }} = {{ answer[1] }}$.
