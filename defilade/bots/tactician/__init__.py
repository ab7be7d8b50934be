"""The tactician: where to stand, whom to shoot, and in what order."""

from defilade.bots.tactician.bot import TacticianBot

__all__ = ["TacticianBot"]
