"""The JSON that a page sends to a table."""

from typing import Annotated, Literal

from pydantic import Field, RootModel

from affray import limits
from affray.campaign import commands
from affray.table.bodies import Body, Number, Short, Values

Faces = Annotated[list[str | list[int] | None], Field(max_length=10)]


class _Sent(Body):
    retry: Annotated[str, Field(max_length=64)] = ""
    """Any text unique to this command. Sending it again returns the first result and does nothing."""
    seen: Number | None = None
    """The revision you were looking at. If the command would now do something else, it is refused as stale."""
    pool: Short = ""
    """The `pool` of the form that you were looking at. If the dice are now others, it is refused as stale."""


class MoveCommand(_Sent):
    """Make a move. PUT /api/table/draft lists its fields and their options."""

    type: Literal["move"]
    verb: Short
    values: Values = {}
    """Fields that are left out take their defaults."""
    roll: bool = False
    """Also throw the dice that the move calls for."""
    faces: Faces = []
    """With `roll`: real dice for each hand, in order."""
    private: bool = False
    """Only this seat and the GM are told of the exchange."""

    def command(self) -> commands.Command:
        return commands.Make(self.verb, self.values, self.private, self.roll, self.faces)


class RollCommand(_Sent):
    """Throw the dice that an exchange waits for."""

    type: Literal["roll"]
    exchange: Number
    faces: Faces = []
    """Real dice for each hand, in order. The server rolls any hand that is null or left off."""

    def command(self) -> commands.Command:
        return commands.ThrowDice(self.exchange, self.faces)


class ChooseCommand(_Sent):
    """Answer the choice that an exchange waits for."""

    type: Literal["choose"]
    exchange: Number
    picks: Annotated[list[str], Field(max_length=limits.D6)] | None = None
    """The options' values, or your own words where `write_in` allows. Null takes the default."""

    def command(self) -> commands.Command:
        return commands.Choose(self.exchange, self.picks)


class UndoCommand(_Sent):
    """Take back an exchange. A player may take back only their own, before its dice are rolled."""

    type: Literal["undo"]
    exchange: Number | None = None
    """Null means the latest."""

    def command(self) -> commands.Command:
        return commands.Undo(self.exchange)


class RedoCommand(_Sent):
    """Bring back what was just undone."""

    type: Literal["redo"]

    def command(self) -> commands.Command:
        return commands.Redo()


class AnyCommand(RootModel[MoveCommand | RollCommand | ChooseCommand | UndoCommand | RedoCommand]):
    root: Annotated[
        MoveCommand | RollCommand | ChooseCommand | UndoCommand | RedoCommand, Field(discriminator="type")
    ]


class DraftBody(Body):
    verb: Short = ""
    """With neither this nor `exchange`, the seat's draft is put away."""
    exchange: Number = 0
    """In place of `verb`: a choice of several that is waiting, such as a defence. Its fields are `picks` and `help`."""
    values: Values = {}
    private: bool = False
    shared: bool = False
    """Show the pool to the other players, so that they can help. The GM sees it anyway."""
    ready: bool = False
    """Ask the GM to approve it as it stands."""
    look: bool = False
    """Only try it, and leave the seat's draft as it is."""


class SetBody(Body):
    seat: Short
    """Whose draft."""
    values: Values = {}
    """Fields to fix, which its player then cannot change. Null gives one back."""
    approve: bool | None = None
    """True lets its player roll it, and false sends it back."""
    why: Annotated[str, Field(max_length=500)] = ""
    """Said to the player with a draft that is sent back."""
    pool: Short = ""
    """The draft's `pool` as you saw it. An approval is refused if it has changed."""


class AskBody(Body):
    seat: Short
    """Whose draft: your seat's id or, for a choice, "exchange N"."""
    on: bool = True


class HelpBody(Body):
    seat: Short
    """Whose draft."""
    key: Short
    value: Annotated[str, Field(max_length=4 * limits.NAME_CHARS)]
    on: bool = True


class SettingsBody(Body):
    name: Short | None = None
    show_odds: bool | None = None
    show_advice: bool | None = None
    approve: bool | None = None
    """A player's action waits for the GM's approval before it is rolled."""
    handed: Annotated[list[Short], Field(max_length=limits.CHARACTERS)] | None = None
    """The characters whose moves Affray makes."""
