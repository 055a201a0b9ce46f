"""What the whole channel sees: the board, and the cue that says who is waited for. Build them in `Room.work`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from affray import words
from affray.campaign import replies
from affray.campaign.commands import Make, ThrowDice
from affray.campaign.entries import PLAYED
from affray.campaign.parts import Draft
from affray.campaign.preview import Preview
from affray.campaign.seats import GM_SEAT, ONLOOKER, Seat
from affray.campaign.views import Views
from affray.discord import telling
from affray.discord.cards import BUTTONS, Button, Card, Embed, lines
from affray.discord.taps import Act, Tap
from affray.discord.text import bold, digest, escaped, small
from affray.engine.masking import Mask
from affray.engine.position import Position
from affray.engine.sight import Sight
from affray.errors import AffrayError
from affray.games import TITLES
from affray.kit.display import Panel
from affray.kit.display import Row as PanelRow
from affray.table import seating
from affray.table.room import Room
from affray.table.views import log_page

_ENDINGS = {"win": "The party won.", "lose": "The party lost.", "draw": "It ended in a draw."}


@dataclass(frozen=True)
class Usual:
    """What one tap does for the character `who`."""

    label: str
    who: str
    command: Make | ThrowDice


@dataclass(frozen=True)
class Cue:
    """`waited` holds seats' ids. `mark` is the latest entry that the channel may know of, and dates its buttons."""

    campaign: str
    text: str
    waited: Sequence[str] = ()
    usual: Usual | None = None
    mark: int = 0
    undo: int = 0

    @property
    def stamp(self) -> str:
        return digest(self.mark, self.usual)

    @property
    def embed(self) -> Embed:
        return Embed("", self.text)

    @property
    def buttons(self) -> list[Button]:
        usual = [Button(self.usual.label, self._id(Act.USUAL, self.stamp), "success")] if self.usual else []
        undo = [Button("Undo", self._id(Act.UNDO, str(self.mark), str(self.undo)))] if self.undo else []
        play = Button("Play\u2026", self._id(Act.PLAY), "primary")
        return [*usual, play, Button("Help\u2026", self._id(Act.HELP)), *undo]

    def _id(self, act: Act, *args: str) -> str:
        return Tap(act, self.campaign, "", args).id


def panels(position: Position[Any], seat: Seat) -> list[Panel]:
    def drawn(table: Position[Any], sight: Sight) -> list[dict[str, Any]]:
        return [asdict(panel) for panel in table.game.panels(table.state, sight.gm)]

    shown = Mask(seat.sight(position)).shown(position, drawn)
    return [Panel(each["title"], tuple(PanelRow(**row) for row in each["rows"])) for each in shown]


def board(room: Room, now: Cue) -> Card:
    campaign, party = room.campaign, seating.party(room)
    playing = "; ".join(f"{link.name} plays {name}" for name, link in party.items() if link)
    body = lines(
        telling.panels(panels(campaign.position, ONLOOKER)) or "Nobody is at the table yet.", small(playing)
    )

    def button(label: str, act: Act, *args: str) -> Button:
        return Button(label, Tap(act, campaign.id, "", args).id)

    free = [button(f"Take {name}", Act.TAKE, digest(name)) for name, link in party.items() if not link]
    others = [
        button("Characters\u2026", Act.CHARACTERS),
        button("Sheet", Act.SHEET),
        button("Advice", Act.ADVICE),
        button("Log", Act.LOG),
    ]
    return Card(
        embeds=[Embed(f"{campaign.name} \u00b7 {TITLES[campaign.game]}", body), now.embed],
        rows=[now.buttons, free if len(free) <= BUTTONS else [], others],
    )


def cue(room: Room) -> Cue:
    shown, log = room.shown, log_page(room.campaign, ONLOOKER)
    prompts = shown.own(ONLOOKER)["waiting"]
    found = _on_prompts(room, prompts) if prompts else _on_turn(room, shown)
    asking = [each for each in room.drafts.seen_by(ONLOOKER) if each["stage"] == "asking"]
    if asking:
        text = f"{bold('Waiting for the GM')} to approve {escaped(asking[0]['who'])}'s action."
        found = Cue(found.campaign, text, [GM_SEAT.id])
    last = next((entry for entry in reversed(log) if entry["kind"] in PLAYED and not entry["undone"]), None)
    return replace(found, mark=log[-1]["number"] if log else 0, undo=last["exchange"] if last else 0)


def _seats_of(room: Room, who: str) -> list[str]:
    """Whoever decides for a character: its player, or else the GM, unless Affray does."""
    holder = seating.party(room).get(who)
    return [] if who in room.settings.handed else [(holder or GM_SEAT).id]


def _on_prompts(room: Room, prompts: Sequence[replies.Prompt]) -> Cue:
    text = lines(lines(bold(each["text"]), telling.roll(each)) for each in prompts)
    last, party = prompts[-1], seating.party(room)
    rolls = last["kind"] == "roll" and last["who"] in party
    usual = Usual(f"{last['who']}: Roll", last["who"], ThrowDice(last["exchange"])) if rolls else None
    return Cue(
        room.campaign.id, text, [seat for each in prompts for seat in _seats_of(room, each["who"])], usual
    )


def _on_turn(room: Room, shown: Views) -> Cue:
    common, id = shown.common(False), room.campaign.id
    if not common["turns"]:
        return Cue(
            id, bold(_ENDINGS[common["outcome"]]) if common["outcome"] else "No conflict is under way."
        )
    turn = common["turns"][0]
    preview = _usual_move(room, shown, turn)
    if preview is None:
        whose = f": it is {escaped(turn['who'])}'s turn" if turn["who"] else ""
        return Cue(id, f"{bold('Waiting for the GM')}{whose}.", _seats_of(room, turn["who"]))
    form, who, title = preview.form(0), preview.who, preview.subject.title
    others = [each["who"] for each in common["turns"][1:] if each["verb"] and each["who"] not in ("", who)]
    text = lines(
        bold(f"{who or 'The party'} to act: {title}"),
        telling.roll(form["roll"]),
        small(f"Or {words.series(others, 'or', most=8)} may act.") if others else "",
    )
    waited = _seats_of(room, who) if who else [link.id for link in room.players()] or [GM_SEAT.id]
    move = Make(turn["verb"], {"who": who} if who else {}, roll=True)
    return Cue(id, text, waited, Usual(f"{who}: {title}" if who else title, who, move))


def _usual_move(room: Room, shown: Views, turn: replies.Turn) -> Preview | None:
    """As any player would see it, with nobody's draft in it and no private exchange in its way."""
    if not turn["verb"]:
        return None
    anyone = Seat("", "player", "", tuple(seating.party(room)))
    known = Views(shown.known_to(ONLOOKER), shown.settings, {})
    try:
        return Preview(Draft(anyone, turn["verb"], values={"who": turn["who"] or None}), known, {}, {})
    except AffrayError:
        return None
