"""Prints Pyodide's pyconfig.h, which its npm package lacks, from the settings in its standard library's zip file."""

import importlib
import re
import sys
import sysconfig
from pathlib import Path

sys.path.append(sys.argv[1])
settings = importlib.import_module("_sysconfigdata__emscripten_wasm32-emscripten").build_time_vars
template = Path(sysconfig.get_config_h_filename()).read_text(encoding="utf-8")

print("#define Py_PYCONFIG_H")
for name in dict.fromkeys(re.findall(r"#\s*(?:define|undef) (\w+)", template)):
    if settings.get(name):  # 0 stands for undefined.
        print(f"#define {name} {settings[name]}")
