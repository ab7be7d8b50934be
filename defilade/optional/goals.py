"""Goals, which end the match at once, and the order by which a unit leaves."""

from typing import Any

from defilade.board import Cell
from defilade.components import Departed
from defilade.components.base import MATCH, Component
from defilade.components.events import Event
from defilade.components.orders import Order
from defilade.ecs.extension import Extension
from defilade.ecs.schedule import EVERY_STEP, System
from defilade.ecs.world import World
from defilade.effects.ending import first_to_play, turn_is_over
from defilade.effects.sightings import survey
from defilade.effects.units import leave_board
from defilade.rules.battlefield import Battlefield
from defilade.rules.mission import Goal
from defilade.rules.refusals import IllegalOrder
from defilade.rules.row import Row


class GoalProgress(Component, frozen=True):
    """For each goal, how many rounds running its zone has been held."""

    audience = "referee"  # a count that stops would betray an unseen enemy in the zone

    rounds: tuple[int, ...]


def is_exit(field: Battlefield, side: str, cell: Cell | None) -> bool:
    """Whether a side may leave the board from a cell."""
    exits = [goal for goal in field.goals if goal.kind == "exit"]
    return any(
        not field.hostile(it.side, side) and cell in field.zone[it.zone or ""] for it in exits
    )


class Exit(Order, frozen=True):
    """Leave the board, from the zone of one of the team's `exit` goals."""

    def check_from(self, view: Any, at: Cell | None) -> None:
        """The unit may walk into the zone in the same step."""
        if not is_exit(view.battlefield, view.side, at):
            raise IllegalOrder("no_exit")


class Exited(Event, frozen=True):
    """A unit left the board."""

    audience = "watchers"

    unit: str
    at: Cell

    def sentence(self) -> str:
        """Who, and where."""
        return f"{self.unit} leaves the field at {self.at}"


class Exits(System):
    """Takes the units that leave off the board."""

    name = "exits"
    after = "movement"

    def run(self, world: World) -> None:
        """A move may have fallen short of the zone."""
        for order in world.orders(Exit):
            survey(world)  # whoever sees where it has stopped sees it go
            unit = world.truth.row(order.unit)
            if unit.hp and is_exit(world.battlefield, unit.side, unit.at):
                world.emit(Exited(unit.id, unit.cell))
                world.set(unit.id, Departed(unit.cell))
                leave_board(world, unit)
            elif unit.hp:
                world.fail(order, "no_exit")


class Goals(System):
    """Judges the goals in the order written."""

    name = "goals"
    before = "victory"
    steps = EVERY_STEP

    def run(self, world: World) -> None:
        """Holding and surviving are judged only as a round ends."""
        clock = world.clock()
        last_turn = clock.round > 0 and turn_is_over(world)
        _judge(world, last_turn and not first_to_play(world, world.truth.playing, clock.active))


class LateGoals(System):
    """Judges the goals again, as overwatch may kill a broken unit while a turn starts."""

    name = "late_goals"
    before = "reports"
    steps = EVERY_STEP

    def run(self, world: World) -> None:
        """Only reactions can have changed anything."""
        if world.reactions:
            _judge(world, False)


def _judge(world: World, round_ends: bool) -> None:
    field, now = world.battlefield, world.clock().round
    held = (world.find(MATCH, GoalProgress) or GoalProgress((0,) * len(field.goals))).rounds
    if round_ends and any(goal.kind == "hold" for goal in field.goals):
        runs = zip(field.goals, held, strict=True)
        held = tuple([(run + 1) * _holds(world, goal) for goal, run in runs])
        world.set(MATCH, GoalProgress(held))
    for goal, run in zip(field.goals, held, strict=True):
        team = [side for side in field.sides if not field.hostile(side, goal.side)]
        if goal.kind == "survive":
            playing = field.team_bits[goal.side] & world.truth.playing != 0
            met = round_ends and now >= goal.rounds and playing
        else:
            met = run >= goal.rounds if goal.kind == "hold" else _done(world, goal)
        if met and not all(world.standing(side).conceded for side in team):
            world.end_match(goal.side, goal.name)


def _holds(world: World, goal: Goal) -> bool:
    if goal.kind != "hold":
        return False
    zone, truth = world.battlefield.zone[goal.zone or ""], world.truth
    teams = {unit.team for unit in truth.troops.roster if unit.at in zone}
    return teams == {truth.team_bits[goal.side]}


def _done(world: World, goal: Goal) -> bool:
    """Whether an `exit` or a `destroy` goal is met."""
    field, truth = world.battlefield, world.truth
    if goal.kind == "exit":
        zone = field.zone[goal.zone or ""]
        gone = [name for name, it in world.query(Departed) if it.at in zone]
        ours = {name for name in gone if not field.hostile(truth.row(name).side, goal.side)}
        return len(ours) >= goal.count and ours.issuperset(goal.units)
    named: list[Row | None] = [truth.troops.get(name) for name in goal.units]
    return all(unit is not None and not unit.hp for unit in named) and all(
        truth.under_smoke(at).name != field.terrain[field.board.kind_at(at)].name
        for at in goal.cells
    )


GOALS = Extension(
    "goals",
    1,
    components=[GoalProgress],
    orders=[Exit],
    events=[Exited],
    systems=[Exits, Goals, LateGoals],
)
