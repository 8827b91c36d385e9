// What the tests of reverb and convolution share: a slot that stays while sounds are played into it.
#pragma once
#include "efx.h"

static inline ALuint play_into(ALuint slot, Sound sound, double azimuth) {
    ALuint source = wet(source_of(buffer_of(sound)), slot);
    place(source, azimuth, 1);
    alSourcePlay(source);
    return source;
}

// What `slot` returns for `sound`, from the frame at which the sound starts. A silence first lets gains settle.
static inline Sound returned_by(ALuint slot, Sound sound, double azimuth, int frames) {
    enum { LEAD = 2048 };
    play_into(slot, join(silence(LEAD, 1, sound.rate), sound), azimuth);
    return slice(render(LEAD + frames), LEAD, frames);
}
