import numpy as np

from tests.grading.diagnosis.answers.labels import right, wrong


def assign(x, c):
    return np.linalg.norm(x[:, None, :] - c[None, :, :], axis=2).argmin(axis=1)


def means(x, codes, c):
    return np.array([x[codes == j].mean(0) if j in codes else c[j] for j in range(len(c))])


def lloyd(x, c, count, assign=assign, update=means):
    for _ in range(count):
        c = update(x, assign(x, c), c)
    return c, assign(x, c)


@right
def with_cdist(pixels, init, num_iters):
    from scipy.spatial.distance import cdist

    return lloyd(pixels, init, num_iters, lambda x, c: cdist(x, c).argmin(1))


@right
def between_zero_and_one(pixels, init, num_iters):
    codebook, codes = lloyd(pixels / 255, init / 255, num_iters)
    return codebook * 255, codes.astype(np.uint8)


@right
def sorted_by_brightness(pixels, init, num_iters):
    codebook = lloyd(pixels, init, num_iters)[0]
    codebook = codebook[codebook.sum(axis=1).argsort()]
    return codebook, assign(pixels, codebook)[:, None].astype(float)


@right
def single_precision(pixels, init, num_iters):
    return lloyd(pixels.astype(np.float32), init.astype(np.float32), num_iters)


@wrong("off_by_one", "Your `codebook` is right")
def counts_from_one(pixels, init, num_iters):
    codebook, codes = lloyd(pixels, init, num_iters)
    return codebook, codes + 1


@wrong("truncated")
def codebook_as_bytes(pixels, init, num_iters):
    codebook, codes = lloyd(pixels, init, num_iters)
    return codebook.astype(np.uint8), codes


@wrong("rounded")
def codebook_rounded(pixels, init, num_iters):
    codebook, codes = lloyd(pixels, init, num_iters)
    return codebook.round(), codes


@wrong("rounds_every_mean")
def rounds_as_it_goes(pixels, init, num_iters):
    return lloyd(pixels, init, num_iters, update=lambda *state: means(*state).round())


@wrong("scaled", "1/255 of")
def left_between_zero_and_one(pixels, init, num_iters):
    return lloyd(pixels / 255, init / 255, num_iters)


@wrong("swapped_results")
def codes_first(pixels, init, num_iters):
    return lloyd(pixels, init, num_iters)[::-1]


@wrong("transposed")
def entries_as_columns(pixels, init, num_iters):
    codebook, codes = lloyd(pixels, init, num_iters)
    return codebook.T, codes


@wrong("one_iteration_fewer")
def one_round_short(pixels, init, num_iters):
    return lloyd(pixels, init, num_iters - 1)


@wrong("stops_early")
def loose_tolerance(pixels, init, num_iters):
    c = init
    for _ in range(num_iters):
        c, before = means(pixels, assign(pixels, c), c), c
        if abs(c - before).max() < 0.1:
            break
    return c, assign(pixels, c)


@wrong("stale_codes")
def renumbered_and_stale(pixels, init, num_iters):
    before, codes = lloyd(pixels, init[::-1], num_iters - 1)
    return means(pixels, codes, before), codes


@wrong("empty_cluster_becomes_nan")
def renumbered_mean_of_nothing(pixels, init, num_iters):
    def update(x, codes, c):
        return np.array([x[codes == j].mean(0) for j in range(len(c))])

    return lloyd(pixels, init[::-1], num_iters, update=update)


@wrong("empty_cluster_dropped")
def only_the_used_entries(pixels, init, num_iters):
    def update(x, codes, c):
        return np.array([x[codes == j].mean(0) for j in set(codes)])

    return lloyd(pixels, init, num_iters, update=update)


@wrong("empty_cluster_moved")
def reseeds_at_random(pixels, init, num_iters):
    def update(x, codes, c):
        return means(x, codes, x[np.random.randint(len(x), size=len(c))] + 0.0)

    return lloyd(pixels, init, num_iters, update=update)


@wrong("median_for_mean")
def medians(pixels, init, num_iters):
    def update(x, codes, c):
        return np.array([np.median(x[codes == j], 0) if j in codes else e for j, e in enumerate(c)])

    return lloyd(pixels, init, num_iters, update=update)


@wrong("uint8_sums")
def sums_wrap(pixels, init, num_iters):
    def update(x, codes, c):
        parts = [x[codes == j] for j in range(len(c))]
        return np.array([sum(p) / len(p) if len(p) else c[j] for j, p in enumerate(parts)])

    return lloyd(pixels, init, num_iters, update=update)


@wrong("farthest_entry")
def argmax(pixels, init, num_iters):
    return lloyd(pixels, init, num_iters, lambda x, c: ((x[:, None] - c) ** 2).sum(2).argmax(1))


@wrong("largest_dot_product")
def dot_products(pixels, init, num_iters):
    return lloyd(pixels, init, num_iters, lambda x, c: (x @ c.T).argmax(1))


@wrong("ignores_init")
def starts_from_pixels(pixels, init, num_iters):
    return lloyd(pixels, pixels[: len(init)] + 0.0, num_iters)


@wrong("returns_colours_for_codes")
def quantized_pixels(pixels, init, num_iters):
    codebook, codes = lloyd(pixels, init, num_iters)
    return codebook, codebook[codes]


@wrong("codes_from_init")
def assigns_with_init(pixels, init, num_iters):
    return lloyd(pixels, init, num_iters)[0], assign(pixels, init)


@wrong("assigns_only_once")
def assignment_outside_the_loop(pixels, init, num_iters):
    codes = assign(pixels, init)
    return means(pixels, codes, init), codes


@wrong("manhattan_distance", "second fault")
def manhattan_and_stale(pixels, init, num_iters):
    before, codes = lloyd(
        pixels, init, num_iters - 1, lambda x, c: abs(x[:, None] - c).sum(2).argmin(1)
    )
    return means(pixels, codes, before), codes


@wrong(None, "nearest entry")
def sorts_the_codebook_alone(pixels, init, num_iters):
    codebook, codes = lloyd(pixels, init, num_iters)
    return codebook[codebook.sum(axis=1).argsort()], codes


@wrong("non_integer_index")
def float_codes_as_indices(pixels, init, num_iters):
    return init[np.zeros(len(pixels))], np.zeros(len(pixels))
