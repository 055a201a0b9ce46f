"""A grid of chances at the terminal, coloured as the charts are."""

from math import isnan

from rich.cells import cell_len
from rich.text import Text

from affray.analysis.pictures import Page, Picture, Scale, colours
from affray.cli.output import bar, console, say, styled

_CELL = len("~>99.99%")


def show_picture(picture: Picture) -> None:
    say(
        Text.assemble(
            styled(picture.title, "bold"), styled(f": {picture.measure[:1].lower()}{picture.measure[1:]}")
        )
    )
    for page in picture.pages():
        say()
        if page.title:
            say(page.title, "bold")
        if len(picture.scales) == 1:
            _show_list(picture.scales[0], page)
        else:
            _show_grid(picture.scales[0], picture.scales[1], page)
    say()
    for line in picture.caption:
        say(line, "dim")


def _show_list(rows: Scale, page: Page) -> None:
    margin = max(map(cell_len, (rows.title, *rows.labels)))
    room = max(6, min(40, console().width - margin - _CELL - 4))
    say(_right(rows.title, margin, "dim"))
    for row, label in enumerate(rows.labels):
        chance = float(page.chances[row, 0])
        drawn = Text("" if isnan(chance) else bar(chance, room), "blue")
        say(Text.assemble(_right(label, margin, "bold"), " ", _cell(page, row, 0, _CELL), " ", drawn))


def _show_grid(rows: Scale, columns: Scale, page: Page) -> None:
    """Columns that do not fit go on in another block below."""
    margin = max(map(cell_len, (rows.title, *rows.labels)))
    texts = (
        page.text(row, column) for row in range(len(rows.labels)) for column in range(len(columns.labels))
    )
    width = max(*map(len, texts), *map(cell_len, columns.labels)) + 1
    blocks = -(-len(columns.labels) // max(1, (console().width - margin - 1) // (width + 1)))
    across = -(-len(columns.labels) // blocks)
    for first in range(0, len(columns.labels), across):
        block = range(first, min(first + across, len(columns.labels)))
        if first:
            say()
        say(Text.assemble(" " * (margin + 2), styled(columns.title, "dim")))
        heads = (_right(columns.labels[column] + " ", width + 1, "bold") for column in block)
        say(Text.assemble(_right(rows.title, margin, "dim"), " ", *heads))
        for row, label in enumerate(rows.labels):
            cells = (_cell(page, row, column, width) for column in block)
            say(Text.assemble(_right(label, margin, "bold"), " ", *cells))


def _cell(page: Page, row: int, column: int, width: int) -> Text:
    chance = float(page.chances[row, column])
    style = "dim" if isnan(chance) else "{1} on {0}".format(*colours(chance))
    return _right(page.text(row, column) + " ", width + 1, style)


def _right(text: str, width: int, style: str) -> Text:
    padded = styled(text, style)
    padded.pad_left(max(0, width - padded.cell_len))
    return padded
