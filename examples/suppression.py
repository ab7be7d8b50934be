"""Suppression as a house rule: being shot at spoils a unit's aim until it rallies."""

import defilade as d
from defilade.bots import GreedyBot, play

MAX_PINS = 3


class Suppressed(d.Component, frozen=True):
    audience = "watchers"  # whoever sees the unit sees it cower

    pins: int


class Rally(d.Order, frozen=True):
    spends = "move"

    def check(self, view: d.View) -> None:
        if view.component(self.unit, Suppressed) is None:
            raise d.IllegalOrder("not_suppressed", "the unit is not suppressed")


class Pinned(d.Event, frozen=True):
    audience = "watchers"
    mentions = ("by",)  # None for a side that does not see the shooter

    unit: str
    by: str | None
    pins: int


class Rallied(d.Event, frozen=True):
    unit: str  # with no audience, only the unit's own side is told
    d6: int
    passed: bool


class Suppression(d.System):
    name = "suppression"
    after = "targeting"

    def run(self, world: d.World) -> None:
        for order in world.orders(Rally):
            d6 = world.roll(order.unit, "rally", 6)
            passed = d6 > world.get(order.unit, Suppressed).pins
            if passed:
                world.remove(order.unit, Suppressed)
            world.emit(Rallied(order.unit, d6, passed))
        for attack in world.reported(d.events.Attacked):
            if attack.target is not None and attack.place is None:  # only melee has a place
                was = world.find(attack.target, Suppressed)
                pins = min(MAX_PINS, was.pins + 1 if was else 1)
                world.set(attack.target, Suppressed(pins))
                world.emit(Pinned(attack.target, attack.unit, pins))


def shaky_aim(shot: d.Shot) -> dict[str, int] | None:
    suppressed = shot.component(shot.attacker.id, Suppressed)
    return {"suppressed": -2 * suppressed.pins} if suppressed else None


SUPPRESSION = d.Extension(
    "suppression",
    version=1,
    components=[Suppressed],
    orders=[Rally],
    events=[Pinned, Rallied],
    systems=[Suppression],
    modifiers=[shaky_aim],
)

if __name__ == "__main__":
    match = d.Match(d.load_scenario("crossroads"), seed=7, extensions=[SUPPRESSION])
    play(match, {side: GreedyBot(1) for side in match.sides})
    pins = sum(isinstance(event, Pinned) for event in match.view("red").events())
    print(f"{match.result}: red saw {pins} shots pin a unit")
