"""Questions whose answers must not depend on where Python runs. This file's text is also run under Pyodide."""

import json
import warnings
from contextlib import contextmanager
from functools import partial
from itertools import chain
from unittest.mock import patch

import numpy as np

import affray
from affray.analysis import planner
from affray.analysis.default_analyst import good_play, opposition, value_regression
from affray.analysis.default_analyst.graph import Budget
from affray.analysis.default_analyst.tally import Tally
from affray.analysis.policies import BEST, ORDINARY
from affray.analysis.solve import solve_position
from affray.engine.saving import save
from affray.games.medievalien.solver.team_states import Rungs
from affray.games.medievalien.solver.terms import terms_of
from affray.kit.solving import Runs
from affray.scenarios.reading import examples
from affray.table import jobs
from affray.table.one_roll import odds_of
from affray.web import piecemeal_jobs, prepare_jobs

SHARE = 0.03
"""Of the usual sample. Both ends throw the same dice, so a small one shows a fault as well as a large one."""
_MOST_WORK = 250_000


def solved(position, policies):
    solution = solve_position(position, policies, share=SHARE)
    told = ("method", "policy", "runs", "error", "outcomes", "length", "toll", "out")
    return {key: vars(solution)[key] for key in told}


def plays(name, position, tactics=("plain", "full")):
    """In a game with no tactics, those are one question."""
    for each in {each.state.tactics: each for each in map(position.with_tactics, tactics)}.values():
        for policies in (ORDINARY, BEST):
            title = f"{name}, {'full' if each.state.tactics else 'plain'}, {policies.party}"
            yield title, partial(solved, each, policies)


def every_example():
    for name in examples():
        yield from plays(name, affray.load(name).position)


def _party(size, sheet):
    return [{"name": f"Hero {place}", **sheet(place)} for place in range(size)]


def _knights(size, least):
    """No two alike, so that none shares another's states."""
    return _party(
        size, lambda n: {"attributes": {"Fervor": least + n % 3, "Vigor": least + n // 3, "Wits": least}}
    )


def _position(game, conflict, **keys):
    return prepare_jobs.read({"game": game, "conflict": conflict, **keys}).position


def past_32_bits():
    """Each has a number that does not fit: a pool, a party's conditions, a party's rungs, and a toll's sum."""
    foes = [{"name": "Titan", "pool": "9d12"}, {"name": "Rats", "kind": "mob", "dice": "2d6"}]
    dawn = _position("dawn", "fight", party=_party(2, lambda n: {"pool": f"{8 + n}d12"}), foes=foes)
    yield "nine d12", partial(solved, dawn.with_tactics("full"), ORDINARY)

    xeno, conflicts = [{"name": "Xeno", "lethality": 7}], [{"question": "Well?", "attribute": "Wits"}] * 6
    hunt = _position("medievalien", "hunt", party=_knights(5, 5), foes=xeno, conflicts=conflicts)
    yield from plays("five hardy hunters", hunt, ["plain"])

    fight = _position("medievalien", "combat", party=_knights(8, 2), foes=[{"name": "Ogre"}])
    sheets = Rungs(terms_of(fight.with_tactics("full").state))
    yield "eight knights", lambda: str(sheets.key(np.array([own[-1:] for own in sheets.own])))

    won = np.ones(5_000, bool)
    yield "a large toll", lambda: Tally.of(Runs(won, ~won, won * 1, {"Gold": won * 1_000_000})).toll


def the_pages_jobs():
    def at(name):
        position = affray.load(name).position.with_tactics("full")
        return position.game.name, save(position)

    def advice(name, *, quick, solve=True):
        given = jobs.advice(name, *at(name), (), quick, solve)
        return {key: given[key] for key in ("method", "error", "win")}

    def text(name):
        return affray.load(name).to_toml()

    yield "advice", partial(advice, "dawn", quick=True)
    yield "advice with no solver", partial(advice, "skirmish", quick=True, solve=False)
    yield "a solution", lambda: jobs.solution(*at("medievalien-shepherd"), "plain")
    yield "a command", lambda: repr(jobs.best_command("hunt", *at("medievalien-shepherd"), None, False))
    yield "odds", lambda: odds_of("dawn", "3d12 2d10 d4", {}, {})
    variants = prepare_jobs.Variants(scenario=text("dragons"), variants=[{}], detail=True, rough=True)
    yield "Prepare", lambda: prepare_jobs.solved(variants, None)[0]["headline"]
    target = piecemeal_jobs.Target(scenario=text("dawn-flood"), target="60%")
    yield "a tuning", lambda: piecemeal_jobs.balanced(target, None)
    evening = piecemeal_jobs.Encounters(scenarios=[text("donjons")] * 2, policy="simple")
    yield "an evening", lambda: piecemeal_jobs.evening(evening, None)


@contextmanager
def short_trials():
    """On Delve the default analyst would search, give up, and hold its trials, for minutes under Pyodide."""
    with (
        patch.object(planner, "Budget", lambda work: Budget(min(work, _MOST_WORK))),
        patch.object(value_regression, "_STEPS", 1_500),
        patch.object(good_play, "_STEPS_TO_ADVISE", 1_000),
        patch.object(opposition, "_STAGES", (1,)),
    ):
        yield


def answers():
    """As JSON, by title."""
    with warnings.catch_warnings(action="error", category=RuntimeWarning), short_trials():
        questions = chain(every_example(), past_32_bits(), the_pages_jobs())
        return json.dumps({title: ask() for title, ask in questions})
