"""What a table must remember to keep its secrets, and the table as it would be without them."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from affray import limits, words
from affray.engine.position import Position
from affray.engine.saving import save
from affray.engine.sight import any_of, strings
from affray.kit.cast_moves import Removing
from affray.kit.state import S, State


def off_stage(position: Position[Any]) -> list[str]:
    """The characters of whom the players know nothing at all."""
    return [m.name for m in position.game.cast(position.state) if m.hidden and not m.present]


def without_the_unseen(position: Position[S]) -> Position[S]:
    """As if those who are off stage had never come. Whatever is worked out from this cannot depend on them."""
    removing = next((kind for kind in position.game.moves if issubclass(kind, Removing)), Removing)
    state = position.state
    for name in off_stage(position):
        state = removing(who=name).begin(state).state
    return replace(position, state=replace(state, unseen=(), open_words=())).pruned()[0]


def former_names(state: State) -> list[tuple[str, str]]:
    """The secret names that nobody has now, each with whose it was."""
    renamed = [
        (name, who) for who, sheet in state.characters.items() if sheet.hidden for name in sheet.former
    ]
    return [*renamed, *((name, "") for name in state.unseen if name not in state.names_taken())]


def _secret_names(state: State) -> set[str]:
    hidden = {who for who, sheet in state.characters.items() if sheet.hidden}
    return hidden | {name for name, _ in former_names(state)}


def _written(position: Position[Any]) -> Counter[str]:
    bare = replace(position, state=replace(position.state, unseen=(), open_words=()))
    return Counter(strings(save(bare)))


def _made_of(known: Collection[str], added: Collection[str], secret: Collection[str]) -> list[str]:
    """New phrases with a secret name only inside a known one, as in a Tag that the rules make of a trait's name."""
    within = any_of(secret).search
    rests = (
        (new, new.lower().replace(old.replace(" ", "").lower(), " "))
        for new in sorted(added)
        for old in known
    )
    named = any_of(name.lower() for name in secret).search
    return [new for new, rest in rests if within(new) and not named(rest)]


def keep_track(before: Position[S], after: Position[S], sent: object) -> Position[S]:
    """`after`, with `unseen` and `open_words` brought up to date. `sent` is what a player wrote to get there."""
    old, new = before.state, after.state
    were, are = _secret_names(old), _secret_names(new)
    if not (were or are):
        return after
    taken = set(map(words.fold, new.names_taken()))
    left = sorted(name for name in were | set(new.unseen) if words.fold(name) not in taken)
    come = are - were - set(old.names_taken())
    guesses = [each for each in strings(sent) if any_of(were | are).search(each)]
    if not (left or come or guesses or new.unseen or new.open_words or were != are):
        return after
    earlier, written = _written(before), _written(after)
    unseen = tuple(
        name for name in left if any(map(any_of([name]).search, written.keys() - set(new.open_words)))
    )
    secret = (are - set(left)) | set(unseen)
    known = list(new.open_words)
    if come:
        shown = list(strings(before.game.board(old, False)))
        mentions = filter(any_of(come).search, earlier)
        known += [phrase for phrase in mentions if any(phrase in each for each in shown)]
    if guesses:
        present = new.characters.keys() - off_stage(after)
        added = (written - earlier).keys() - present
        known += [phrase for phrase in sorted(added) if any(phrase.lstrip("#") in each for each in guesses)]
    known += _made_of(set(known) - secret, written.keys() - earlier.keys(), secret)
    kept = tuple(dict.fromkeys(filter(any_of(secret).search, known)))[-limits.ITEMS :] if secret else ()
    if (unseen, kept) == (new.unseen, new.open_words):
        return after
    return replace(after, state=replace(new, unseen=unseen, open_words=kept))
