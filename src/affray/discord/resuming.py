"""Which form a seat should be given now, and whether it has begun it already. Call these in `Room.work`."""

from affray.campaign import replies
from affray.campaign.parts import Draft
from affray.discord.asking import renamed, spent
from affray.discord.memory import Slip
from affray.discord.tables import Visit
from affray.table import seating


def next_form(visit: Visit) -> Slip | None:
    room, shown = visit.room, visit.room.shown
    if waiting := [each for each in waiting_for(visit) if not each["aside"]]:
        return resumed(visit, Slip(exchange=waiting[-1]["exchange"]))
    drafts = room.drafts.seen_by(visit.seat)
    if asking := [each["seat"] for each in drafts if each["stage"] == "asking" and "fields" in each]:
        return Slip(draft=asking[0])
    own, begun = shown.own(visit.seat), left_open(visit)
    if begun and begun.verb and room.campaign.position.moves[begun.verb].has_dice and not visit.gm:
        return begun
    sight, party = shown.sight(visit.seat), seating.party(room)
    turns = shown.common(visit.gm)["turns"] if all(each["aside"] for each in own["waiting"]) else []
    for turn in turns:
        who = turn["who"]
        if (
            turn["verb"] in own["moves"]
            and (not who or sight.owns(who))
            and not (visit.gm and party.get(who))
        ):
            return resumed(visit, Slip(turn["verb"], values={"who": who} if who else {}))
    # Where the order is free, a player may do as the one who is next would.
    if turns and not visit.gm and (verb := turns[0]["verb"]) in own["moves"]:
        return resumed(visit, Slip(verb)) if room.drafts.look(Draft(visit.seat, verb)).allows() else None
    return None


def waiting_for(visit: Visit, *, any_roll: bool = False) -> list[replies.Prompt]:
    """The GM may answer for anyone, but is asked only what no player is, or to roll a move just made."""
    played = {name for name, link in seating.party(visit.room).items() if link and visit.gm}
    waiting = visit.room.shown.own(visit.seat)["waiting"]
    return [
        each
        for each in waiting
        if each["mine"] and (each["who"] not in played or (any_roll and each["kind"] == "roll"))
    ]


def left_open(visit: Visit) -> Slip | None:
    """The form that a seat was filling in, unless it has played that since. Discord forgets its message."""
    own = visit.room.shown.own(visit.seat)
    slip = next(iter(visit.tables.memory.slips(visit.room.campaign.id, visit.seat.id)), Slip())
    asked = any(each["exchange"] == slip.exchange and each["mine"] for each in own["waiting"])
    stands = slip.touched and (asked or slip.verb in own["moves"]) and not spent(visit, slip)
    return renamed(visit, slip) if stands else None


def resumed(visit: Visit, slip: Slip) -> Slip:
    """The form that is begun, if it is for the same thing."""
    begun = left_open(visit) or slip
    who = slip.values.get("who")
    same = (begun.verb, begun.exchange, begun.values.get("who", who)) == (slip.verb, slip.exchange, who)
    return begun if same else slip
