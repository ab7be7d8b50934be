import io

import pytest
from arrange import arranged

from defilade import (
    Attack,
    Component,
    Event,
    Extension,
    Match,
    Move,
    System,
    build_scenario,
    replays,
)
from defilade.replays.analysis.attacks.explanation import explain
from viewer.browsing import at_step, expect, middle, placed


def ground(tab):
    return tab.eval_on_selector("#ground", "canvas => canvas.toDataURL()")


@pytest.mark.parametrize("name", ["crossroads", "island"])
def test_counters_stand_where_the_match_had_them_forwards_and_backwards(show, played, name):
    replay = played(name)
    tab = show(replay)
    for step in (0, len(replay), 3, len(replay) // 2, 1):
        tab.fill("#scrub", str(step))
        assert placed(tab) == {it.id: it.at for it in replay.seek(step).units if it.at}


def test_keys_and_buttons_step_through_the_battle(show, skirmish):
    tab = show(skirmish)
    keys = [("ArrowLeft", 0), ("ArrowRight", 1), ("PageDown", 3), ("PageDown", 5), ("PageUp", 3)]
    for key, step in [*keys, ("End", 6), ("ArrowRight", 6), ("Home", 0), ("a", 3)]:
        tab.keyboard.press(key)
        at_step(tab, step)
    for button, step in [
        ("Step forward", 4),
        ("Last step", 6),
        ("Step back", 5),
        ("First step", 0),
    ]:
        tab.get_by_label(button, exact=True).click()
        at_step(tab, step)


def test_it_plays_pauses_and_stops_at_the_end(show, skirmish):
    tab = show(skirmish)
    tab.clock.install(time=0)
    tab.clock.pause_at(1000)
    tab.get_by_label("First step").click()  # Space must not press the focused button as well
    tab.keyboard.press("Space")
    tab.clock.run_for(1400)
    tab.keyboard.press("Space")
    tab.clock.run_for(5000)
    at_step(tab, 2)
    tab.select_option("#speed", "10")
    tab.get_by_label("Play", exact=True).click()
    tab.clock.run_for(1000)
    at_step(tab, 6)
    expect(tab.locator("#play")).to_have_attribute("aria-pressed", "false")
    tab.clock.resume()


def test_a_turn_shows_its_moves_fire_blasts_and_harm(show, skirmish):
    tab = show(skirmish, "#step=3")
    marks = {"move": 1, "attack.hit": 2, "blast": 1, "shield.face": 1}
    assert {kind: tab.locator(f"#board .{kind}").count() for kind in marks} == marks
    expect(tab.locator("#board .harm")).to_have_text("−5")
    expect(tab.locator('[data-unit="a"] .facing')).to_have_attribute("transform", "rotate(90)")
    tab.keyboard.press("ArrowRight")
    expect(tab.locator("#board .attack")).to_have_count(0)


def test_clicking_a_line_of_fire_gives_its_explanation(show, skirmish):
    tab = show(skirmish, "#step=3")
    (ax, ay), (bx, _) = middle(tab, "a"), middle(tab, "A")
    tab.mouse.click((ax + bx) / 2, ay)
    shown = tab.locator("#inspector .summary, #why dd").all_text_contents()
    lines = explain(skirmish, 3, "a").lines
    assert len(shown) == len(lines) > 4
    assert all(text and line.endswith(text) for text, line in zip(shown, lines, strict=True))
    expect(tab.locator("#why dt").first).to_have_text("line")
    expect(tab.locator(".die").first).to_have_text("17d20, needs 10")


def test_attacks_past_the_limit_name_the_command_that_explains_them(show, skirmish, monkeypatch):
    monkeypatch.setattr("defilade.replays.viewer.tracks.EXPLAINING", 7)  # 2 attacks, 4 units
    tab = show(skirmish, "#step=3&attack=3.0")
    expect(tab.locator("#inspector code")).to_have_text("defilade explain FILE --step 3")
    expect(tab.locator(".die").first).to_have_text("17d20, needs 10")
    monkeypatch.setattr("defilade.replays.viewer.tracks.EXPLAINING", 8)
    expect(show(skirmish, "#step=3&attack=3.0").locator("#why")).to_contain_text("odds")


def test_house_rules_are_shown_without_their_code(show, recorded):
    class Morale(Component, frozen=True):
        nerve: int

    class Rallied(Event, frozen=True):
        unit: str
        path: int  # a name that built-in events use for something else

    class Rally(System):
        name, after = "rally", "movement"

        def run(self, world):
            world.set("a", Morale(7))
            world.emit(Rallied("a", 3))

    house = Extension("morale", 1, components=[Morale], events=[Rallied], systems=[Rally])
    match = arranged("a..A", extensions=[house])
    tab = show(recorded(match, lambda match: match.act([Move("a", (1, 0))])), "#step=1&unit=a")
    expect(tab.locator('[data-component="Morale"]')).to_have_text("nerve 7")
    expect(tab.locator("#log")).to_contain_text("rallied")
    expect(tab.locator("#notice")).to_contain_text("morale")


def test_clicking_a_unit_or_a_wall_gives_its_components_at_each_step(show, skirmish):
    tab = show(skirmish)
    whole, (ax, _), (bx, by) = ground(tab), middle(tab, "A"), middle(tab, "b")
    tab.mouse.click(*middle(tab, "A"))
    expect(tab.locator('[data-component="Health"]')).to_have_text("hp 100")
    tab.keyboard.press("End")
    expect(tab.locator('[data-component="Health"]')).to_have_text("hp 95")
    tab.mouse.click((ax + bx) / 2, by)
    expect(tab.locator("#inspector h3")).to_contain_text("ruin at 3, 3")
    expect(tab.locator('[data-component="CoverObject"]')).to_contain_text("kind ruin")
    assert ground(tab) != whole
    tab.keyboard.press("Home")
    expect(tab.locator("#inspector h3")).to_contain_text("house at 3, 3")
    assert ground(tab) == whole


def test_odd_rows_of_hexes_are_shifted_right_and_can_be_clicked(show, recorded):
    match = arranged("a.b. c... ...A", grid="hex", heights="0000 0030 0000")
    tab = show(recorded(match, lambda match: None))
    (ax, ay), (bx, _), (cx, cy) = (middle(tab, unit) for unit in "abc")
    cell = (bx - ax) / 2
    assert (cx - ax, cy - ay) == pytest.approx((cell / 2, cell * 3**0.5 / 2), abs=0.5)
    tab.mouse.click(cx + 1.6 * cell, cy)
    expect(tab.locator("#inspector h3")).to_contain_text("at 2, 1")
    expect(tab.locator('[data-component="Cell"]')).to_have_text("height 3")


def test_a_side_view_shows_only_what_the_side_knew(show, skirmish):
    tab = show(skirmish, "#step=5&unit=Lurker")
    assert set(placed(tab)) == {"a", "b", "A", "Lurker"}
    tab.locator("#viewpoints").get_by_role("button", name="red").click()
    assert placed(tab) == {"a": (1, 0), "b": (0, 3)}
    assert placed(tab, "ghost") == {"A": skirmish.seek(5).view("red").last_known[0].at}
    expect(tab.locator("#inspector")).to_contain_text("Nothing is known")
    tab.keyboard.press("Shift+A")
    expect(tab.locator("#inspector .summary")).to_contain_text("b attacks")
    expect(tab.locator("#why")).not_to_contain_text("odds")
    assert "Lur" not in tab.locator("#left, #map, #right").evaluate_all(
        "all => all.map(it => it.innerHTML).join()"
    )


def test_a_fogged_replay_offers_only_its_side(show, skirmish, fogged):
    tab = show(fogged(skirmish, "red"), "#step=99&side=blue")
    expect(tab.locator("#viewpoints button")).to_have_text(["red"])
    expect(tab.locator("#notice")).to_contain_text("Fogged")
    assert (set(placed(tab)), set(placed(tab, "ghost"))) == ({"a", "b"}, {"A"})


def test_the_link_brings_back_the_step_the_side_and_the_open_attack(show, skirmish):
    tab = show(skirmish)
    for key in "vaa":
        tab.keyboard.press(key)
    address, opened = tab.get_attribute("#link", "href"), tab.inner_text("#inspector")
    tab.wait_for_url(lambda url: url.endswith(address))
    tab = show(skirmish, address)
    at_step(tab, 3)
    expect(tab.locator('#viewpoints [aria-pressed="true"]')).to_have_text("red")
    assert tab.inner_text("#inspector") == opened
    assert "b attacks" in opened
    tab.evaluate("location.hash = 'step=1'")
    at_step(tab, 1)
    tab.evaluate("location.hash = 'step=x&side=%&attack=9.z&cell=500,-1'")
    at_step(tab, 0)


def test_names_stay_text(show, recorded):
    title, red = "</title></script><img src=x onerror=alert(1)> $style", "<b>red</b>"
    unit, weapon, kind = '"><img src=y>', "</script><!--", "<img src=z>"
    scenario = build_scenario(
        {
            "name": title,
            "map": {"rows": "..x", "legend": {"x": kind}},
            "terrain": {kind: {"hard": True}},
            "weapons": {weapon: {"damage": 1, "range": 5}},
            "units": [
                {"id": unit, "side": red, "at": [0, 0], "weapons": [weapon]},
                {"id": "__proto__", "side": "constructor", "at": [1, 0]},
            ],
        }
    )
    tab = show(recorded(Match(scenario), lambda match: match.act([Attack(unit, "__proto__")])))
    tab.keyboard.press("a")
    assert (tab.title(), tab.text_content("h1")) == (title, title)
    assert set(placed(tab)) == {unit, "__proto__"}
    for place, name in [("#viewpoints", red), ("#key", kind), ("#log", weapon), ("#why", unit)]:
        expect(tab.locator(place)).to_contain_text(name)
    assert (tab.locator("img, #viewpoints b").count(), tab.locator("script").count()) == (0, 2)


def test_sixteen_sides_differ_without_their_colours(show, recorded):
    units = [{"id": f"u{n}", "side": f"s{n}", "at": [n, 0]} for n in range(16)]
    match = Match(build_scenario({"map": {"rows": "." * 16}, "units": units}))
    shapes = show(recorded(match, lambda match: None)).eval_on_selector_all(
        "#board .unit",
        "all => all.map(it => [...it.querySelectorAll('.body, .inlay')]"
        ".map(part => part.getAttribute('d')).join())",
    )
    assert len(set(shapes)) == 16


def test_a_big_map_opens_whole_and_the_roster_finds_a_unit_on_it(show, recorded):
    units = [{"id": "r", "side": "red", "at": [0, 0]}, {"id": "b", "side": "blue", "at": [599, 9]}]
    match = Match(build_scenario({"map": {"rows": "\n".join(["." * 600] * 600)}, "units": units}))
    tab = show(recorded(match, lambda match: None))
    assert set(placed(tab)) == {"r", "b"}
    tab.locator("#forces").get_by_label("b: 10 of 10 hp").click()
    expect(tab.locator("#board .unit")).to_have_count(1)
    x, y = middle(tab, "b")
    tab.mouse.move(x - 100, y)
    tab.mouse.down()
    tab.mouse.move(x - 60, y + 30)
    tab.mouse.up()
    tab.evaluate("new Promise(requestAnimationFrame)")
    assert middle(tab, "b") == pytest.approx((x + 40, y + 30), abs=1)
    expect(tab.locator('[data-component="Position"]')).to_have_text("at 599, 9")
    tab.keyboard.press("0")
    expect(tab.locator("#board .unit")).to_have_count(2)


def test_a_cut_recording_says_so(show):
    match, file = arranged("a.A"), io.BytesIO()
    with replays.record(match, file):
        match.end_turn()
    tab = show(replays.load(file.getvalue()[:-3]), "#step=1")
    expect(tab.locator("#notice")).to_contain_text("Incomplete")
    expect(tab.locator("#status")).to_contain_text("blue to play")


def test_a_big_battle_has_every_casualty_on_the_timeline_and_every_unit_in_the_roster(
    show, recorded
):
    units = [
        {"id": f"{side[0]}{n}", "side": side, "at": [n, row], "hp": 1, "weapons": ["gun"]}
        for row, side in enumerate(["red", "blue"])
        for n in range(120)
    ]
    data = {"map": {"rows": "\n".join(["." * 120] * 2)}, "units": units, "ruleset": "elevation"}
    match = Match(build_scenario(data | {"weapons": {"gun": {"damage": 9, "range": 9}}}))

    def script(match):
        match.load_dice(to_hit=[20] * 60)
        match.act([Attack(f"r{n}", f"b{n}") for n in range(40)])
        match.end_turn()
        match.act([Attack(f"b{n}", f"r{n}") for n in range(50, 70)])
        for _ in range(20):
            match.end_turn()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("defilade.replays.viewer.tracks.EXPLAINING", 0)
        tab = show(recorded(match, script))
    tab.evaluate("document.getElementById('timeline').style.flex = '0 0 50px'")
    tab.wait_for_function("() => document.getElementById('chart').width == 50")
    red, blue = tab.evaluate(
        """() => {
            const pen = document.getElementById("chart").getContext("2d");
            const pixels = [...new Uint32Array(pen.getImageData(0, 13, 50, 27).data.buffer)];
            const count = (colour) => pixels.filter((it) => it == colour).length;
            return [0xff0a50c8, 0xffa86800].map(count);
        }"""
    )
    assert blue / red == pytest.approx(40 / 20, rel=0.15)
    tab.get_by_role("button", name="and 80 more").first.click()
    tab.get_by_label("r119: 1 of 1 hp").click()
    expect(tab.locator("#inspector h3")).to_contain_text("r119")
