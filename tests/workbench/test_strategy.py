from affray.analysis.strategy import narrate
from affray.kit.solving import Habit


def test_one_characters_habits_make_one_sentence_without_the_rare_ones():
    uses = (Habit("uses", share, name, "Ada") for name, share in (("Feint", 2), ("Fog", 0.2), ("Roar", 0.1)))
    told = narrate([Habit("Go for", what="the Boss"), Habit("buys time", who="Ada"), *uses])
    assert told == ("Go for the Boss.", "Ada buys time and uses Feint and Fog.")


def test_a_habit_that_gives_its_share_is_told_however_rare_unless_it_was_never_seen():
    told = narrate(Habit("Pass {share} of the turns", share) for share in (0, 0.01, 0.32, 0.99))
    assert told == tuple(f"Pass {share} of the turns." for share in ("a few", "about 30%", "nearly all"))


def test_only_five_characters_are_told_of():
    told = narrate([*(Habit("waits", who=who) for who in "ABCDEF"), Habit("rests", who="E"), Habit("Run")])
    assert told[3:] == ("D waits.", "E waits and rests.", "Run.")
