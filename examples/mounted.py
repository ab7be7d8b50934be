"""A game's own web application, with Defilade mounted under /war to fight its battles.

uvicorn --app-dir examples --factory mounted:build
curl -X POST http://127.0.0.1:8000/duels
"""

import secrets

from fastapi import FastAPI, HTTPException

from defilade import Heal, IllegalOrder
from defilade.server import create_app


def build(data="duels"):
    # Nobody is told the key, so only this application makes matches.
    war = create_app(data, key=secrets.token_urlsafe(), turn_seconds=120)
    # Optional: without it, clocks and bots resume at the first request and not at start-up.
    app = FastAPI(lifespan=lambda app: war.running())
    app.mount("/war", war)

    @app.post("/duels")
    async def start_duel():
        made = await war.create_match("crossroads", bots={"blue": "greedy"})
        return {
            "id": made["id"],
            "url": f"/war/matches/{made['id']}",
            "token": made["tokens"]["red"],
        }

    @app.post("/duels/{id}/potions/{unit}")
    async def drink_potion(id: str, unit: str):
        """A real game would check here whose duel it is, and that the player has a potion."""
        try:
            match = await war.match(id)
            if unit not in [each.id for each in match.view("red").units]:
                raise HTTPException(404, "you have no such unit")
            await war.referee(id, Heal(unit, 5))
        except IllegalOrder as refusal:
            raise HTTPException(409, refusal.reason) from None
        return {"healed": unit}

    return app
