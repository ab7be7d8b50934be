"""Requests a second and p99 latency with 200 live matches, beside an empty route of the same app.

A real `defilade serve` runs on loopback, with every write synced to a folder under the working
one. Each match is ten a side, with one connection that sends its next request as soon as it has an
answer. A turn is two requests: the view, then an order for every unit with the end of the turn.
The orders are the random bot's, worked out beforehand so that the client costs little.
"""

import argparse
import asyncio
import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

from defilade import to_plain
from defilade.bots import RandomBot
from defilade.server import create_app

TARGET = 1 / 3
SLICE = 8  # requests on each connection before the next load has its turn


def request(method, path, token="", body=None):
    content = b"" if body is None else json.dumps(body).encode()
    head = f"{method} {path} HTTP/1.1\r\nhost: bench\r\nauthorization: Bearer {token}\r\n"
    return f"{head}content-length: {len(content)}\r\n\r\n".encode() + content


def script(match, made, turns):
    """A match's requests. The dice are keyed, so the server's match goes as this copy does."""
    bots, url, requests = {side: RandomBot(1) for side in match.sides}, made["id"], []
    while match.result is None and len(requests) < 2 * turns:
        side, seq = match.active_side, match.round - 1
        orders, token = bots[side].act(match.view(side)), made["tokens"][side]
        match.act(orders)
        if match.result is None:
            match.end_turn()
        body = {"seq": seq, "orders": to_plain(orders), "end_turn": True}
        requests.append(request("GET", f"/matches/{url}/view", token))
        requests.append(request("POST", f"/matches/{url}/orders", token, body))
    return requests


async def prepare(data, matches, turns):
    app = create_app(data)
    async with app.running():
        made = [await app.create_match("crossroads") for _ in range(matches)]
        return [script(await app.match(each["id"]), each, turns) for each in made]


@contextmanager
def serving(data):
    # -P keeps an uncompiled checkout in the working folder from standing in for the install.
    command = [sys.executable, "-Pm", "defilade", "serve", "--port", "0", "--data", data]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield urlsplit(re.search(r"http://\S+", server.stdout.readline())[0])
        finally:
            server.terminate()


async def converse(connection, requests, latencies):
    reader, writer = connection
    for each in requests:
        start = time.perf_counter()
        writer.write(each)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        latencies.append(time.perf_counter() - start)
        if not head.startswith(b"HTTP/1.1 200"):
            sys.exit(f"refused: {body.decode()}")
    writer.close()


async def load(address, scripts):
    """The seconds that some requests take in all, and each one's latency."""
    connections = [await asyncio.open_connection(address.hostname, address.port) for _ in scripts]
    latencies, start = [], time.perf_counter()
    pairs = zip(connections, scripts, strict=True)
    await asyncio.gather(*(converse(*pair, latencies) for pair in pairs))
    return time.perf_counter() - start, latencies


def measure(address, loads):
    """Each load's rate and p99 in ms. They take turns, so that a busy machine slows all alike."""
    seconds, latencies = dict.fromkeys(loads, 0), {name: [] for name in loads}
    for start in range(0, max(map(len, loads["play"])), SLICE):
        for name, scripts in loads.items():
            took, each = asyncio.run(load(address, [one[start : start + SLICE] for one in scripts]))
            seconds[name] += took
            latencies[name] += each
    return {
        name: (len(each) / seconds[name], 1000 * sorted(each)[len(each) * 99 // 100])
        for name, each in latencies.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="20 matches of 6 turns")
    matches, turns = (20, 6) if parser.parse_args().quick else (200, 24)
    # The usual temporary folder may be in memory, where a sync is free.
    with tempfile.TemporaryDirectory(dir=".") as data:
        scripts = asyncio.run(prepare(data, matches, turns))
        loads = {
            "empty route": [[request("GET", "/health")] * len(each) for each in scripts],
            "play": scripts,
            "views alone": [each[::2] * 2 for each in scripts],
        }
        with serving(data) as address:
            asyncio.run(load(address, [each[:1] for each in scripts]))  # brings them into memory
            figures = measure(address, loads)
    print(f"{matches} live matches, {sum(map(len, scripts))} requests a row")
    for name, (rate, p99) in figures.items():
        share = rate / figures["empty route"][0]
        aim = f"(aim {TARGET:.2f}: {'met' if share >= TARGET else 'MISSED'})"
        versus = "" if name == "empty route" else f"  {share:.2f} of the empty route {aim}"
        print(f"{name:12} {rate:6.0f} requests/s  p99 {p99:6.1f} ms{versus}")


if __name__ == "__main__":
    main()
