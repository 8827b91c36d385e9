// An ALSA plug-in that stands for a stereo card with one rate, one type of sample and, if it is given, one period.
// It adds what it plays to a file as floats, and records 1000 Hz at half scale. ../alsa.c builds it.
#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>
#include <math.h>
#include <stdint.h>
#include <sys/timerfd.h>

typedef struct {
    snd_pcm_ioplug_t plug;
    long rate, bytes, period, broken;
    FILE *played;
    // The frames that the card's clock has passed, and those that the program has moved.
    uint64_t ticked, moved;
} StrictCard;

static int plays(snd_pcm_ioplug_t *plug) { return plug->stream == SND_PCM_STREAM_PLAYBACK; }

static int set_timer(snd_pcm_ioplug_t *plug, long first, long interval) {
    return timerfd_settime(plug->poll_fd, 0, &(struct itimerspec){{0, interval}, {0, first}}, NULL);
}

static int prepare(snd_pcm_ioplug_t *plug) {
    StrictCard *card = plug->private_data;
    card->ticked = card->moved = 0;
    return card->broken ? -EIO : set_timer(plug, 1, 0);
}

static int start(snd_pcm_ioplug_t *plug) {
    long nanoseconds = (long)(1e9 * (double)plug->period_size / plug->rate);
    return set_timer(plug, nanoseconds, nanoseconds);
}

static int stop(snd_pcm_ioplug_t *plug) { return set_timer(plug, 0, 0); }

// A period passes at each tick, but never more than the program has kept up with.
static snd_pcm_sframes_t pointer(snd_pcm_ioplug_t *plug) {
    StrictCard *card = plug->private_data;
    uint64_t ticks, most = card->moved + (plays(plug) ? 0 : plug->buffer_size - plug->period_size);
    if (plug->state == SND_PCM_STATE_RUNNING && read(plug->poll_fd, &ticks, sizeof ticks) > 0) card->ticked += ticks * plug->period_size;
    if (card->ticked > most) card->ticked = most;
    return (snd_pcm_sframes_t)card->ticked;
}

static int revents(snd_pcm_ioplug_t *plug, struct pollfd *polled, unsigned count, unsigned short *events) {
    (void)count;
    *events = !polled->revents ? 0 : plays(plug) ? POLLOUT : POLLIN;
    return 0;
}

static snd_pcm_sframes_t transfer(snd_pcm_ioplug_t *plug, const snd_pcm_channel_area_t *areas, snd_pcm_uframes_t offset,
                                  snd_pcm_uframes_t frames) {
    StrictCard *card = plug->private_data;
    size_t width = (size_t)card->bytes;
    char *at = (char *)areas->addr + offset * 2 * width;
    for (size_t i = 0; i < 2 * frames; i++, at += width) {
        int32_t sample = 0;
        char *top = (char *)&sample + sizeof sample - width;
        if (plays(plug)) {
            memcpy(top, at, width);
            fwrite(&(float){(float)sample * 0x1p-31f}, sizeof(float), 1, card->played);
        } else {
            sample = (int32_t)(0x1p30 * sin(2 * M_PI * 1000 * (double)(plug->appl_ptr + i / 2) / plug->rate));
            memcpy(at, top, width);
        }
    }
    fflush(card->played);
    card->moved = plug->appl_ptr + frames;
    return (snd_pcm_sframes_t)frames;
}

static int release(snd_pcm_ioplug_t *plug) {
    StrictCard *card = plug->private_data;
    close(plug->poll_fd);
    fclose(card->played);
    free(card);
    return 0;
}

SND_PCM_PLUGIN_DEFINE_FUNC(strict) {
    static const snd_pcm_ioplug_callback_t callbacks = {
        .prepare = prepare, .start = start, .stop = stop, .pointer = pointer, .poll_revents = revents, .transfer = transfer, .close = release};
    (void)root;
    StrictCard *card = calloc(1, sizeof *card);
    snd_config_t *entry;
    const char *limits = "", *file = "";
    if (!snd_config_search(conf, "limits", &entry)) snd_config_get_string(entry, &limits);
    if (!snd_config_search(conf, "file", &entry)) snd_config_get_string(entry, &file);
    sscanf(limits, "%ld %ld %ld %ld", &card->rate, &card->bytes, &card->period, &card->broken);
    card->played = fopen(file, "ae");
    snd_pcm_ioplug_t *plug = &card->plug;
    plug->version = SND_PCM_IOPLUG_VERSION;
    plug->name = "strict";
    plug->flags = SND_PCM_IOPLUG_FLAG_BOUNDARY_WA;
    plug->poll_fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    plug->poll_events = POLLIN;
    plug->callback = &callbacks;
    plug->private_data = card;
    int error = snd_pcm_ioplug_create(plug, name, stream, mode);
    if (error < 0) return error;

    unsigned accesses[] = {SND_PCM_ACCESS_RW_INTERLEAVED, SND_PCM_ACCESS_MMAP_INTERLEAVED};
    unsigned format = card->bytes == 2 ? SND_PCM_FORMAT_S16_LE : SND_PCM_FORMAT_S24_3LE, frame = 2 * (unsigned)card->bytes;
    snd_pcm_ioplug_set_param_list(plug, SND_PCM_IOPLUG_HW_ACCESS, 2, accesses);
    snd_pcm_ioplug_set_param_list(plug, SND_PCM_IOPLUG_HW_FORMAT, 1, &format);
    snd_pcm_ioplug_set_param_list(plug, SND_PCM_IOPLUG_HW_CHANNELS, 1, &(unsigned){2});
    snd_pcm_ioplug_set_param_list(plug, SND_PCM_IOPLUG_HW_RATE, 1, &(unsigned){(unsigned)card->rate});
    unsigned period = frame * (unsigned)card->period;
    snd_pcm_ioplug_set_param_minmax(plug, SND_PCM_IOPLUG_HW_PERIOD_BYTES, period ?: frame * 64, period ?: frame * 8192);
    snd_pcm_ioplug_set_param_minmax(plug, SND_PCM_IOPLUG_HW_PERIODS, 2, 32);
    *pcmp = plug->pcm;
    return 0;
}
SND_PCM_PLUGIN_SYMBOL(strict);
