"""Play a whole match against a server's bot, with only the standard library and JSON.

    defilade serve --port 8000 --data matches
    python examples/client.py http://127.0.0.1:8000

If the server has a key, set DEFILADE_KEY.
"""

import json
import os
import sys
import time
from hashlib import sha256
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def fetch(url, token, body=None):
    """Orders are safe to send again, so this rides out a restart of the server."""
    data = None if body is None else json.dumps(body).encode()
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    for _ in range(30):
        try:
            with urlopen(Request(url, data, headers)) as answer:
                return answer.read()
        except HTTPError as refusal:
            if refusal.code not in (502, 503, 504):
                sys.exit(f"refused: {json.load(refusal)['message']}")
        except (OSError, HTTPException):
            pass
        time.sleep(1)
    sys.exit(f"no answer from {url}")


class Player:
    def __init__(self, url, token):
        self.url, self.token = url, token

    def ask(self, route, body=None):
        return json.loads(fetch(self.url + route, self.token, body))

    def choose(self, view):
        """Each unit takes its best attack, or else heads for the first objective."""
        goal, taken, orders = view["objectives"][0], [], []
        seen = {enemy["id"] for enemy in view["enemies"]}
        for unit in view["units"]:
            choices = self.ask(f"/choices?unit={unit['id']}")
            attacks = [
                {"type": "attack", "unit": unit["id"], "target": target, "weapon": weapon}
                for weapon, targets in choices["targets"].items()
                for target in targets[:2]
                if target in seen
            ]
            cells = [cell for cell in choices["reachable"] if cell not in taken]
            if attacks:
                orders.append(max(attacks, key=self.worth))
            elif cells:
                taken.append(min(cells, key=lambda at: abs(at[0] - goal[0]) + abs(at[1] - goal[1])))
                orders.append({"type": "move", "unit": unit["id"], "to": taken[-1]})
        return orders

    def worth(self, attack):
        return self.ask("/odds", {"order": attack})["expected"]

    def play(self):
        while (view := self.ask("/view"))["result"] is None:
            if view["active_side"] != view["side"]:
                self.ask(f"/events?since={view['cursor']}&wait=30")
                continue
            turn = {"seq": view["seq"], "orders": self.choose(view), "end_turn": True}
            events = self.ask("/orders", turn)
            print(f"round {view['round']}: {len(turn['orders'])} orders, {len(events)} events")
        return view["result"]


def main(server):
    asked = {"scenario": "crossroads", "bots": {"blue": "greedy"}}
    made = json.loads(fetch(f"{server}/matches", os.environ.get("DEFILADE_KEY", ""), asked))
    red = Player(f"{server}/matches/{made['id']}", made["tokens"]["red"])
    result = red.play()
    print(f"winner: {result['winner']} ({result['reason']})")
    if sha256(bytes.fromhex(red.ask("")["seed"])).hexdigest() != made["seed_hash"]:
        sys.exit("the seed is not the one that the server promised")
    Path("match.dfr").write_bytes(fetch(f"{red.url}/replay", red.token))
    print("the seed is the one promised; check the dice with: defilade verify match.dfr")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000")
