"""Builds the npm package or the C library: `make js` and `make libur` run this.

Cython translates api.pyx and search.pyx, which include the package's own rules and search. With each module's
initialisation made unreachable, the compiler drops all that needs Python, and the link fails if anything is left.
export.py adds the table of settings, the nets and their corrections.
"""

import argparse
import gzip
import hashlib
import json
import os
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

import export

import ur
from ur.search import evaluators
from ur.support.cpu import thread_count
from ur.support.files import atomic_write

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PACKAGE = "royal-game-of-ur"
# As in setup.py: without contraction, every build rounds alike.
FLAGS = ["-O3", "-DNDEBUG", "-fwrapv", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
# Raise this only with a change that breaks programs which were linked against an earlier libur.
ABI = 0
# What the npm package uses of private.h.
PRIVATE_EXPORTS = ["calloc", "ur_absorb_seed", "ur_corrected_move", "ur_corrections", "ur_engine_bytes", "ur_find"]
PRIVATE_EXPORTS += ["ur_nets", "ur_set_up", "ur_table_bytes", "ur_take_net"]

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


def filled(template: Path, soname: str = "") -> str:
    """The text of a file that names the version."""
    major, minor, patch = map(int, re.findall(r"\d+", ur.__version__)[:3])
    text = template.read_text(encoding="utf-8").replace("@VERSION@", ur.__version__).replace("@SONAME@", soname)
    return text.replace("@VERSION_NUMBER@", str(10000 * major + 100 * minor + patch))


def python_headers(work: Path) -> Path:
    """Python's headers, with the sizes of the target. The generated C includes them, though it uses nothing of them."""
    folder = Path(shutil.copytree(sysconfig.get_path("include"), work / "python"))
    found = sysconfig.get_config_vars().items()
    macros = {name: value for name, value in found if re.match("HAVE_(?!GCC)|SIZEOF_|ALIGNOF_", name) and value}
    macros |= dict.fromkeys(["SIZEOF_LONG", "SIZEOF_VOID_P", "SIZEOF_SIZE_T", "SIZEOF_UINTPTR_T"], "__SIZEOF_POINTER__")
    lines = [f"#define {name} {value}\n" for name, value in macros.items()]
    (folder / "pyconfig.h").write_text("".join(["#define _GNU_SOURCE 1\n", *lines]), encoding="utf-8")
    return folder


def write_sources(variants: list[ur.Variant], work: Path, generated: dict[str, str]) -> list[Path]:
    """Puts every source into `work`, and returns the C files, the slowest to compile first."""
    generated |= {"exported.h": export.constants_header(variants), "tables.h": export.tables_header()}
    generated |= {file.name: filled(file) for file in HERE.glob("*.[ch]")}
    for name, text in generated.items():
        (work / name).write_text(text, encoding="utf-8")
    own = [work / f"{name}.c" for name in ("corrections", "nets", "names", "notation", "messages")]
    return [*reversed(translate(work)), *own]


def compile_all(compiler: Command, sources: dict[str, Command], work: Path) -> list[Path]:
    """Compiles each of `sources`, which is a file and any flags of its own, to an object of that name."""
    compiler = [*compiler, f"-I{work}", f"-I{ROOT}", f"-I{python_headers(work)}", "-c"]
    run([*compiler, *words, "-o", work / f"{name}.o"] for name, words in sources.items())
    return [work / f"{name}.o" for name in sources]


def build_libur(variants: list[ur.Variant], work: Path, dist: Path) -> Path:
    compiler = [*shlex.split(os.environ.get("CC", "cc")), *FLAGS, "-fPIC", *shlex.split(os.environ.get("CFLAGS", ""))]
    target = subprocess.check_output([*compiler, "-dM", "-E", "-x", "c", os.devnull], text=True).split()
    files = write_sources(variants, work, export.data_sources(export.large_data(variants), with_bytes=True))
    sources: dict[str, Command] = {file.stem: [file] for file in [*files, work / "perfect.c"]}
    if "__x86_64__" in target and "UR_PORTABLE" not in target:
        sources = {"search_v3": [work / "search.c", "-march=x86-64-v3", "-DUR_V3"], **sources}
        compiler.append("-DUR_HAS_V3")
    objects = compile_all(compiler, sources, work)

    if "__APPLE__" in target:
        plain, soname, versioned = "libur.dylib", f"libur.{ABI}.dylib", f"libur.{ur.__version__}.dylib"
        options = f"-Wl,-install_name,@rpath/{soname}"
    else:
        plain, soname, versioned = "libur.so", f"libur.so.{ABI}", f"libur.so.{ur.__version__}"
        options = f"-Wl,--no-undefined,-soname,{soname}"
    made = work / "libur"
    lib = Path(shutil.copytree(HERE / "libur", made / "lib"))
    for template in lib.rglob("*.*"):
        template.write_text(filled(template, soname), encoding="utf-8")
    (made / "include").mkdir()
    shutil.copy(work / "ur.h", made / "include")
    shutil.copy(ROOT / "LICENSE", made)
    archiver = [*shlex.split(os.environ.get("AR", "ar")), "rcs"]
    run([[*archiver, lib / "libur.a", *objects], [*compiler, "-shared", *objects, options, "-o", lib / versioned]])
    (lib / soname).symlink_to(versioned)
    (lib / plain).symlink_to(soname)
    shutil.rmtree(dist / "libur", ignore_errors=True)
    return Path(shutil.move(made, dist / "libur"))


def build_js(variants: list[ur.Variant], work: Path, dist: Path, emscripten: Path) -> Path:
    os.environ["PATH"] = f"{emscripten / 'bin'}{os.pathsep}{os.environ['PATH']}"
    data = export.large_data(variants)
    sources = [*write_sources(variants, work, export.data_sources(data, with_bytes=False)), work / "wasm.c"]
    objects = compile_all(["emcc", *FLAGS, "-msimd128"], {file.stem: [file] for file in sources}, work)
    # The linker is called directly, since Emscripten would first build a C library that nothing here needs.
    public = re.findall(r"\b(ur_\w+)\(", filled(HERE / "ur.h"))
    public.remove("ur_perfect_move")
    linker = ["wasm-ld", "--no-entry", "--strip-all", "--stack-first", "-z", "stack-size=1048576"]
    run([[*linker, *(f"--export={name}" for name in public + PRIVATE_EXPORTS), *objects, "-o", work / "ur.wasm"]])

    # Servers compress WebAssembly, but seldom a file of a kind that they do not know.
    files = {each.file: gzip.compress(each.content, 6, mtime=0) for listed in data.values() for each in listed}
    code = (work / "ur.wasm").read_bytes()
    # files.js knows a file by its last bytes: its name and this stamp. In WebAssembly they name a custom section.
    stamp = hashlib.sha256(b"".join([code, *files.values()])).hexdigest()[:16]
    length = len(f"ur.wasm {stamp}")
    files["ur.wasm"] = code + bytes([0, length + 1, length])
    made = Path(shutil.copytree(HERE / "npm", work / "package"))
    for name, content in files.items():
        (made / name).write_bytes(content + f"{name} {stamp}".encode())
    lines = [
        f'export const STAMP = "{stamp}";',
        f"export const VARIANTS = {json.dumps(list(map(str, variants)))};",
        "export const URLS = {",  # Bundlers find a file only through a literal `new URL`.
        *(f'  "{name}": () => new URL("./{name}", import.meta.url),' for name in files),
        "};\n",
    ]
    (made / "built.js").write_text("\n".join(lines), encoding="utf-8")
    (made / "package.json").write_text(filled(made / "package.json"), encoding="utf-8")
    shutil.copy(ROOT / "LICENSE", made)
    tarball = dist / f"{PACKAGE}-{ur.__version__}.tgz"
    with atomic_write(tarball) as file, tarfile.open(fileobj=file, mode="w:gz", compresslevel=1) as archive:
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
        variants = list(dict.fromkeys(map(ur.Variant.named, given.variants or ur.Variant.presets())))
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
