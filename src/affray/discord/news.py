"""What a channel has not been told yet, as one message for each exchange. Gather it in `Room.work`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from affray.campaign import replies
from affray.campaign.entries import PLAYED
from affray.discord import telling
from affray.discord.board import board
from affray.discord.cards import Button, Card
from affray.discord.cues import cue
from affray.discord.memory import Call, ChannelTable, Post, Wait
from affray.discord.sending import CONTENT_CHARS
from affray.discord.taps import Act, Tap
from affray.discord.text import length
from affray.table.room import Room

ENTRIES_AT_ONCE = 200
_MOST_MESSAGES = 4
_PAUSE = timedelta(minutes=5)


@dataclass(frozen=True)
class Told:
    """An exchange as it now reads, without the board. Its `post` names the message that had it so far, or 0."""

    post: Post
    card: Card


@dataclass(frozen=True)
class Backlog:
    """Too much to give each exchange a message. Each text comes after the number of its last entry."""

    texts: Sequence[tuple[int, str]]


@dataclass(frozen=True)
class News:
    """What is `posted` goes to the foot of the channel, and what is `amended` is edited where it stands.

    `held` is the exchange that has the board under it now. Of the users who are `waited` for, some are to be
    `called`, and the earlier `calls` of others still stand.
    """

    until: int
    posted: Sequence[Told]
    amended: Sequence[Told]
    held: Told | None
    board: Card
    waited: Sequence[Wait]
    called: Sequence[int]
    calls: Sequence[Call]


def gather(
    room: Room, table: ChannelTable, users: Mapping[str, int], here: Collection[int], stale: Collection[int]
) -> News | Backlog:
    """`users` has those who may be mentioned, by seat, and `here` those whose tap is being answered.

    The `stale` messages are amended in any case.
    """
    campaign, posts = room.campaign, {post.exchange: post for post in table.posts}
    until = min(campaign.revision, table.posted + ENTRIES_AT_ONCE)
    entries = campaign.entries(max(0, until - table.posted), before=until + 1)
    seen = telling.heard(entries)
    fresh = _by_message(seen)
    if until < campaign.revision:
        return Backlog([*_packed(seen), (until, "")])
    if len(fresh.keys() - posts.keys()) > _MOST_MESSAGES:
        *earlier, _ = telling.exchanges(seen)
        if earlier:
            return Backlog(_packed([entry for run in earlier for entry in run]))

    now, foot = cue(room), next((post for post in table.posts if post.message == table.board), None)
    # Only one who had asked for help is told that the answers are in.
    answered = [(seat, why) for seat, why in now.helped if any(why == old.why for old in table.waited)]
    waited = sorted({Wait(users[seat], why) for seat, why in (*now.waited, *answered) if seat in users})
    present = [users.get(entry.seat, 0) for entry in entries if entry.number == now.mark]
    called = sorted({each.user for each in waited if each not in table.waited} - {*present, *here})
    # A tap alone answers no mention, or the channel would learn of private play.
    unheard = {each.user for each in waited} - {*present, *called}
    calls = [call for call in table.calls if call.user in unheard]
    stale = {*stale, *(call.message for call in table.calls if call not in calls)} - {table.board}
    # What was posted before a failure is not news.
    fresh = {
        key: run for key, run in fresh.items() if key not in posts or run[-1]["number"] > posts[key].until
    }
    reversed_ = {run[0]["exchange"] for run in fresh.values() if run[0]["kind"] not in PLAYED}
    reversed_ |= {post.exchange for post in table.posts if post.message in stale}
    wanted = [*(reversed_ & posts.keys() - fresh.keys()), *fresh, *([foot.exchange] if foot else [])]
    since = {key: posts[key].since if key in posts else fresh[key][0]["number"] for key in wanted}
    read = _by_message(telling.heard(campaign.entries(until + 1 - min(since.values(), default=until + 1))))

    posted, amended, told = [], [], {}
    for key, first in since.items():
        run, old = [entry for entry in read[key] if entry["number"] >= first], posts.get(key)
        post = Post(key, old.message if old else 0, first, run[-1]["number"])
        told[key] = Told(post, Card(telling.result(run), rows=[_narrating(campaign.id, run)]))
        new = [entry for entry in run if old is None or entry["number"] > old.until]
        # An edit notifies nobody, and is not seen far up the channel.
        unseen = old != foot or _pause(run, len(new)) > _PAUSE
        if new and (old is None or (telling.rolled(new) and unseen) or (called and old == foot)):
            posted.append(told[key])
        elif new or key in reversed_:
            amended.append(told[key])
    newest = [*table.posts, *(each.post for each in posted)]
    above = {post.exchange for post in newest if post.exchange != newest[-1].exchange}
    late = telling.result(now.log[-1:]) if now.log and _key(now.log[-1]) in above else ""
    held = told[foot.exchange] if foot else None
    return News(until, posted, amended, held, board(room, now, late), waited, called, calls)


def _key(entry: replies.Entry) -> int:
    """An undo has a message of its own. So has a conflict's end that only waited for an old question's answer."""
    ending = entry["kind"] == "answer" and all(event["kind"] == "end" for event in entry["events"])
    return entry["exchange"] if entry["kind"] in PLAYED and not ending else entry["number"]


def _by_message(entries: Sequence[replies.Entry]) -> dict[int, list[replies.Entry]]:
    """The one that moved last comes last."""
    runs: dict[int, list[replies.Entry]] = {}
    for entry in entries:
        runs[_key(entry)] = [*runs.pop(_key(entry), ()), entry]
    return runs


def _pause(run: Sequence[replies.Entry], new: int) -> timedelta:
    times = [datetime.fromisoformat(entry["time"]) for entry in run[-new - 1 :]]
    return times[-1] - times[0]


def _narrating(campaign: str, run: Sequence[replies.Entry]) -> list[Button]:
    """A result that the rules give to someone to tell keeps its button until they have."""
    cues = [
        e for entry in run for e in entry["events"] if e["kind"] == "note" or "narrator" in e.get("data", {})
    ]
    if not cues or cues[-1]["kind"] == "note" or run[0]["undone"]:
        return []
    return [Button("Narrate\u2026", Tap(Act.NARRATE, campaign, "", [str(run[0]["exchange"])]).id)]


def _packed(entries: Sequence[replies.Entry]) -> list[tuple[int, str]]:
    """As many exchanges to a message as fit. A flood goes as one, which is then attached."""
    told = [(run[-1]["number"], telling.result(run)) for run in telling.exchanges(entries)]
    packed: list[tuple[int, str]] = []
    for until, text in told:
        if packed and length(both := f"{packed[-1][1]}\n\n{text}") <= CONTENT_CHARS:
            packed[-1] = until, both
        else:
            packed.append((until, text))
    return packed if len(packed) <= _MOST_MESSAGES else [(told[-1][0], "\n\n".join(text for _, text in told))]
