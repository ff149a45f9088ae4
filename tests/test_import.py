import os
import shutil
import subprocess
import sys
from pathlib import Path

import ur


def python(code, *flags, **options):
    return subprocess.run([sys.executable, *flags, "-c", code], capture_output=True, text=True, check=False, **options)


def test_importing_and_searching_load_no_other_package():
    code = (
        "import sys; before = set(sys.modules); import ur; ur.best_move(ur.State(roll=2))\n"
        "names = {name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names\n"
        "print(sorted(name for name in names if 'cython' not in name))"
    )
    assert python(code).stdout == "['ur']\n"


def test_every_public_name_exists():
    assert [name for name in ur.__all__ if not hasattr(ur, name)] == []


def test_the_documented_subpackages_need_no_import_of_their_own():
    result = python("import ur; ur.draw.svg_board, ur.solver.cached, ur.training.fit_classic, ur.learning.Batch")
    assert (result.returncode, result.stderr) == (0, "")


def test_an_unbuilt_checkout_says_how_to_build_it(tmp_path):
    shutil.copytree(Path(ur.__file__).parent, tmp_path / "ur", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    message = python("import ur", "-S", cwd=tmp_path).stderr.splitlines()[-1]
    assert "make build" in message
    assert "another directory" in message


def test_the_portable_build_can_be_forced():
    code = "import ur; print(type(ur.Engine()._searcher).__module__)"
    assert python(code, env=os.environ | {"UR_KERNEL": "portable"}).stdout == "ur.search._tree\n"


def test_an_unknown_build_gives_one_warning():
    done = python("import ur; ur.solve('finkel,pieces=1', cache=False)", env=os.environ | {"UR_KERNEL": "turbo"})
    (warning,) = done.stderr.splitlines()
    assert done.returncode == 0 and "unknown UR_KERNEL 'turbo'" in warning
