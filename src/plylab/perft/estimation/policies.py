"""The rules of the 2011 TalkChess thread for choosing the child that gets the next walk.

A policy writes each child's claim into `out`. All but `uct` claim a share of the visits, and the walk goes
to the child that is furthest behind its share: the thread's X = claim - n/N.
"""

from typing import NamedTuple

import numpy as np

from plylab.native.jit import inline, kernel
from plylab.perft.estimation.spec import POLICIES, Tuning
from plylab.perft.estimation.task import Floats, Records
from plylab.perft.estimation.tree import ROOT

_UNIFORM, _SIZE, _LOG_SIZE, _UCT, _VARIANCE, _SOFTMAX, _SOFTMAX_DECREASING, _EXP3 = range(len(POLICIES))
_EXP3_EXPLORATION = 0.2
"""The share of the visits that `exp3` spreads evenly."""


class Policy(NamedTuple):
    rule: int
    exploration: float
    rewards_deviation: bool
    temperature: float
    cooling: float


def make_policy(name: str, tuning: Tuning) -> Policy:
    rule = POLICIES.index(name)
    cooling = tuning.cooling if rule == _SOFTMAX_DECREASING else 0
    by_deviation = tuning.reward == "deviation"
    return Policy(rule, float(tuning.exploration), by_deviation, float(tuning.temperature), float(cooling))


@inline
def _uniform(children: Records, parent: np.void, policy: Policy, out: Floats) -> None:
    for index in range(len(children)):
        out[index] = 1 / len(children)


@inline
def _size(children: Records, parent: np.void, policy: Policy, out: Floats) -> None:
    for index in range(len(children)):
        out[index] = children[index]["size"]
    _normalise(out)


@inline
def _log_size(children: Records, parent: np.void, policy: Policy, out: Floats) -> None:
    scale = 1 / max(parent["log_size"], 1.0)
    for index in range(len(children)):
        out[index] = children[index]["log_size"] * scale


@inline
def _uct(children: Records, parent: np.void, policy: Policy, out: Floats) -> None:
    _log_size(children, parent, policy, out)
    log_visits = np.log(parent["visits"])
    for index in range(len(children)):
        out[index] += policy.exploration * np.sqrt(log_visits / children[index]["visits"])


@inline
def _variance(children: Records, parent: np.void, policy: Policy, out: Floats) -> None:
    for index in range(len(children)):
        out[index] = max(children[index]["error"], 0.0)
    _normalise(out)


@inline
def _softmax(children: Records, parent: np.void, policy: Policy, out: Floats) -> None:
    finished_rounds = np.floor(np.log2(parent["visits"] / len(children)))
    _exponential_weights(children, policy, (1 + policy.cooling * finished_rounds) / policy.temperature, out)


@inline
def _exp3(children: Records, parent: np.void, policy: Policy, out: Floats) -> None:
    """Auer and others' weights, on the expected sum of rewards N r, at the usual rate sqrt(log k / k N)."""
    count = len(children)
    _exponential_weights(children, policy, np.sqrt(parent["visits"] * np.log(count) / count), out)
    for index in range(count):
        out[index] += _EXP3_EXPLORATION * (1 / count - out[index])


@inline
def _exponential_weights(children: Records, policy: Policy, sharpness: float, out: Floats) -> None:
    for index in range(len(children)):
        child = children[index]
        deviation = np.sqrt(max(child["error"], 0.0) * child["visits"])
        out[index] = deviation if policy.rewards_deviation else child["size"]
    _normalise(out)
    highest = 0.0
    for reward in out:
        highest = max(highest, reward)
    for index in range(len(children)):
        out[index] = np.exp(sharpness * (out[index] - highest))
    _normalise(out)


@inline
def _normalise(out: Floats) -> None:
    total = 0.0
    for claim in out:
        total += claim
    scale = 1 / total if total > 0 else 0.0
    for index in range(len(out)):
        out[index] *= scale


@inline
def _needs_walks(child: np.void, parent_visits: int, siblings: int) -> bool:
    """Whether a child has too few walks for its X to mean anything.

    Without a floor, the square root of an even share, `log-size` would never return to a child whose first
    two walks were low. One with no variance yet gets an even share and no more, since it may truly have none.
    """
    visits = child["visits"]
    return (visits if child["error"] <= 0 else float(visits) * visits) * siblings < parent_visits


@inline
def _choose_child(children: Records, parent: np.void, policy: Policy, out: Floats) -> int:
    if policy.rule == _UNIFORM:
        _uniform(children, parent, policy, out)
    elif policy.rule == _SIZE:
        _size(children, parent, policy, out)
    elif policy.rule == _LOG_SIZE:
        _log_size(children, parent, policy, out)
    elif policy.rule == _UCT:
        _uct(children, parent, policy, out)
    elif policy.rule == _VARIANCE:
        _variance(children, parent, policy, out)
    elif policy.rule == _EXP3:
        _exp3(children, parent, policy, out)
    else:
        _softmax(children, parent, policy, out)

    price = 0.0 if policy.rule == _UCT else 1 / parent["visits"]
    best, highest = 0, -np.inf
    for index in range(len(children)):
        child = children[index]
        if policy.rule != _UNIFORM and _needs_walks(child, parent["visits"], len(children)):
            return index
        score = out[index] - price * child["visits"]
        if score > highest:
            best, highest = index, score
    return best


@kernel
def choose_leaf(nodes: Records, policy: Policy, claims: Floats) -> int:
    """Follow the policy from the root down. `claims` is scratch space."""
    at = ROOT
    while nodes[at]["children"]:
        first, count = nodes[at]["first_child"], nodes[at]["children"]
        at = first + _choose_child(nodes[first : first + count], nodes[at], policy, claims[:count])
    return at
