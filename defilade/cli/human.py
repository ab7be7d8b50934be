"""`play --human`: one match, served on loopback until the command is stopped."""

import asyncio
import signal
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from defilade import bots
from defilade.cli.common import say, say_json
from defilade.ecs.dice import seed_bytes
from defilade.ecs.extension import Extension
from defilade.escaping import one_line
from defilade.replays.analysis.narration import ending
from defilade.replays.format.sink import save
from defilade.replays.format.stream import Stream
from defilade.scenarios import Scenario
from defilade.server import Server, create_app
from defilade.server.standalone import listen, run


def _bot(spec: str, seed: int) -> bots.Bot:
    """A bot's factory that can be pickled for the server's workers, unlike `load_bot`'s."""
    return bots.load_bot(spec)(seed)


@dataclass
class LocalMatch:
    """A match between people and bots. `bots` has the name of each one that plays a side."""

    scenario: Scenario
    seed: int
    bots: dict[str, str]
    extensions: tuple[Extension, ...]
    out: Path | None
    as_json: bool

    def serve(self, port: int, browser: bool) -> None:
        """Print each person's link, open the first in a browser, and serve until told to stop."""
        makers = {spec: partial(_bot, spec) for spec in self.bots.values()}
        with TemporaryDirectory(prefix="defilade-") as data, listen("127.0.0.1", port) as listener:
            app = create_app(data, extensions=self.extensions, bots=makers)
            url = "http://{}:{}".format(*listener.getsockname())
            app.router.lifespan_context = lambda _: self._hosted(app, url, browser)
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the folder goes
            run(app, listener)

    @asynccontextmanager
    async def _hosted(self, app: Server, url: str, browser: bool) -> AsyncIterator[None]:
        async with app.running():
            seed = seed_bytes(self.seed).hex()
            made = await app.create_match(self.scenario, bots=self.bots, seed=seed)
            seat = {"match": made["id"], "title": self.scenario.name}
            links = {
                side: f"{url}/play#{urlencode(seat | {'token': token})}"
                for side, token in made["tokens"].items()
            }
            self._announce(links)
            if browser:  # some browsers do not return until they are closed
                first = next(iter(links.values()))
                threading.Thread(target=webbrowser.open, args=[first], daemon=True).start()
            ended = asyncio.create_task(self._await_end(app, made["id"]))
            yield
            if not ended.done() or ended.exception() or not ended.result():
                ended.cancel()
                await self._save(app, made["id"])

    def _announce(self, links: dict[str, str]) -> None:
        if self.as_json:
            replay = self.out and str(self.out)
            say_json({"links": links, "bots": self.bots, "seed": self.seed, "replay": replay})
        else:
            for side, link in links.items():
                say(f"Play {one_line(side)} at {link}")
            say("The match lasts until you press Ctrl-C.")
        sys.stdout.flush()

    def _tell(self, text: str) -> None:
        print(one_line(text), file=sys.stderr if self.as_json else sys.stdout, flush=True)

    async def _await_end(self, app: Server, match: str) -> bool:
        """Whether the match ended, and was saved, before the server stopped."""
        async for change in app.feed():
            if change.match == match and change.result is not None:
                self._tell(f"{ending(change.result)}, with seed {self.seed}")
                return await self._save(app, match)
        return False

    async def _save(self, app: Server, match: str) -> bool:
        if self.out is not None:
            records = Stream(await app.replay(match))
            try:
                save(records, self.out)
            except OSError as error:  # the page can still save it, and this is tried again
                self._tell(f"the replay was not written: {error}")
                return False
            self._tell(f"the replay is in {self.out}")
        return True
