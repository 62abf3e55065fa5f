"""Every registered game as a PettingZoo environment, over the real rules. Needs the `pettingzoo` extra."""

from collections.abc import Mapping
from functools import partial
from random import Random
from typing import Any, get_args

import numpy as np
from msgspec import json

from threerows_domain.messages import Seat
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Level
from threerows_domain.table.view import view
from threerows_engine.bots import choose
from threerows_engine.encoding import Draft, Observation
from threerows_engine.local_table import LocalTable

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('The environment needs an extra: pip install "threerows[pettingzoo]"') from error

RENDER_MODES = ["ansi"]


def env(
    game: str,
    *,
    seats: int = 2,
    hands: int = 1,
    options: dict[str, object] | None = None,
    bots: Mapping[Seat, Level] | None = None,
    render_mode: str | None = None,
) -> AECEnv:
    """An episode is a match of so many `hands`. The built-in `bots` take their seats, and agents the rest."""
    return OrderEnforcingWrapper(TableEnv(game, seats, hands, options, dict(bots or {}), render_mode))


class TableEnv(AECEnv):  # type: ignore[misc]
    """A table whose agents are called `seat_0` and so on. A reward is the points of a hand that has just ended."""

    def __init__(
        self,
        game: str,
        seats: int,
        hands: int,
        options: dict[str, object] | None,
        bots: dict[Seat, Level],
        render_mode: str | None,
    ) -> None:
        super().__init__()
        self._deal = partial(LocalTable, game, seats=seats, hands=hands, options=options)
        try:
            sample = Draft(self._deal("sample").turn()).observe()
        except Refusal as refusal:
            raise ValueError(str(refusal)) from None
        if not set(bots) < set(range(seats)):
            raise ValueError(f"Bots take seats from 0 to {seats - 1}, and must leave one for an agent.")
        if not set(bots.values()) <= set(get_args(Level)):
            raise ValueError(f"A bot's level is one of {', '.join(get_args(Level))}.")
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"The only render mode is {RENDER_MODES[0]}.")
        self.metadata = {"name": f"threerows_{game}_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.render_mode, self._bots, self._random = render_mode, bots, Random()
        self._seats = {f"seat_{seat}": seat for seat in range(seats) if seat not in bots}
        self.possible_agents = list(self._seats)
        self.action_spaces = {agent: spaces.Discrete(len(sample["action_mask"])) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict({name: spaces.Box(0, 1, part.shape, np.int8) for name, part in sample.items()})
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A `seed` fixes the deals and the bots' choices, in this episode and in those that follow it."""
        if seed is not None:
            self._random = Random(int(seed))
        self._local = self._deal(str(self._random.getrandbits(128)))
        self._bots_random = Random(self._random.getrandbits(128))  # so that play never shifts a later episode's deal
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0), dict.fromkeys(self.agents, 0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._pass_turn()

    def observe(self, agent: str) -> Observation:
        if agent == self.agent_selection and self._local.table.to_act:
            return self._draft.observe()
        return Draft(view(self._local.table, self._seats[agent], past=True)).observe()

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{agent} is still in play, so it needs an action.")
        move, before = self._draft.take(action), self._local.table.scores
        self._cumulative_rewards[agent] = 0
        if move is not None:
            self._local.send(self._seats[agent], move)
            self._pass_turn()
        self.rewards = {each: self._local.table.scores[seat] - before[seat] for each, seat in self._seats.items()}
        self._accumulate_rewards()

    def render(self) -> str | None:
        """The table as a spectator sees it, in JSON."""
        return json.encode(view(self._local.table, None)).decode() if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""

    def _pass_turn(self) -> None:
        """Let the bots play until an agent is to act, or the match is over."""
        local = self._local
        while local.table.to_act and (seat := local.table.to_act[0]) in self._bots:
            local.send(seat, choose(local.turn(), self._bots[seat], self._bots_random.getrandbits(64)))
        self.terminations = dict.fromkeys(self.agents, not local.table.to_act)
        if local.table.to_act:
            self.agent_selection, self._draft = f"seat_{local.table.to_act[0]}", Draft(local.turn())
        else:
            self.agent_selection = self.agents[0]
