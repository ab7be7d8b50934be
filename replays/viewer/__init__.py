"""The replay viewer: one HTML page that plays a battle in a browser, with no network."""

from defilade.replays.viewer.assembly import page

__all__ = ["page"]
