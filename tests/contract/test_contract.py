"""What holds for every game. A new game gets all of this by registering."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import affray
from affray.analysis.default_analyst.tally import Tally
from affray.analysis.default_analyst.walk import LONGEST
from affray.analysis.simulate import Simulation
from affray.analysis.subjects import under_way
from affray.campaign.changes import apply
from affray.campaign.commands import Choose, Make, ThrowDice, Undo
from affray.campaign.seats import ONLOOKER
from affray.engine.figures import figures
from affray.engine.forms import form
from affray.engine.position import read_picks
from affray.engine.saving import restore, save
from affray.errors import AffrayError
from affray.games import TITLES, find_game, find_single_roll
from affray.kit.move_fields import given_values
from affray.kit.prompts import Answer, Roll
from affray.kit.state import with_sheet
from affray.scenarios.reading import template
from tests.contract import players
from tests.support import by_engine, scenarios_of

pytestmark = pytest.mark.parametrize("game", TITLES)


def some_campaign(campaigns, game, data):
    return campaigns.start(data.draw(st.sampled_from([*scenarios_of(game), game])), seed=0)


def evening(campaign, data, steps=30):
    """Play at random, and yield after each command."""
    for _ in range(steps):
        before, revision = campaign.position, campaign.revision
        command, offered = players.command(data.draw, before)
        try:
            campaign.submit(command)
        except AffrayError as error:
            assert not offered, f"{command} was offered and then refused: {error}"
            assert (campaign.position, campaign.revision) == (before, revision)
            assert not campaign.refresh()
        yield


@settings(max_examples=30)
@given(data=st.data())
def test_offered_moves_are_accepted_and_refused_ones_change_nothing(campaigns, game, data):
    campaign = some_campaign(campaigns, game, data)
    for _ in evening(campaign, data):
        position = campaign.position
        rules, state = position.game, position.state
        json.dumps([rules.board(state, True), rules.board(state, False)])
        assert all(isinstance(row.text, str) for panel in rules.panels(state) for row in panel.rows)
        assert [member.name for member in rules.cast(state)] == list(state.characters)
        assert not (position.outcome and rules.candidates(state))
        for kind in position.offered():
            json.dumps([field.to_json() for field in form(kind, state, {})])
        for prompt in campaign.waiting.values():
            if not isinstance(prompt, Roll):
                assert read_picks(prompt, prompt.default) == prompt.default


@settings(max_examples=15)
@given(data=st.data())
def test_loading_the_log_equals_play(campaigns, game, data):
    campaign = some_campaign(campaigns, game, data)
    list(evening(campaign, data, 60))
    changes = [change for entry in campaign.entries() for change in entry.changes]
    assert restore(campaign.position.game, apply({}, changes)) == campaign.position
    for twin in (campaigns.open(campaign.id), campaigns.import_(campaign.export())):
        assert json.dumps(save(twin.position)) == json.dumps(save(campaign.position))
        assert twin.entries() == campaign.entries()


@settings(max_examples=25)
@given(data=st.data())
def test_saving_and_reloading_after_every_step_changes_nothing(campaigns, game, data):
    """One twin is never saved; the other is reopened from SQLite for every command."""
    campaign = some_campaign(campaigns, game, data)
    unsaved = campaign.position
    for _ in range(30):
        command, _ = players.command(data.draw, unsaved)
        if not isinstance(command, (Make, ThrowDice, Choose)):
            continue
        campaign = campaigns.open(campaign.id)
        try:
            (entry,) = campaign.submit(command)
        except AffrayError:
            continue
        if isinstance(command, Make):
            unsaved, events = unsaved.begin(unsaved.bind(command.verb, command.values), entry.exchange)
        else:
            faces, picks = (entry.command.get(key, ()) for key in ("faces", "picks"))
            unsaved, events = unsaved.answer(entry.exchange, Answer(tuple(map(tuple, faces)), tuple(picks)))
            unsaved, more = unsaved.meanwhile(entry.exchange)
            events += more
        assert unsaved == campaign.position
        assert [e.text for e in events] == [e.text for e in entry.events if e.kind not in ("real", "touches")]


@settings(max_examples=25)
@given(data=st.data())
def test_undo_takes_back_the_latest_exchange_whole_and_redo_brings_it_back(campaigns, game, data):
    campaign = some_campaign(campaigns, game, data)
    for _ in range(8):
        before, revision = campaign.position, campaign.revision
        command, _ = players.command(data.draw, before)
        with suppress(AffrayError):
            if isinstance(command, Make):
                campaign.submit(command)
        while campaign.position.open:
            campaign.submit(players.answer(data.draw, campaign.position, min(campaign.position.open)))
        if campaign.revision > revision:
            after = campaign.position
            campaign.submit(Undo())
            assert json.dumps(save(campaign.position)) == json.dumps(save(before))
            campaign.redo()
            assert campaign.position == after


def brute_force(position, number, budget):
    """The chance of each outcome, from every way that the dice can fall. None if there are too many."""
    prompt = position.ask(number)
    if isinstance(prompt, Roll):
        ways = prod(size for hand in prompt.hands for size in hand.dice)
        if ways > budget:
            return None
        throws = (product(*(range(1, size + 1) for size in hand.dice)) for hand in prompt.hands)
        answers = [Answer(faces=faces) for faces in product(*throws)]
    else:
        answers = [Answer(picks=prompt.default)]
    chances = Counter()
    for answer in answers:
        after, events = position.answer(number, answer)
        outcome = next((event.outcome for event in events if event.outcome), None)
        rest = {outcome: 1} if outcome else brute_force(after, number, budget // len(answers))
        if rest is None:
            return None
        chances.update({key: Fraction(chance, len(answers)) for key, chance in rest.items()})
    return chances


def test_odds_sum_to_one_and_equal_brute_force_on_small_pools(campaigns, game):
    compared = set()

    @settings(max_examples=40)
    @given(data=st.data())
    def check(data):
        campaign = some_campaign(campaigns, game, data)
        for _ in evening(campaign, data, 12):
            position = campaign.position
            for number, exchange in position.open.items():
                for bars in filter(None, (exchange.odds(position.state), exchange.own_odds(position.state))):
                    assert sum(bar.chance for bar in bars.bars) == 1
                odds = exchange.odds(position.state)
                if odds and odds not in compared and len(compared) < 20:
                    counted = brute_force(position, number, budget=1600)
                    if counted is not None:
                        assert {
                            bar.outcome or bar.label: bar.chance for bar in odds.bars if bar.chance
                        } == counted
                        compared.add(odds)

    check()
    assert len(compared) >= 3, f"tests/{game}/scenarios needs a scenario with small pools"


def test_players_learn_nothing_of_a_hidden_opponent(campaigns, game):
    """Two tables that differ only in a hidden opponent's numbers look the same to a player."""
    compared = 0
    for scenario in scenarios_of(game):
        position = scenario.position
        for name in (member.name for member in position.game.cast(position.state) if not member.party):
            sheet = replace(position.state.characters[name], hidden=True)
            hidden = replace(position, state=with_sheet(position.state, name, sheet))
            seen = players_view(hidden)
            assert name not in json.dumps(seen, ensure_ascii=False)
            for what, figure in figures(hidden.state).items():
                path, value = figure.path, figure.value
                if path[:2] == ("characters", name) and not isinstance(value, bool):
                    with suppress(AffrayError):
                        other = hidden.bind("overrule", {"what": what, "to": "+2"}).begin(hidden.state).state
                        assert (
                            players_view(restore(hidden.game, save(replace(hidden, state=other)))) == seen
                        ), what
                        compared += 1
    assert compared


def players_view(position):
    sight = ONLOOKER.sight(position)
    sight = replace(sight, own=frozenset(member.name for member in sight.cast if member.party))
    forms = [
        [f.to_json() for f in form(kind, position.state, {}, sight) if f.applies]
        for kind in position.offered(sight)
    ]
    return sight.mask([position.game.board(position.state, False), forms])


def test_every_scenario_plays_to_its_end_under_every_policy(game):
    for scenario in filter(lambda scenario: under_way(scenario.position), scenarios_of(game)):
        for policy in ("best", "simple", "random"):
            assert Tally.of(Simulation(scenario.position, policy).by_engine(1, seed=1)).length < LONGEST


@pytest.mark.parametrize("policy", ["best", "simple", "random"])
def test_array_play_agrees_with_play_through_the_engine(game, policy):
    for scenario in filter(lambda scenario: under_way(scenario.position), scenarios_of(game)):
        batch = affray.simulate(scenario, runs=20_000, seed=1, policy=policy)
        assert sum(batch.outcomes.values()) == pytest.approx(1)
        played = Tally.of(by_engine(scenario.position, policy, 250, seed=1))
        win = batch.outcomes["win"]
        slack = 3.5 * (win * (1 - win) / played.runs) ** 0.5 + 0.01
        assert played.outcomes.get("win", 0) / played.runs == pytest.approx(win, abs=slack), scenario.source
        assert played.length == pytest.approx(batch.length, rel=0.2), scenario.source
        assert played.toll.keys() == batch.toll.keys()


def test_simulated_best_play_agrees_with_the_solution(game):
    for scenario in filter(lambda scenario: under_way(scenario.position), scenarios_of(game)):
        solved, sampled = affray.solve(scenario), affray.simulate(scenario, runs=50_000, seed=2)
        assert solved.assumptions
        json.dumps(solved.to_json())
        assert sampled.outcomes == pytest.approx(solved.outcomes, abs=2 * (sampled.error + solved.error))
        assert sampled.length == pytest.approx(solved.length, rel=0.05)
        assert sampled.toll == pytest.approx(solved.toll, rel=0.05, abs=0.03)


def test_advice_is_legal_and_best_first(campaigns, game):
    for scenario in filter(lambda scenario: under_way(scenario.position), scenarios_of(game)):
        advice = affray.advise(scenario)
        json.dumps(advice.to_json())
        ranked = advice.ranked
        assert all(better.win >= worse.win - 1e-9 for better, worse in pairwise(ranked))
        for each in ranked:
            assert campaigns.start(scenario).submit(Make(each.move.verb, given_values(each.move)))


def test_the_template_and_the_single_roll_example_work(game):
    assert under_way(affray.loads(template(game)).position)
    single = find_single_roll(game)
    options = dict(single.example)
    pool = options.pop("pool")
    assert single.roll(pool, seed=3, **options).to_json() == single.roll(pool, seed=3, **options).to_json()
    assert sum(bar.chance for bar in single.odds(pool, **options).charts()[0].bars) == 1
    sheet = single.sheet(single.rulings())
    assert [len(row) for row in sheet.chances] == [len(sheet.columns)] * len(sheet.rows)


def test_every_game_can_add_change_and_remove_characters_and_end_a_conflict(game):
    assert {"join", "edit", "remove", "end"} <= {kind.verb for kind in find_game(game).moves}
