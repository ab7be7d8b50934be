"""Which of a step's events follow from which of its attacks."""

from typing import Any

from defilade.components import events as e
from defilade.optional.morale import PinTaken
from defilade.replays.format.frames import Frame

_BLOWS = (e.CoverRolled, e.Struck, e.Scattered, e.Burst, e.Caught, e.Wounded)


class _Credit:
    """Follows a step's events in order. An attack is identified by its index among them."""

    def __init__(self) -> None:
        self._attacks: dict[str | None, dict[int, int]] = {}  # by unit, and then by id
        self._harmed: dict[Any, dict[int | None, None]] = {}  # by site, the attacks on it
        self._fatal: dict[Any, int | None] = {}  # the attack that killed, by unit and by cell
        self._troubled: dict[str | None, dict[str | None, int | None]] = {}  # by target, attacker
        self._latest: int | None = None

    def roll(self, place: int, event: e.Attacked) -> None:
        self._latest = None
        self._troubled.setdefault(event.target, {}).setdefault(event.unit, place)
        if event.unit is not None:  # a blow from nobody seen could be any unseen attacker's
            self._attacks.setdefault(event.unit, {})[event.attack] = place

    def _blow(self, event: Any) -> int | None:
        rolls = self._attacks.get(event.by, {})
        self._latest = rolls.get(event.attack)
        if isinstance(event, e.Wounded):
            if event.cause not in ("attack", "blast") and len(rolls) > 1:
                self._latest = None  # a house rule's wound names no attack
            if event.damage:
                self._troubled.setdefault(event.unit, {})[event.by] = self._latest
            if not event.hp:
                self._fatal.setdefault(event.unit, self._latest)
        return self._latest

    def owners(self, event: Any) -> list[int | None]:
        if isinstance(event, _BLOWS):
            return [self._blow(event)]
        match event:
            case e.Collapsed():
                self._latest = None
                return list(self._harmed.get((event.at, None), ()))
            case e.TerrainDamaged():
                self._harmed.setdefault((event.at, event.toward), {})[self._latest] = None
                return [self._latest]
            case e.TerrainDestroyed():
                return list(self._harmed.pop((event.at, event.toward), ()))
            case e.Blinded():
                return [self._latest]
            case e.Killed():
                self._fatal[event.at] = self._fatal.get(event.unit)
                return [self._fatal[event.at]]
            case e.TerrainSet(terrain="wreck" | "fallen"):
                return [self._fatal.get(event.at)]
            case PinTaken():  # it names no attacker, so it is credited only if there was just one
                attacks = [*self._troubled.pop(event.unit, {}).values()]
                return attacks if len(attacks) == 1 else []
        return []


def attacks_in(frame: Frame) -> dict[int, list[Any]]:
    """By the place of each attack in a step's events, the other events that belong to it."""
    effects, credit = dict[int, list[Any]](), _Credit()
    plunges: dict[str | None, Any] = {}
    for place, event in enumerate(frame.events):
        if isinstance(event, e.Plunged):
            plunges[event.unit] = event
        elif isinstance(event, e.Attacked):
            effects[place] = [plunges.pop(event.unit)] if event.unit in plunges else []
            credit.roll(place, event)
        else:
            for owner in credit.owners(event):
                if owner is not None:
                    effects[owner].append(event)
    return effects
