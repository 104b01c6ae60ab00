title: Power iteration without the matrix
tags: [toolkit]
function: top_eigenpair(matvec, d, num_iters)
statement: |
  A matrix may be too large to store, yet easy to multiply by. `matvec(v)` returns $Av$ for one
  vector `v` of length `d`, where $A$ is symmetric and positive semi-definite, and its largest
  eigenvalue stands well clear of the next.

  Return that eigenvalue, and an eigenvector for it of length 1, with either sign. `num_iters` steps
  of power iteration are enough, from a vector of ones or a random one. You may call `matvec` at most
  `num_iters + 2` times, and `d` may be larger than that.
helpers: |
  def times(A, v):
      if np.size(v) != len(A):
          raise ValueError(f"matvec takes one vector of length {len(A)}")
      return (A @ np.ravel(v)).reshape(np.shape(v))
most_calls: {matvec: num_iters + 2}
returns:
  eigenvalue: {compare: close, rtol: 1e-4}
  eigenvector: {compare: up_to_sign, rtol: 1e-3}
examples:
  - {matvec: "lambda v: times(np.array([[5, 4], [4, 5]]), v)", d: 2, num_iters: 30, returns: [9, [0.7071, 0.7071]]}
cases:
  small matrices:
    count: 6
    inputs:
      d: 2 + index % 3
      A: symmetric(rng.uniform(2, 9) * spectrum(d, 0.4))
      matvec: "lambda v: times(A, v)"
      num_iters: 40 + 5 * index
    require: &reachable abs(np.linalg.eigh(A)[1][:, -1].sum()) > 0.2
  more dimensions than calls:
    count: 3
    weight: 2
    inputs:
      d: 36 + 4 * index
      A: symmetric(rng.uniform(2, 9) * np.r_[1, rng.uniform(0, 0.35, d - 1)])
      matvec: "lambda v: times(A, v)"
      num_iters: 28 + index
    require: *reachable
  slower convergence:
    count: 2
    inputs:
      d: 3 + index
      A: symmetric(rng.uniform(2, 9) * 0.8 ** np.arange(d))
      matvec: "lambda v: times(A, v)"
      num_iters: 120 + 10 * index
    require: *reachable
equivalent_mutants:
  "top_eigenpair: for _ in range(1, num_iters)": It has converged one step earlier.
  "top_eigenpair: for _ in range(num_iters - 1)": It has converged one step earlier.
  "top_eigenpair: for _ in range(num_iters + 1)": That is still within the calls allowed.
