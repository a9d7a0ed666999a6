import pytest

from plylab.agents.spec import Budget, parse_agent
from plylab.errors import InputError


@pytest.mark.parametrize(
    ("text", "shown", "budget", "options"),
    [
        ("table:4", "table:4", Budget(depth=4), {}),
        (" Table : 20 MS , Eval=Lines", "table:20ms,eval=lines", Budget(seconds=0.02), {"eval": "lines"}),
        (
            "engine:5e4n,null-move=off",
            "engine:5e4n,null-move=off",
            Budget(nodes=50_000),
            {"null_move": False},
        ),
        ("uci:2s,cmd=/Opt/A,b", "uci:2s,cmd=/Opt/A,b", Budget(seconds=2), {"cmd": "/Opt/A,b"}),
        ("Mine.py:3,x=Y", "Mine.py:3,x=Y", Budget(depth=3), {"x": "Y"}),
    ],
)
def test_agents_are_read_as_people_type_them(text, shown, budget, options):
    spec = parse_agent(text)
    assert (spec.text, spec.budget, spec.options) == (shown, budget, options)
    assert parse_agent(spec.text) == spec


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("table:0", "a depth must be from 1"),
        ("table:0ms", "above 0"),
        ("table:soon", "is not a depth"),
        ("table:4,ignore=2", "chance from 0 to 1"),
        ("table:4,evl=lines", "Did you mean 'eval'"),
        ("table:4,hash=1,hash=2", "given twice"),
        ("random:4", "takes no budget"),
    ],
)
def test_a_bad_agent_is_refused(text, complaint):
    with pytest.raises(InputError, match=complaint):
        parse_agent(text)
