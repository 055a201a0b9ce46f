"""Two tables that differ only in a secret send a player the same bytes, but for what docs/table.md lists.

Play is drawn from a seed. TWIN_SEEDS="1 2 3" tries others.
"""

import os
import random
import re
from dataclasses import dataclass

import pytest

from tests.support import ROOT
from tests.web.server import Server, upload
from tests.web.twins import Twins

SEEDS = os.environ.get("TWIN_SEEDS", "101 102").split()
STEPS = 8
GUESSES = ("Moth", "Imago", "Wolf, Moth", "Moth hunter", "I fear the Imago", "moth", "Mot", "Nobody")
EARS = []
"""Other faces to hold to the same rule: see `Twins`."""


@dataclass(frozen=True)
class Cast:
    """`scenario` has a place for more keys of the Wolf's. `lurker` is the move that adds somebody off stage."""

    scenario: str
    wolves: tuple[str, ...]
    lurker: tuple[str, dict]
    aside: dict | None


GAMES = {
    "dawn": Cast(
        """conflict = "fight"
        party = [{ name = "Ash", pool = "d10 d8", distinctions = ["Imago slayer"] }, { name = "Birch", pool = "2d8" }]
        foes = [{ WOLF }]""",
        ('pool = "2d6"', 'pool = "d8 d6 d4", cp = 1'),
        ("foe", {"dice": "3d12"}),
        {"dice": "2d6"},
    ),
    "dragons": Cast(
        """conflict = "physical"
        party = [
            { name = "Ash", spheres = { Soma = 20 }, sources = ["Imago bane"] },
            { name = "Birch", spheres = { Soma = 9 } },
        ]
        foes = [{ WOLF }]""",
        (
            "spheres = { Soma = 16 }",
            'spheres = { Soma = 17, Sophia = 3 }, defeat = "Exile", sources = ["Howl"]',
        ),
        ("foe", {"sphere": 70, "arete": 9}),
        {"dice": 2, "technique": 40, "difficulty": 50},
    ),
    "donjons": Cast(
        """conflict = "tasks"
        tasks = [{ who = "Ash", attribute = "Thews", level = 1 }, { who = "Birch", attribute = "Thews", level = 1 },
                 { who = "Ash", attribute = "Thews", level = 2 }, { who = "Ash", attribute = "Thews", level = 0 }]
        party = [
            { name = "Ash", attributes = { Thews = 4 }, advantages = ["Imago slayer"] },
            { name = "Birch", attributes = { Thews = 3 } },
        ]""",
        (),
        ("join", {"npc": True, "attributes": {"Guile": 17}}),
        {"rating": 3},
    ),
    "medievalien": Cast(
        """conflict = "showdown"
        party = [
            { name = "Ash", attributes = { Vigor = 4 }, weapons = { "Imago spear" = [0, 1] } },
            { name = "Birch", attributes = { Vigor = 4 } },
        ]
        foes = [{ WOLF }]""",
        ("lethality = 2", 'lethality = 2, archetype = "Stalker"'),
        ("xeno", {"lethality": 6}),
        {"rating": 3},
    ),
    "skirmish": Cast(
        """conflict = true
        party = [{ name = "Ash", hp = 6 }, { name = "Birch", hp = 3 }]
        foes = [{ WOLF }]""",
        ("hp = 7, armour = 11", "hp = 9, armour = 12, bonus = 3"),
        ("foe", {"hp": 90}),
        None,
    ),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data"), "--plugin", str(ROOT / "examples" / "games")) as running:
        yield running


def move(verb, private=False, **values):
    return {"type": "move", "verb": verb, "values": values, "private": private}


def begin(twins, game, wolves):
    for side, wolf in zip(twins.sides, wolves, strict=True):
        text = f'game = "{game}"\n' + GAMES[game].scenario.replace("WOLF", wolf)
        side.gm.post("/table/files", {"files": [upload("s.toml", text.encode())]})
        for player, character in (("Ana", "Ash"), ("Ben", "Birch")):
            side.gm.call("PUT", f"/table/seats/{side.ids[player]}", {"characters": [character]})


def tap(luck, field):
    """A value for a field of a form: mostly one that is offered, and otherwise a guess at a secret."""
    options, guess = [option["value"] for option in field["options"]], luck.choice(GUESSES)
    if field["kind"] in ("one", "some"):
        pick = luck.choice(options) if options and luck.random() < 0.7 else guess
        return pick if field["kind"] == "one" else [pick]
    return {"number": luck.randint(1, 3), "flag": True, "ratings": {guess: 4}}.get(field["kind"], guess)


def ana_tries(twins, luck, verb, *, send):
    _, form = twins.asks("ana", "PUT", "/table/draft", {"verb": verb})
    fields = [field for field in form.get("fields", ()) if field["kind"] != "basis"]
    chosen = [f for f in fields if (f["required"] and not f["value"]) or luck.random() < 2 / len(fields)]
    values = {field["key"]: tap(luck, field) for field in chosen}
    twins.asks("ana", "PUT", "/table/draft", {"verb": verb, "values": values, "shared": True})
    if send:
        twins.asks("ana", "POST", "/table/commands", {"type": "move", "verb": verb, "values": values})


def ana_guesses(twins, luck):
    guess, revision = luck.choice(GUESSES), twins.sides[0].screen.view["revision"]
    twins.asks("ana", "POST", "/table/commands", move(guess))
    twins.asks("ana", "POST", "/table/commands", move("edit", who=guess))
    twins.asks("ana", "PUT", "/table/draft", {"verb": "join", "values": {"name": guess}, "look": True})
    twins.asks("ana", "PUT", "/table/draft", {"verb": "rename", "values": {"to": guess}, "look": True})
    twins.asks("invitation", "POST", "/claims", {"character": guess + "s"})
    twins.asks(
        "ana", "POST", "/table/commands", {"type": "choose", "exchange": revision, "picks": [guess] * 9}
    )


def gm_plays_on(twins, luck):
    """Answer what is waiting, with the same dice at both tables, or else make the usual move. Gives the replies."""
    public = {prompt["exchange"] for prompt in twins.sides[0].screen.view["waiting"]}
    dice, replies = luck.random(), []
    for side in twins.sides:
        view = side.gm.view
        prompt = next((each for each in view["waiting"] if each["exchange"] in public), None)
        if prompt and prompt["kind"] == "roll":
            hands = [
                (random.Random(dice + place), hand["dice"]) for place, hand in enumerate(prompt["hands"])
            ]
            faces = [[1 + int(own.random() * size) for size in sizes] for own, sizes in hands]
            command = {"type": "roll", "exchange": prompt["exchange"], "faces": faces}
        elif prompt:
            command = {"type": "choose", "exchange": prompt["exchange"]}
        elif view["turns"]:
            turn = view["turns"][0]
            command = move(turn["verb"], **({"who": turn["who"]} if turn["who"] else {}))
        else:
            command = move("note", text="Time passes")
        replies.append(side.gm.request("POST", "/table/commands", command).json())
    return replies


def gm_corrects(twins, luck):
    side = twins.sides[0]
    form = side.gm.call("PUT", "/table/draft", {"verb": "overrule", "look": True})
    own = ("The table", "Ash", "Birch")
    numbers = [o["value"] for o in form["fields"][0]["options"] if o["group"] in own and o["hint"].isdigit()]
    if numbers and luck.random() < 0.5:
        twins.both(move("overrule", what=luck.choice(numbers), to="+1"))
    else:
        undo = {"type": "undo", "exchange": luck.choice(side.screen.view["log"][-4:])["exchange"]}
        if all(reply.is_success for reply in twins.both(undo)):  # or else redo would bring back a secret deed
            twins.both({"type": "redo"})


def lurkers(side):
    form = side.gm.request("PUT", "/table/draft", {"verb": "unhide", "look": True}).json()
    return [option["value"] for option in form["fields"][0]["options"]] if "fields" in form else []


def secret_deeds(twins, game):
    """Each does something at the first table that outsiders must not learn of."""
    side, cast = twins.sides[0], GAMES[game]

    def done(command, who="gm"):
        reply = twins.in_secret(side, command, who)
        assert reply.is_success, reply.text
        return reply.json()["revision"]

    def renamed():
        done(
            move(
                "rename",
                who=lurkers(side)[0],
                to="Imago" if "Imago" not in str(side.screen.view["cast"]) else "Grub",
            )
        )

    def overruled_and_undone():
        form = side.gm.call("PUT", "/table/draft", {"verb": "overrule", "look": True})
        theirs = (
            o for o in form["fields"][0]["options"] if o["group"] in lurkers(side) and o["hint"].isdigit()
        )
        done({"type": "undo", "exchange": done(move("overrule", what=next(theirs)["value"], to="+1"))})
        done({"type": "redo"})

    def shelved():
        partyless = re.sub(r"(?s)party = \[.*?\]\s*(?=foes|$)", "", cast.scenario)
        text = f'game = "{game}"\ntitle = "Moth"\n' + partyless.replace("WOLF", f'name = "Moth", {wolf}')
        side.gm.post("/table/shelf", {"scenario": text})

    def rolled_in_private():
        who = "ben" if "quick" in side.ben.view["moves"] else "gm"
        number = done(move("quick", True, **cast.aside), who)
        twins.asks("ana", "POST", "/table/commands", {"type": "roll", "exchange": number})
        done({"type": "roll", "exchange": number}, who)
        while any(prompt["exchange"] == number for prompt in side.gm.view["waiting"]):
            done({"type": "choose", "exchange": number})

    def begun_in_private():
        """It may hold the turn, which the manual lists, so it is taken back before anyone else moves or drafts."""
        twins.asks("ana", "PUT", "/table/draft", {})
        for verb in side.ben.view["moves"]:
            form = side.ben.request(
                "PUT", "/table/draft", {"verb": verb, "private": True, "look": True}
            ).json()
            if form.get("roll") and not form["shows"]:
                number = done(move(verb, True), "ben")
                twins.asks("ana", "GET", "/table/advice?quick=true")
                twins.asks("ana", "GET", "/table")
                done({"type": "undo", "exchange": number}, "ben")
                return

    def ben_drafts_in_private():
        for verb in side.ben.view["moves"][:3]:
            side.ben.request("PUT", "/table/draft", {"verb": verb, "private": True, "shared": True})
            side.gm.request("PUT", "/table/draft", {"verb": verb, "private": True, "shared": True})

    def clue_prepared():
        done(move("prepare", text="It fears the abbot's goat."))

    wolf = (*cast.wolves, "")[0]
    deeds = [renamed, overruled_and_undone, shelved, ben_drafts_in_private, begun_in_private]
    return deeds + [rolled_in_private] * bool(cast.aside) + [clue_prepared] * (game == "medievalien")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", GAMES)
def test_what_is_off_stage_private_or_prepared_changes_nothing_that_a_player_is_sent(server, game, seed):
    luck, cast = random.Random(f"{game} {seed}"), GAMES[game]
    with Twins(server, game, EARS) as twins:
        keeper, (verb, values) = twins.sides[0], cast.lurker
        assert twins.in_secret(keeper, move(verb, True, name="Moth", **values)).is_success
        begin(twins, game, [f'name = "Wolf", {wolf}' for wolf in cast.wolves[:1] * 2] or ["", ""])
        assert lurkers(keeper) == ["Moth"]
        assert twins.asks("ana", "GET", "/table/advice?quick=true")[0] == 200
        deeds = secret_deeds(twins, game)
        deeds += [None] * (STEPS - len(deeds))
        for deed in luck.sample(deeds, STEPS):
            if deed:
                deed()
            ana_guesses(twins, luck)
            ana_tries(twins, luck, luck.choice(keeper.ana.view["moves"]), send=luck.random() < 0.6)
            (gm_corrects if luck.random() < 0.2 else gm_plays_on)(twins, luck)
            twins.listen()
        for verb in keeper.ana.view["moves"]:
            ana_tries(twins, luck, verb, send=False)
        removal = twins.in_secret(keeper, move("remove", who=lurkers(keeper)[0])).json()["revision"]
        ana_guesses(twins, luck)
        twins.in_secret(keeper, {"type": "undo", "exchange": removal})
        twins.asks("ana", "GET", "/table/advice?quick=true")
        twins.look_everywhere()


def known_result(side, reply):
    """What the manual lets players learn against a hidden opponent: who won, what it cost them, and their own pool."""
    verdicts = [event.get("outcome") for entry in reply.get("entries", ()) for event in entry["events"]]
    view = side.screen.view
    usual = {"verb": "attack", "look": True}
    roll = side.ana.request("PUT", "/table/draft", usual).json().get("roll") or {"hands": ()}
    pool = [hand["dice"] for hand in roll["hands"] if hand["mine"]]
    return list(filter(None, verdicts)), pool, view["board"], [(p["who"], p["kind"]) for p in view["waiting"]]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", [game for game, cast in GAMES.items() if cast.wolves])
def test_a_hidden_opponents_name_and_numbers_change_nothing_but_results(server, game, seed):
    luck = random.Random(f"{game} {seed}")
    with Twins(server, game, EARS) as twins:
        named = zip(("Vampyre", "Ghoul"), GAMES[game].wolves, strict=True)
        begin(twins, game, [f'name = "{name}", hidden = true, {wolf}' for name, wolf in named])
        assert "Hidden opponent" in str(twins.sides[0].screen.view["board"])
        for step in range(STEPS // 2):
            for verb in twins.sides[0].ana.view["moves"][: 2 if step else None]:
                ana_tries(twins, luck, verb, send=False)
            assert twins.asks("ana", "GET", "/table/advice")[0] != 200
            twins.listen() if step % 3 else twins.look_everywhere()
            rolls = any(prompt["kind"] == "roll" for prompt in twins.sides[0].screen.view["waiting"])
            one, other = map(known_result, twins.sides, gm_plays_on(twins, luck))
            if rolls and one != other:
                break


def test_a_hunt_tells_nothing_of_its_hidden_xeno(server):
    luck = random.Random(0)
    with Twins(server, "medievalien", EARS) as twins:
        xenos = ('name = "Moth", lethality = 2', 'name = "Grub", lethality = 7, clues = ["It fears goats."]')
        for side, xeno in zip(twins.sides, xenos, strict=True):
            text = f"""game = "medievalien"\nconflict = "hunt"\nfoes = [{{ {xeno}, hidden = true }}]
                conflicts = [{{ attribute = "Vigor" }}, {{ attribute = "Vigor" }}, {{ attribute = "Vigor" }}]
                party = [{{ name = "Ash", attributes = {{ Vigor = 4 }} }}]"""
            side.gm.post("/table/files", {"files": [upload("s.toml", text.encode())]})
            side.gm.call("PUT", f"/table/seats/{side.ids['Ana']}", {"characters": ["Ash"]})
        assert "hidden opponent" in twins.asks("ana", "GET", "/table/advice")[1]["message"]
        for verb in twins.sides[0].ana.view["moves"]:
            ana_tries(twins, luck, verb, send=False)
        for _ in range(4):
            gm_plays_on(twins, luck)
        twins.look_everywhere()
