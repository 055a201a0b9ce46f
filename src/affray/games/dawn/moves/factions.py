"""A faction is a large pool. It sends mobs out of it, and takes back the dice that survive."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Annotated

from affray import words
from affray.dice.pools import show_pool
from affray.errors import Illegal
from affray.games.dawn.moves.cast import Remove, seat
from affray.games.dawn.moves.who import CharacterMove, those, who_field
from affray.games.dawn.notation import SIZE_OPTIONS
from affray.games.dawn.rules.mobs import MOB_SIZES
from affray.games.dawn.sheet import Character, counted, dice_of
from affray.games.dawn.state import DawnTable, changed
from affray.kit.events import Event
from affray.kit.moves import Step
from affray.kit.params import Flag, Given, Name, One, Pool
from affray.kit.references import Actor, Target
from affray.kit.state import require_new, sheet_of


def _smallest_dice(table: DawnTable, given: Given) -> str:
    return show_pool(sheet_of(table.characters, given["who"]).group_dice[-MOB_SIZES[given["size"]] :])


@dataclass(frozen=True, kw_only=True)
class SendMob(CharacterMove):
    """Send a mob out of a faction's pool. Unless you name its dice, it takes the smallest."""

    verb = "send"
    title = "Send out a mob"
    group = "cast"
    open_to = "gm"
    nobody = "No faction has dice to send. Add one with `foe`."

    who: Annotated[
        Actor, who_field(lambda table: those(table, lambda s: s.kind == "faction" and not s.out))
    ] = ""
    size: Annotated[str, One("Size", SIZE_OPTIONS, required=True)] = "handful"
    dice: Annotated[str, Pool("Its dice", required=True, fill=_smallest_dice)] = ""
    name: Annotated[str, Name("Name")] = ""
    hidden: Annotated[bool, Flag("Hidden from the players", more=True)] = False

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        faction, sent = state.characters[self.who], dice_of(self.dice)
        if Counter(sent) - Counter(faction.group_dice):
            raise Illegal(f"{self.who} has {show_pool(faction.group_dice)}, and cannot send {self.dice}.")
        # A name is no secret, so the mob of a hidden faction does not go by the faction's.
        name = self.name or words.fresh_name(
            "Mob" if faction.hidden else f"Mob of {self.who}"[:100], state.characters
        )
        require_new(state, name)
        left = list((Counter(faction.group_dice) - Counter(sent)).elements())
        mob = Character(party=False, hidden=self.hidden, kind="mob", dice=counted(sent), faction=self.who)
        seated = seat(changed(state, self.who, dice=counted(left, faction.dice)), name, mob)
        said = f"{self.who} sends out {self.dice}, and keeps {show_pool(left) or 'nothing'}."
        return Step(seated.state, (Event("cast", said, about=(self.who, name)), *seated.events))


def _sent(table: DawnTable) -> list[str]:
    return those(table, lambda sheet: sheet.faction in table.characters and not sheet.out)


@dataclass(frozen=True, kw_only=True)
class RecallMob(CharacterMove):
    """Return a mob's surviving dice to the faction that sent it."""

    verb = "recall"
    title = "Recall a mob"
    group = "cast"
    open_to = "gm"
    nobody = "No faction has a mob to recall."

    who: Annotated[Target, who_field(_sent)] = ""

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        mob = state.characters[self.who]
        faction = state.characters[mob.faction]
        dice = counted((*faction.group_dice, *mob.group_dice), faction.dice)
        said = f"{self.who} returns {show_pool(mob.group_dice)} to {mob.faction}."
        gone = Remove(who=self.who).begin(changed(state, mob.faction, dice=dice))
        return replace(gone, events=(Event("cast", said, about=(self.who, mob.faction)), *gone.events))
