"""One entity's rolls for one purpose are counted, so that no two in a turn are the same roll."""

from arrange import arranged

import defilade as d


class Rolled(d.Event, frozen=True):
    unit: str
    faces: tuple[int, ...]


class Roll(d.System):
    name, after = "roll", "stance"

    def run(self, world):
        world.emit(Rolled("a", tuple(world.roll("a", "luck", 10**9) for _ in range(3))))


def test_rolls_differ_within_a_step_between_steps_and_after_a_restore():
    rules = [d.Extension("luck", 1, events=[Rolled], systems=[Roll])]
    match, faces = arranged("a.A", extensions=rules), []
    for _ in range(3):
        faces += match.act(d.Face("a", "n"))[-1].faces
        match = d.Match.restore(match.snapshot(), rules)
    assert len(set(faces)) == 9
