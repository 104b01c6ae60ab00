import numpy as np

from tests.grading.diagnosis.answers.labels import right, wrong


@right
def sizes_of_shapes(n, d, k):
    return np.prod((n, d)), np.prod((k, d)) + np.prod((n, k))


@right
def as_an_array(n, d, k):
    return np.array([n * d, sum(d + n for _ in range(k))])


@wrong("swapped_results")
def compressed_first(n, d, k):
    return k * (n + d), n * d


@wrong("one_coefficient_a_point")
def no_brackets(n, d, k):
    return n * d, k * d + n


@wrong("shifted", "too large by `d`")
def stores_a_mean(n, d, k):
    return n * d, k * (d + n) + d


@wrong("off_by_one", "Your `raw` is right")
def stores_k_itself(n, d, k):
    return n * d, k * (d + n) + 1


@wrong("scaled", "8 times")
def counts_bytes(n, d, k):
    return 8 * n * d, 8 * k * (d + n)


@wrong("raw_as_a_sum")
def adds_for_raw(n, d, k):
    return n + d, k * (d + n)


@wrong("scaled", "multiplied by `k`")
def raw_for_each_representative(n, d, k):
    return n * d * k, k * (d + n)


@wrong("keeps_the_raw_data")
def keeps_the_points(n, d, k):
    return n * d, k * d + n * d


@wrong("overflow")
def in_32_bits(n, d, k):
    counts = np.array([n * d, k * (d + n)]).astype(np.int32)
    return counts[0], counts[1]


@wrong(None, "billions of points")
def in_single_precision(n, d, k):
    return float(np.float32(n * d)), float(np.float32(k * (d + n)))


@wrong("missing_result", "only `compressed`")
def compressed_alone(n, d, k):
    return k * (d + n)


@wrong("extra_results")
def with_the_ratio(n, d, k):
    return n * d, k * (d + n), n * d / (k * (d + n))


@wrong("missing_return", "Printing")
def prints(n, d, k):
    print(n * d, k * (d + n))


@wrong("wrong_results", "a dict")
def as_a_dict(n, d, k):
    return {"raw": n * d, "compressed": k * (d + n)}


@wrong("wrong_type")
def as_text(n, d, k):
    return str(n * d), str(k * (d + n))


@wrong("wrong_arguments")
def without_k(n, d):
    return n * d, d + n


@wrong("lookup_table")
def looks_up(n, d, k):
    return {(4, 2, 1): (8, 6), (5, 2, 1): (10, 7)}[n, d, k]


@wrong("constant_answer")
def first_example(n, d, k):
    return 8, 6


@wrong("returns_the_saving")
def saving(n, d, k):
    return n * d, n * d - k * (d + n)


@wrong("caps_k_at_d")
def at_most_d(n, d, k):
    return n * d, min(k, d) * (d + n)


@wrong(None, "`compressed` is")
def arbitrary(n, d, k):
    return n * d, k * k * n + 3 * d
