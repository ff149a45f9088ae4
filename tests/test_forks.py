import os
import pickle
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import ur
from ur.agents import _agent

STATE = ur.State(light=[2, 5, 9, 12], roll=1)

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def in_a_fork(work):
    """What `work` returns in a forked child, which is killed if it hangs."""
    if not hasattr(os, "fork"):
        pytest.skip("there is no fork here")
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(30)
            os.write(writing, pickle.dumps(work()))
        finally:
            os._exit(0)
    os.close(writing)
    os.waitpid(child, 0)
    with open(reading, "rb") as pipe:
        return pickle.load(pipe)


def moves(agent, count=100):
    return tuple(agent(STATE).src for _ in range(count))


@pytest.mark.parametrize("name", ["random", "easy"])
@pytest.mark.parametrize(
    "elsewhere",
    [lambda agent: in_a_fork(lambda: moves(agent)), lambda agent: moves(pickle.loads(pickle.dumps(agent)))],
    ids=["fork", "pickle"],
)
def test_only_a_seeded_agent_repeats_itself_elsewhere(name, elsewhere):
    unseeded, seeded = ur.agent(name), ur.agent(name, seed=0)
    assert len({moves(unseeded), elsewhere(unseeded), elsewhere(unseeded), moves(unseeded)}) == 4
    assert elsewhere(seeded) == elsewhere(seeded) == moves(seeded)


def test_unseeded_dice_keep_their_stream_in_a_copy():
    dice = ur.Dice()
    copy = pickle.loads(pickle.dumps(dice))
    assert [copy.roll() for _ in range(50)] == [dice.roll() for _ in range(50)]


def test_threads_that_share_a_seeded_agent_use_each_draw_once(monkeypatch):
    shared, alone = ur.agent("random", seed=1), ur.agent("random", seed=1)
    make = shared.player
    monkeypatch.setattr(shared, "player", lambda variant: (make(variant), time.sleep(0))[0])  # Lets others run.
    with ThreadPoolExecutor(4) as threads:
        drawn = sum(threads.map(moves, [shared] * 4), ())
    assert sorted(drawn) == sorted(moves(alone, 400))
    assert moves(shared) == moves(alone)


def while_another_thread_is_in(call, work):
    """Forks for `work` once a thread has reached the function that it passes to `call`."""
    inside, done = threading.Event(), threading.Event()

    def wait(*arguments):
        inside.set()
        done.wait()
        return 0.5

    thread = threading.Thread(target=call, args=[wait])
    thread.start()
    try:
        inside.wait()
        return in_a_fork(work)
    finally:
        done.set()
        thread.join()


@pytest.mark.parametrize("searcher", [ur.Engine(), ur], ids=["engine", "pool"])
def test_a_child_searches_although_another_thread_was_searching(searcher):
    found = while_another_thread_is_in(
        lambda wait: searcher.analyse(STATE, 2, evaluator=wait), lambda: searcher.analyse(STATE, 3)
    )
    assert found == ur.analyse(STATE, 3)


def test_a_child_moves_although_another_thread_was_moving():
    def move(wait):
        with _agent._stream_lock:
            wait()

    assert while_another_thread_is_in(move, lambda: moves(ur.agent("easy", seed=1))) == moves(ur.agent("easy", seed=1))


def test_a_child_plays_a_best_response_although_another_thread_was_working_it_out():
    state, made = ur.State("finkel,pieces=2", light=[2], roll=1), ur.best_response("first", "finkel,pieces=2")
    response = pickle.loads(pickle.dumps(made))

    def first_use(wait):
        response.work_out = lambda *arguments: (vars(response).pop("work_out"), wait(), response.work_out(*arguments))
        response(state)

    assert while_another_thread_is_in(first_use, lambda: response(state)) == made(state)


def test_a_child_reads_a_review_although_another_thread_was_reading_one():
    class Plies:
        def __init__(self, wait):
            self.wait = wait

        def __iter__(self):
            self.wait()
            return iter(())

    review = ur.review(ur.Game(), evaluator="classic")
    assert (
        while_another_thread_is_in(lambda wait: replace(review, plies=Plies(wait)).mistakes, lambda: review.mistakes)
        == ()
    )
