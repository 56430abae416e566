"""A progress bar for terminals and notebooks, both of which overwrite a line after a carriage return."""

import sys
import time

_WIDTH = 24
_SILENCE = 1.0  # Seconds before the first line, so that a quick call shows none.
_LIVE_INTERVAL = 0.2
_LOG_INTERVAL = 10.0


def _duration(seconds: float) -> str:
    return f"{seconds // 60:.0f}:{int(seconds) % 60:02}"


class Progress:
    """With `verbose` None it shows only where someone is watching. In a log each state has its own line."""

    def __init__(self, title: str, verbose: int | None) -> None:
        self._title = title
        self._is_live = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._is_on = self._is_live if verbose is None else bool(verbose) and sys.stderr is not None
        self._began = time.monotonic()
        self._due = self._began + (_SILENCE if verbose is None else 0)
        self._first: tuple[float, float] | None = None  # When the share began to grow, and from what.
        self._has_shown = False
        self._columns = 0  # Of a line that is still open.

    def show(self, share: float, status: str) -> None:
        now = time.monotonic()
        if self._first is None and share > 0:
            self._first = now, share
        if not self._is_on or now < self._due:
            return
        self._due = now + (_LIVE_INTERVAL if self._is_live else _LOG_INTERVAL)
        left = ""
        if self._first and share > self._first[1]:
            left = f", {_duration((now - self._first[0]) * (1 - share) / (share - self._first[1]))} left"
        self._draw(share, status + left)

    def close(self, is_done: bool) -> None:
        if self._has_shown and is_done:
            self._draw(1, f"done in {_duration(time.monotonic() - self._began)}")
        self.end_line()

    def end_line(self) -> None:
        if self._columns and self._is_live:
            print(file=sys.stderr, flush=True)
            self._columns = 0

    def _draw(self, share: float, status: str) -> None:
        line = f"{self._title} {share:4.0%} [{'#' * round(share * _WIDTH):{_WIDTH}}] {status}"[:79]
        text = f"\r{line:{self._columns}}" if self._is_live else line + "\n"
        print(text, end="", file=sys.stderr, flush=True)
        self._has_shown, self._columns = True, len(line)
