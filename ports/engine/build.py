"""Builds the npm package or the C library: `make js` and `make libur` run this.

Cython translates api.pyx and search.pyx, which include the package's own rules and search. With each module's
initialisation made unreachable, the compiler drops all that needs Python, and the link fails if anything is left.
The installed package prepares each variant's tables, which are linked in as constant data.
"""

import argparse
import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ur
from ur.evaluation.compiled import exported
from ur.search import evaluators
from ur.support.cpu import thread_count
from ur.support.files import atomic_write

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PACKAGE = "royal-game-of-ur"
# As in setup.py: without contraction, every build rounds alike.
FLAGS = ["-O3", "-DNDEBUG", "-fwrapv", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
FLAGS += [f"-I{HERE}", f"-I{ROOT}"]
ESCAPES = [chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}" for byte in range(256)]

Command = Sequence[str | Path]


def run(commands: Iterable[Command]) -> None:
    """Runs them side by side."""
    with ThreadPoolExecutor(thread_count()) as threads:
        list(threads.map(subprocess.check_call, commands))


def translate(work: Path) -> tuple[Path, Path]:
    """The C of api.pyx and of search.pyx, each compiled as if it lay in ur/search/."""
    cython = [sys.executable, "-m", "cython", "-3", "-I", str(ROOT), "-I", str(ROOT / "ur/search")]
    cython += ["-X", "boundscheck=False,wraparound=False,cdivision=True"]
    made = work / "api.c", work / "search.c"
    run([*cython, "--module-name", f"ur.search.{file.stem}", HERE / f"{file.stem}.pyx", "-o", file] for file in made)
    for file in made:
        text = file.read_text(encoding="utf-8")
        text = re.sub(r"^(__Pyx_PyMODINIT_FUNC PyInit_|int __pyx_module_is_main_)", r"static \1", text, flags=re.M)
        text = re.sub(r"static __Pyx_PyMODINIT_FUNC", "static PyObject*", text)
        file.write_text(re.sub(r"^extern int __pyx_module_is_main_.*", "", text, flags=re.M), encoding="utf-8")
    return made


def write_tables(variants: dict[ur.Variant, str], file: Path) -> Path:
    """Writes `ur_built_in` of private.h, for these variants and the names that they were asked for by."""
    arrays: dict[bytes, str] = {}
    entries = []
    for variant, alias in variants.items():
        evaluator = evaluators.resolve(evaluators.kept_net(variant), variant)
        fields = {"name": json.dumps(variant.name), "alias": json.dumps(alias)}
        for name, value in exported(variant, evaluator).items():
            fields[name] = arrays.setdefault(value, f"data{len(arrays)}") if isinstance(value, bytes) else str(value)
        entries.append("{" + ", ".join(f".{name} = {value}" for name, value in fields.items()) + "},\n")
    with file.open("w", encoding="ascii") as out:
        out.write('#include "private.h"\n')
        for data, name in arrays.items():  # Compilers read a string many times faster than a list of numbers.
            out.write(f'static _Alignas(64) const char {name}[] = "{data.decode("latin-1").translate(ESCAPES)}";\n')
        out.write(f"const BuiltIn ur_built_in[] = {{\n{''.join(entries)}{{0}}}};\n")
    return file


def build_libur(variants: dict[ur.Variant, str], work: Path, dist: Path) -> Path:
    compiler = [*shlex.split(os.environ.get("CC", "cc")), *FLAGS, "-fPIC", *shlex.split(os.environ.get("CFLAGS", ""))]
    api, search = translate(work)
    tables = write_tables(variants, work / "tables.c")
    sources: dict[str, Command] = {file.stem: [file] for file in (tables, search, api, HERE / "messages.c")}
    if platform.machine() == "x86_64":
        sources["search_v3"] = [search, "-march=x86-64-v3", "-DUR_V3"]
    objects = {work / f"{name}.o": words for name, words in sources.items()}
    run([*compiler, f"-I{sysconfig.get_path('include')}", "-c", *words, "-o", to] for to, words in objects.items())

    made = work / "libur"
    (made / "include").mkdir(parents=True)
    (made / "lib").mkdir()
    shutil.copy(HERE / "ur.h", made / "include")
    shutil.copy(ROOT / "LICENSE", made)
    if sys.platform == "darwin":
        shared = ["-Wl,-install_name,@rpath/libur.dylib", "-o", f"{made}/lib/libur.dylib"]
    else:
        shared = ["-Wl,--no-undefined,-soname,libur.so", "-o", f"{made}/lib/libur.so"]
    run([["ar", "rcs", made / "lib/libur.a", *objects], [*compiler, "-shared", *objects, *shared]])
    shutil.rmtree(dist / "libur", ignore_errors=True)
    return Path(shutil.move(made, dist / "libur"))


def wasm_headers(emscripten: Path, work: Path) -> Path:
    """Python's headers, with the sizes of wasm32. The generated C includes them, though it uses nothing of them."""
    folder = Path(shutil.copytree(next(emscripten.glob("include/python3*")), work / "python"))
    config = (folder / "pyconfig.h").read_text(encoding="utf-8")
    config = re.sub(r"(#define SIZEOF_(LONG|VOID_P|SIZE_T|UINTPTR_T)) 8", r"\1 4", config)
    (folder / "pyconfig.h").write_text(config, encoding="utf-8")
    return folder


def build_js(variants: dict[ur.Variant, str], work: Path, dist: Path, emscripten: Path) -> Path:
    os.environ["PATH"] = f"{emscripten / 'bin'}{os.pathsep}{os.environ['PATH']}"
    made = Path(shutil.copytree(HERE / "npm", work / "package"))
    files = {variant: re.sub(r"[^a-z0-9]+", "-", variant.name) + ".wasm" for variant in variants}
    code = [*reversed(translate(work)), HERE / "messages.c", HERE / "wasm.c"]
    tables = [write_tables({variant: variants[variant]}, work / f"{file}.c") for variant, file in files.items()]
    compiler = ["emcc", *FLAGS, "-msimd128", f"-I{wasm_headers(emscripten, work)}"]
    objects = {source: work / f"{source.stem}.o" for source in code + tables}
    run([*compiler, "-c", source, "-o", to] for source, to in objects.items())
    # The linker is called directly, since Emscripten would first build a C library that nothing here needs.
    public = re.findall(r"\b(ur_\w+)\(", (HERE / "ur.h").read_text(encoding="utf-8"))
    linker = ["wasm-ld", "--no-entry", "--strip-all", "--stack-first", "-z", "stack-size=1048576"]
    linker += [f"--export={name}" for name in [*public, "ur_absorb_seed", "calloc"]]
    shared = [objects[source] for source in code]
    run([*linker, *shared, objects[own], "-o", made / file] for own, file in zip(tables, files.values(), strict=True))

    # Bundlers find a file only through a literal `new URL`.
    names = {name: files[variant] for variant, alias in variants.items() for name in (alias, variant.name)}
    lines = [f'  {json.dumps(name)}: () => new URL("./{file}", import.meta.url),\n' for name, file in names.items()]
    (made / "variants.js").write_text(f"export default {{\n{''.join(lines)}}};\n", encoding="utf-8")
    about = json.loads((made / "package.json").read_text(encoding="utf-8")) | {"version": ur.__version__}
    (made / "package.json").write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")
    shutil.copy(ROOT / "LICENSE", made)
    tarball = dist / f"{PACKAGE}-{ur.__version__}.tgz"
    with atomic_write(tarball) as file, tarfile.open(fileobj=file, mode="w:gz", compresslevel=6) as archive:
        for path in sorted(made.iterdir()):
            archive.add(path, f"package/{path.name}")
    return tarball


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=["js", "libur"])
    parser.add_argument("variants", nargs="*", help="by default, the presets")
    parser.add_argument("--dist", type=Path, default=ROOT / "dist")
    parser.add_argument("--emscripten", type=Path, default=ROOT / "build/emscripten")
    given = parser.parse_intermixed_args()
    try:
        variants = {ur.Variant.named(name): str(name) for name in given.variants or ur.Variant.presets()}
        for variant in variants:
            print(variant, "with", "its kept net" if evaluators.kept_net(variant) else evaluators.default_name(variant))
        given.dist.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as work:
            if given.target == "js":
                print("Built", build_js(variants, Path(work), given.dist, given.emscripten.resolve()))
            else:
                print("Built", build_libur(variants, Path(work), given.dist))
    except ur.UrError as error:
        sys.exit(f"Error: {error}\nVARIANTS takes names with spaces between, as in VARIANTS='quick finkel,pieces=5'.")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
