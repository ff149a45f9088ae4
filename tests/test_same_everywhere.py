"""Results keep their bits: from one change to the next, and between the branches of simd.h."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ur.support import cpu

TESTS = Path(__file__).parent


def test_the_digests_are_those_pinned():
    found = subprocess.check_output([sys.executable, TESTS / "same_everywhere.py"], text=True).splitlines()
    pinned = (TESTS / "same_everywhere.txt").read_text(encoding="utf-8").splitlines()
    assert found == pinned


@pytest.mark.skipif(not shutil.which("cc") or os.name != "posix", reason="it needs a C compiler named cc")
def test_plain_c_gives_the_bits_of_the_vector_instructions(tmp_path):
    def digests(*flags):
        compiler = ["cc", "-O1", "-ffp-contract=off", f"-I{TESTS.parent}"]
        subprocess.check_call([*compiler, *flags, TESTS / "simd_digests.c", "-o", tmp_path / "digests"])
        width, *lines = subprocess.check_output([tmp_path / "digests"], text=True).splitlines()
        return int(width), lines

    width, plain = digests("-DUR_PLAIN_C")
    assert width == 4 and len(set(plain)) == len(plain) > 10
    assert digests() == (16, plain)
    if "v3" in cpu.available():
        assert digests("-mavx2") == (32, plain)
