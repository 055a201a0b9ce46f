"""Each part of a draft belongs to the seat that put it there, whichever face it came by."""

from dataclasses import replace

import pytest

from affray import limits
from affray.campaign.commands import Choose, Make, Undo
from affray.campaign.draft_store import DraftStore
from affray.campaign.drafts import Drafts
from affray.campaign.parts import Draft
from affray.campaign.seats import GM_SEAT, ONLOOKER, Seat, Settings
from affray.errors import Forbidden, Illegal, Stale
from affray.table.views import views


class Table:
    def __init__(self, campaign, *characters, **settings):
        self.campaign, self.settings = campaign, Settings(**settings)
        self.seats = [Seat(f"s{n}", "player", f"P{n}", (name,)) for n, name in enumerate(characters)]
        self.drafts = Drafts(views(campaign, self.settings), self.seats)

    def submit(self, command, seat=GM_SEAT, retry=""):
        command = self.drafts.completed(command, seat, retry)
        entries = self.campaign.submit(command, seat, retry=retry)
        self.drafts.made(command, seat, retry)
        self.drafts.follow(views(self.campaign, self.settings), news=entries)
        return entries

    def form(self, seat, verb, **values):
        return self.drafts.put(Draft(seat, verb, values=values, shared=True)).form(0)

    @property
    def dice(self):
        (roll,) = self.campaign.waiting.values()
        return [sorted(hand.dice) for hand in roll.hands]


def value(form, key):
    return next(field["value"] for field in form["fields"] if field["key"] == key)


@pytest.fixture
def dawn(start):
    return Table(start("dawn"), "Wren", "Osric")


def test_the_gms_dice_stay_in_a_pool_whatever_its_player_sends(dawn):
    wren, _ = dawn.seats
    dawn.form(wren, "attack")
    dawn.drafts.rule(wren.id, {"against": "d12"})
    dawn.form(wren, "note", text="Looking away")
    dawn.submit(Make("note", {"text": "Looking away"}), wren)
    assert [(part["text"], part["by"]) for part in dawn.form(wren, "attack")["held"]] == [("d12", "GM")]
    dawn.submit(Make("attack", {"Against": ""}), wren)
    assert dawn.dice[1] == [8, 8, 8, 8, 8, 12]
    assert not dawn.form(wren, "test")["held"]
    dawn.submit(Undo(), wren)
    dawn.submit(Make("rename", {"who": "Wren", "to": "Wrenna"}), wren)
    assert dawn.form(wren, "attack")["held"], "it lasts until she rolls"
    dawn.submit(Make("attack", roll=True), wren)
    assert not dawn.form(wren, "attack")["held"]


def test_a_field_that_the_gm_fixes_is_no_longer_the_players(start):
    table = Table(start("donjons"), "Sergeant Maud")
    (maud,) = table.seats
    table.form(maud, "task", level=0)
    table.drafts.rule(maud.id, {"level": 4})
    assert "level" not in [field["key"] for field in table.form(maud, "task", level=0)["fields"]]
    assert table.submit(Make("task", {"level": 0}), maud)[0].command["values"]["level"] == 4


def test_a_helpers_die_is_the_helpers_to_add_and_to_take_back(dawn):
    wren, osric = dawn.seats
    assert dawn.form(wren, "attack", help=["Osric's Strength"])["asked"] == [
        {"who": "Osric", "declined": False}
    ]
    assert dawn.drafts.seen_by(osric)[0]["help"][0]["asked"] == ["Osric's Strength"]
    for typed in (["Osric's Strength"], "osric's str"):
        with pytest.raises(Forbidden):
            dawn.submit(Make("attack", {"HELP": typed}), wren)
    dawn.drafts.help(osric, wren.id, "help", "Osric's Agility")
    dawn.drafts.help(osric, wren.id, "help", "Osric's Strength")
    with pytest.raises(Forbidden):
        dawn.drafts.help(wren, wren.id, "help", "Osric's Strength", on=False)
    dawn.submit(Make("attack", {"help": []}), wren)
    assert dawn.dice[0] == [8, 8, 10, 10]


def test_a_move_that_is_sent_whole_may_name_a_friends_help(dawn):
    dawn.submit(Make("attack", {"help": ["Osric's Strength"]}), dawn.seats[0])
    assert dawn.dice[0] == [8, 8, 10, 10]


def test_a_character_whom_nobody_plays_helps_at_the_rollers_word(start):
    table = Table(start("dawn"), "Wren")
    table.submit(Make("attack", {"help": ["Osric's Strength"]}), table.seats[0])
    assert table.dice[0] == [8, 8, 10, 10]


def test_a_friend_helps_a_defence_before_its_player_has_looked(dawn):
    wren, osric = dawn.seats
    number = dawn.submit(Make("strike", {"target": "Wren"}))[0].number
    (seen,) = dawn.drafts.seen_by(osric)
    with pytest.raises(Forbidden):
        dawn.submit(Choose(number, ["Lore", "Osric's Strength"]), wren)
    dawn.drafts.help(osric, seen["seat"], "help", "Osric's Strength")
    form = dawn.drafts.put(Draft(wren, exchange=number, values={"picks": ["Lore"]})).form(0)
    dawn.submit(Choose(number, ["Lore"]), wren)
    assert dawn.dice[1] == sorted(form["roll"]["hands"][1]["dice"]) == [8, 10]


def test_a_change_keeps_what_still_fits_and_names_the_rest(dawn):
    form = dawn.form(GM_SEAT, "attack", who="Osric", traits=["Agility", "Lore"], dice="d6")
    assert (value(form, "traits"), value(form, "dice")) == (("Agility",), "d6")
    assert form["lost"] == ["Could not keep Traits: Lore."] and form["kept"] == {"traits": ["Agility"]}


def test_a_target_that_has_gone_is_never_swapped_in_silence(dawn):
    for name in ("Eel", "Eel king"):
        dawn.submit(Make("foe", {"name": name}))
    assert not dawn.form(GM_SEAT, "attack", target="Eel")["lost"]
    dawn.submit(Make("remove", {"who": "Eel"}))
    assert "Eel is taken to mean Eel king" in dawn.form(GM_SEAT, "attack", target="Eel")["lost"][0]
    dawn.submit(Make("remove", {"who": "Eel king"}))
    form = dawn.form(GM_SEAT, "attack", target="Eel")
    assert form["dropped"] == ["target"] and form["lost"][0].endswith(": Eel.")


def test_a_pick_with_a_masked_name_in_it_is_kept_and_stays_masked(dawn):
    wren, _ = dawn.seats
    dawn.submit(Make("hide", {"who": "The Drowned Sexton"}))
    for name in ("Soaked", "Bitten by The Drowned Sexton"):
        dawn.submit(Make("complicate", {"who": "Wren", "complication": name}))
    dawn.submit(Make("overrule", {"what": "opportunities", "to": "2"}))
    whole, begun = (dawn.form(wren, "opportunity", on=on) for on in ("Bitten by Hidden opponent", "Bitten"))
    assert value(whole, "on") == value(begun, "on") == "Bitten by Hidden opponent"
    assert not whole["lost"] and "Sexton" not in str([whole, begun])


def test_only_the_action_that_the_gm_approved_is_rolled_and_only_once(start):
    table = Table(start("dragons"), "Ysolde", approve=True)
    (ysolde,) = table.seats
    draft = Draft(ysolde, "assault", values={"dice": 2, "description": "Out of the sun"})
    assault = Make("assault", draft.values)
    table.drafts.put(draft, ready=True)
    with pytest.raises(Forbidden):
        table.submit(assault, ysolde)
    assert table.drafts.seen_by(GM_SEAT)[0]["says"] == "Out of the sun"
    table.drafts.put(replace(draft, values={"dice": 3}))
    with pytest.raises(Illegal):
        table.drafts.decide(ysolde.id, approve=True)
    table.drafts.put(draft, ready=True)
    table.drafts.decide(ysolde.id, approve=True)
    with pytest.raises(Forbidden):
        table.submit(Make("assault", {**draft.values, "dice": 3}), ysolde)
    assert table.submit(assault, ysolde, "tap") == table.submit(assault, ysolde, "tap")
    table.campaign.undo()
    table.drafts.follow(views(table.campaign, table.settings))
    with pytest.raises(Forbidden):
        table.submit(assault, ysolde)


@pytest.mark.parametrize(("shared", "private"), [(False, False), (False, True), (True, True)])
def test_only_the_gm_sees_a_draft_that_is_private_or_has_asked_for_no_help(dawn, shared, private):
    wren, osric = dawn.seats
    for seat in (wren, GM_SEAT):
        dawn.drafts.put(Draft(seat, "test", values={"who": "Wren"}, shared=shared, private=private))
    assert dawn.drafts.seen_by(osric) == dawn.drafts.seen_by(ONLOOKER) == []
    assert [seen["seat"] for seen in dawn.drafts.seen_by(wren)] == [wren.id]
    assert len(dawn.drafts.seen_by(GM_SEAT)) == 2
    with pytest.raises(Illegal):
        dawn.drafts.help(osric, wren.id, "help", "Osric's Strength")


@pytest.mark.parametrize("game", ["dawn", "dragons", "medievalien"])
def test_an_opponent_who_is_added_in_private_is_hidden(start, game):
    table = Table(start(game))
    table.submit(Make("foe", {"name": "Moth"}, private=True))
    assert table.campaign.position.state.characters["Moth"].hidden


def test_a_renamed_character_keeps_its_player(dawn):
    wren, osric = dawn.seats
    dawn.submit(Make("rename", {"who": "Osric", "to": "Oz"}))
    assert dawn.form(wren, "attack")["helpers"] == ["Oz"]
    dawn.drafts.help(osric, wren.id, "help", "Oz's Strength")


KNIGHTS = """game = "medievalien"
conflict = "showdown"
zones = [
    { name = "Yard" },
    { name = "Nave", tags = ["#Fog"] },
    { name = "Stair", tags = ["#Chokepoint"] },
]
season = ["#Winter"]
clues = 4
party = [
    { name = "Ash", attributes = { Vigor = 4 }, weapons = { Spear = [0, 1, 2] } },
    { name = "Birch", attributes = { Vigor = 4 } },
    { name = "Cedar", attributes = { Vigor = 3 } },
]
foes = [{ name = "Moth", lethality = 2, zone = "Yard" }]"""


@pytest.fixture
def knights(start):
    return Table(start(KNIGHTS), "Ash", "Birch", "Cedar")


def held(form):
    return {part["key"]: part["text"] for part in form["held"]}


def test_the_gms_tag_is_laid_over_those_that_the_rules_give_and_outlasts_a_free_move(knights):
    ash = knights.seats[0]
    knights.submit(Make("invoke", {"tag": "#Fog"}))
    knights.form(ash, "attack")
    knights.drafts.rule(ash.id, {"hinders": ["#Winter"]})
    knights.submit(Make("move", {"zone": "Nave"}), ash)
    assert held(knights.form(ash, "attack")) == {"hinders": "#Fog, #Winter"}
    knights.drafts.rule(ash.id, {"hinders": ["#Winter"]})
    assert knights.submit(Make("attack"), ash)[0].command["values"]["hinders"] == ["#Winter"]


def test_help_is_asked_for_and_answered_and_none_is_offered_where_the_rules_bar_it(knights):
    ash, birch, cedar = knights.seats
    knights.form(ash, "attack")
    knights.drafts.ask(ash, ash.id)
    assert [seen["help"][0]["asked"] for seat in (birch, cedar) for seen in knights.drafts.seen_by(seat)] == [
        ["Birch"],
        ["Cedar"],
    ]
    knights.drafts.help(birch, ash.id, "helpers", "Birch")
    knights.drafts.help(cedar, ash.id, "helpers", "Cedar", on=False)
    form = knights.form(ash, "attack")
    assert (held(form), form["asked"]) == ({"helpers": "Birch"}, [{"who": "Cedar", "declined": True}])
    assert not any(
        seen["help"][0]["asked"] for seat in (birch, cedar) for seen in knights.drafts.seen_by(seat)
    )

    form = knights.form(ash, "attack", zone="Stair")
    assert (form["problem"], form["helpers"], form["lost"]) == ("", [], ["Birch cannot help with this."])
    assert not knights.drafts.seen_by(cedar)[0]["help"]


def test_tending_is_an_action_like_any_other_roll(knights):
    ash, birch, _ = knights.seats
    knights.submit(Make("overrule", {"what": "Cedar fatigue Vigor", "to": "3"}))
    knights.form(ash, "tend")
    knights.drafts.help(birch, ash.id, "helpers", "Birch")
    knights.drafts.rule(ash.id, {"hinders": ["#Winter"]})
    values = knights.submit(Make("tend"), ash)[0].command["values"]
    assert (values["helpers"], values["hinders"]) == (["Birch"], ["#Winter"])


def test_later_help_cancels_an_approval_and_a_roll_is_of_the_pool_that_was_shown(start):
    table = Table(start(KNIGHTS), "Ash", "Birch", approve=True)
    ash, birch = table.seats
    draft = Draft(ash, "attack", shared=True)
    shown = table.drafts.put(draft, ready=True).form(0)["pool"]
    seen = table.drafts.seen_by(GM_SEAT)[0]["pool"]
    table.drafts.decide(ash.id, approve=True, pool=seen)
    table.drafts.help(birch, ash.id, "helpers", "Birch")
    assert table.drafts.look(draft).form(0)["stage"] == "asking"
    with pytest.raises(Forbidden):
        table.submit(Make("attack"), ash)
    with pytest.raises(Illegal, match="has changed"):
        table.drafts.decide(ash.id, approve=True, pool=seen)
    table.drafts.decide(ash.id, approve=True)
    with pytest.raises(Stale):
        table.drafts.completed(Make("attack"), ash, pool=shown)
    assert table.submit(Make("attack"), ash)[0].command["values"]["helpers"] == ["Birch"]


@pytest.mark.parametrize("rolled", [False, True])
def test_parts_outlive_a_restart_unless_they_were_rolled_meanwhile(knights, rolled):
    ash, birch, _ = knights.seats
    knights.form(ash, "attack")
    knights.drafts.rule(ash.id, {"hinders": ["#Winter"], "advantage": 2})
    knights.drafts.help(birch, ash.id, "helpers", "Birch")
    before, campaign = held(knights.form(ash, "attack")), knights.campaign
    DraftStore(campaign).keep(knights.drafts, campaign.revision)
    knights.submit(Make("attack", roll=rolled), ash)
    campaign.undo()
    knights.drafts = DraftStore(campaign).load(views(campaign, knights.settings), knights.seats)
    assert len(before) == 3 and held(knights.form(ash, "attack")) == ({} if rolled else before)


def test_words_for_another_move_are_dropped(knights):
    assert knights.form(knights.seats[0], "attack", question="Do I hold?")["dropped"] == ["question"]


def test_a_tag_takes_its_usual_name_at_once_and_can_be_named_later(knights):
    campaign = knights.campaign
    knights.submit(Make("attack", {"clue": True, "accepted": True}, roll=True, faces=["1 1 1 1 1 1 6"]))
    tags = [tag.name for tag in campaign.position.state.knight("Ash").tags]
    (prompt,) = views(campaign, knights.settings).own(ONLOOKER)["waiting"]
    assert (tags, campaign.position.state.clues, prompt["aside"]) == (["#StrainedVigor"], 5, True)
    campaign.do("pass")
    campaign.choose("#Limp", exchange=prompt["exchange"])
    assert [tag.name for tag in campaign.position.state.knight("Ash").tags] == ["#Limp"]
    assert campaign.position.state.clues == 5 and "Clue" in campaign.waiting[prompt["exchange"]].text


def test_questions_that_nobody_answers_never_fill_the_table(start):
    campaign = start("donjons")
    for _ in range(limits.OPEN_EXCHANGES + 2):
        campaign.submit(Make("quick", {"rating": 1}, roll=True, faces=["1"]))
    assert len(campaign.waiting) == limits.OPEN_EXCHANGES
