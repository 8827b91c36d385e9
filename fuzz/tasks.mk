# The longer checks of docs/reliability.md.

## FUZZ: the fuzz targets to run
FUZZ ?= api sounds heads settings
## MINUTES: how long each of them runs
MINUTES ?= 10
## RIVAL: the full path of the OpenAL that `make load` compares with, if not the system's
RIVAL ?= $(firstword $(wildcard /usr/lib/*/libopenal.so.1 /usr/lib*/libopenal.so.1))

.PHONY: fuzz loom soak load valgrind

# Tracing comparisons makes the signal path many times slower. The targets limit memory and time themselves, so
# libFuzzer's limits only catch a hang.
fuzz: ## Fuzz the API and each parser
	@scripts/install-missing $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@command -v cargo-fuzz >/dev/null || cargo install --debug --locked --root target/tools cargo-fuzz@0.13.2
	/usr/bin/python3 fuzz/seeds.py fuzz/corpus
	for target in $(FUZZ); do cargo fuzz run --sanitizer none --no-trace-compares --codegen-units 64 $$target -- \
	    -max_total_time=$$((60 * $(MINUTES))) -timeout=60 -rss_limit_mb=2048 -print_final_stats=1 || exit; done

loom: ## Try every order of the lock-free code
	cargo test --manifest-path tests/loom/Cargo.toml

soak: $(CTESTS_OUT)/soak$(EXE) ## Render 25 hours (or HOURS) of a game at full speed
	HOURS=$${HOURS:-25} $< a_long_game_neither_drifts_nor_grows

load: $(CTESTS_OUT)/ferral_load$(EXE) $(CTESTS_OUT)/gaps$(EXE) ## Time heavy calls and large sizes, and count gaps beside RIVAL's
	@scripts/install-missing libmysofa1 libopenal1 pulseaudio pulseaudio-utils
	@$(IN_AN_EMPTY_HOME) RIVAL=$(RIVAL) $(abspath $(word 2,$^)) a_tone_has_no_more_gaps_than_through_a_rival
	MEASURE=1 $< blocks_stay_on_time_through_heavy_calls
	MEASURE=1 $< ten_times_the_size_costs_about_ten_times_as_much

# One test resumes after a fault, which needs exact registers.
MEMCHECK := valgrind -q --error-exitcode=1 --fair-sched=yes --px-default=allregs-at-mem-access \
    --leak-check=full --show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect

valgrind: ## Run the C tests under Valgrind, which fails them for an error or a leak
	@scripts/install-missing valgrind $(TEST_PACKAGES)
	@$(MAKE) ctests RUNNER='$(MEMCHECK)'
