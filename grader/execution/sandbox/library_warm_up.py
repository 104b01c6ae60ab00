"""A first use of each library in the warm interpreter, so that no student pays for it."""

import io
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from importlib import import_module

from ..runtime.drawing import Drawing


def warm_up_libraries(packages: Iterable[str]) -> None:
    for package in {name.partition(".")[0] for name in packages} & _FIRST_USES.keys():
        # A library that fails here will do so again in the child, where it is reported.
        with suppress(Exception):
            _FIRST_USES[package]()


@cache
def _use_torch() -> None:
    """An optimiser imports PyTorch's compiler, which takes as long as PyTorch itself.

    There is no backward pass: with a GPU it starts threads, after which no fork can run one.
    """
    torch = import_module("torch")
    model = torch.nn.Linear(2, 2)
    torch.nn.functional.mse_loss(model(torch.ones(1, 2)), torch.ones(1, 2))
    optimiser = torch.optim.Adam(model.parameters())
    for parameter in model.parameters():
        parameter.grad = torch.ones_like(parameter)
    optimiser.step()
    optimiser.zero_grad()


@cache
def _use_matplotlib() -> None:
    """Loads the fonts, the parser of maths and the writer of PNG files."""
    pyplot, drawing = import_module("matplotlib.pyplot"), Drawing()
    with drawing.recording():
        pyplot.plot([0, 1], "o-", label="$x^2$")
        pyplot.legend()
        pyplot.savefig(io.BytesIO())
    drawing.plot()
    # A notebook draws without being recorded, which loads the backend.
    pyplot.close(pyplot.figure())


@cache
def _use_pandas() -> None:
    """Loads the modules that read, group, print and write a table."""
    table = import_module("pandas").read_csv(io.StringIO("key,value\na,1\nb,2\n"))
    str(table.groupby("key").mean().sort_values("value").reset_index().describe())
    table.to_csv()


_FIRST_USES: dict[str, Callable[[], None]] = {
    "torch": _use_torch,
    "matplotlib": _use_matplotlib,
    "pandas": _use_pandas,
}
