"""The npm package and the C library beside the Python package, on the same Finkel decisions."""

import json
import subprocess
import tarfile
import time
from pathlib import Path

import pytest
from reference import decisions

import ur

DIST = Path(__file__).parents[1] / "dist"
TARBALL = DIST / f"royal-game-of-ur-{ur.__version__}.tgz"
ROUNDS = 7

# Each reads keys, warms up on the first half, and prints the seconds for the second.
IN_NODE = """
const keys = (await import("node:fs")).readFileSync(0, "utf8").split(" ").map(BigInt);
let started = performance.now();
const { load } = await import("./package/index.js");
const game = await load("finkel");
const loading = (performance.now() - started) / 1000;
started = performance.now();
await load("finkel,pieces=5");
const again = (performance.now() - started) / 1000;
keys.map((key) => game.fromKey(key)).forEach((state, at) => {
  if (at === keys.length / 2) started = performance.now();
  game.bestMove(state, { depth: 5 });
});
console.log(JSON.stringify([loading, again, (performance.now() - started) / 1000]));
"""
IN_C = """
#include <stdio.h>
#include <time.h>
#include <ur.h>
int main(void) {
  ur_engine *engine = ur_open("finkel");
  unsigned long long key;
  ur_move move;
  clock_t started = 0;
  for (int at = 0; scanf("%llu", &key) == 1; at++) {
    if (at == HALF) started = clock();
    if (ur_best_move(engine, key, NULL, &move)) return 1;
  }
  printf("%f", (double)(clock() - started) / CLOCKS_PER_SEC);
}
"""


@pytest.mark.skipif(not (TARBALL.exists() and (DIST / "libur").exists()), reason="run `make js libur` first")
def test_depth_5(benchmark, record_figures, tmp_path):
    def in_python():
        engine = ur.Engine()
        for at, state in enumerate(states):
            if at == half:
                started = time.perf_counter()
            engine.best_move(state, 5)
        return time.perf_counter() - started

    def printed(*command):
        keys = " ".join(str(state.key) for state in states)
        return json.loads(subprocess.check_output(command, input=keys, text=True, cwd=tmp_path))

    def each_in_turn():
        return [(in_python(), printed("./a.out"), *printed("node", "bench.mjs")) for _ in range(ROUNDS)]

    half = 2000
    states = decisions("finkel", 2 * half, seed=1)
    with tarfile.open(TARBALL) as archive:
        archive.extractall(tmp_path, filter="data")
    (tmp_path / "bench.mjs").write_text(IN_NODE)
    (tmp_path / "bench.c").write_text(IN_C)
    library = f"-I{DIST}/libur/include", DIST / "libur/lib/libur.a"
    subprocess.check_call(["cc", "-O2", f"-DHALF={half}", "bench.c", *library], cwd=tmp_path)
    python, c, loading, again, node = map(min, zip(*benchmark.pedantic(each_in_turn, rounds=1), strict=True))
    record_figures(
        us_in_Python=1e6 * python / half,
        times_in_C=c / python,
        times_in_Node=node / python,
        ms_to_load_in_Node=1e3 * loading,
        ms_to_load_again=1e3 * again,
    )
