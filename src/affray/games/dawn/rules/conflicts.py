"""When a fight or a timed test is over."""

from affray.kit.state import Outcome


def fight_outcome(party_stands: bool, foes_stand: bool) -> Outcome | None:
    if party_stands and foes_stand:
        return None
    return "win" if party_stands else "lose" if foes_stand else "draw"


def timed_outcome(to_go: int, beats: int, out: bool) -> Outcome | None:
    if to_go <= 0:
        return "win" if beats >= 0 else "lose"
    return "lose" if beats <= 0 or out else None
