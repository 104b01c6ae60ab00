"""Recording what a call draws with matplotlib, leaving out any figure that was there before."""

import importlib
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from ...values.plot_reading import panels_of
from ...values.plots import MOST_PANELS, Panel, Plot
from .patches import Patches


class Drawing:
    """The figures that were made while it was `recording`."""

    def __init__(self) -> None:
        self._figures: list[Any] = []
        self._cleared: list[Panel] = []

    def plot(self) -> Plot:
        """What they show, and what any showed before it was cleared."""
        shown = panels_of(axes for figure in self._figures for axes in figure.axes)
        return Plot([*self._cleared, *shown][-MOST_PANELS:])

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Collect the figures made inside. None is displayed, whichever backend is in use."""
        pyplot, helpers, agg = (
            importlib.import_module(f"matplotlib.{name}")
            for name in ("pyplot", "_pylab_helpers", "backends.backend_agg")
        )

        def new_manager(number: int, FigureClass: Any = pyplot.Figure, **options: Any) -> Any:
            return agg.FigureCanvasAgg.new_manager(FigureClass(**options), number)

        with Patches() as patches:
            patches.set(helpers.Gcf, "figs", OrderedDict())
            patches.set(pyplot, "new_figure_manager", new_manager)
            for name in ("show", "pause", "draw_if_interactive", "switch_backend"):
                patches.set(pyplot, name, lambda *args, **kwargs: None)
            patches.set(pyplot, "_get_backend_mod", lambda: agg._BackendAgg)
            self._follow(pyplot.Figure, patches)
            yield

    def _follow(self, figure_class: Any, patches: Patches) -> None:
        create, clear = figure_class.__init__, figure_class.clear

        @wraps(create)
        def create_and_note(figure: Any, *args: Any, **kwargs: Any) -> None:
            create(figure, *args, **kwargs)
            self._figures.append(figure)

        def note_and_clear(figure: Any, *args: Any, **kwargs: Any) -> Any:
            if figure in self._figures:
                self._cleared += panels_of(figure.axes)
            return clear(figure, *args, **kwargs)

        patches.set(figure_class, "__init__", create_and_note)
        patches.set(figure_class, "clear", note_and_clear)
        patches.set(figure_class, "show", lambda *args, **kwargs: None)
