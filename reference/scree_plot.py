import matplotlib.pyplot as plt
import numpy as np

from grader import alternative, mistake


def scree_plot(variances):
    counts = np.arange(1, len(variances) + 1)
    plt.plot(counts, np.cumsum(variances) / np.sum(variances), marker="o")
    plt.xlabel("Number of components")
    plt.ylabel("Cumulative share of variance")


@alternative
def marker_by_marker(variances):
    figure, axes = plt.subplots()
    for count in range(1, len(variances) + 1):
        axes.plot(count, sum(variances[:count]) / sum(variances), "ko")
    axes.axhline(0.9)
    axes.set(xlabel="k", ylabel="share kept", title="Scree plot")
    plt.show()
    plt.close(figure)


def _draw(shares, first=1):
    plt.plot(first + np.arange(len(shares)), shares)
    plt.xlabel("Number of components")
    plt.ylabel("Share of variance")


@mistake
def shares_not_added_up(variances):
    """You plot each component's own share. The cumulative share adds up those of all the
    components so far, as `np.cumsum` does, and ends at 1."""
    _draw(variances / variances.sum())


@mistake
def counts_from_zero(variances):
    """Your curve starts at 0 components. Given only heights, `plot` numbers them from 0, so pass
    the numbers from 1 to d as well."""
    _draw(variances.cumsum() / variances.sum(), first=0)


@mistake
def not_divided_by_the_total(variances):
    """You plot the running total of the variances. Divide it by their sum, so that it ends at 1."""
    _draw(variances.cumsum())


@mistake
def share_in_percent(variances):
    """You plot percentages. The share should go from 0 to 1."""
    _draw(100 * variances.cumsum() / variances.sum())


@mistake
def squares_the_variances(variances):
    """You square the values, as you would singular values. These are variances already."""
    _draw((variances**2).cumsum() / (variances**2).sum())
