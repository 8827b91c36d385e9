# Ferral in the browser. docs/web.md describes what these build.

WEB := $(abspath $(BUILDS)/web)
WEB_LIBRARY := $(abspath $(BUILDS))/wasm32-unknown-unknown/web/libferral_web.a
WEB_CARGO := cargo --config bindings/web/cargo.toml
WEB_CRATE := --package ferral-web --target wasm32-unknown-unknown
WEB_MODULES := bindings/web/node_modules/.package-lock.json
WITH := $(CURDIR)/bindings/web/with
## PORT: where `make web-demo` serves its page
PORT ?= 8000

.PHONY: web web-demo web-target web-library web-package web-port web-clippy web-lint
.PHONY: web-thread-libraries web-tests web-ctests web-bench

web: web-package web-port ## Install what is missing, then build the npm package, the Emscripten port and the demo

web-demo: web-package ## Serve a page on which to hear Ferral
	@$(WITH) node node bindings/web/serve.js $(WEB)/demo $(PORT)

web-target:
	@rustup target list --installed | grep -qx wasm32-unknown-unknown || rustup target add wasm32-unknown-unknown

web-library: web-target
	$(WEB_CARGO) rustc $(WEB_CRATE) --profile web --crate-type staticlib

$(WEB_MODULES): bindings/web/package-lock.json
	cd bindings/web && $(WITH) node npm ci --no-audit --no-fund --ignore-scripts

web-package: web-library $(WEB_MODULES)
	@$(WITH) node bindings/web/build package $(WEB_LIBRARY) $(WEB)

web-port: web-package
	@$(WITH) emcc bindings/web/build port $(WEB_LIBRARY) $(WEB)

web-clippy: web-target
	$(WEB_CARGO) clippy $(WEB_CRATE) -- -D warnings

web-lint: web-package ## Run the type checker, the linters and the formatters on bindings/web
	cd bindings/web && $(WITH) node npm run --silent lint
	cd bindings/web/emscripten && $(WITH) ruff sh -c 'ruff check --no-cache && ruff format --no-cache --check'

# Emscripten builds its C library for threads on first use, which takes a minute.
web-thread-libraries: web
	@echo 'int main(void) {}' | $(WITH) emcc emcc -xc - -pthread -sDEFAULT_TO_CXX=0 -o $(WEB)/threads.js
	@rm $(WEB)/threads.*

web-tests: web ## Play pages in a headless browser, and judge what is heard
	@scripts/install-missing $(if $(filter firefox,$(BROWSER)),firefox-esr pulseaudio,chromium) cmake
	@WEB=$(WEB) ONLY='$(ONLY)' $(WITH) node,emcc bindings/web/tests/run

web-ctests: web ## Run the C tests of loopback devices as WebAssembly
	@ONLY='$(ONLY)' $(WITH) node,emcc bindings/web/tests/ctests $(WEB)

web-bench: web ## Time Ferral in Chromium, beside the browser's own nodes and Emscripten's OpenAL
	@scripts/install-missing chromium
	@WEB=$(WEB) RUNS=$(RUNS) ONLY='$(ONLY)' $(WITH) node,emcc node bindings/web/bench/run.js
