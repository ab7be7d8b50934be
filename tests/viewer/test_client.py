import json

from defilade import replays
from viewer.browsing import choose, expect, middle, placed, says, settled, spot, stands
from viewer.hosting import FIELD, Hosted
from viewer.house import DRILL


def test_the_lobby_starts_a_match_against_a_bot_that_answers_and_lists_it_after(tabs, server):
    tab = tabs()
    tab.goto(f"{server}/play")
    tab.get_by_role("button", name="The warehouse").click()
    tab.locator("#players select").nth(1).select_option("Bot: random")
    tab.get_by_role("button", name="Start the match").click()
    says(tab, "#status", "Round 1 of")
    tab.get_by_role("button", name="End turn").click()
    says(tab, "#status", "Round 2 of")
    says(tab, "#status", "Your turn")
    tab.get_by_role("link", name="Defilade").click()
    tab.get_by_role("link", name="The warehouse, as").click()
    says(tab, "#status", "Round 2 of")


def test_a_friend_joins_an_uploaded_scenario_by_a_link_and_no_token_is_in_an_address(tabs, server):
    host, friend, asked = tabs(), tabs(), []
    for tab in (host, friend):
        tab.on("request", lambda it: asked.append(f"{it.url} {it.headers.get('referer')}"))
    host.goto(f"{server}/play")
    units = [{"id": side, "side": side, "at": [x, 0]} for x, side in enumerate(["us", "them"])]
    own = {"map": {"rows": "...", "legend": {".": "open"}}, "units": units}
    for content, where, text in [("{", "#trouble", "Line 1"), (own, "#players", "them")]:
        sent = (content if content == "{" else json.dumps(content)).encode()
        file = {"name": "ours.json", "mimeType": "application/json", "buffer": sent}
        settled(host).set_input_files("#upload", file)
        says(host, where, text)
    host.locator('select[data-side="them"]').select_option("friend")
    host.get_by_role("button", name="Start the match").click()
    link = host.get_by_label("The link for them").input_value()
    friend.goto(link)
    says(friend, "#status", "us to play")
    host.get_by_role("button", name="Done").click()
    host.keyboard.press("e")
    says(friend, "#status", "Your turn")
    token = link.partition("token=")[2]
    assert len(token) > 20
    assert not any(token in address for address in [*asked, host.url, friend.url])


def test_the_odds_are_shown_from_here_and_from_a_cell_and_the_attack_is_made_from_there(sit):
    match, tab = sit("a.....A ....... .......", heights="0000000 0100000 0000000", rounds=5,
                     ruleset="elevation", units={"a": {"skill": 3}, "A": {"hp": 5}})  # fmt: skip
    choose(tab, "a")
    says(tab, "#board .chance", "70%")  # 10 - 3 = 7 or more on a d20
    tab.mouse.move(*spot(tab, (1, 1)))
    says(tab, "#prospects", "A 75%")  # and +1 for a level of height
    choose(tab, (1, 1))
    tab.mouse.move(*middle(tab, "A"))
    says(tab, "#odds", "75%to hit3/475%to kill")
    says(tab, "#why", "6 or more on a d20")
    says(tab, "#why", "skill +3, elevation +1")
    says(tab, ".manners", "SwordThe target is out of range.")
    assert match.ask("red", "view")["seq"] == 0
    choose(tab, "A")
    says(tab, "#confirm", "Move and attack A")
    choose(tab, "A")
    says(tab, "#log", "a attacks A with gun")
    assert [event["need"] for event in match.told("attacked")] == [6]
    stands(tab, "a", (1, 1))


def test_a_refusal_says_why_and_changes_nothing(sit):
    match, tab = sit()
    choose(tab, "a", (3, 2))
    says(tab, "#advice", "The cell is impassable.")
    choose(tab, (9, 1))
    says(tab, "#advice", "cannot get there")
    assert match.ask("red", "view")["seq"] == 0


def test_a_turn_is_played_by_the_keyboard_alone(sit):
    match, tab = sit()
    tab.keyboard.press("n")
    says(tab, "#advice", "Choose a lit cell")
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        tab.keyboard.press(key)
    says(tab, "#confirm", "Move to 1, 1")
    tab.keyboard.press("t")
    says(tab, "#confirm", "Move and attack A")
    tab.keyboard.press("Escape")
    says(tab, "#confirm", "Move to 1, 1")
    tab.keyboard.press("Space")
    stands(tab, "a", (1, 1))
    says(tab, "#advice", "Choose an enemy")
    tab.keyboard.press("e")
    says(tab, "#status", "blue to play")
    assert not match.told("attacked")


def test_a_turn_is_played_by_touch_with_all_that_it_needs_on_the_screen(sit):
    _, tab = sit(phone=True)
    tab.touchscreen.tap(*middle(tab, "a"))
    says(tab, "#advice", "Choose a lit cell")
    tab.touchscreen.tap(*middle(tab, "A"))
    for part in ("#odds", "#confirm", "#end"):
        expect(tab.locator(part)).to_be_in_viewport(ratio=1)
    tab.locator("#confirm").tap()
    says(tab, "#log", "a attacks A")


def test_stances_charges_called_shots_and_fire_at_a_cell_can_be_ordered(sit):
    match, tab = sit("a...A... b....... c.......")
    choose(tab, "a", "A")
    tab.get_by_role("button", name="Charge with sword").click()
    tab.get_by_label("Aim for").select_option("the head")
    says(tab, "#why", "called shot −4")
    tab.get_by_role("button", name="Charge A").click()
    stands(tab, "a", (3, 0))
    choose(tab, "b")
    tab.get_by_role("button", name="Face s", exact=True).click()
    says(tab, "#log", "b faces s")
    tab.get_by_role("button", name="Attack a cell").click()
    choose(tab, (6, 2))
    tab.get_by_role("button", name="Attack 6, 2").click()
    says(tab, "#log", "b attacks (6, 2)")
    choose(tab, "c", (2, 2))
    says(tab, "#inspector", "Move, and then")
    tab.get_by_role("button", name="Go to ground").click()
    says(tab, "#log", "c goes to ground")
    stands(tab, "c", (2, 2))
    assert match.told("attacked")[0]["modifiers"]["called_shot"] == -4


def test_a_volley_is_one_step_and_an_order_can_be_taken_out_of_it(sit):
    match, tab = sit()
    tab.get_by_label("Volley").check()
    for count, things in enumerate([("a", "A"), ("b", (1, 2)), ("a", (1, 0))], 1):
        choose(tab, *things)
        tab.locator("#confirm").click()
        says(tab, "#volley", f"Give {count} order")
    tab.get_by_role("button", name="a: move").click()
    tab.get_by_role("button", name="Give 2 orders").click()
    says(tab, "#log", "a attacks A")
    assert match.ask("red", "view")["seq"] == 1
    assert placed(tab) == {"a": (0, 0), "b": (1, 2), "A": (10, 0)}


def test_a_house_rules_orders_are_offered_or_written_and_its_words_stay_text(sit):
    _, tab = sit()
    choose(tab, "a")
    tab.get_by_role("button", name="Salute").click()
    says(tab, "#log", "a salutes smartly")
    tab.get_by_role("button", name="Beckon b").click()
    says(tab, "#log", "a salutes smartly" * 2)
    tab.get_by_role("button", name="Write an order").click()
    tab.locator('select[name="type"]').select_option("hoist")
    for height, where, text in [(12, "#dialog", "<b>nine</b>"), (7, "#log", "")]:
        tab.get_by_label("Height").fill(str(height))
        tab.get_by_role("button", name="Give the order").click()
        says(tab, where, text)
    says(tab, "#inspector", "Bannerheight 7")
    says(tab, '#board [data-unit="a"] .sign', "⚑7")
    tab.get_by_role("button", name="Write an order").click()
    tab.locator('select[name="type"]').select_option("move")
    tab.get_by_label("Path").fill("0, 1; 1, 1; 1, 0")
    tab.keyboard.press("Enter")
    stands(tab, "a", (1, 0))


def test_the_enemys_turn_unfolds_a_cell_at_a_time_and_its_marks_outlive_a_reload(sit):
    match, tab = sit(motion="no-preference")
    tab.keyboard.press("e")
    says(tab, "#advice", "Waiting for blue")
    tab.evaluate(
        """() => {
            window.trail = new Set();
            const world = document.getElementById("world");
            const cell = () => world.querySelector("[data-unit=A]").parentNode.dataset.at;
            new MutationObserver(() => trail.add(cell())).observe(world, { childList: true });
        }"""
    )
    move = {"type": "move", "unit": "A", "path": [[9, 0], [8, 0], [7, 0]]}
    match.order("blue", move, {"type": "attack", "unit": "A", "target": "a"}, end_turn=True)
    says(tab, "#advice", "Choose one of your units")
    assert tab.evaluate("[...trail]")[-3:] == ["9,0", "8,0", "7,0"]
    before = tab.locator("#board .attack .line").get_attribute("d"), tab.inner_text("#log")
    tab.reload()
    settled(tab)
    assert (
        tab.locator("#board .attack .line").get_attribute("d"),
        tab.inner_text("#log"),
    ) == before


def test_an_order_whose_answer_is_lost_is_carried_out_once_when_the_line_is_back(sit):
    match, tab = sit()
    # Set early, so that on a busy machine it is in place before the order goes.
    tab.route("**/orders", lambda route: (route.fetch(), route.abort()))
    choose(tab, "a", "A")
    says(tab, "#confirm", "Attack A")
    tab.keyboard.press("Space")
    expect(tab.locator("#offline")).to_be_visible()
    tab.unroute_all(behavior="wait")
    says(tab, "#log", "a attacks A")
    expect(tab.locator("#offline")).to_be_hidden()
    assert len(match.told("attacked")) == tab.inner_text("#log").count("attacks") == 1


def test_at_the_end_the_replay_opens_and_can_be_saved(sit):
    match, tab = sit()
    match.ask("blue", "resign", {})
    says(tab, "#dialog", "Victory")
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Save the replay").click()
    assert replays.load(download.value.path(), [DRILL]).seek(1).result.winner == "red"
    with tab.expect_popup() as popup:
        tab.get_by_role("button", name="Watch the replay").click()
    says(popup.value, "#link", "Step 0 of 1")
    assert placed(popup.value) == {"a": (0, 0), "b": (0, 2), "A": (10, 0)}


def test_resigning_asks_first_and_names_stay_text(sit):
    name = "<img src=x onerror=alert(1)>"
    units = {"a": {"id": name, "weapons": [name]}, "A": {"side": name}}
    _, tab = sit(units=units, weapons={name: {"damage": 1, "range": 30}}, sides=["red", name])
    choose(tab, (0, 0), "A")
    says(tab, ".manners", name)
    tab.locator("#resign").click()
    tab.locator("#dialog").get_by_role("button", name="Resign").click()
    says(tab, "#dialog", f"Defeat{name} wins")
    expect(tab.locator("img")).to_have_count(0)


def test_a_link_that_opens_no_seat_says_so(tabs, server):
    tab, match = tabs(), Hosted(server, FIELD)
    tab.goto(f"{server}/play#match={match.id}&side=red")
    says(tab, "#notice", "no seat in that match")
    tab.goto(f"{match.link()}x")
    says(tab, "#notice", "token")
    expect(tab.locator("#start")).to_be_visible()
