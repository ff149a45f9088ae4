"""A new pickle names only public modules, so that moving a private one cannot spoil it."""

import io
import pickle

import pytest
from match_bots import races, rearmost, skewed

import ur
from ur import learning


def started(env):
    env.reset(seed=1)
    return env


def with_a_record_read(result):
    assert result.records[1].over
    return result


MAKERS = {
    "agents": lambda: [*map(ur.agent, ["easy", "level:3", "hard", "expert", "net@1ms", rearmost])],
    "own agents": lambda: [ur.batched(skewed, probabilities=True), ur.agent(evaluator=races)],
    "evaluators": lambda: [
        races,
        ur.Engine(ur.Classic()),
        *(ur.solve("finkel,pieces=1", cache=c) for c in (True, False)),
    ],
    "best response": lambda: ur.best_response("easy", "finkel,pieces=1"),
    "match": lambda: with_a_record_read(ur.match("easy", "last", "quick", games=2, records=True)),
    "tournament": lambda: with_a_record_read(ur.tournament(["easy", "last"], "quick", games=2, records=True)),
    "arrays": lambda: [learning.Batch(), env := learning.VectorEnv("quick", 2), env.reset()],
    "gymnasium": lambda: [started(learning.gym_env("quick")), started(learning.gym_vector_env("quick", 2))],
    "pettingzoo": lambda: started(learning.aec_env("quick")),
    "pyspiel": lambda: [game := learning.openspiel_game("quick"), game.new_initial_state()],
}


@pytest.mark.parametrize("kind", MAKERS)
def test_a_pickle_names_no_private_module(kind):
    if kind in ("gymnasium", "pettingzoo", "pyspiel"):
        pytest.importorskip(kind)
    names = set()

    class Recorder(pickle.Unpickler):
        def find_class(self, module, name):
            names.add((module, name))
            return super().find_class(module, name)

    Recorder(io.BytesIO(pickle.dumps(MAKERS[kind]()))).load()
    assert {name for name in names if name[0].startswith("ur.") and name[0] != "ur.learning"} == set()
    assert any(module in ("ur", "ur.learning") for module, _ in names)
