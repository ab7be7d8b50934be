"""A protocol bot that needs only the standard library. docs/protocol.md lists the messages.

    defilade check-bot "cmd:python examples/protocol_bot.py"

Each unit takes its best shot, or else walks toward the nearest enemy or objective.
"""

import json
import random
import sys


def send(message):
    print(json.dumps(message), flush=True)


def ask(question):
    send(question)
    return json.loads(sys.stdin.readline())


def best_attack(unit, targets):
    """The attack with the most expected damage, by the referee's own odds."""
    best, most = None, 0
    for weapon, enemies in targets.items():
        for enemy in enemies:
            order = {"type": "attack", "unit": unit["id"], "target": enemy, "weapon": weapon}
            odds = ask({"type": "odds", "order": order})
            if not odds["refused"] and odds["expected"] > most:
                best, most = order, odds["expected"]
    return best


def advance(unit, cells, view, chance):
    if not cells:
        return None
    goals = [enemy["at"] for enemy in view["enemies"]] or view["objectives"]
    goals = goals or [chance.choice(cells)]
    to = min(cells, key=lambda cell: min(distance(cell, goal) for goal in goals))
    return {"type": "move", "unit": unit["id"], "to": to}


def distance(a, b):
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def next_step(view, options, chance):
    """One order a step, so that each is chosen knowing what came of the last."""
    for unit in view["units"]:
        can = options[unit["id"]]
        order = best_attack(unit, can["targets"])
        if not order and not unit["acted"]:
            order = advance(unit, can["reachable"], view, chance)
        if order:
            return [order]
    return []


def main():
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            chance = random.Random(message["seed"])
            send({"type": "ready"})
        elif message["type"] == "act":
            orders = next_step(message["view"], message["options"], chance)
            send({"type": "orders", "orders": orders})
        elif message["type"] == "end":
            print("result:", message["result"], file=sys.stderr)


if __name__ == "__main__":
    main()
