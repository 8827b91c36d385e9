import static org.lwjgl.openal.AL10.*;
import static org.lwjgl.openal.ALC10.*;
import static org.lwjgl.openal.SOFTLoopback.*;

import java.lang.management.ManagementFactory;
import java.nio.FloatBuffer;
import java.util.Random;
import java.util.function.IntConsumer;
import org.lwjgl.BufferUtils;
import org.lwjgl.openal.AL;
import org.lwjgl.openal.ALC;

/**
 * The benchmark's usual scene through LWJGL 3. Prints the microseconds of a block, the nanoseconds of a setter and of
 * a getter, and the level in dB.
 */
public final class Lwjgl {
    private static final int VOICES = 256, RATE = 48000, DATA_RATE = 44100, BLOCK = 512, PASSES = 8;
    private static final int[] sources = new int[VOICES];
    private static final FloatBuffer output = BufferUtils.createFloatBuffer(2 * BLOCK);

    public static void main(String[] arguments) {
        long device = alcLoopbackOpenDeviceSOFT((CharSequence) null);
        int[] attributes = {
            ALC_FREQUENCY, RATE, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT,
            org.lwjgl.openal.ALC11.ALC_MONO_SOURCES, VOICES, 0,
        };
        alcMakeContextCurrent(alcCreateContext(device, attributes));
        AL.createCapabilities(ALC.createCapabilities(device));
        populate();

        IntConsumer play = block -> {
            move(block);
            for (int source : sources) alSource3f(source, AL_VELOCITY, 3, 0, 0);
            alcRenderSamplesSOFT(device, output, BLOCK);
        };
        double setter = nanoseconds(Lwjgl::move, 500) / VOICES;
        double getter = nanoseconds(round -> poll(), 500) / VOICES;
        double mixing = nanoseconds(play, 25) / 1e3;
        double energy = 0;
        for (int block = 0; block < 20; block++) {
            play.accept(block);
            for (int i = 0; i < 2 * BLOCK; i++) energy += output.get(i) * output.get(i) / (2.0 * BLOCK * 20);
        }
        if (alGetError() != AL_NO_ERROR) throw new IllegalStateException("an AL error was raised");
        System.out.println(mixing + " " + setter + " " + getter + " " + 10 * Math.log10(energy));
    }

    /** Noise that is dull enough for its level not to depend on the resampler. */
    private static void populate() {
        Random random = new Random(1);
        short[] noise = new short[DATA_RATE];
        int[] buffers = new int[24];
        alGenBuffers(buffers);
        for (int buffer : buffers) {
            double first = 0, second = 0;
            for (int i = 0; i < noise.length; i++) {
                first += 0.25 * (2 * random.nextDouble() - 1 - first);
                second += 0.25 * (first - second);
                noise[i] = (short) (second * Short.MAX_VALUE);
            }
            alBufferData(buffer, AL_FORMAT_MONO16, noise, DATA_RATE);
        }
        alGenSources(sources);
        for (int i = 0; i < VOICES; i++) {
            alSourcei(sources[i], AL_BUFFER, buffers[i % buffers.length]);
            alSourcei(sources[i], AL_LOOPING, AL_TRUE);
            alSourcef(sources[i], AL_GAIN, 1 / 16f);
            alSourcef(sources[i], AL_PITCH, (float) Math.pow(2, (2 * random.nextDouble() - 1) / 3));
            alSourcePlay(sources[i]);
        }
    }

    private static void move(int block) {
        for (int i = 0; i < VOICES; i++) alSource3f(sources[i], AL_POSITION, i % 16 - 8 + 0.03f * block, 2, i / 16 - 8);
    }

    private static void poll() {
        for (int source : sources)
            if (alGetSourcei(source, AL_SOURCE_STATE) != AL_PLAYING) throw new IllegalStateException("a voice stopped");
    }

    /** This thread's time for one round, in the best pass: the first ones run before the JIT compiler has finished. */
    private static double nanoseconds(IntConsumer work, int rounds) {
        long best = Long.MAX_VALUE;
        for (int pass = 0; pass < PASSES; pass++) {
            long began = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            for (int round = 0; round < rounds; round++) work.accept(round);
            best = Math.min(best, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - began);
        }
        return (double) best / rounds;
    }
}
