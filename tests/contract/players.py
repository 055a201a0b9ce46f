"""A table of players who try anything that the forms allow, and some things that they do not."""

from hypothesis import strategies as st

from affray.campaign.commands import Choose, Make, Redo, ThrowDice, Undo
from affray.engine.forms import form
from affray.kit.move_fields import given_values
from affray.kit.prompts import Roll
from affray.kit.rulings import settings

NAMES = st.sampled_from(["Ash", "Birch", "Zoë", "[bold]", "a.b", "Old Tom"])
JUNK = st.sampled_from(["", "nonsense", -1, 10**9, "d7", [], ["x"], {"x": "y"}, True])


def value_for(field, names=NAMES):
    param, options = field.param, [option.value for option in field.options]
    if param.kind in ("one", "some"):
        one = st.sampled_from(options) if options else names
        return one if param.kind == "one" else st.lists(one, max_size=3)
    if param.kind == "number":
        return st.integers(max(param.low, -3), min(param.high, max(param.low, 0) + 4))
    if param.kind == "ratings":
        rating = (
            st.sampled_from([4, 8, 12])
            if param.dice
            else st.integers(param.low, min(param.high, param.low + 4))
        )
        return st.dictionaries(
            st.sampled_from(param.names) if param.names else names, rating, min_size=1, max_size=3
        )
    return {"flag": st.booleans(), "pool": st.sampled_from(["d4", "2d6", "d12 d8 d4"])}.get(param.kind, names)


def ruling_for(setting):
    if setting.kind == "number":
        return st.integers(setting.ruling.low, min(setting.ruling.high, 6))
    return st.sampled_from(
        list(setting.ruling.choices or (["true", "false"] if setting.kind == "flag" else ["default"]))
    )


def as_filled(kind, state, raw):
    """Each field of a form, as it stands once the caller has put the earlier ones in `raw`."""
    fields, given = list(form(kind, state, raw)), len(raw)
    for place in range(len(fields)):
        if len(raw) != given:
            fields, given = list(form(kind, state, raw)), len(raw)
        yield fields[place]


def filled(draw, position, kind, names=NAMES):
    raw = {}
    for field in as_filled(kind, position.state, raw):
        if field.applies and (field.problem or draw(st.integers(0, 2)) == 0):
            raw[field.key] = draw(JUNK if draw(st.integers(0, 24)) == 24 else value_for(field, names))
    if kind.verb == "overrule":
        raw["to"] = draw(st.sampled_from(["0", "1", "4", "12", "+1", "-1", "+2", "true", "false"]))
    elif kind.verb == "rule" and isinstance(raw.get("ruling"), str):
        setting = settings(type(position.state.rulings)).get(raw["ruling"])
        raw["to"] = str(draw(ruling_for(setting))) if setting else "x"
    return raw


def answer(draw, position, number):
    prompt = position.ask(number)
    if isinstance(prompt, Roll):
        return ThrowDice(
            number, [[draw(st.integers(1, size)) for size in hand.dice] for hand in prompt.hands]
        )
    words = [option.value for option in prompt.options] + ["My own words", "More words"] * prompt.write_in
    if not words or draw(st.booleans()):
        return Choose(number)
    picks = st.lists(st.sampled_from(words), min_size=prompt.least, max_size=prompt.most, unique=True)
    return Choose(number, draw(picks))


def command(draw, position):
    """Some command, and whether the game offered exactly that one, and so must accept it."""
    luck = draw(st.integers(0, 19))
    if position.open and luck < 15:
        return answer(draw, position, draw(st.sampled_from(sorted(position.open)))), True
    if luck == 19:
        return draw(st.sampled_from([Undo(), Redo(), Undo(draw(st.integers(1, 12)))])), False
    candidates = position.game.candidates(position.state)
    if candidates and luck < 7:
        move = draw(st.sampled_from(candidates))
        return Make(move.verb, given_values(move)), not position.open
    kind = draw(st.sampled_from(position.offered()))
    return Make(kind.verb, filled(draw, position, kind)), False
