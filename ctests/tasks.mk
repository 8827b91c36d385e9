# The tests of devices on other sound servers. docs/devices.md describes them.

TEST_PACKAGES += libasound2-dev pipewire pipewire-bin pipewire-pulse wireplumber jackd2 dbus-daemon dbus-tests

## SOUND_SERVER: `pipewire` or `pipewire-pulse`, for the C tests and `make faults` to use in place of PulseAudio
SERVER_TESTS := capture. disconnect. faults. latency. moves. playback. priority. recovery.

.PHONY: server-tests
server-tests: ## Run the C tests of devices again, on PipeWire's own driver
	@SOUND_SERVER=pipewire $(MAKE) ctests ONLY='$(SERVER_TESTS)'
