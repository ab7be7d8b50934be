"""What a unit risks on its way to a cell."""

from defilade.board import Cell
from defilade.bots.tactician.fighter import Fighter
from defilade.bots.tactician.forces import Forces
from defilade.match import View

_HELD = 8.0  # the cost of a move that would be cut short


def gauntlet(view: View, forces: Forces, unit: Fighter, cell: Cell) -> float:
    """The cost of the way to a cell: fire from overwatch, and being held by an enemy."""
    if cell == unit.cell:
        return 0.0
    path, rules, board = view.path(unit.id, cell), forces.field.rules, forces.land.board
    cost = unit.loss(sum([each.odds.expected for each in path.reactions]), unit.hp)
    for step in path.cells[:-1] if rules.blocking and not unit.altitude else ():
        for foe in forces.foes.within(step, 1):
            busy = len(forces.friends.within(foe.cell, 1)) > 2
            apart = abs(board.ground_at(step) - board.ground_at(foe.cell) - foe.altitude)
            free = foe.id in forces.seen and not (busy or foe.unit.ring)
            if free and apart <= rules.melee_levels:
                return cost + _HELD
    return cost
