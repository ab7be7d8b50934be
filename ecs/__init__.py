"""The esper world: isolation, ordered queries, the schedule, dice and the journal."""

from defilade.ecs.extension import Extension
from defilade.ecs.schedule import System
from defilade.ecs.world import World

__all__ = ["Extension", "System", "World"]
