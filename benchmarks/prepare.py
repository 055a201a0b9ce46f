"""A knob turned in Prepare, for every example at a table of its own, beside the plain solve of the largest Showdown."""

from collections.abc import Callable, Iterator

from benchmarks.measure import Ratio, cold, duration
from benchmarks.medievalien import solved, written


def turned(example: str, policy: str) -> Callable[[], str]:
    """The two questions that the page asks in turn, as a worker answers them. HTTP is left out."""
    import affray
    from affray.engine.saving import save
    from affray.scenarios.encounters import party_keys
    from affray.scenarios.scenario import Snapshot, check
    from affray.web import prepare_jobs

    party = check(party_keys(affray.load(example).position), example)
    table = Snapshot(party.game, save(party.position))
    keys = prepare_jobs.opened(prepare_jobs.Opening(example=example), table)["keys"]
    knob = prepare_jobs.looked_at(prepare_jobs.Variant(scenario=keys), table)["knobs"][0]
    values = {knob["key"]: knob["values"][knob["values"].index(knob["value"]) - 1]}
    _ = affray.solve  # imports the solver, as the page's first figure has by then

    def ask() -> str:
        prepare_jobs.looked_at(prepare_jobs.Variant(scenario=keys, values=values), table)
        question = prepare_jobs.Variants(
            scenario=keys, variants=[values], tactics="full", policy=policy, rough=True
        )
        return prepare_jobs.solved(question, table)[0]["method"]

    return ask


def rows() -> Iterator[Ratio]:
    from affray.scenarios.reading import examples

    unit, beside = cold(solved, written()).seconds, "the plain Showdown of five"
    for example in examples():
        for policy, play in (("simple", "ordinary"), ("best", "best")):
            timed = cold(turned, example, policy, repeats=3)
            work, spent = (
                f"A knob in Prepare, `{example}`, {play} play",
                f"{duration(timed.seconds)}, {timed.answer}",
            )
            yield Ratio(work, beside, spent, duration(unit), timed.seconds / unit, 15, at_most=True)
