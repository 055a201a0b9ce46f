"""The board, which stands at the foot of the newest message. Build it in `Room.work`."""

from dataclasses import asdict
from typing import Any

from affray import words
from affray.campaign.seats import ONLOOKER, Seat
from affray.discord import telling
from affray.discord.cards import BUTTONS, Button, Card, Embed, lines
from affray.discord.cues import Cue
from affray.discord.taps import Act, Tap
from affray.discord.text import digest, small, within
from affray.engine.masking import Mask
from affray.engine.position import Position
from affray.engine.sight import Sight
from affray.games import TITLES
from affray.kit.display import Panel, Row
from affray.kit.move_fields import params
from affray.kit.params import Some
from affray.table import seating
from affray.table.room import Room

# Together they fit a message, so that a file beside it is only ever its result's.
_STATE_CHARS, _CUE_CHARS, _LATE_CHARS = 2_500, 2_000, 1_000


def panels(position: Position[Any], seat: Seat) -> list[Panel]:
    def drawn(table: Position[Any], sight: Sight) -> list[dict[str, Any]]:
        return [asdict(panel) for panel in table.game.panels(table.state, sight.gm)]

    shown = Mask(seat.sight(position)).shown(position, drawn)
    return [Panel(each["title"], tuple(Row(**row) for row in each["rows"])) for each in shown]


def board(room: Room, now: Cue, late: str) -> Card:
    """`late` is what has just been added to a message further up."""
    campaign, party = room.campaign, seating.party(room)
    playing = "; ".join(f"{link.name} plays {name}" for name, link in party.items() if link)
    state = telling.panels(panels(campaign.position, ONLOOKER)) or "Nobody is at the table yet."
    title = " \u00b7 ".join(dict.fromkeys((campaign.name, TITLES[campaign.game])))
    asked = words.series(dict.fromkeys(each["who"] or "the GM" for each in now.asides))
    embeds = [
        Embed("Added above", within(late, _LATE_CHARS, "The Log has all of it.")),
        Embed(title, within(lines(state, small(playing)), _STATE_CHARS, "/do state shows all of it.")),
        Embed(
            "",
            lines(
                within(now.text, _CUE_CHARS - 300, "Play shows all of it."),
                small(f"Loose ends for {asked}, which play does not wait for.") if asked else "",
            ),
        ),
    ]

    def button(label: str, act: Act, *args: object, green: bool = False) -> Button:
        style: Any = "success" if green else "primary" if act == Act.PLAY else "secondary"
        return Button(label, Tap(act, campaign.id, "", [str(each) for each in args]).id, style)

    acting = [
        button(each.label, Act.USUAL, now.stamp(each), green=not n) for n, each in enumerate(now.usuals)
    ]
    if asking := now.question:
        label = f"{asking['who'] or 'GM'}: Decide\u2026"
        acting.append(button(label, Act.QUESTION, asking["exchange"], green=not acting))
    last = telling.last_played(now.log)
    wanted = (
        (button("Play\u2026", Act.PLAY), True),
        (button("Help\u2026", Act.HELP), _takes_help(campaign.position)),
        (button("Narrate\u2026", Act.NARRATE, last), last),
        (button(f"Loose ends ({len(now.asides)})\u2026", Act.QUESTION, 0), now.asides),
        (button("Undo", Act.UNDO, now.mark, last), last),
    )
    free = [button(f"Take {name}", Act.TAKE, digest(name)) for name, link in party.items() if not link]
    if len(free) > BUTTONS:
        free[BUTTONS - 1 :] = [button("Take another\u2026", Act.CHARACTERS, "more")]
    looking = [
        button("Sheet", Act.SHEET),
        button("Advice", Act.ADVICE),
        button("Log", Act.LOG),
        button("Characters\u2026", Act.CHARACTERS),
    ]
    return Card(
        embeds=[each for each in embeds if each.body],
        rows=[acting, [each for each, on in wanted if on], looking, free],
    )


def _takes_help(position: Position[Any]) -> bool:
    asked = (param for kind in position.moves.values() for param, _ in params(kind).values())
    return any(isinstance(param, Some) and param.helpers and not param.gm for param in asked)
