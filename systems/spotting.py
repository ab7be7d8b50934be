"""Spotting: units look from where they stopped, and recon units mark targets."""

from defilade.components import Visibility
from defilade.components.events import SpotRolled
from defilade.components.orders import Spot
from defilade.ecs.schedule import System
from defilade.ecs.world import World
from defilade.effects.fog import modifiers_known_to
from defilade.effects.sightings import survey
from defilade.effects.units import SPENDING, fail, spend
from defilade.rules.attacks.aim import size_up_spot
from defilade.rules.attacks.impact import land
from defilade.rules.attacks.legality import spot_fault


class Spotting(System):
    """Updates what each side sees, then rolls the step's Spot orders."""

    name = "spotting"

    def run(self, world: World) -> None:
        """A mark counts at once, for the attacks of the same step."""
        survey(world)
        for order in world.step.spots:
            _spot(world, order)


def _spot(world: World, order: Spot) -> None:
    truth = world.truth
    spotter, target = truth.row(order.unit), truth.row(order.target)
    if fault := spot_fault(truth, spotter, target) if spotter.hp else "dead":
        fail(world, order, fault)
        return
    spend(world, spotter, SPENDING[order.using])
    aim = size_up_spot(truth, spotter, target)
    d20 = world.roll(spotter.id, "spot", 20)
    d10 = world.roll(spotter.id, "d10", 10) if aim.concealment else None
    marked = land(truth, aim, d20, d10 or 0, None).outcome == "hit"
    # The modifiers would say what cover a contact is in.
    known = (
        modifiers_known_to(world, aim, spotter.side) if marked or target.seen & spotter.bit else {}
    )
    told = SpotRolled(spotter.id, target.id, d20, known, marked, d10)
    world.emit_versions(
        SpotRolled(spotter.id, target.id, d20, aim.modifiers, marked, d10),
        [told if side == spotter.side else None for side in truth.bits],
    )
    if marked:
        visibility = Visibility(target.gone_to_ground, spotter.side, target.fired, target.found_by)
        world.set(target.id, visibility)
        survey(world)
