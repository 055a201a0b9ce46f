"""An open form as one private message: what it holds, its odds, and the menus and buttons that change it."""

from collections.abc import Sequence
from dataclasses import replace

from affray.campaign import replies
from affray.dice.pools import show_pool
from affray.discord import fields, telling
from affray.discord.asking import Asked, ask
from affray.discord.cards import (
    BOX_CHARS,
    BOXES,
    BUTTONS,
    ROWS,
    Box,
    Button,
    Card,
    Embed,
    Item,
    Menu,
    Row,
    lines,
    page_of,
)
from affray.discord.memory import Slip
from affray.discord.tables import Visit
from affray.discord.taps import Act
from affray.discord.text import bold, digest, escaped, length, signed, small
from affray.formats.replies import Field
from affray.kit.move_fields import narration_field

WORDS, DICE, REASON, OWN_ANSWER = "words", "dice", "reason", "answer"
"""The modals that are not one field's."""
NARRATION = Box("narration", "Narrate", hint="In your own words. They go with the result, signed.", long=True)
PRIVATE = "private"
DEFAULT, NOTHING = "default", "nothing"
TYPE_IN = "type "
"""Starts an item in the list of fields that asks for its box."""

_STAGES = {
    "asking": "The GM has been asked.",
    "approved": "The GM has approved it.",
    "returned": "The GM has sent it back.",
}


async def show(visit: Visit, slip: Slip, notice: str = "", *, ready: bool = False) -> Card:
    visit.seated()
    return await visit.room.redraft(lambda: draw(visit, ask(visit, slip, keep=True, ready=ready), notice))


def draw(visit: Visit, asked: Asked, notice: str = "") -> Card:
    """It also saves the form, so that its components go on working."""
    drawing = _Drawing(visit, asked)
    outlook = [Embed("", text)] if (text := drawing.outlook()) else []
    card = Card(notice, [Embed(asked.title, drawing.body()), *outlook], drawing.rows(), form=asked.slip.id)
    visit.tables.memory.keep_slip(
        visit.room.campaign.id,
        visit.seat.id,
        replace(asked.slip, modals=drawing.modals, revision=asked.revision),
    )
    return card


def _settled(field: Field) -> bool:
    needed = field["required"] or field["key"] == "who"
    return bool(needed and field["value"] and len(field["options"]) == 1)


class _Drawing:
    def __init__(self, visit: Visit, asked: Asked) -> None:
        self._visit, self._asked, self._slip = visit, asked, asked.slip
        self._fields = [
            field
            for field in asked.fields
            if field["kind"] != "basis"
            and (field["kind"] == "flag" or fields.listed(field) or fields.is_typed(field))
        ]
        self.modals: dict[str, Sequence[Box]] = {}

    def body(self) -> str:
        asked, form, prompt = self._asked, self._asked.form, self._asked.prompt
        choice = prompt if prompt and prompt["kind"] == "choice" else None
        options = choice["options"] if choice and not form and len(choice["options"]) <= BUTTONS else ()
        asks = form["asked"] if form else ()
        return lines(
            escaped(telling.worded(choice["text"])) if choice else "",
            (small(f"{fields.name_of(each)}: {each['hint']}") for each in options if "hint" in each),
            escaped(asked.draft.get("says", "")) if asked.draft else "",
            map(self._line, self._fields),
            (escaped(f"{each['label']}: {each['text']} (from {each['by']})") for each in asked.held),
            (small(f"{e['who']} {'declines' if e['declined'] else 'is asked'} to help.") for e in asks),
            signed(self._slip.narration, self._visit.seat.name) if self._slip.narration else "",
        )

    def outlook(self) -> str:
        """It has an embed of its own, so that long values cannot crowd it out."""
        form = self._asked.form
        return lines(self._warnings(form) if form else (), telling.roll(self._asked.roll))

    def _line(self, field: Field) -> str:
        idle = field["more"] and field["key"] not in self._slip.values and not field["required"]
        said = "" if idle or field["value"] is False else fields.in_words(field)
        return lines(
            f"{bold(field['label'])}: {escaped(said)}" if said else "", map(small, field.get("notes", ()))
        )

    def _warnings(self, form: replies.Form) -> list[str]:
        private = "Only you and the GM are told of this." if self._slip.private else ""
        shows = "It changes what the board shows, which everyone will see." if form["shows"] else ""
        stage = f"{_STAGES.get(form['stage'], '')} {form['why']}" if form["needs_approval"] else ""
        problem = f"\u26a0 {escaped(telling.worded(form['problem']))}" if form["problem"] else ""
        return [*map(small, (*form["lost"], private, shows)), bold(stage), problem]

    def rows(self) -> list[Row]:
        prompt = self._asked.prompt
        if prompt and prompt["kind"] == "choice" and not self._asked.form:
            return self._answers(prompt)
        menus = [field for field in self._fields if fields.listed(field)]
        wanted = [field for field in menus if self._is_shown(field)]
        wanted.sort(key=lambda field: (field["key"] != self._slip.focus, field["key"] == "who"))
        shown = [field for field in menus if field in wanted[: ROWS - 2]]
        return [*map(self._menu, shown), self._others(shown), self._buttons()]

    def _is_shown(self, field: Field) -> bool:
        if field["key"] == self._slip.focus:
            return True
        theirs = self._asked.draft and not field.get("gm")
        return not (_settled(field) or theirs) and (not field["more"] or bool(self._asked.draft))

    def _id(self, act: Act, *args: object) -> str:
        return self._visit.id(act, self._slip.id, *args)

    def _sending(self, act: Act, *args: object) -> str:
        return self._id(act, self._asked.revision, self._asked.stamp, *args)

    def _menu(self, field: Field) -> Menu:
        key, several = field["key"], field["kind"] == "some"
        optional = several or (field["kind"] == "one" and not field["required"])
        items = fields.items(field, self._slip.pages.get(key, 0))
        return Menu(field["label"], self._id(Act.SET, digest(key)), items, several, optional)

    def _others(self, shown: Sequence[Field]) -> Row:
        items = []
        for field in self._fields:
            key, label, now = digest(field["key"]), field["label"], fields.in_words(field)
            if field["kind"] == "flag" or (
                fields.listed(field) and field not in shown and not _settled(field)
            ):
                items.append(Item(label, key, now))
            if fields.is_typed(field):
                items.append(Item(f"{label}: type it" if field["options"] else label, TYPE_IN + key, now))
        if self._slip.verb:
            items.append(Item("Private", PRIVATE, "yes" if self._slip.private else "no"))
        page = page_of(items, self._slip.pages.get("", 0))
        return Menu("Change something else\u2026", self._id(Act.FIELDS), page) if items else []

    def _box(self, field: Field) -> Box:
        return fields.box(field, self._slip.values.get(field["key"]))

    def _narration(self) -> list[Box]:
        asked, kinds = self._asked, self._visit.room.campaign.position.moves
        acts = asked.form["action"] if asked.form else bool(asked.prompt)
        if not acts or (self._slip.verb and narration_field(kinds[self._slip.verb])):
            return []
        said = self._slip.narration
        return [replace(NARRATION, value=said if length(said) <= BOX_CHARS else "")]

    def _modal(self, label: str, name: str, boxes: Sequence[Box]) -> list[Button]:
        self.modals[name] = boxes[:BOXES]
        return [Button(label, self._sending(Act.TYPE, name))] if boxes else []

    def _buttons(self) -> list[Button]:
        asked, form = self._asked, self._asked.form
        # Only a button opens a modal: a menu sends nothing for the same pick again, so could not reopen it.
        typed = [field for field in self._fields if fields.is_typed(field)]
        wanted = [self._box(field) for field in typed if TYPE_IN + field["key"] == self._slip.focus]
        boxes = wanted or [*(self._box(field) for field in typed if not field["more"]), *self._narration()]
        words = self._modal(f"{boxes[0].label}\u2026" if len(boxes) == 1 else "Type\u2026", WORDS, boxes)
        back = Button("Other moves\u2026", self._visit.id(Act.MOVES))
        if asked.draft:
            if asked.draft["stage"] != "asking":
                return [*words, back]
            reason = self._modal("Send back\u2026", REASON, [Box(REASON, "Why", long=True)])
            return [Button("Approve", self._sending(Act.DECIDE), "success"), *reason, *words, back]
        blocked = bool(form and form["problem"])
        unapproved = bool(form and form["needs_approval"] and form["stage"] != "approved")
        rolls = asked.roll is not None and asked.roll["mine"]
        label = "Ask the GM" if unapproved else "Roll" if rolls else "Answer" if asked.prompt else asked.title
        hands = asked.roll["hands"] if asked.roll and rolls and not unapproved else ()
        dice = [
            Box(
                str(place),
                hand["label"],
                hint=f"The faces of {show_pool(hand['dice'])}, in that order. Empty, Affray rolls.",
            )
            for place, hand in enumerate(hands)
            if hand["mine"] and hand["dice"]
        ]
        asks = form and not all(each["declined"] for each in form["asked"])
        call = Button("Stop asking" if asks else "Ask for help", self._id(Act.ASK_HELP, int(not asks)))
        return [
            Button(label, self._sending(Act.SEND), "success", blocked),
            *self._modal("Real dice\u2026", DICE, dice),
            *words,
            *([call] if form and form["helpers"] and not self._slip.private else []),
            back,
        ]

    def _answers(self, choice: replies.Prompt) -> list[Row]:
        items = [fields.item_of(option) for option in choice["options"]]
        usual = {digest(pick) for pick in choice["default"]}
        picks: Row = Menu("Pick one", self._sending(Act.ANSWER), page_of(items, self._slip.pages.get("", 0)))
        if len(items) <= BUTTONS:
            picks = [
                Button(
                    item.label,
                    self._sending(Act.ANSWER, item.value),
                    "success" if item.value in usual else "primary",
                )
                for item in items
            ]
        others = []
        if usual and (isinstance(picks, Menu) or usual.isdisjoint(item.value for item in items)):
            names = {option["value"]: fields.name_of(option) for option in choice["options"]}
            default = ", ".join(names.get(pick, pick) for pick in choice["default"])
            others.append(Button(default, self._sending(Act.ANSWER, DEFAULT), "success"))
        if choice["write_in"]:
            others += self._modal(
                "Write your own\u2026", OWN_ANSWER, [Box(OWN_ANSWER, "Your answer", long=True)]
            )
        if not choice["least"]:
            others.append(
                Button("Skip", self._sending(Act.ANSWER, NOTHING), "secondary" if usual else "success")
            )
        return [picks, [*others, Button("Other moves\u2026", self._visit.id(Act.MOVES))]]
