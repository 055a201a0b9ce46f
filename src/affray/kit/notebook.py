"""Results in a notebook: each draws itself as a table, and gives a Matplotlib figure without saving a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from affray import words
from affray.kit.display import Bars

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLOURS = ("#0072b2", "#d55e00")
_MOST_BARS = 30


@dataclass(frozen=True)
class Section:
    """Labelled chances, or else amounts, with a figure for each of the `columns` if there are several."""

    title: str
    rows: Mapping[str, Sequence[float | Fraction | None]]
    columns: Sequence[str] = ()
    chances: bool = True

    @classmethod
    def of(
        cls, title: str, figures: Mapping[str, float] | Mapping[int, float], *, chances: bool = True
    ) -> "Section":
        return cls(title, {str(label): (figure,) for label, figure in figures.items()}, chances=chances)

    def text(self, figure: float | Fraction | None) -> str:
        return "" if figure is None else words.percent(figure) if self.chances else f"{float(figure):,.2f}"

    def likeliest(self) -> list[str]:
        """The labels that there is room for, in their own order."""
        order = sorted(self.rows, key=lambda label: -max(figure or 0 for figure in self.rows[label]))
        return [label for label in self.rows if label in order[:_MOST_BARS]]


class Shown:
    """A result that says what it has to show. Users' words stay text."""

    def _sections(self) -> Sequence[Section]:
        raise NotImplementedError

    def _notes(self) -> Sequence[str]:
        return ()

    def _repr_html_(self) -> str:
        return "".join(_html(each) for each in self._sections() if each.rows) + notes_html(self._notes())

    def figure(self) -> "Figure":
        """Its chances as bar charts. This needs the charts extra."""
        from affray.extras import require_extra

        sections = [each for each in self._sections() if each.chances and each.rows]
        heights = [len(each.likeliest()) * max(1, len(each.columns)) + 2 for each in sections]
        figure: Figure = require_extra("matplotlib.figure", "charts", "Drawing a chart").Figure(
            (7, 0.3 + 0.24 * sum(heights)), layout="constrained"
        )
        for axes, section in zip(
            figure.subplots(len(sections), squeeze=False, height_ratios=heights)[:, 0], sections, strict=True
        ):
            labels, series = section.likeliest(), section.columns or ("",)
            for place, name in enumerate(series):
                figures = [section.rows[label][place] for label in labels]
                spots = [row + 0.8 * (place + 0.5) / len(series) - 0.4 for row in range(len(labels))]
                widths = [float(each or 0) for each in figures]
                bars = axes.barh(spots, widths, 0.8 / len(series), color=_COLOURS[place], label=name)
                axes.bar_label(bars, [section.text(each) for each in figures], padding=3, size=9)
            axes.set_yticks(range(len(labels)), [words.plain(label) for label in labels], parse_math=False)
            axes.set_title(words.plain(section.title), loc="left", size=10, weight="bold", parse_math=False)
            axes.set(xticks=[], ylim=(len(labels) - 0.5, -0.5), xmargin=0.15)
            axes.spines[["top", "right", "bottom"]].set_visible(False)
            if section.columns:
                axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
        return figure


class ShownOdds(Shown):
    """The odds of one roll."""

    def charts(self) -> tuple[Bars, ...]:
        raise NotImplementedError

    def _sections(self) -> Sequence[Section]:
        return [
            Section(
                f"{bars.title} ({bars.method})", {bar.label: (bar.chance,) for bar in bars.bars if bar.chance}
            )
            for bars in self.charts()
        ]

    def _notes(self) -> Sequence[str]:
        return [bars.note for bars in self.charts()]


def escaped(text: str) -> str:
    """A notebook reads what stands between dollar signs as mathematics, unless each has an element of its own."""
    from html import escape

    return escape(words.plain(text)).replace("$", "<span>$</span>")


def notes_html(notes: Sequence[str]) -> str:
    return "".join(f"<p><small>{escaped(note)}</small></p>" for note in notes if note)


def _html(section: Section) -> str:
    def cell(figure: float | Fraction | None) -> str:
        share = f"{100 * float(figure or 0):.1f}%" if section.chances else "0%"
        bar = f"background:linear-gradient(to right,#0072b255 {share},transparent {share})"
        return f'<td style="min-width:10em;{bar}">{escaped(section.text(figure))}</td>'

    head = "".join(f"<th>{escaped(name)}</th>" for name in section.columns)
    shown = section.likeliest()
    rows = [f"<tr><th>{escaped(label)}</th>{''.join(map(cell, section.rows[label]))}</tr>" for label in shown]
    more = notes_html(
        [f"And {len(section.rows) - len(shown):,} less likely."] if len(shown) < len(section.rows) else []
    )
    heading = f"<tr><td></td>{head}</tr>" if head else ""
    return f"<p><b>{escaped(section.title)}</b></p><table>{heading}{''.join(rows)}</table>{more}"
