# Installing, packaging and other platforms. docs/install.md describes these tasks.

## PREFIX: where to install
PREFIX ?= /usr/local
## DESTDIR: a folder to stage the installation in
DESTDIR ?=
## SYSTEM: 1 also links the installation into LIBDIR and PREFIX/include, in place of the system's OpenAL
SYSTEM ?=
## LIBDIR: the system's library folder, for SYSTEM=1
LIBDIR ?= $(PREFIX)/lib
## CROSS: the Rust targets of `make cross`, and of the players' archive beside this machine's own
CROSS ?= aarch64-unknown-linux-gnu i686-unknown-linux-gnu x86_64-pc-windows-gnu i686-pc-windows-gnu \
    aarch64-apple-darwin aarch64-linux-android
## TASK: what `make cross` makes for each
TASK ?= symbols ctests archive-test switch-test wasapi-test

.PHONY: install uninstall dist packages archives players install-tests cross notices archive-test switch-test wasapi-test
install uninstall archives players: export PREFIX := $(PREFIX)
install uninstall archives players: export LIBDIR := $(LIBDIR)
install archives players: export OUT := $(OUT)
install archives players archive-test switch-test: export CC := $(CC)

# Linking for the others takes their makers' kits.
LINKABLE = $(filter-out %-darwin %-android,$(CROSS))
CROSS_OUT = $(LINKABLE:%=$(BUILDS)/%/$(PROFILE))
# An installation takes the builds for other platforms that `make cross` has made, and the players' archive all of them.
install: export OTHERS = $(if $(TARGET),,$(dir $(wildcard $(foreach folder,$(CROSS_OUT),$(folder)/libopenal.so $(folder)/OpenAL32.dll))))
players: export OTHERS = $(CROSS_OUT)

# Under sudo, cargo is seldom on the PATH, and would leave root's files in the user's folder.
install: $(if $(SUDO_USER),,all) ## Install the library, headers and command beside the system's OpenAL
	@packaging/install

uninstall: ## Remove what `make install` installed
	@packaging/uninstall

dist: ## Build a tarball, a .deb, the players' archive and the jar in target/dist, for glibc 2.28
	@rm -rf $(BUILDS)/portable/dist && mkdir -p $(BUILDS)/dist
	@CROSS='$(CROSS)' packaging/old-glibc $(BUILDS)/portable $(MAKE) packages
	cp $(BUILDS)/portable/dist/* $(BUILDS)/dist

packages: archives players jar ## Build the same for this system's own glibc
	cp $(JAR) $(BUILDS)/dist

archives: all ## Build the tarball and .deb alone, or a zip for Windows
	@packaging/dist $(BUILDS)/dist

players: all ## Build the players' archive alone: the command and the library for this machine and for CROSS
	@scripts/install-missing zip
	@$(if $(LINKABLE),$(MAKE) cross CROSS='$(LINKABLE)' TASK=all)
	@packaging/players $(BUILDS)/dist

install-tests: ## Install in every way from a clone of HEAD, delete the clone, and play through each
	@scripts/install-missing $(BUILD_PACKAGES) $(TEST_PACKAGES) cmake dpkg-dev zip unzip
	@packaging/tests/run $(PROFILE) $(BUILDS)/install-tests

cross: ## Build for ARM, 32-bit x86 and Windows and run the C tests; type-check for macOS and Android
	@scripts/install-missing $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@status=0; for target in $(CROSS); do echo "== $$target"; packaging/cross/run $$target $(TASK) || status=1; done; exit $$status

notices: ## Write NOTICES.txt from Cargo.lock
	WRITE_NOTICES=1 cargo test --profile quick --test notices

archive-test: archives ## Build and run programs against a target's archive, as a TASK of `make cross`
	@scripts/install-missing cmake sox unzip
	@packaging/cross/archive-test $(BUILDS)/dist

switch-test: $(if $(EXE),all $(OUT)/examples/demo.exe) ## Switch a game with `ferral use` and hear it, as a TASK for Windows
	@$(if $(EXE),CC=cc cargo build --profile $(PROFILE) && packaging/tests/switch-under-wine $(OUT)/examples/demo.exe $(BUILDS)/$(PROFILE)/ferral)

wasapi-test: $(if $(EXE),$(OUT)/examples/demo.exe) ## Play, record and exit through WASAPI, as a TASK for Windows
	@$(if $(EXE),scripts/install-missing pulseaudio pulseaudio-utils sox && packaging/cross/wasapi-test $<)
