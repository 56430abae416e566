"""Python's side of a call into the library."""

import atexit
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn, TypeVar

from tqdm import tqdm

from adlda._documents import Source
from adlda._parquet import ParquetFile

Result = TypeVar("Result")

# Python kills a daemon thread that wakes while the interpreter ends, and inside C++ that aborts the process. So such
# threads leave their calls first, by the SystemExit that ends a thread quietly.
_in_calls: dict["Host", threading.Thread] = {}
_is_exiting = threading.Event()
_EXIT_PATIENCE = 5.0  # Seconds.


@atexit.register
def _end_calls() -> None:
    _is_exiting.set()
    deadline = time.monotonic() + _EXIT_PATIENCE
    while any(thread.is_alive() for thread in _in_calls.copy().values()) and time.monotonic() < deadline:
        time.sleep(0.005)


def _leave_if_exiting() -> None:
    if _is_exiting.is_set() and threading.current_thread().daemon:
        raise SystemExit


def _progress_bar(title: str, verbose: int | None) -> "tqdm[NoReturn]":
    """With `verbose` None it shows only where someone is watching, and not for a quick call."""
    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    return tqdm(
        desc=title,
        total=1,
        disable=sys.stderr is None or not (is_watched if verbose is None else verbose),
        delay=1 if verbose is None else 0,
        mininterval=0.2 if is_watched else 10,
        miniters=0,
        ncols=79,
        nrows=24,  # Left to tqdm, a terminal that tells no size would show nothing.
        bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}",
    )


class Host:
    """What the library asks for while it works, always on the caller's thread."""

    def __init__(
        self,
        title: str = "",
        sources: Sequence[Source] = (),
        n_jobs: int = 1,
        verbose: int | None = 0,
        is_brief: bool = False,
    ) -> None:
        self.n_jobs, self.is_brief = n_jobs, is_brief
        self._sources = {source.name: source for source in sources}
        self._streams: list[Iterator[tuple[int, bytes]]] = []
        self.parquet_files: list[ParquetFile] = []
        self._title, self._verbose = title, verbose
        self._bar = _progress_bar(title, verbose) if verbose else None  # Otherwise a quick call needs none.
        self._documents = 0
        # The others do more than go through their documents once.
        self._expected = sources[0].size if title in ("transform", "tokenize", "trends") else None

    def run(self, job: Callable[..., Result], *arguments: Any) -> Result:
        _in_calls[self] = threading.current_thread()
        try:
            _leave_if_exiting()
            result = job(self, *arguments)
            if self._bar is not None:
                self._bar.n = 1
                self._bar.set_postfix_str("done", refresh=False)
            return result
        finally:
            del _in_calls[self]
            self.parquet_files.clear()
            if self._bar is not None:
                self._bar.close()

    def open(self, name: str) -> int:
        self._streams.append(self._sources[name].batches())
        return len(self._streams) - 1

    def read(self, stream: int) -> bytes:
        size, batch = next(self._streams[stream], (0, b""))
        self._documents += size
        return batch

    def open_parquet(self, path: Path, batch_rows: int, buffer_bytes: int) -> int:
        self.parquet_files.append(ParquetFile(path, batch_rows, buffer_bytes))
        return len(self.parquet_files) - 1

    def show(self, share: float, status: str) -> None:
        _leave_if_exiting()
        if not status:
            share = self._documents / self._expected if self._expected else 0
            status = f"{self._documents:,} documents" if self._documents else "reading"
        if self._bar is None:
            self._bar = _progress_bar(self._title, self._verbose)
        self._bar.set_postfix_str(status, refresh=False)
        self._bar.update(share - self._bar.n)

    def warn(self, text: str) -> None:
        """The warning points at the user's line."""
        if self._bar is not None and self._bar.n > 0:
            self._bar.clear()
        level = 1
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_globals.get("__name__", "").partition(".")[0] in ("adlda", "sklearn", "joblib"):
            frame, level = frame.f_back, level + 1
        warnings.warn(text, stacklevel=level)
