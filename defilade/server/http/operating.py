"""The routes about the server itself."""

from contextlib import suppress

from msgspec.structs import asdict
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.responses import Response

from defilade import __version__
from defilade.scenarios import builtin_scenarios, load_scenario
from defilade.server.http.calls import PRIVATE, Call
from defilade.server.messages import Offer, Readiness
from defilade.server.refusals import Refusal


async def health(call: Call) -> bytes:
    """An empty object, while the process is up."""
    return b"{}"


async def ready(call: Call) -> Readiness:
    """Whether to send this process requests: 503 if it is stopping, or its database is down."""
    if call.registry.stopping.is_set():
        raise Refusal("stopping")
    await call.registry.resources.store.open_count()
    return Readiness(await call.registry.driver.stranded())


async def metrics(call: Call) -> Response:
    """This process's figures, for Prometheus. From another machine it needs the key."""
    call.context.access.admit_scraper(call.token, call.peer)
    resources = call.registry.resources
    with suppress(Refusal):  # the other figures are still wanted when the database is down
        resources.metrics.open.set(await resources.store.open_count())
        resources.metrics.stranded.set(await call.registry.driver.stranded())
    return Response(generate_latest(resources.metrics.registry), 200, PRIVATE, CONTENT_TYPE_LATEST)


async def offer(call: Call) -> Offer:
    """The built-in scenarios and their sides, the bots, the house rules and the limits."""
    resources, names = call.registry.resources, builtin_scenarios()
    return Offer(
        version=__version__,
        scenarios=names,
        bots=list(resources.installed.bots),
        extensions={each.name: each.version for each in resources.installed.extensions},
        limits=asdict(resources.limits),
        sides={name: load_scenario(name).sides for name in names},
        teams={name: load_scenario(name).teams for name in names},
    )
