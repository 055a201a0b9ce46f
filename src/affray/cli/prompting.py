"""The interactive side of `affray play`: line editing, completion, and asking for what a move lacks."""

from collections.abc import Iterator
from dataclasses import replace

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, DummyCompleter, WordCompleter
from prompt_toolkit.document import Document

from affray import words
from affray.campaign.commands import Make
from affray.cli.output import say
from affray.cli.referee import Terminal
from affray.cli.table_view import asked
from affray.engine.forms import form
from affray.errors import AffrayError, Missing
from affray.kit.params import Text
from affray.kit.prompts import Roll


class Moves(Completer):
    """Offers the verbs that are legal now, and then whatever the move's open fields can take."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        try:
            word, offers = self._terminal.typed.completions(
                document.text_before_cursor, self._terminal.campaign.shelf
            )
        except AffrayError:
            return
        for text, about in offers:
            yield Completion(words.plain(text), -len(word), display_meta=words.plain(about))


def converse(terminal: Terminal) -> None:
    session: PromptSession[str] = PromptSession(completer=Moves(terminal), reserve_space_for_menu=6)
    terminal.ask_for = lambda command: _completed(terminal, command)
    while True:
        waiting = asked(terminal.campaign)
        prompt = "" if waiting is None else "roll" if isinstance(waiting[1], Roll) else "choose"
        try:
            if not terminal.obey(session.prompt(f"{prompt}> ")):
                return
        except AffrayError as error:
            say(error, "red")
        except KeyboardInterrupt:
            say("Stopped. Type quit or press Ctrl-D to leave.", "dim")
        except EOFError:
            return


def _completed(terminal: Terminal, command: Make) -> Make:
    """The move, after asking for each value that it needs and for prose that its game wants."""
    position, values = terminal.campaign.position, dict(command.values)
    kind = position.moves[command.verb]
    session: PromptSession[str] = PromptSession()
    while True:
        fields = list(form(kind, position.state, values))
        field = next((each for each in fields if each.problem), None)
        if field and not (isinstance(field.problem, Missing) and field.key not in values):
            break
        field = field or next(
            (
                f
                for f in fields
                if isinstance(f.param, Text) and f.param.ask and f.applies and f.key not in values
            ),
            None,
        )
        if field is None:
            break
        if not field.problem:
            position.begin(position.bind(command.verb, values), 0)  # A refusal should come before the typing.
        options = [words.plain(option.value) for option in field.options]
        listed = f" ({', '.join(options)})" if 0 < len(options) <= 6 else ""
        completer = WordCompleter(options, ignore_case=True, sentence=True) if options else DummyCompleter()
        values[field.key] = session.prompt(f"{field.param.label}{listed}: ", completer=completer)
        if words.fold(values[field.key]) in ("undo", "quit"):
            raise KeyboardInterrupt
    return replace(command, values=values)
