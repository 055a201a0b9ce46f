"""A long evening at which anything may happen in the middle of anything, and what must hold throughout."""

import random
import re
from contextlib import suppress
from dataclasses import replace

from affray.campaign.commands import Bring, Choose, Make, Redo, ThrowDice, Undo
from affray.campaign.entries import PLAYED
from affray.campaign.seats import ONLOOKER
from affray.engine.saving import save
from affray.engine.sight import strings
from affray.errors import AffrayError
from affray.kit.move_fields import given_values
from affray.kit.prompts import Answer, Roll
from affray.scenarios.encounters import opposition_of
from affray.scenarios.scenario import check
from affray.table.views import views
from tests.contract.players import as_filled

BOOKKEEPING = ("rename", "rename", "note", "edit", "hide", "unhide", "overrule", "correct", "outcome", "foe")
PROGRAM_WORDS = ("party", "foes", "win", "Assault", "Attack", "GM", "physical", "success", "d8", "1")


class Evening:
    def __init__(self, campaigns, scenario, seed):
        self.campaigns, self.scenario, self.luck = campaigns, scenario, random.Random(seed)
        self.campaign = campaigns.start(scenario, seed=0)

    @property
    def position(self):
        return self.campaign.position

    def step(self):
        luck, position = self.luck.random(), self.position
        candidates = position.game.candidates(position.state)
        if luck < 0.45 and position.open:
            self.tried(self.answer(self.luck.choice(sorted(position.open))), must=True)
        elif luck < 0.45 and candidates:
            move = self.luck.choice(candidates)
            self.tried(Make(move.verb, given_values(move)), must=True)
        elif luck < 0.72:
            offered = position.offered()
            usual = [kind for verb in BOOKKEEPING for kind in offered if kind.verb == verb]
            kind = self.luck.choice(usual if luck > 0.55 else offered)
            self.tried(Make(kind.verb, self.filled(kind)))
        elif luck < 0.8:
            self.there_and_back()
        elif luck < 0.86:
            self.shelve_or_bring()
        elif luck < 0.98:
            self.tried(Undo(self.luck.choice([None, *self.standing()[-8:]])))
        else:
            self.tried(Redo())

    def tried(self, command, must=False):
        before = self.campaign.revision
        try:
            return self.campaign.submit(command)
        except AffrayError as error:
            assert not must, f"{command} was offered and then refused: {error}"
            assert self.campaign.revision == before

    def standing(self):
        return [e.number for e in self.campaign.entries()[1:] if e.number == e.exchange and not e.undone]

    def word(self):
        """One that the table already holds, whatever it means there."""
        held = sorted({text for text in strings(self.campaign.saved) if 0 < len(text) < 30})
        return self.luck.choice(PROGRAM_WORDS if self.luck.random() < 0.2 else held)

    def filled(self, kind):
        raw = {}
        for field in as_filled(kind, self.position.state, raw):
            if field.applies and field.param.kind != "basis" and (field.problem or self.luck.random() < 0.25):
                raw[field.key] = self.value(field)
        if kind.verb == "overrule":
            raw["to"] = self.luck.choice(["0", "1", "4", "8", "+1", "-1", "+2"])
        return raw

    def value(self, field):
        param, options = field.param, [option.value for option in field.options]
        word = self.luck.choice(options) if options else self.word()
        if param.kind == "number":
            return self.luck.randint(max(param.low, -3), min(param.high, max(param.low, 0) + 6))
        if param.kind == "ratings":
            return {self.luck.choice(param.names or [word]): 8 if param.dice else max(param.low, 3)}
        return {"some": [word], "flag": self.luck.random() < 0.5, "pool": "d8 d6"}.get(param.kind, word)

    def answer(self, number):
        prompt = self.position.ask(number)
        if isinstance(prompt, Roll):
            return ThrowDice(number, self.faces(prompt))
        if prompt.most != 1 or self.luck.random() < 0.4 or not prompt.options:
            return Choose(number)
        return Choose(number, [self.luck.choice(prompt.options).value])

    def faces(self, roll):
        return [[self.luck.randint(1, size) for size in hand.dice] for hand in roll.hands]

    def there_and_back(self):
        cast, before = self.position.state.characters, meaning(self.position)
        if not cast:
            return
        who, to = self.luck.choice(list(cast)), self.word()
        what = self.luck.choice(["", "", *cast[who].names()[:2]])
        if there := self.tried(Make("rename", {"who": who, "what": what, "to": to})):
            _, _, to = next(event.data["renamed"] for event in there[0].events if "renamed" in event.data)
            back = {"who": who, "what": to, "to": what} if what else {"who": to, "to": who}
            self.tried(Make("rename", back), must=True)
            assert meaning(self.position) == before, f"{who}'s {what!r} to {to!r} and back"

    def shelve_or_bring(self):
        shelf = self.campaign.shelf
        with suppress(AffrayError):
            if shelf and self.luck.random() < 0.7:
                self.tried(Make("end", {}))
                self.tried(Bring(shelf[self.luck.choice(list(shelf))]))
            else:
                shelf.add(check(opposition_of(self.scenario, self.position), "an encounter"))

    def require_a_way_on(self):
        """Whatever is open can be finished, and a conflict that can still be ended has a move."""
        position = self.position
        views(self.campaign, self.campaign.settings).of(ONLOOKER)
        for _ in range(200):
            if not position.open:
                break
            prompt = position.ask(number := min(position.open))
            rolls = isinstance(prompt, Roll)
            answer = Answer(tuple(map(tuple, self.faces(prompt)))) if rolls else Answer(picks=prompt.default)
            position = position.answer(number, answer)[0]
        assert not position.open
        if moves := position.game.candidates(position.state):
            position.begin(position.check(moves[0]), 0)
        else:
            planning = getattr(position.state, "hunt", None) and not position.state.combat
            assert planning or "end" not in (kind.verb for kind in position.offered()), "Nobody may act."

    def as_if_nothing_were_undone(self):
        """Another campaign, in which only the exchanges that stand were played."""
        other, numbers = self.campaigns.start(self.scenario, seed=0), {}
        for entry in self.campaign.entries()[1:]:
            if entry.kind not in PLAYED or entry.undone:
                continue
            command = entry.command
            if "verb" in command:
                values = dict(command["values"])
                sent = Make(command["verb"], values | ({"exchange": None} if "exchange" in values else {}))
            elif "scenario" in command:
                sent = Bring(check(command["scenario"], "an encounter"))
            elif "faces" in command:
                sent = ThrowDice(numbers[entry.exchange], command["faces"])
            else:
                sent = Choose(numbers[entry.exchange], command["picks"])
            numbers.setdefault(entry.exchange, other.submit(sent)[0].exchange)
        return other

    def undo_everything(self):
        for _ in self.standing():
            self.campaign.undo()


def meaning(position):
    """The table without its memory of former names and of secrets."""
    state = position.state
    sheets = {name: replace(sheet, former=(), former_traits={}) for name, sheet in state.characters.items()}
    plain = replace(state, characters=sheets, unseen=(), open_words=())
    return list(sheets), save(replace(position, state=plain))["state"], list(position.open.values())


_REVERSALS = re.compile(r"~~|^\s*- (Undone:|Redone:|With(out)? it,|It corrects)|^## Session|^# |^$")
_MARKS = re.compile(r" \*\((exchange \d+|restated after an undo)\)\*|^\s*- |(?<=[Ee]xchange )\d+")


def standing_lines(recap):
    return [_MARKS.sub("", line) for line in recap.splitlines() if not _REVERSALS.search(line)]
