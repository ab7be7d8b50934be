"""The orders beside moving and shooting: charges, retreats, spotting, breaching and doors."""

from defilade.board import Board, Cell
from defilade.board.line import Line
from defilade.bots.tactician.fighter import Arm, Fighter
from defilade.bots.tactician.forces import Forces
from defilade.bots.tactician.goals import Task
from defilade.bots.tactician.survey import Post
from defilade.components.orders import Attack, Charge, FallBack, Order, Plunge, Spot
from defilade.match import View
from defilade.optional.doors import Close, Open

_DETOUR = 2.5  # a walk this many times the straight line is worth a breach
_SHELLS_A_WALL = 8 / 3  # ammunition is spent only on what this many shots would bring down


def rush(
    view: View, forces: Forces, unit: Fighter, to_beat: float, charges: bool
) -> tuple[Order, float] | None:
    """A plunge, or with `charges` a charge, on a near enemy, and its worth, if that is enough."""
    rules, best = forces.field.rules, None
    reach = unit.speed * rules.charge_multiplier + rules.reach_cells
    for target in forces.nearest(forces.foes, unit.cell, 2):
        if target.id not in forces.seen or view.distance(unit.cell, target.cell) > reach:
            continue
        for kind in [Charge] * charges + [Plunge] * rules.plunging:
            order = kind(unit.id, target.id, unit.arms[0].name)
            if view.refusal(order) is None:
                worth = target.loss(view.odds(order).expected, target.hp)
                if worth > to_beat:
                    best, to_beat = (order, worth), worth
    return best


def retreat(view: View, forces: Forces, unit: Fighter, post: Post) -> FallBack | None:
    """A unit that means to back away from a blade, and has no shot to gain, goes all the way."""
    if not forces.blades or post.holds or (post.fire and not post.fires_first):
        return None
    if unit.brawls and 3 * unit.hp > unit.unit.max_hp:
        return None
    apart = forces.land.grid.distance
    for foe in forces.nearest(forces.foes, unit.cell, 1):
        gap = apart(unit.cell, foe.cell)
        if foe.brawls and gap <= foe.speed and gap + 2 < apart(post.cell, foe.cell):
            return None if view.refusal(FallBack(unit.id)) else FallBack(unit.id)
    return None


def spot(view: View, forces: Forces, scout: Fighter) -> Spot | None:
    """Mark a contact, or a target for artillery. The move pays for it, if it is still unspent."""
    free = view.can_move(scout.id)
    if not ((free or view.can_act(scout.id)) and (forces.enemies or view.contacts)):
        return None
    names = [contact.id for contact in view.contacts]
    guns = forces.own if forces.enemies else []
    waiting = [it.menace for it in guns if it.indirect and _awaits_a_mark(view, it, it.indirect)]
    if not (names or waiting):
        return None
    if not free and max(waiting, default=0) < 2 * scout.menace and view.targets(scout.id):
        return None
    if waiting:
        # The farthest first, as shells that fall there endanger no friend.
        apart = forces.land.grid.separation
        seen = [it for it in forces.enemies if view.sight(scout.id, it.id) != "blocked"]
        names = [it.id for it in sorted(seen, key=lambda it: -apart(scout.cell, it.cell))] + names
    orders = (Spot(scout.id, name, "move" if free else "action") for name in names)
    return next((order for order in orders if view.refusal(order) is None), None)


def _awaits_a_mark(view: View, unit: Fighter, gun: Arm) -> bool:
    return view.can_act(unit.id) and not view.targets(unit.id, gun.name)


def breach(
    view: View, forces: Forces, unit: Fighter, task: Task, post: Post | None
) -> Attack | None:
    """An attack on a goal's object, on what bars the way, or on what hides the nearest enemy."""
    if not forces.field.rules.destruction:
        return None
    land, here, goal = forces.land, unit.cell, task.goal
    if task.kind == "demolish" and (attack := _demolition(view, forces, unit, goal, True)):
        return attack
    board, apart, walls = land.board, land.apart, []
    if post and post.cell == here and post.walk > _DETOUR * (apart(here, goal) + 2):
        line = [*_between(board, here, goal), goal]
        for before, at in zip([here, *line], line, strict=False):
            if not board.passable(at) or board.kind_between(before, at) is not None:
                walls.append(at)
                break
    heavy = [arm for arm in unit.arms if arm.wrecks]
    hidden = [foe.cell for foe in forces.nearest(forces.foes, here, 1)] if heavy else []
    if heavy and "bunker_buster" in heavy[0].weapon.tags:  # it is there to lay the objective open
        hidden.append(task.home or goal)
    for place in hidden:
        kinds = forces.field.terrain
        screen = [
            at for at in _between(board, here, place) if kinds[board.kind_at(at)].blocks_sight
        ]
        walls += [at for at in screen[:1] if apart(at, place) < apart(at, here)]
    attacks = (_demolition(view, forces, unit, at, False) for at in walls)
    return next(filter(None, attacks), None)


def _between(board: Board, origin: Cell, goal: Cell) -> list[Cell]:
    """The cells that the line between two cells touches, nearest first."""
    return [at for pair in Line(board).crossings(origin, goal) for at in pair]


def _demolition(
    view: View, forces: Forces, unit: Fighter, cell: Cell, at_any_cost: bool
) -> Attack | None:
    tile = view.terrain_at(cell)
    best, most = None, 0.0
    for arm in unit.arms:
        danger = arm.area + 2 if arm.area else int("unstable" in tile.terrain.tags)
        if danger and forces.friends.within(cell, danger):
            continue
        thrifty = arm.name in unit.ammo and not at_any_cost
        wear = (arm.mean - tile.terrain.hardness) * _SHELLS_A_WALL
        if thrifty and wear < (tile.durability or 0):
            continue
        attack = Attack(unit.id, cell, arm.name)
        if view.refusal(attack) is None:
            rough = arm.weapon.blast and tile.durability  # the odds of a blast are slow
            expected = arm.mean if rough else view.odds(attack).expected
            if expected > most:
                best, most = attack, expected
    return best


def peeks(view: View, forces: Forces, unit: Fighter) -> list[Order]:
    """A unit with nothing to shoot at opens the doors beside it."""
    if not view.can_act(unit.id) or not unit.unit.aware or view.targets(unit.id):
        return []
    around = forces.land.grid.neighbours(unit.cell)
    return [Open(unit.id, cell) for cell in around if view.door(unit.cell, cell) == "shut"]


def shut_out(view: View, forces: Forces, unit: Fighter) -> list[Order]:
    """Shut the doors beside a unit that lie toward the nearest enemy."""
    apart, here = forces.land.grid.separation, unit.cell
    return [
        Close(unit.id, cell)
        for foe in forces.nearest(forces.foes, here, 1)
        for cell in forces.land.grid.neighbours(here)
        if apart(cell, foe.cell) < apart(here, foe.cell) and view.door(here, cell) == "open"
    ]
