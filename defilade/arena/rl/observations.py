"""A View as one array of planes, each the shape of the board."""

import numpy as np
from numpy.typing import NDArray

from defilade.arena.rl.encoding.features import squash
from defilade.match import View
from defilade.rules.terrain import Terrain
from defilade.rules.unit import Unit
from defilade.scenarios import Scenario

_TERRAIN = ("passable", "cost", "blocks_sight", "hard", "soft", "cover", "concealment", "size")
_UNIT = ("slot", "health", "gone_to_ground", "fired", "aware", "facing", "speed", "range")
PLANES = (
    *_TERRAIN,
    "height",
    "objective",
    "friend",
    "enemy",
    *_UNIT,
    "can_move",
    "can_act",
    "marked",
    "last_seen",
    "actor",
    "actor_slot",
    "round",
    "points",
)
_PLANE = {name: number for number, name in enumerate(PLANES)}
_UNIT_PLANES = slice(_PLANE[_UNIT[0]], _PLANE[_UNIT[-1]] + 1)


def _terrain_row(kind: Terrain) -> tuple[float, ...]:
    flags = (kind.blocks_sight, kind.hard, kind.soft)
    shares = (kind.cover / 100, kind.concealment / 100, kind.size / 4)
    return (kind.passable, 1 - 1 / kind.cost, *flags, *shares)


class Observer:
    """Turns the Views of one scenario into float32 arrays of (height, width, planes), 0 to 1."""

    def __init__(self, scenario: Scenario) -> None:
        self.shape = (scenario.height, scenario.width, len(PLANES))
        count = len(scenario.units)
        self._slots = {unit.id: slot / count for slot, unit in enumerate(scenario.units, 1)}

    def observe(self, view: View, actor: str | None = None) -> NDArray[np.float32]:
        """What a side knows, with the unit that is to be ordered, if any, picked out."""
        field, board = view.battlefield, view.board
        planes = np.zeros(self.shape, np.float32)
        kinds = np.frombuffer(board.kinds, np.uint8).reshape(self.shape[:2])
        heights = np.frombuffer(board.ground, np.uint8).reshape(self.shape[:2]).astype(np.float32)
        terrain = np.array([_terrain_row(kind) for kind in field.terrain], np.float32)
        planes[:, :, : len(_TERRAIN)] = terrain[kinds]
        planes[:, :, _PLANE["height"]] = heights / (heights + 4)
        for x, y in field.objectives:
            planes[y, x, _PLANE["objective"]] = 1
        for seen in sorted(view.last_known, key=lambda seen: seen.round):
            planes[seen.at[1], seen.at[0], _PLANE["last_seen"]] = 1 / (1 + view.round - seen.round)
        for unit in (*view.units, *view.allies, *view.enemies):
            if unit.at is not None:
                self._place(planes[unit.at[1], unit.at[0]], view, unit, unit.id == actor)
        planes[:, :, _PLANE["actor_slot"]] = 0 if actor is None else self._slots[actor]
        planes[:, :, _PLANE["round"]] = view.round / field.rounds
        planes[:, :, _PLANE["points"]] = view.points / max(1, field.rounds * len(field.objectives))
        return planes

    def _place(self, cell: NDArray[np.float32], view: View, unit: Unit, acts: bool) -> None:
        facings = view.board.grid.facings
        cell[_UNIT_PLANES] = (
            self._slots[unit.id],
            unit.hp / unit.max_hp,
            unit.gone_to_ground,
            unit.fired is not None,
            unit.aware,
            facings.index(unit.facing) / len(facings),
            squash(unit.speed, 6),
            squash(max([weapon.range or 1 for weapon in unit.weapons], default=0), 24),
        )
        if not view.battlefield.hostile(unit.side, view.side):
            cell[_PLANE["friend"]], cell[_PLANE["actor"]] = 1, acts
            cell[_PLANE["can_move"]] = unit.side == view.side and view.can_move(unit.id)
            cell[_PLANE["can_act"]] = unit.side == view.side and view.can_act(unit.id)
        else:
            cell[_PLANE["enemy"]], cell[_PLANE["marked"]] = 1, unit.id in view.marked
