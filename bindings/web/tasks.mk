# Ferral in the browser. docs/web.md describes what these build.

WEB := $(abspath $(BUILDS)/web)
WEB_LIBRARY := $(abspath $(BUILDS))/wasm32-unknown-unknown/web/libferral_web.a
WEB_CARGO := cargo --config bindings/web/cargo.toml
WEB_CRATE := --package ferral-web --target wasm32-unknown-unknown
WEB_MODULES := bindings/web/node_modules/.package-lock.json
WITH_EMSCRIPTEN := $(CURDIR)/bindings/web/with-emscripten
## PORT: where `make web-demo` serves its page
PORT ?= 8000

.PHONY: web web-demo web-library web-package web-port web-lint web-tests web-package-tests web-ctests web-bench

web: web-package web-port ## Install what is missing, then build the npm package, the Emscripten port and the demo

web-demo: web-package ## Serve a page on which to hear Ferral
	@node bindings/web/serve.js $(WEB)/demo $(PORT)

web-library:
	@rustup target list --installed | grep -qx wasm32-unknown-unknown || rustup target add wasm32-unknown-unknown
	$(WEB_CARGO) rustc $(WEB_CRATE) --profile web --crate-type staticlib

$(WEB_MODULES): bindings/web/package-lock.json
	cd bindings/web && npm ci --no-audit --no-fund --ignore-scripts

web-package: web-library $(WEB_MODULES)
	@bindings/web/build package $(WEB_LIBRARY) $(WEB)

web-port: web-package
	@$(WITH_EMSCRIPTEN) bindings/web/build port $(WEB_LIBRARY) $(WEB)

web-lint: web-package ## Run the type checker and the linter on bindings/web
	cd bindings/web && npx tsc -p tsconfig.worklet.json && npx tsc -p tsconfig.demo.json && npx biome ci --error-on-warnings

web-tests: web web-lint ## Play pages in a headless browser, and judge what is heard
	@scripts/install-missing $(if $(filter firefox,$(BROWSER)),firefox-esr pulseaudio,chromium) cmake
	@WEB=$(WEB) ONLY='$(ONLY)' $(WITH_EMSCRIPTEN) bindings/web/tests/run

web-package-tests: web-lint ## The same for the package and the demo alone, which need no Emscripten
	@scripts/install-missing chromium
	@WEB=$(WEB) ONLY='package. vite. demo.' bindings/web/tests/run

web-ctests: web ## Run the C tests of loopback devices as WebAssembly
	@ONLY='$(ONLY)' $(WITH_EMSCRIPTEN) bindings/web/tests/ctests $(WEB)

web-bench: web ## Time Ferral in Chromium, beside the browser's own nodes and Emscripten's OpenAL
	@scripts/install-missing chromium
	@WEB=$(WEB) RUNS=$(RUNS) ONLY='$(ONLY)' $(WITH_EMSCRIPTEN) node bindings/web/bench/run.js
