"""Secrets, and who may make a match."""

import secrets
from hashlib import sha256
from hmac import compare_digest
from ipaddress import IPv6Address, ip_address
from urllib.parse import urlsplit

from defilade.server.refusals import Refusal


def new_token() -> str:
    """A secret of 192 bits."""
    return secrets.token_urlsafe(24)


def hashed(token: str) -> bytes:
    """A token as it is stored. It is too long to guess, so it needs no salt or slow hash."""
    return sha256(token.encode(errors="replace")).digest()


def seed_hash(seed: bytes) -> str:
    """What the server commits to before the first roll."""
    return sha256(seed).hexdigest()


def is_loopback(host: str) -> bool:
    """Whether a name or an address is loopback."""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    mapped = address.ipv4_mapped if isinstance(address, IPv6Address) else None
    return (mapped or address).is_loopback


def _is_outside(peer: str) -> bool:
    try:
        ip_address(peer)
    except ValueError:  # a client in this process, or on a Unix socket
        return False
    return not is_loopback(peer)


def _is_foreign(origin: str) -> bool:
    try:
        return not is_loopback(urlsplit(origin).hostname or "")
    except ValueError:
        return True


class AccessPolicy:
    """Decides who may make matches: whoever has the key, or with no key this machine."""

    def __init__(self, key: str | None) -> None:
        if key is not None and not (key and all("!" <= char <= "~" for char in key)):
            raise ValueError("a key is one or more printable ASCII characters, with no spaces")
        self._key = None if key is None else hashed(key)

    def is_key(self, token: str) -> bool:
        """Whether a bearer token is the server's key."""
        return self._key is not None and compare_digest(hashed(token), self._key)

    def admit_scraper(self, token: str, peer: str) -> None:
        """Refuse metrics to other machines without the key: they count steps that fog hides."""
        if _is_outside(peer) and not self.is_key(token):
            raise Refusal("bad_key")

    def admit(self, token: str, peer: str, origin: str | None) -> None:
        """Refuse a client that may not make a match."""
        if self._key is not None:
            if not self.is_key(token):
                raise Refusal("bad_key")
        # Any web page can have a browser on this machine post to loopback.
        elif _is_outside(peer) or (origin is not None and _is_foreign(origin)):
            raise Refusal("key_needed")
