"""Keyed dice against their definition, written out with nothing but hashlib."""

from hashlib import blake2b

import pytest
from hooks import after_a_step

from defilade.rules.dice import Dice

SEED = 2**100 + 7


def number(subject, purpose, index):
    key = f"0:{len(subject)}:{subject}{len(purpose)}:{purpose}{index}".encode()
    return int.from_bytes(blake2b(key, key=SEED.to_bytes(16), digest_size=32).digest())


@pytest.mark.parametrize("purpose", ["damage", "météo"])
@pytest.mark.parametrize(
    "sides", [1, 6, 20, 2**31, 2**32 - 1, 2**32, 2**54 - 1, 2**54, 2**63, 10**30]
)
def test_a_die_shows_the_remainder_of_its_hash(purpose, sides):
    faces = []
    after_a_step(lambda w: faces.extend(w.roll("a", purpose, sides) for _ in range(12)), seed=SEED)
    assert faces == [number("a", purpose, index) % sides + 1 for index in range(12)]


def test_a_key_of_any_length_is_hashed_whole():
    purposes, faces = ["é" * (length % 2) + "x" * length for length in range(300)], []
    after_a_step(lambda w: faces.extend(w.roll("a", it, 10**6) for it in purposes), seed=SEED)
    assert faces == [number("a", it, 0) % 10**6 + 1 for it in purposes]


@pytest.mark.parametrize(
    ("count", "sides"), [(2, 6), (9, 10), (10, 10), (2, 2**16), (16, 10), (17, 100), (40, 12)]
)
def test_the_dice_of_an_expression_are_the_digits_of_a_hash_sixteen_at_a_time(count, sides):
    faces = []
    after_a_step(lambda w: faces.extend(w.roll_dice("a", "fall", Dice(count, sides))), seed=SEED)
    assert faces == [
        number("a", "fall", place // 16) // sides ** (place % 16) % sides + 1
        for place in range(count)
    ]


@pytest.mark.parametrize(
    ("roll", "cause"),
    [
        (lambda world: world.roll("a", (1, 1), 6), "are strings"),
        (lambda world: world.roll_dice(("a",), "luck", Dice(1, 6)), "are strings"),
        (lambda world: world.roll_dice("a", "luck", Dice(3, -2)), "number of sides"),
    ],
)
def test_a_roll_that_could_not_be_saved_is_refused(roll, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        after_a_step(roll)
