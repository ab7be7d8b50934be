"""What every side knows before the first turn: the rules, the map and how to win."""

from functools import cached_property
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from defilade.board import Board, Cell, Grid, Sight, Troops
from defilade.board.sight import MODES
from defilade.rules.figures import Figures
from defilade.rules.mission import Goal, Zone
from defilade.rules.recruit import Recruit, check_plain
from defilade.rules.ruleset import Percent, Ruleset
from defilade.rules.terrain import CONCEALMENT_LEVELS, Name, Terrain
from defilade.rules.weapon import Rounds

MAX_SIDES = 16
# The rules name these kinds, so every battlefield defines them.
REQUIRED_TERRAIN = ("open", "hill", "smoke")

Extent = Annotated[int, Meta(ge=1, le=4096)]
# Two cells that share a side, in reading order, and the place in `terrain` of what is between them.
PlacedEdge = tuple[Cell, Cell, int]


class Battlefield(
    Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True, dict=True
):
    """A scenario without its units.

    `cells` and `heights` have a byte for each cell, in reading order: the place of its kind in
    `terrain`, and its ground height.
    """

    rules: Ruleset
    rounds: Rounds
    darkness: Percent
    sides: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=MAX_SIDES)]
    objectives: tuple[Cell, ...]
    grid: Literal["square", "hex"]
    width: Extent
    height: Extent
    terrain: Annotated[tuple[Terrain, ...], Meta(max_length=256)]
    cells: bytes
    heights: bytes
    edges: tuple[PlacedEdge, ...] = ()  # in reading order
    teams: tuple[tuple[Name, ...], ...] = ()  # a side in none stands alone
    zones: tuple[Zone, ...] = ()  # in order of name
    goals: tuple[Goal, ...] = ()
    extra: dict[str, Any] = {}  # the scenario's x_ keys

    def __post_init__(self) -> None:
        if not len(self.cells) == len(self.heights) == self.width * self.height:
            raise ValueError("cells and heights must have one byte for each cell")
        if self.cells.translate(None, bytes(range(len(self.terrain)))):
            raise ValueError("a cell's terrain is not defined")
        for name in (*REQUIRED_TERRAIN, *(kind.becomes for kind in self.terrain)):
            if name not in self.kinds:
                raise ValueError(f"the terrain {name!r} is not defined")
        if len(set(self.sides)) < len(self.sides):
            raise ValueError("a side is listed twice")
        if not self._on_map(self.objectives):
            raise ValueError("an objective is off the map")
        self._check_edges()
        self._check_mission()
        check_plain(self.extra)

    def __hash__(self) -> int:  # by some fields only, since `extra` has no hash
        return hash((self.rules, self.sides, self.objectives, self.cells, self.heights))

    def _on_map(self, cells: tuple[Cell, ...]) -> bool:
        return all(0 <= x < self.width and 0 <= y < self.height for x, y in cells)

    def _check_edges(self) -> None:
        if not self.edges:
            return
        grid = Grid(self.width, self.height, self.grid == "hex")
        for a, b, kind in self.edges:
            known = 0 <= kind < min(255, len(self.terrain))
            if not (known and grid.share_side(a, b) and a[::-1] < b[::-1]):
                raise ValueError(f"the edge between {list(a)} and {list(b)} is not valid")
        if len({(a, b) for a, b, _ in self.edges}) < len(self.edges):
            raise ValueError("an edge is listed twice")

    def _check_mission(self) -> None:
        members = [side for team in self.teams for side in team]
        if len(set(members).intersection(self.sides)) < len(members):
            raise ValueError("a team has a side that is unknown, or listed twice")
        for zone in self.zones:
            if not all(0 <= y < self.height and 0 <= a <= b < self.width for y, a, b in zone.spans):
                raise ValueError(f"the zone {zone.name!r} is off the map")
        for goal in self.goals:
            zoned = goal.zone is None or goal.zone in self.zone
            if not (self._on_map(goal.cells) and zoned and goal.side in self.sides):
                raise ValueError(f"the goal {goal.name!r} has an unknown side, zone or cell")

    @cached_property
    def zone(self) -> dict[str, Zone]:
        """Each zone, by name."""
        return {zone.name: zone for zone in self.zones}

    @cached_property
    def kinds(self) -> dict[str, int]:
        """The place of each kind in `terrain`, by name."""
        return {kind.name: number for number, kind in enumerate(self.terrain)}

    @cached_property
    def hill(self) -> Terrain:
        """The terrain whose values raised ground has."""
        return self.terrain[self.kinds["hill"]]

    @cached_property
    def unstable(self) -> bool:
        """Whether any kind of terrain here can collapse."""
        return any("unstable" in kind.tags for kind in self.terrain)

    @cached_property
    def bits(self) -> dict[str, int]:
        """Each side's bit in a set of sides."""
        return {side: 1 << number for number, side in enumerate(self.sides)}

    @cached_property
    def team_bits(self) -> dict[str, int]:
        """For each side, the set of itself and its allies."""
        bits = self.bits
        return bits | {
            side: sum(map(bits.__getitem__, team)) for team in self.teams for side in team
        }

    @cached_property
    def alliances(self) -> tuple[int, ...]:
        """Each team, and each side that stands alone, as a set of sides."""
        return tuple(dict.fromkeys(self.team_bits.values()))

    def hostile(self, side: str, other: str) -> bool:
        """Whether two sides are enemies."""
        return self.team_bits[side] != self.team_bits[other]

    @cached_property
    def figures(self) -> Figures:
        """The rules, in the form that compiled code reads fastest."""
        return Figures(self.rules)

    @cached_property
    def doors(self) -> tuple[tuple[int, ...], ...]:
        """The edges that hold a door."""
        return tuple(a + b for a, b, kind in self.edges if "door" in self.terrain[kind].tags)

    @cached_property
    def detection(self) -> tuple[int, ...]:
        """The detection rules, in the form that `Sight` takes."""
        rules = self.rules
        ranges = (rules.exposed_range, rules.obscured_range, rules.concealed_range)
        return (MODES.index(rules.detection), rules.sight_limit, *ranges, self.darkness)

    @cached_property
    def sight(self) -> Sight:
        """A Sight with no troops. `among` makes one for a match from it."""
        return Sight(self.board, Troops(self.board.grid), self.detection)

    @cached_property
    def board(self) -> Board:
        """The board before anything is destroyed. Every match on this battlefield shares it."""
        rules = self.rules
        return Board(
            Grid(self.width, self.height, self.grid == "hex"),
            self.cells,
            self.heights,
            tuple(_table_row(kind) for kind in self.terrain),
            (rules.step_cost, rules.diagonal_cost, rules.climb_cost, rules.max_climb),
            {a + b: kind for a, b, kind in self.edges},
        )

    def fault_in(self, recruit: Recruit, board: Board) -> str | None:
        """Why a unit cannot be set down on the board, other units aside."""
        if recruit.id.startswith("@"):
            return "has an id that starts with @, which marks entities that are not units"
        if recruit.side not in self.sides:
            return f"is on the unknown side {recruit.side!r}"
        if recruit.facing is not None and recruit.facing not in board.grid.facings:
            return f"faces {recruit.facing!r}, which is not a corner of a hex"
        if recruit.at is not None and not board.grid.contains(recruit.at):
            return "is off the map"
        if recruit.at is not None and not recruit.fits(self.terrain[board.kind_at(recruit.at)]):
            return "stands in impassable terrain"
        if recruit.deploy is not None and recruit.deploy not in self.zone:
            return f"deploys in the unknown zone {recruit.deploy!r}"
        return None


def _table_row(kind: Terrain) -> tuple[int, ...]:
    """A kind's row of a Board's `tables`."""
    return (
        kind.cost if kind.passable else 0,
        kind.height,
        kind.height if kind.blocks_sight else 0,
        CONCEALMENT_LEVELS.index(kind.concealment_level),
        kind.concealment,
        (1 + kind.screens) if kind.is_object else 0,
        0 if kind.only_soft else kind.concealment,
        "infantry_only" in kind.tags,
        "door" in kind.tags,
    )
