"""Running `adlda-serve`, and reading an index as another program would."""

import contextlib
import os
import socket
import sqlite3
import subprocess
import sys

import httpx
from programs import wait_until

SERVE = [sys.executable, "-m", "adlda.serve"]


@contextlib.contextmanager
def serving(index, workers=1, key=""):
    """Gives the server's process, and a client of it that has the key."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    line = [*SERVE, str(index), f"--port={port}", f"--workers={workers}"]
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60, trust_env=False)

    def is_up():
        assert server.poll() is None
        with contextlib.suppress(httpx.TransportError):
            return client.get("/healthz").is_success

    with subprocess.Popen(line, env=os.environ | {"ADLDA_API_KEY": key}) as server:
        try:
            with client:
                wait_until(is_up, 120)
                yield server, client
        finally:
            server.terminate()


def rows_of(index, query):
    with contextlib.closing(sqlite3.connect(index, timeout=60)) as database:
        return database.execute(query).fetchall()
