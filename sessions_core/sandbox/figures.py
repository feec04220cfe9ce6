"""Makes `plt.show()` save a picture, without importing matplotlib for code that draws nothing."""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

PYPLOT = "matplotlib.pyplot"
PICTURES = {".png", ".jpg", ".jpeg", ".gif", ".webp"}


class Figures:
    """An entry of `sys.meta_path`. A figure that has its picture in the folder is not saved again."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._saved = WeakSet[Any]()
        self._pictures = WeakKeyDictionary[Any, list[Path]]()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != PYPLOT or not (spec := PathFinder.find_spec(name, path)):
            return None
        loader: Any = spec.loader
        load = loader.exec_module

        def load_and_adapt(module: ModuleType) -> None:
            load(module)
            self._adapt(module)

        loader.exec_module = load_and_adapt
        return spec

    def keep_unsaved(self) -> None:
        for figure in self._open():
            if figure not in self._saved:
                self._keep(figure)

    def _adapt(self, pyplot: Any) -> None:
        savefig = pyplot.Figure.savefig

        def save(figure: Any, fname: Any, *more: Any, **options: Any) -> None:
            savefig(figure, fname, *more, **options)
            self._saved.add(figure)
            if isinstance(fname, str | os.PathLike):
                path = Path(fname).resolve()
                if not (path.suffix or options.get("format")):  # Matplotlib has added the ending.
                    path = path.with_name(f"{path.name}.{pyplot.rcParams['savefig.format']}")
                if path.suffix.lower() in PICTURES and path.is_relative_to(self._folder):
                    self._pictures.setdefault(figure, []).append(path)

        def show(*ignored: object, **options: object) -> None:
            for figure in self._open():
                self._keep(figure)
            pyplot.close("all")

        pyplot.show, pyplot.Figure.savefig = show, save
        pyplot.Figure.show = lambda figure, warn=True: self._keep(figure)

    def _open(self) -> list[Any]:
        pyplot = sys.modules.get(PYPLOT)
        return [pyplot.figure(number) for number in pyplot.get_fignums()] if pyplot else []

    def _keep(self, figure: Any) -> None:
        has_picture = any(path.exists() for path in self._pictures.get(figure, ()))
        if not has_picture and (figure.axes or figure.images or figure.texts):
            paths = (self._folder / f"figure-{number}.png" for number in count(1))
            figure.savefig(
                next(path for path in paths if not path.exists()), format="png", bbox_inches="tight"
            )
