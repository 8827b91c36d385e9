# `make help` lists the tasks and the variables below.

## PROFILE: the Cargo profile; `quick` rebuilds in seconds, and `trial` builds from nothing soonest
PROFILE ?= release
## TARGET: a Rust target to build for, with CC set to its C compiler
TARGET ?=
## ONLY: words that pick the C tests (file.test) or benchmark scenes whose names hold them
ONLY ?=
## OPENAL: the path of another OpenAL, to run the C tests on or to time Ferral against
OPENAL ?=
## RUNNER: a command to run each C test under, such as valgrind, qemu-aarch64 or wine
RUNNER ?=
## RUNS: how often the benchmark runs each scene, keeping the best
RUNS ?= 5
## INCLUDE: the folder that holds AL/al.h
INCLUDE ?= include

BUILDS := $(or $(CARGO_TARGET_DIR),target)
OUT := $(BUILDS)/$(if $(TARGET),$(TARGET)/)$(PROFILE)
CARGO_FLAGS := --profile $(PROFILE) $(if $(TARGET),--target $(TARGET))
EXE := $(if $(findstring windows,$(TARGET)),.exe)
FERRAL := $(OUT)/$(if $(EXE),OpenAL32.dll,libopenal.$(if $(filter Darwin,$(shell uname)),dylib,so))
CFLAGS ?= -O2 -g
COMPILE = $(CC) -std=gnu11 -Wall -Wextra -Werror $(CFLAGS) -I$(INCLUDE)
link_to = $(abspath $(subst $(OUT)/OpenAL32.dll,$(OUT)/libopenal.dll.a,$1)) -Wl,-rpath,$(abspath $(dir $1)) \
    -lm -pthread $(if $(EXE),-static,-ldl) $(LDFLAGS)
HEADERS := $(wildcard $(INCLUDE)/AL/*.h)

BUILD_PACKAGES := build-essential pkg-config
TEST_PACKAGES := pulseaudio pulseaudio-utils libasound2-plugins libmysofa1 sox vorbis-tools \
    opus-tools flac lame mpg123 ffmpeg python3-h5py \
    default-jdk-headless maven liblwjgl-java
# Where scripts/install-missing puts a toolchain if the one at hand has no clippy or rustfmt.
export PATH := $(CURDIR)/target/toolchain/bin:$(PATH):$(CURDIR)/target/tools/bin

.PHONY: all library help test checks lint headers fresh-headers drift symbols rust-tests ctests jar java-tests manual faults demo examples bench native-bench bench-docs clean
MAKEFLAGS += --no-print-directory

all: library ## Build the library and the command
	cargo build $(CARGO_FLAGS)

library: ## Build the library alone
	cargo build $(CARGO_FLAGS) --lib
	@[ ! -e $(OUT)/libopenal.so ] || ln -sf libopenal.so $(OUT)/libopenal.so.1
	@[ ! -e $(OUT)/libopenal.dylib ] || ln -sf libopenal.dylib $(OUT)/libopenal.1.dylib
	@[ ! -e $(OUT)/openal.dll ] || cp $(OUT)/openal.dll $(FERRAL)

help: ## List the tasks and variables
	@sed -n 's/^\([a-z-]*\):.*## /make \1|/p; s/^## \([A-Z_]*\): /\1=|/p' $(MAKEFILE_LIST) | awk -F'|' '{ printf "%-18s%s\n", $$1, $$2 }'

demo: ## Install what is missing, then play a fly-by
	@scripts/install-missing $(BUILD_PACKAGES)
	@$(MAKE) $(OUT)/examples/demo$(EXE) && $(RUNNER) $(OUT)/examples/demo$(EXE)

examples: $(patsubst %.c,$(OUT)/%$(EXE),$(wildcard examples/*.c)) ## Build the programs of examples/

$(OUT)/examples/%$(EXE): examples/%.c examples/example.h $(HEADERS) | library
	@mkdir -p $(@D) && $(COMPILE) -o $@ $< $(call link_to,$(FERRAL))

test: ## Install what is missing, then run every check below
	@scripts/install-missing --lints $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@scripts/tally $(MAKE) --keep-going web-target checks web-tests

# Most tests of devices wait in real time, and leave a processor free for the browser's builds.
checks:
	@scripts/meanwhile '$(MAKE) --keep-going web-lint web-ctests web-thread-libraries' \
	    $(MAKE) --keep-going lint drift rust-tests ctests server-tests java-tests

lint: ## Check formatting, and run clippy
	cargo fmt --all --check
	cargo clippy --all-targets -- -D warnings
	@$(MAKE) web-clippy

headers: fresh-headers ## Write include/AL and docs/extensions.md from the source
	cp -R target/headers/include target/headers/docs .
	WRITE_HEADERS=1 cargo test --profile quick --test presets_header

drift: fresh-headers symbols ## Check those files against the source
	@scripts/check-headers target/headers

symbols: library ## Check what the library exports, and which others it needs
	@scripts/check-library $(FERRAL)

fresh-headers:
	@command -v cbindgen >/dev/null || cargo install --debug --locked --root target/tools cbindgen@0.29.4
	@mkdir -p target/headers
	RUSTC_WORKSPACE_WRAPPER=$(CURDIR)/scripts/unstable-rustc \
	    cargo rustc --package ferral-openal --lib --profile check -- -Zunpretty=expanded >target/headers/expanded.rs
	cargo run --profile quick --example headers target/headers/expanded.rs target/headers

rust-tests: ## Run the Rust tests
	cargo build --profile quick --lib
	cargo test --profile quick --no-fail-fast

# Files named ferral_*.c call functions that no other OpenAL has.
CTESTS_OUT := $(if $(OPENAL),target/other/$(firstword $(shell echo $(abspath $(OPENAL)) | cksum)),$(OUT))/ctests
CTESTS_LIBRARY := $(or $(OPENAL),$(FERRAL))
CTEST_FILES := $(filter-out $(if $(OPENAL),ctests/ferral_%),$(wildcard ctests/*.c))
# If each word of ONLY starts with a file's name and a dot, no other file is built.
CTEST_PICKED := $(foreach word,$(ONLY),$(if $(findstring .,$(word)),ctests/$(basename $(word)).c,%))
CTESTS := $(patsubst ctests/%.c,$(CTESTS_OUT)/%$(EXE),$(filter $(or $(CTEST_PICKED),%),$(CTEST_FILES)))
HARNESS := $(patsubst ctests/%.c,$(CTESTS_OUT)/%.o,$(wildcard ctests/harness/*.c))
CTEST_HEADERS := $(HEADERS) $(wildcard ctests/*.h ctests/harness/*.h)

ctests: $(CTESTS) ## Run the C tests, each in its own process
	@CTEST_LIBRARY=$(abspath $(CTESTS_LIBRARY)) RUNNER='$(RUNNER)' ONLY='$(ONLY)' ctests/run $(abspath $(CTESTS))

$(HARNESS): $(CTESTS_OUT)/%.o: ctests/%.c $(CTEST_HEADERS)
	@mkdir -p $(@D) && $(COMPILE) -c -o $@ $<

# Another OpenAL may find its own dependencies by a path that the linker does not search.
$(CTESTS): LDFLAGS += $(if $(OPENAL),-Xlinker --allow-shlib-undefined)
$(CTESTS): $(CTESTS_OUT)/%$(EXE): ctests/%.c $(HARNESS) $(CTEST_HEADERS) | $(if $(OPENAL),,library)
	@$(COMPILE) -o $@ $< $(HARNESS) $(call link_to,$(CTESTS_LIBRARY))

MAVEN = mvn --batch-mode --quiet --file bindings/java/pom.xml -Dferral.target=$(abspath $(BUILDS)) -Dferral.build=$(abspath $(OUT))
JAR = $(BUILDS)/java/ferral-$(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml).jar

jar: library ## Build the Java jar, with the library in it, as target/java/ferral-VERSION.jar
	$(MAVEN) package

java-tests: all ## Run the Java tests, on LWJGL 3.3, the newest LWJGL 3 and LWJGL 2
	$(MAVEN) package dependency:copy
	@bindings/java/test $(OUT)/ferral $(JAR)

manual: all ## Write the command's man pages and shell completions, into share/ beside it
	$(OUT)/ferral manual $(OUT)/share

IN_AN_EMPTY_HOME = home=$$(mktemp -d) && trap 'rm -rf $$home' EXIT && cd $$home && HOME=$$home XDG_CONFIG_HOME=$$home \
    DBUS_SYSTEM_BUS_ADDRESS=disabled: FERRAL_DRIVERS= env -u ALSOFT_DRIVERS

faults: $(CTESTS_OUT)/faults$(EXE) ## Break a private sound server 100 times (or FAULTS) under a playing program
	@$(IN_AN_EMPTY_HOME) FAULTS=$${FAULTS:-100} $(abspath $<) sound_comes_back_after_every_fault

BENCH_CLASSES := $(OUT)/bench-java
BENCH_SOUNDS := $(OUT)/bench-sounds

bench: native-bench $(if $(ONLY),,web-bench) ## Time Ferral beside another OpenAL (the system's, or OPENAL), and in a browser

native-bench: library $(OUT)/bench $(BENCH_SOUNDS)/noise.mp3 $(BENCH_CLASSES)/Lwjgl.class
	@$(if $(OPENAL),,scripts/install-missing libopenal1 libmysofa1)
	cargo build $(CARGO_FLAGS) --example timing
	@BENCH_SOUNDS=$(abspath $(BENCH_SOUNDS)) BENCH_CLASSES=$(BENCH_CLASSES) BENCH_RUST=$(abspath $(OUT))/examples/timing \
	    $(OUT)/bench -r $(RUNS) -t $(OUT)/bench.md -c $(OUT)/bench.svg $(FERRAL) $(or $(OPENAL),libopenal.so.1) $(ONLY)

bench-docs: native-bench ## Run the benchmark, and put its table and chart into docs/
	sed -i -e '/^<!-- make bench-docs/r $(OUT)/bench.md' -e '/^<!-- make bench-docs/q' docs/performance.md
	cp $(OUT)/bench.svg docs/performance.svg

$(BENCH_SOUNDS)/noise.mp3:
	@scripts/install-missing sox vorbis-tools opus-tools flac lame mpg123
	@mkdir -p $(@D) && cd $(@D) && sox -R -n -r 44100 -c 2 -b 16 noise.wav synth 60 pinknoise brownnoise vol 0.5 && \
	    oggenc -Q -q 5 noise.wav && opusenc --quiet --bitrate 128 noise.wav noise.opus && flac -sf noise.wav && \
	    lame --quiet -V 2 noise.wav noise.mp3

# With the newest LWJGL that the Java tests use. Without Maven, the benchmark skips those rows.
$(BENCH_CLASSES)/Lwjgl.class: benches/Lwjgl.java bindings/java/pom.xml
	@if command -v mvn >/dev/null; then $(MAVEN) dependency:copy && rm -rf $(@D) && \
	    cp -R $$(ls -d $(BUILDS)/java/lwjgl-* | sort -V | tail -n 1) $(@D) && javac -cp '$(@D)/*' -d $(@D) $<; fi

$(OUT)/bench: $(wildcard benches/*.[ch]) ctests/eax_interface.h $(HEADERS)
	@mkdir -p $(@D) && $(COMPILE) -o $@ $(filter %.c,$^) -lm -ldl -pthread

clean: ## Remove all that was built
	cargo clean

include ctests/tasks.mk packaging/tasks.mk bindings/web/tasks.mk
# A packaged crate has no fuzz/, which is a crate of its own.
-include fuzz/tasks.mk
