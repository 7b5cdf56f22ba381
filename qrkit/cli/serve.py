"""`qrkit serve`."""

import socket
from importlib.util import find_spec
from typing import Annotated

from typer import Option

from ..errors import MissingDependency, QrkitError
from ..pipeline import Pipeline
from . import flags
from .output import warn


def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    allow_host: Annotated[list[str] | None, Option(help="Another name that clients may reach the server by.")] = None,
    parser: flags.ParserName = None,
    model: flags.Model = None,
    device: flags.Device = flags.DeviceName.auto,
) -> None:
    """Serve a web page and an HTTP API."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise MissingDependency("the server needs more packages: pip install 'qrkit[serve]'")
    import uvicorn

    from ..server.app import ENGINE_SECONDS, create_app
    from ..server.guard import LOOPBACK

    app = create_app(Pipeline(parser, model, device.value, ENGINE_SECONDS), [*LOOPBACK, host, *(allow_host or [])])
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise QrkitError(
            f"cannot listen on {host} port {port}: {cause}; choose another with --port or --host"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    warn(f"qrkit is at http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/ (Ctrl-C stops it)")
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run([listener])
