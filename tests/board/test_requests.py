"""The board answers with no server: in a browser's worker there are no threads, sockets, database or NumPy."""

import ast
import base64
import json
import subprocess
import sys
import zlib
from pathlib import Path

import ur
from ur import board
from ur.board.limits import BoardLimits
from ur.board.message import Caller, Message
from ur.board.requests import Board, Cost

ABSENT = ["asyncio", "concurrent", "multiprocessing", "numpy", "psutil", "socket", "sqlite3", "starlette", "uvicorn"]

# Lower layers import `threading` for its locks, which work without threads.
ANSWER_EVERYTHING = f"""
import json, sys, threading
sys.modules.update(dict.fromkeys({ABSENT}))
del threading.Thread.start
import ur
from ur.board.limits import BoardLimits
from ur.board.message import Message
from ur.board.requests import Board
board = Board(lambda variant, progress: ur.Solution.load(sys.argv[1]), BoardLimits())
for fields in json.load(sys.stdin):
    print(json.dumps({{kind: board.requests[kind].answer(Message(fields[kind])) for kind in board.requests}}))
"""


def test_the_board_imports_nothing_of_a_server():
    imported = set()
    for path in Path(board.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    assert "typing" in imported and not imported & {"threading", "queue", *ABSENT}


def questions(variant, level):
    """The fields of every kind of request."""
    game = {"start": f"{variant} 2/5 light", "plies": [{"roll": 2, "move": "2-4"}]}
    decision = {"position": f"{variant} 2/5 light 3", "variant": variant, "seed": "0" * 64, "ply": 0}
    return {
        **dict.fromkeys(["catalogue", "view", "transfer", "chance", "hint", "rules", "house"], decision),
        **{kind: {"game": game} for kind in ("record", "review", "judge", "pack")},
        "unpack": {"packed": base64.urlsafe_b64encode(zlib.compress(ur.Game(variant).dumps().encode())).decode()},
        "arrange": {"variant": variant, "light": [2], "dark": [], "turn": "light"},
        "streak": {"variant": variant, "number": 1, "best": 0, "wins": 0},
        "roll": {**decision, "position": game["start"]},
        "move": {**decision, "move": "2-5"},
        "reply": {**decision, "level": level},
        "opponent": {**decision, "level": level},
        "analyse": {**decision, "depth": 2},
        "open": {"file": base64.b64encode(ur.Game(variant).dumps().encode()).decode()},
        "puzzle": {"variant": variant, "seed": 1, "difficulty": 2},
        "habits": {"games": [[1, 4, 0.1, 0.2, 0.1, 0.5]]},
        "solve": {"variant": "quick,pieces=2"},
    }


def test_every_request_is_answered_without_a_server(tmp_path, monkeypatch):
    ur.solve("quick,pieces=2").save(table := tmp_path / "table.urt")
    monkeypatch.setenv("UR_CACHE_DIR", str(tmp_path / "cache"))
    asked = json.dumps([questions("quick,pieces=2", "level:5"), questions("finkel", "expert")])
    run = subprocess.run([sys.executable, "-c", ANSWER_EVERYTHING, table], input=asked, capture_output=True, text=True)
    assert not run.stderr
    small, large = map(json.loads, run.stdout.splitlines())
    assert (small["review"]["exact"], large["review"]["exact"]) == (True, False)


def test_a_solve_reports_its_progress_to_the_caller(tmp_path, monkeypatch):
    monkeypatch.setenv("UR_CACHE_DIR", str(tmp_path))
    reports, message = [], Message({"variant": "quick,pieces=1"})
    message.caller = Caller()
    message.caller.progress = reports.append
    request = Board(lambda variant, progress: ur.solve(variant, progress=progress), BoardLimits()).request("solve")
    assert request.cost is Cost.SOLVE and request.answer(message) == {"solved": True}
    assert reports[-1] == 1
