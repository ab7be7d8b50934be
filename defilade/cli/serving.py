"""The serve command."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from defilade.cli.common import ExtensionOption, JsonOption, extensions_from, say, say_json
from defilade.extras import require

if TYPE_CHECKING:
    from defilade.server import Limits

KeyOption = Annotated[
    str | None, typer.Option(envvar="DEFILADE_KEY", help="The key that making a match needs.")
]
ClockOption = Annotated[
    float | None, typer.Option(help="The turn clock of matches that ask for none.")
]
LimitOption = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=NUMBER", help="A limit, such as open_matches=500. May be repeated."),
]


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    data: Annotated[Path, typer.Option(help="The folder for the matches.")] = Path("defilade-data"),
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    key: KeyOption = None,
    turn_seconds: ClockOption = None,
    limit: LimitOption = None,
    extension: ExtensionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Host matches over HTTP and WebSocket. They survive a restart or a crash.

    On an address other than loopback, making a match needs a key: one is printed if none is given.

    Example: defilade serve --port 8000 --data matches
    """
    require("server", "fastapi", "uvicorn", "websockets")
    from defilade.server import create_app
    from defilade.server.standalone import listen, run

    limits, extensions = _limits(limit or ()), extensions_from(extension)
    with listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        chosen = key_for(address, key)
        app = create_app(
            data, key=chosen, turn_seconds=turn_seconds, limits=limits, extensions=extensions
        )
        url = f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
        _announce(url, data, None if chosen == key else chosen, as_json)
        run(app, listener)


def _announce(url: str, data: Path, new_key: str | None, as_json: bool) -> None:
    if as_json:
        say_json({"url": url, "data": str(data), "key": new_key})
    else:
        say(f"Serving {data} at {url} (the routes are described at {url}/docs)")
        if new_key is not None:
            say(f"Making a match needs this key, which lasts until the server stops: {new_key}")
    sys.stdout.flush()


def key_for(address: str, key: str | None) -> str | None:
    """The key that was given, or a new one if other machines can reach the address."""
    from defilade.server.access import is_loopback, new_token

    return new_token() if key is None and not is_loopback(address) else key


def _limits(settings: Iterable[str]) -> "Limits":
    from defilade.server import Limits

    given = {name: value for name, _, value in (each.partition("=") for each in settings)}
    if unknown := sorted(given.keys() - Limits.__struct_fields__):
        names = ", ".join(Limits.__struct_fields__)
        raise ValueError(f"there is no limit {unknown[0]!r}; there are {names}")
    try:
        return msgspec.convert(given, Limits, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(f"--limit takes NAME=NUMBER: {error}") from None


COMMANDS = (("serve", serve),)
