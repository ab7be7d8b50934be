"""Blasts: bursts scatter, and reach everything in their radius through what lies between."""

from defilade.board import Cell
from defilade.components import Smoke
from defilade.components.base import cell_entity
from defilade.components.events import Burst, Caught, Scattered, SmokeLaid
from defilade.ecs.agenda import RolledAttack
from defilade.ecs.schedule import BLASTS, System
from defilade.ecs.world import World
from defilade.effects.strikes import strike
from defilade.effects.terrain import forget_trail, wear
from defilade.effects.units import alert, blind, harm, raise_alarm
from defilade.rules.attacks.blast import Exposure, blast_loss, expose, victims
from defilade.rules.attacks.burst import Detonation, scatter, smoke_cells
from defilade.rules.attacks.jet import jet
from defilade.rules.terrain import MEDIUM, Obstacle
from defilade.rules.weapon import Weapon


class Blast(System):
    """Deals the damage of blast weapons, and lays smoke."""

    name = "blast"
    steps = ("orders", "reaction")
    _rare_work = BLASTS

    def run(self, world: World) -> None:
        """Smoke comes last, so that it changes nothing in its own volley."""
        clouds = []
        for rolled in world.step.blasts:
            clouds.append(
                (
                    rolled.aim.weapon,
                    _burst(world, rolled, rolled.burst) if rolled.burst else rolled.aim.cell,
                )
            )
        for weapon, cell in clouds:
            if weapon.smoke:
                _lay_smoke(world, weapon, cell)


def _burst(world: World, rolled: RolledAttack, burst: Detonation) -> Cell:
    truth, aim, by = world.truth, rolled.aim, rolled.aim.attacker.id
    if burst.scatters:
        direction = world.roll(by, "scatter_direction", len(truth.board.grid.facings))
        cells = world.roll(by, "scatter_cells", truth.rules.scatter_cells)
        world.emit(Scattered(by, burst.at, direction, cells, rolled.number))
        burst = scatter(truth, burst, direction - 1, cells)
    sides = truth.sight().sides_watching(burst.at, MEDIUM) | aim.attacker.team
    world.emit(Burst(by, burst.at, aim.blast, rolled.damage, rolled.number), sides)
    if "shaped_charge" in aim.weapon.tags:
        strike(world, rolled, jet(truth, aim, burst))
    else:
        for exposure in [expose(truth, aim, burst, it) for it in victims(truth, aim, burst)]:
            _catch(world, rolled, exposure)
    if rolled.damage:
        raise_alarm(world, burst.at, -1)
    return burst.at


def _catch(world: World, rolled: RolledAttack, exposure: Exposure) -> None:
    victim, weapon, by = exposure.victim, rolled.aim.weapon, rolled.aim.attacker.id
    if isinstance(victim, Obstacle):
        wear(world, victim, blast_loss(world.truth.rules, weapon, exposure, rolled.damage))
        return
    reaching = exposure.reaching(rolled.damage)
    world.emit(Caught(victim.id, by, exposure.reductions, reaching, rolled.number))
    if reaching:
        harm(
            world,
            victim,
            reaching,
            exposure.toughness,
            1 + weapon.blast,
            "blast",
            by,
            rolled.number,
        )
    alert(world, victim)
    sheltered = any(each.degree == "full" for each in exposure.reductions)
    if weapon.blinds is not None and not sheltered:
        blind(world, victim.id, weapon.blinds)


def _lay_smoke(world: World, weapon: Weapon, centre: Cell) -> None:
    clock, laid = world.clock(), []
    smoke = Smoke(clock.round + weapon.smoke, clock.active)
    for cell in smoke_cells(world.truth, centre, weapon.blast):
        entity = cell_entity(cell)
        lingering = world.find(entity, Smoke)
        if lingering is None or lingering.round <= smoke.round:
            world.set(entity, smoke)
            forget_trail(world, cell)
            laid.append(cell)
    if laid:
        world.emit(SmokeLaid(tuple(laid), weapon.smoke))
