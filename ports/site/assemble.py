"""Writes dist/site/. Run from the root by Pyodide's version of Python: assemble.py PYODIDE COMPILED MODULE...

index.html, service-worker.js, LICENSES.txt, those of root/  keep their names from release to release
page-HASH/                                                   the page, with the files of static/ laid over it
files/NAME-HASH.bin                                          the engine and the nets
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
    return {name: gzip.compress(content, 7, mtime=0) for name, content in parts.items()}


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
        # All at once, and not as each import is found.
        *(f'<link rel="modulepreload" href="{name}">' for name in page if name.endswith(".js") and name != "worker.js"),
    ]
    close_help = '<div class="actions"><button class="primary">Close</button></div>'
    link = '<a id="licences" href="LICENSES.txt" target="_blank">Licences</a>'
    text = replaced(original, "<title>", first + "<title>")
    text = replaced(text, "</head>", "".join(f"  {line}\n" for line in last) + "</head>")
    text = replaced(text, "<main>", (HERE / "loading.html").read_text(encoding="utf-8") + "\n<main>")
    text = replaced(text, close_help, close_help.replace("<button", link + "<button"))
    address = r'(?<=href=")[^"]+|(?<=src=")[^"]+'
    return re.sub(address, lambda name: folder + name[0] if name[0] in page else name[0], text)


def main(pyodide: Path, compiled: Path, modules: list[str]) -> None:
    hashed: Files = {}

    def download(name: str, content: bytes, title: str) -> dict[str, object]:
        hashed[path := f"files/{name}-{short_hash(content)}.bin"] = content
        return {"title": title, "path": path, "size": len(content), "integrity": integrity(content)}

    parts = engine(pyodide, compiled, modules)
    nets = sorted(Path("ur/evaluation/weights").glob("*.urnet"))
    release = {
        "ENGINE": {name: download(name, content, "The engine") for name, content in parts.items()},
        "NETS": {net.name: download(net.stem, net.read_bytes(), "The net for these rules") for net in nets},
        "LOCK": {"info": json.loads((pyodide / "pyodide-lock.json").read_bytes())["info"], "packages": {}},
    }
    optional = [net["path"] for name, net in release["NETS"].items() if name != "finkel.urnet"]

    page = files_in(PAGE) | files_in(HERE / "static")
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
    print(f"The site is in {SITE}/. To try it: python3 -m http.server --directory {SITE}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
