"""Compiled code remembers where each field lies. What it remembers must never go stale."""

from arrange import arranged

from defilade import Unit


def test_a_field_is_read_afresh_once_its_class_has_changed(monkeypatch):
    view = arranged("ab.A").view("red")
    assert [unit.id for unit in view.units] == ["a", "b"]
    with monkeypatch.context() as patch:
        patch.setattr(Unit, "hp", property(lambda unit: unit.id == "b"))
        assert [unit.id for unit in view.units] == ["b"]
    assert [unit.id for unit in view.units] == ["a", "b"]
