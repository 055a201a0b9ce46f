"""A Final Showdown with tending, written for the model checker Storm in the PRISM language.

Storm is given the symmetry that Affray finds in a sheet: a knight is their sorted ratings and a flag for KO. A tending
puts a sheet back as it was, so a KO leaves the ratings alone. The rulings are the defaults.
"""

import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

Ratings = tuple[int, ...]


def _odds(pool: int) -> tuple[float, float, float]:
    """Of a failure, a cost and anything better. An empty pool takes the lowest of two dice or more."""
    if pool > 0:
        at_most_three, at_most_five = 0.5**pool, (5 / 6) ** pool
    else:
        at_most_three, at_most_five = 1 - 0.5 ** (2 - pool), 1 - (1 / 6) ** (2 - pool)
    return at_most_three, at_most_five - at_most_three, 1 - at_most_five


def _fatigue(seat: int, sheets: list[Ratings], sheet: Ratings, rating: int) -> str:
    if rating == 1:
        return f"(ko{seat}'=true)"
    lowered = list(sheet)
    lowered[sheet.index(rating)] -= 1
    return f"(sheet{seat}'={sheets.index(tuple(sorted(lowered)))})"


def _commands(seat: int, knights: int, sheets: list[Ratings], modifier: int, full: bool) -> Iterator[str]:
    others = [other for other in range(knights) if other != seat]
    ahead = "".join(f" & (ko{other} | acted{other})" for other in range(seat))
    turn, done = f"hits>0 & owing=-1 & !ko{seat} & !acted{seat}{ahead}", f"(acted{seat}'=true)"
    deeds = [
        ("true", modifier, "(hits'=hits-1)"),
        *((f"ko{other}", 0, f"(ko{other}'=false)") for other in others),
    ]
    standing = " + ".join(f"(ko{other} ? 0 : 1)" for other in others)
    crowds = [(f"{standing}={helpers}", helpers) for helpers in range(knights)] if full else [("true", 0)]
    if full:
        yield f"[] {turn} -> {done};"
    for number, sheet in enumerate(sheets):
        for rating in set(sheet):
            marked, holds = _fatigue(seat, sheets, sheet, rating), f"sheet{seat}={number}"
            yield f"[] hits>0 & owing={seat} & {holds} -> (owing'=-1) & {marked};"
            for (possible, dice, gain), (crowd, helpers) in product(deeds, crowds):
                failure, cost, better = _odds(rating + dice + helpers)
                yield (
                    f"[] {turn} & {holds} & {possible} & {crowd} -> {failure!r}: {done} & {marked}"
                    f" + {cost!r}: {done} & {gain} & (owing'={seat}) + {better!r}: {done} & {gain};"
                )


def program(ratings: Sequence[int], knights: int, lethality: int, clues: int, *, full: bool) -> str:
    """Knights with like sheets. They tend and, if `full`, also assist and pass."""
    sheets = sorted({tuple(sorted(each)) for each in product(*(range(1, top + 1) for top in ratings))})
    seats, hits = range(knights), knights + lethality
    lines = ["mdp", "module showdown", f"hits: [0..{hits}] init {hits};", f"owing: [-1..{knights}] init -1;"]
    for seat in seats:
        lines.append(f"sheet{seat}: [0..{len(sheets) - 1}] init {sheets.index(tuple(sorted(ratings)))};")
        lines.append(f"ko{seat}: bool; acted{seat}: bool;")
    spent = " & ".join(f"(ko{seat} | acted{seat})" for seat in seats)
    afresh = " & ".join(f"(acted{seat}'=false)" for seat in seats)
    lines.append(f"[] hits>0 & owing=-1 & {spent} -> {afresh};")
    for seat in seats:
        lines += _commands(seat, knights, sheets, clues - lethality, full)
    return "\n".join([*lines, "endmodule"])


def checks(text: str, repeats: int = 3) -> tuple[float, float]:
    """The chance to win, and the median seconds of Storm's check alone. Building the model is off the clock."""
    import stormpy

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "showdown.prism").write_text(text, encoding="utf-8")
        parsed = stormpy.parse_prism_program(str(Path(folder, "showdown.prism")))
    (goal,) = stormpy.parse_properties("Pmax=? [F hits=0]", parsed)
    model, seconds = stormpy.build_model(parsed, [goal]), []
    for _ in range(repeats):
        began = time.perf_counter()
        result = stormpy.model_checking(model, goal, only_initial_states=True)
        seconds.append(time.perf_counter() - began)
    return float(str(result[model.initial_states[0]]).split()[0]), sorted(seconds)[repeats // 2]
