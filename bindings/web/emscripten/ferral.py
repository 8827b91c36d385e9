"""Ferral as an Emscripten port: `emcc game.c --use-port=ferral.py` plays the game's OpenAL through Ferral."""

import os
from typing import Any

from tools.settings import user_settings

LICENSE = "MIT OR Apache-2.0"
FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "emscripten")

# Setting up an Opus decoder takes nearly all of the 64 KB that Emscripten usually gives.
LEAST_STACK = 256 << 10
MOST_MEMORY = 2 << 30


def get(ports: Any, settings: Any, shared: Any) -> list[str]:
    """What the linker is given. It comes before Emscripten's own OpenAL, which is then left out."""
    library = os.path.join(FOLDER, "libferral.a")
    if settings.PTHREADS:
        # The library has no atomics, and needs none: its calls take turns under a lock of ferral.c's.
        return [os.path.join(FOLDER, "ferral-threads.o"), library, "--no-check-features"]
    return [os.path.join(FOLDER, "ferral.o"), library]


def process_args(ports: Any) -> list[str]:
    return ["-isystem", os.path.join(FOLDER, "include")]


def linker_setup(ports: Any, settings: Any) -> None:
    settings.JS_LIBRARIES.append(os.path.join(FOLDER, "library.js"))
    if "STACK_SIZE" not in user_settings:
        settings.STACK_SIZE = max(settings.STACK_SIZE, LEAST_STACK)
    if settings.PTHREADS and "DEFAULT_PTHREAD_STACK_SIZE" not in user_settings:
        settings.DEFAULT_PTHREAD_STACK_SIZE = max(settings.DEFAULT_PTHREAD_STACK_SIZE, settings.STACK_SIZE)
    # Emscripten's own OpenAL keeps samples outside the program's memory, so a game has set none aside for them.
    if "ALLOW_MEMORY_GROWTH" not in user_settings and not settings.ALLOW_MEMORY_GROWTH:
        settings.ALLOW_MEMORY_GROWTH = 1
        settings.MAXIMUM_MEMORY = max(settings.MAXIMUM_MEMORY, MOST_MEMORY)
        if "ABORTING_MALLOC" not in user_settings:
            settings.ABORTING_MALLOC = 0


def clear(ports: Any, settings: Any, shared: Any) -> None:
    """Nothing is kept in Emscripten's cache."""
