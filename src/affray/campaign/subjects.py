"""The two things that can be drafted, a move and a choice of several, with the same few questions put to each."""

from typing import Any

from affray import words
from affray.campaign.parts import Draft
from affray.campaign.views import Views
from affray.engine.forms import own_actor
from affray.engine.position import Position, read_picks
from affray.errors import Forbidden, Illegal
from affray.kit.move_fields import Params, params
from affray.kit.params import Some
from affray.kit.prompts import Answer, Choice
from affray.kit.references import actor_field


class MoveSubject:
    number = 0
    """What the exchange is called while it is only being tried."""

    def __init__(self, views: Views, draft: Draft) -> None:
        self._position, self._sight = position, sight = views.position, views.sight(draft.seat)
        self._kind = kind = position.moves[words.match(draft.verb, position.moves, "move")]
        if kind.open_to == "gm" and not sight.gm:
            raise Forbidden(f"Only the GM can {kind.verb}. Ask them.")
        kind.allow(position.state)
        self.verb, self.title, self.who = kind.verb, kind.title, ""
        self.params: Params = params(kind)
        self.actor, self.has_dice = own_actor(kind), kind.has_dice
        self.whose = actor_field(kind)

    def after(self, values: dict[str, Any]) -> Position[Any]:
        move, position = self._kind(**values), self._position
        if move.claims() and not self._sight.gm:
            position = position.making_way(move.claims())[0]
        return position.begin(move, self.number)[0]


class ChoiceSubject:
    """Options that belong to another of the party are that helper's to add, and go in a field of their own."""

    verb, actor, whose, has_dice = "", "", "", True

    def __init__(self, views: Views, draft: Draft) -> None:
        self._position, self.number = position, number = views.position, draft.exchange
        choice = position.ask(number) if views.knows(draft.seat, number) else None
        if not isinstance(choice, Choice) or choice.most < 2 or not views.sight(draft.seat).owns(choice.who):
            raise Illegal("That choice is no longer waiting for you.")
        self._choice, self.title, self.who = choice, choice.text, choice.who
        friends = helpers_of(position, choice)
        own = [option for option in choice.options if option.owner not in friends]
        offered = [option for option in choice.options if option.owner in friends]
        usual = tuple(pick for pick in choice.default if all(pick != option.value for option in offered))
        self.params: Params = {
            "picks": (Some("Your picks", own, noun="choice", write_in=choice.write_in), usual),
            "help": (Some("Help", offered, noun="help", helpers=True, more=True), ()),
        }

    def after(self, values: dict[str, Any]) -> Position[Any]:
        picks = read_picks(self._choice, (*values["picks"], *values["help"]))
        return self._position.answer(self.number, Answer(picks=picks))[0]


Subject = MoveSubject | ChoiceSubject


def helpers_of(position: Position[Any], choice: Choice) -> set[str]:
    party = {member.name for member in position.game.cast(position.state) if member.party}
    if choice.most < 2 or choice.who not in party:
        return set()
    return {option.owner for option in choice.options if option.owner in party} - {choice.who}
