import math

import numpy as np

from tests.grading.diagnosis.answers.labels import right, wrong


def along(x, w):
    return np.dot(x, w) / np.dot(w, w)


def finish(x, proxy):
    return proxy, np.dot(x - proxy, x - proxy)


@right
def by_a_projection_matrix(x, w):
    return finish(x, np.outer(w, w) / np.inner(w, w) @ x)


@right
def normalises_in_place(x, w):
    w /= np.linalg.norm(w)
    return finish(x, x.dot(w) * w)


@right
def as_columns(x, w):
    x, w = x.reshape(-1, 1), w.reshape(-1, 1)
    proxy = w @ np.linalg.inv(w.T @ w) @ w.T @ x
    return proxy, (x - proxy).T @ (x - proxy)


@right
def by_the_angle(x, w):
    if not x.any():
        return x, 0
    cosine = x @ w / math.hypot(*x) / math.hypot(*w)
    return math.hypot(*x) * cosine * w / math.hypot(*w), (x @ x) * (1 - cosine**2)


@right
def by_pythagoras(x, w):
    return along(x, w) * w, x @ x - (x @ w) ** 2 / (w @ w)


@wrong("divides_by_the_norm_once")
def unit_coefficient_on_long_w(x, w):
    return finish(x, np.dot(x, w / np.linalg.norm(w)) * w)


@wrong("divides_by_the_norm_thrice")
def full_coefficient_on_unit_w(x, w):
    return finish(x, along(x, w) * w / np.linalg.norm(w))


@wrong("returns_the_residual")
def residual(x, w):
    error = x - along(x, w) * w
    return error, error @ error


@wrong("error_not_summed")
def error_by_coordinate(x, w):
    proxy = along(x, w) * w
    return proxy, (x - proxy) ** 2


@wrong("error_is_the_proxys_length")
def captured(x, w):
    proxy = along(x, w) * w
    return proxy, proxy @ proxy


@wrong("error_of_absolute_values")
def absolute_error(x, w):
    proxy = along(x, w) * w
    return proxy, np.abs(x - proxy).sum()


@wrong("scaled", "half")
def half_error(x, w):
    proxy, error = finish(x, along(x, w) * w)
    return proxy, error / 2


@wrong("squared")
def squares_twice(x, w):
    proxy, error = finish(x, along(x, w) * w)
    return proxy, error**2


@wrong("negated")
def backwards_pythagoras(x, w):
    proxy = along(x, w) * w
    return proxy, proxy @ proxy - x @ x


@wrong("entrywise_product")
def star_for_dot(x, w):
    return finish(x, x * w / np.sum(w * w) * w)


@wrong("short_w_taken_for_zero")
def epsilon(x, w):
    return finish(x, x @ w / (w @ w + 1e-8) * w)


@wrong("short_w_taken_for_zero")
def epsilon_in_the_norm(x, w):
    unit = w / (np.linalg.norm(w) + 1e-10)
    return finish(x, x @ unit * unit)


@wrong("short_w_taken_for_zero")
def guards_against_zero(x, w):
    return finish(x, np.zeros_like(x) if np.isclose(w @ w, 0) else along(x, w) * w)


@wrong("stops_at_the_origin")
def onto_a_ray(x, w):
    return finish(x, max(0, along(x, w)) * w)


@wrong("scales_x")
def coefficient_times_x(x, w):
    return finish(x, along(x, w) * x)


@wrong("coefficient_floored")
def floor_division(x, w):
    return finish(x, (x @ w) // (w @ w) * w)


@wrong("rounded")
def rounds(x, w):
    proxy, error = finish(x, along(x, w) * w)
    return proxy.round(2), round(error, 2)


@wrong("truncated")
def integer_proxy(x, w):
    return finish(x, (along(x, w) * w).astype(int))


@wrong("swapped_results")
def error_first(x, w):
    return finish(x, along(x, w) * w)[::-1]


@wrong("swapped_results", "check their values")
def error_first_and_unit_w(x, w):
    return finish(x, (x @ w) * w)[::-1]


@wrong("missing_result", "only `proxy`")
def proxy_alone(x, w):
    return along(x, w) * w


@wrong("assumes_unit_w", "second fault")
def two_mistakes(x, w):
    proxy = (x @ w) * w
    return proxy, np.linalg.norm(x - proxy)


@wrong("removed_numpy_alias")
def old_alias(x, w):
    return finish(x, along(x, w) * w.astype(np.float))


@wrong("wrong_unpacking", "two coordinates")
def unpacks_two(x, w):
    a, b = x
    return finish(x, (a * w[0] + b * w[1]) / (w @ w) * w)


@wrong("caret_as_power")
def caret(x, w):
    proxy = along(x, w) * w
    return proxy, np.sum((x - proxy) ^ 2)


@wrong(None, "not perpendicular")
def arbitrary_coefficient(x, w):
    return finish(x, np.tanh(x @ w) * w)


@wrong(None, "not on the line")
def arbitrary_point(x, w):
    return finish(x, (x + w) / 3)
