"""Writes dist/site/. Run from the root by Pyodide's version of Python: assemble.py PYODIDE WORK MODULE...

index.html, service-worker.js, LICENSES.txt, those of root/  keep their names from release to release
page-HASH/                                                   the page, with the files of static/ laid over it
files/NAME-HASH.bin                                          the engine and the weights
manual/                                                      the manual, which is not kept for offline use
"""

import base64
import gzip
import hashlib
import json
import re
import shutil
import sys
from pathlib import Path

import archives

HERE = Path(__file__).parent
PAGE = Path("ur/web/static")
SITE = Path("dist/site")
# What the page calls each kind of weights. Players take "the net" for the internet.
WEIGHTS = {".urnet": "The computer player for these rules", ".urfix": "The perfect player for these rules"}

Files = dict[str, bytes]


def integrity(content: bytes) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(content).digest()).decode()


def short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def files_in(folder: Path) -> Files:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file() and path.suffix != ".ts")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def replaced(text: str, old: str, new: str) -> str:
    if text.count(old) != 1:
        sys.exit(f"assemble.py expects to find {old!r} exactly once")
    return text.replace(old, new)


def engine(pyodide: Path, compiled: Path, modules: list[str]) -> Files:
    """Compressed here, since not every host compresses WebAssembly."""
    parts = {
        "loader": (pyodide / "pyodide.mjs").read_bytes(),
        "runtime": (pyodide / "pyodide.asm.js").read_bytes(),
        "wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        "library": archives.standard_library(pyodide / "python_stdlib.zip"),
        "package": archives.package(compiled, modules),
    }
    return {name: gzip.compress(content, mtime=0) for name, content in parts.items()}


def licences(pyodide: Path) -> bytes:
    emscripten = next(Path(sys.prefix).glob("lib/emscripten-*"))
    texts = {
        "ur": Path("LICENSE"),
        f"{pyodide.name.title()}, whose source is at https://github.com/pyodide/pyodide": HERE / "pyodide-license.txt",
        "Python, which is part of Pyodide": Path(sys.prefix, "lib/python3.13/LICENSE.txt"),
        "Emscripten, whose runtime is part of Pyodide": emscripten / "LICENSE",
        **{path.parent.name: path for path in PAGE.glob("vendor/*/LICENSE*")},
    }
    return b"\n\n".join(f"{'#' * 72}\n{title}\n\n".encode() + path.read_bytes() for title, path in texts.items())


def index(original: str, folder: str, page: Files) -> str:
    """The server's index.html, with its files in `folder`, and with what a static site adds."""
    script = (HERE / "failure.js").read_text(encoding="utf-8")
    policy = f"default-src 'self'; script-src 'self' '{integrity(script.encode())}'; worker-src 'self'; base-uri 'none'"
    first = f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n  <script>{script}</script>\n  '
    last = [
        '<link rel="stylesheet" href="site.css">',
        '<link rel="manifest" href="manifest.webmanifest">',
        '<link rel="apple-touch-icon" href="icon-192.png">',
        '<script type="module" src="table-list.js"></script>',
        # All at once, and not as each import is found.
        *(f'<link rel="modulepreload" href="{name}">' for name in page if name.endswith(".js") and name != "worker.js"),
    ]
    close_help = '<div class="actions"><button class="primary">Close</button></div>'
    end_of_settings = "</section>\n  </aside>"
    links = (
        '<span id="links"><a href="manual/index.html" target="_blank">Manual</a> · '
        '<a id="licences" href="LICENSES.txt" target="_blank">Licences</a></span>'
    )
    text = replaced(original, "<title>", first + "<title>")
    text = replaced(text, "</head>", "".join(f"  {line}\n" for line in last) + "</head>")
    text = replaced(text, "<main>", (HERE / "loading.html").read_text(encoding="utf-8") + "\n<main>")
    text = replaced(text, end_of_settings, (HERE / "settings.html").read_text(encoding="utf-8") + end_of_settings)
    text = replaced(text, close_help, close_help.replace("<button", links + "<button"))
    address = r'(?<=href=")[^"]+|(?<=src=")[^"]+'
    return re.sub(address, lambda name: folder + name[0] if name[0] in page else name[0], text)


def main(pyodide: Path, work: Path, modules: list[str]) -> None:
    hashed: Files = {}

    def download(name: str, content: bytes, title: str) -> dict[str, object]:
        hashed[path := f"files/{name}-{short_hash(content)}.bin"] = content
        return {"title": title, "path": path, "size": len(content), "integrity": integrity(content)}

    parts = engine(pyodide, work, modules)
    weights = {}
    for file in sorted(Path("ur/evaluation/weights").iterdir()):
        name = file.name.removesuffix(".urnet").replace(".urfix", "-perfect")
        weights[file.name] = download(name, file.read_bytes(), WEIGHTS[file.suffix])
    optional = {file["path"]: file["integrity"] for file in weights.values()}

    page = files_in(PAGE) | files_in(HERE / "static")
    first_visit = [*page.values(), *parts.values(), hashed[str(weights["finkel.urnet"]["path"])]]
    release = {
        "ENGINE": {name: download(name, content, "The engine") for name, content in parts.items()},
        "WEIGHTS": weights,
        "FIRST_VISIT_BYTES": sum(map(len, first_visit)),
        "LOCK": {"info": json.loads((pyodide / "pyodide-lock.json").read_bytes())["info"], "packages": {}},
    }
    page["release.js"] = "".join(
        f"export const {name} = {json.dumps(part)};\n" for name, part in release.items()
    ).encode()
    folder = f"page-{short_hash(repr(page).encode())}/"
    html = index(page.pop("index.html").decode(), folder, page)
    hashed |= {folder + name: content for name, content in page.items()}

    site = hashed | files_in(HERE / "root") | {"LICENSES.txt": licences(pyodide)}
    required = {path: integrity(content) for path, content in site.items() if path not in optional}
    listing = json.dumps({"page": html, "folder": folder, "required": required, "optional": optional})
    worker = replaced((HERE / "service-worker.js").read_text(encoding="utf-8"), "RELEASE = {}", f"RELEASE = {listing}")
    site |= {"index.html": html.encode(), "service-worker.js": worker.encode()}

    shutil.rmtree(SITE, ignore_errors=True)
    for path, content in site.items():
        (SITE / path).parent.mkdir(parents=True, exist_ok=True)
        (SITE / path).write_bytes(content)
    shutil.copytree(work / "manual", SITE / "manual")
    print(f"The site is in {SITE}/. To try it: python3 -m http.server --directory {SITE}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
