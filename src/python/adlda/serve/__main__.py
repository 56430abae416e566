"""The command line of `adlda-serve`."""

import argparse
import importlib.util
import os
import sys
import tempfile

from adlda import Recommender
from adlda.serve.settings import INDEX_VARIABLE, KEY_VARIABLE, is_loopback

_NEEDED_MODULES = ("fastapi", "prometheus_client", "uvicorn")
_MAX_PORT = 65535
#: How long uvicorn waits for a worker's answer, which comes only after its imports. If the worker dies first,
#: uvicorn replaces no worker at all until this time is over.
_ANSWER_SECONDS = 20


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="adlda-serve",
        description="Serves an index over HTTP. /openapi.json describes the routes.",
        epilog=f"With {KEY_VARIABLE} set, every route but /healthz needs the header `Authorization: Bearer KEY`.",
    )
    parser.add_argument("index", metavar="FILE.index", help="a file of `adlda index`, which the service changes")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="(default %(default)s)")
    parser.add_argument("--workers", type=int, default=1, metavar="N", help="processes, each with the index in memory")
    given = parser.parse_args()
    if given.workers < 1 or not 0 <= given.port <= _MAX_PORT:
        parser.error(f"--workers must be 1 or more, and --port from 0 to {_MAX_PORT}")
    if not os.environ.get(KEY_VARIABLE) and not is_loopback(given.host):
        parser.error(f"--host {given.host} would let anyone change the index; set {KEY_VARIABLE} first")
    if not all(map(importlib.util.find_spec, _NEEDED_MODULES)):
        parser.error("the service's packages are missing; run `pip install 'adlda[serve]'`")
    return given


def main() -> None:
    given = _arguments()
    import uvicorn  # noqa: PLC0415 (It is optional.)

    try:
        # uvicorn would start a worker that cannot open the file again and again.
        Recommender.open(given.index)
    except (ValueError, OSError) as error:
        print(f"adlda-serve: {error}", file=sys.stderr)
        sys.exit(2)
    with tempfile.TemporaryDirectory(prefix="adlda-serve-") as metrics:
        os.environ[INDEX_VARIABLE], os.environ["PROMETHEUS_MULTIPROC_DIR"] = given.index, metrics
        uvicorn.run(
            "adlda.serve.routes:make_app",
            factory=True,
            host=given.host,
            port=given.port,
            workers=given.workers,
            access_log=False,  # It would hold users' ids.
            timeout_worker_healthcheck=_ANSWER_SECONDS,
        )


if __name__ == "__main__":
    main()
