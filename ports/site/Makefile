# Compiles the modules that the board needs to WebAssembly, and assembles dist/site/. `make site` runs this from the
# root, with Emscripten's tools on the path, once Cython has written its C to build/cython/, and Sphinx the manual to
# build/site/manual/.

# Pyodide fixes the versions of Emscripten and Python. Change all three together.
PYODIDE_VERSION = 0.29.5
PYODIDE_SHA256 = 6749b10ee515a1458ecea36d860c8ce2a48366e85b3f92d749ad1840e4aff181
WORK = build/site
PYODIDE = $(WORK)/pyodide-$(PYODIDE_VERSION)

LAYERS = _core.pyx agents/players.pyx evaluation rules search solver
UNUSED = %_v3.pyx ur/solver/formats/%
MODULES = ur/_cython $(basename $(filter-out $(UNUSED),$(shell cd ur && find $(LAYERS) -name '*.pyx' | sed 's|^|ur/|')))
HOT = ur/search/_tree $(addprefix ur/solver/kernels/,blocks/_sweep blocks/kernel general/kernel)

LEVEL = -O1
$(HOT:%=$(WORK)/%.o): LEVEL = -O2

.PHONY: site
.SECONDARY:
.DELETE_ON_ERROR:

site: $(MODULES:%=$(WORK)/%.so)
	@python ports/site/assemble.py $(PYODIDE) $(WORK) $(MODULES)

# Linking above -O1 needs a later wasm-opt than conda-forge's.
$(WORK)/%.so: $(WORK)/%.o
	@emcc -O1 -msimd128 -fwasm-exceptions -sSIDE_MODULE=2 -sEXPORTED_FUNCTIONS=_PyInit_$(notdir $*) $< -o $@

# Pyodide's pyconfig.h comes first, so that the include guard keeps out this machine's.
$(WORK)/%.o: build/cython/%.c $(PYODIDE)/pyconfig.h ports/site/Makefile
	@mkdir -p $(@D)
	@echo "Compiling $* to WebAssembly."
	@emcc $(LEVEL) -msimd128 -fwasm-exceptions -fPIC -fwrapv -fno-math-errno -DNDEBUG -Wno-unreachable-code -MMD -MP \
		-include $(PYODIDE)/pyconfig.h -isystem $(EMSCRIPTEN)/include/python3.13 -I. -I$(dir $*) -c $< -o $@

$(PYODIDE)/pyconfig.h:
	mkdir -p $(PYODIDE)
	npm pack --silent --pack-destination $(WORK) pyodide@$(PYODIDE_VERSION)
	openssl dgst -sha256 $(PYODIDE).tgz | grep --quiet $(PYODIDE_SHA256)
	tar -xzf $(PYODIDE).tgz -C $(PYODIDE) --strip-components 1
	python ports/site/pyconfig.py $(PYODIDE)/python_stdlib.zip > $@

-include $(MODULES:%=$(WORK)/%.d)
