// A wavetable synthesiser on AL_FERRAL_push_streams: plays an arpeggio, and names each note as it is heard.
#include "example.h"

enum { RATE = 48000, TABLE = 2048, NOTE = RATE / 6, NOTES = 32, MARGIN = RATE / 200, MOST = RATE / 10 };

static const int SEMITONES[] = {0, 7, 12, 15, 19, 15, 12, 7, -4, 3, 8, 12, 15, 12, 8, 3};
static const char *const NAMES[] = {"A", "Bb", "B", "C", "Db", "D", "Eb", "E", "F", "Gb", "G", "Ab"};
static float mellow[TABLE], bright[TABLE];

static void fill_tables(void) {
    for (int i = 0; i < TABLE; i++) {
        mellow[i] = sinf(2 * (float)M_PI * i / TABLE);
        for (int k = 1; k <= 16; k++) bright[i] += 0.6f * sinf(2 * (float)M_PI * k * i / TABLE) / k;
    }
}

// Each note starts bright and mellows as it dies away.
static float sample_at(int frame) {
    int age = frame % NOTE;
    double hz = 220 * exp2(SEMITONES[frame / NOTE % 16] / 12.0);
    int place = (int)(hz * age / RATE * TABLE) % TABLE;
    float left = 1 - (float)age / NOTE;
    return 0.5f * fminf(age / 100.0f, left) * (left * bright[place] + (1 - left) * mellow[place]);
}

int main(void) {
    ALCdevice *device = open_default(NULL);
    fill_tables();
    ALuint stream, source;
    alGenBuffers(1, &stream);
    alBufferPushStreamFERRAL(stream, AL_FORMAT_MONO_FLOAT32, RATE, MOST);
    alGenSources(1, &source);
    alSourcei(source, AL_BUFFER, (ALint)stream);
    alSourcePlay(source);

    for (int made = 0, named = 0; alGetPushStreamFERRAL(stream, AL_PUSH_HEARD_FERRAL) < NOTES * NOTE; nap(2)) {
        // The margin covers the time until this loop comes round again.
        ALint64SOFT wanted = alGetPushStreamFERRAL(stream, AL_PUSH_SAFE_FILL_FERRAL) + MARGIN -
                             alGetPushStreamFERRAL(stream, AL_PUSH_BUFFERED_FERRAL);
        float samples[MOST];
        int count = 0;
        for (; count < wanted && count < MOST; count++) samples[count] = sample_at(made + count);
        made += alPushFramesFERRAL(stream, samples, count);
        if (alGetPushStreamFERRAL(stream, AL_PUSH_HEARD_FERRAL) > named * NOTE && named < NOTES) {
            printf("%s ", NAMES[(SEMITONES[named++ % 16] + 12) % 12]);
            fflush(stdout);
        }
    }
    printf("\nSafe fill %.1f ms, %d underruns.\n", 1e3 * (double)alGetPushStreamFERRAL(stream, AL_PUSH_SAFE_FILL_FERRAL) / RATE,
           (int)alGetPushStreamFERRAL(stream, AL_PUSH_UNDERRUNS_FERRAL));
    alDeleteSources(1, &source);
    alDeleteBuffers(1, &stream);
    return close_default(device);
}
