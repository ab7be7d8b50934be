"""Penetration: direct attacks meet cover, and what gets through wounds."""

from defilade.ecs.schedule import System
from defilade.ecs.world import World
from defilade.effects.strikes import strike
from defilade.rules.attacks.impact import direct_chains


class Penetration(System):
    """Deals the damage of every attack that is not a blast."""

    name = "penetration"
    steps = ("orders", "reaction")

    def run(self, world: World) -> None:
        """Cover at no durability still stands until Destruction."""
        for rolled in world.step.direct:
            for chain in direct_chains(rolled.aim, rolled.impact):
                strike(world, rolled, chain)
