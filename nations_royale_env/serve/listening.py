"""The socket, which only this machine can reach, and the server on it."""

import os
import socket

import uvicorn

from nations_royale_env.errors import InputError
from nations_royale_env.serve.app import Host


def listen(port: int) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise InputError(f"cannot use port {port}: {cause}; choose another with --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms
    return listener


def address_of(listener: socket.socket) -> str:
    return f"http://127.0.0.1:{listener.getsockname()[1]}/"


def server_for(host: Host) -> uvicorn.Server:
    config = uvicorn.Config(
        host.app,
        log_level="warning",
        ws="none",
        lifespan="off",
        proxy_headers=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
