"""The part of the build that runs inside a page's kernel."""

import functools
import itertools
import os
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib_inline.backend_inline import set_matplotlib_formats

from metrics_lesson.practice.given import as_code
from metrics_lesson.site import figures, inline, plotted


def prepare(progress_file: str, cache_folder: str, warm_up: str) -> None:
    """Style the figures, and keep the number of the running cell in a file.

    The file says where a page was when its kernel hung or died. The folder is where a page may keep
    slow results for the other pages. Any `warm_up` has run already, where no error could be seen.
    Running it again is quick, and shows one.
    """
    os.environ["METRICS_LESSON_CACHE"] = cache_folder
    plt.switch_backend("module://matplotlib_inline.backend_inline")
    plt.uninstall_repl_displayhook()  # It would also draw each figure in pixels, for no one.
    set_matplotlib_formats("svg", metadata={"Date": None, "Creator": None})
    plt.style.use(figures.STYLE)
    _describe_saved_figures()
    cells = itertools.count()
    shell: Any = get_ipython()
    shell.events.register(
        "pre_run_cell", lambda _: Path(progress_file).write_text(str(next(cells)))
    )
    exec(warm_up, {})


def _describe_saved_figures() -> None:
    """Have every SVG carry its labels and data, whoever draws it, for the build to take out."""
    print_svg: Any = FigureCanvasSVG.print_svg

    @functools.wraps(print_svg)
    def print_described(canvas: FigureCanvasSVG, *args: Any, **options: Any) -> Any:
        described = {"Description": plotted.describe(canvas.figure)}
        options["metadata"] = (options.get("metadata") or {}) | described
        return print_svg(canvas, *args, **options)

    FigureCanvasSVG.print_svg = print_described  # type: ignore[method-assign, assignment]


def publish(requests: list[tuple[str, str | None]], variables: dict[str, Any]) -> None:
    """Send the build an answer for each inline value and claim."""
    answers = [inline.answer(expression, spec, variables) for expression, spec in requests]
    publish_display_data({"application/json": {"answers": answers}})


def hand_over(names: tuple[str, ...], variables: dict[str, Any]) -> None:
    """Send the build the variables that an exercise is given, as code."""
    try:
        reply = {"given": as_code(names, variables)}
    except ValueError as error:
        reply = {"refused": str(error)}
    publish_display_data({"application/json": reply})
