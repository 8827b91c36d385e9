package ferral;

import static ferral.Checks.*;
import static org.lwjgl.openal.AL11.*;
import static org.lwjgl.openal.ALC11.*;
import static org.lwjgl.openal.EXTSourceDistanceModel.AL_SOURCE_DISTANCE_MODEL;

import java.nio.IntBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.lwjgl.openal.AL;
import org.lwjgl.openal.ALC;
import org.lwjgl.openal.ALCCapabilities;
import org.lwjgl.openal.ALCapabilities;
import org.lwjgl.openal.ALUtil;
import org.lwjgl.openal.EXTDisconnect;
import org.lwjgl.openal.SOFTHRTF;
import org.lwjgl.openal.SOFTOutputLimiter;
import org.lwjgl.openal.SOFTReopenDevice;
import org.lwjgl.system.MemoryStack;

/**
 * Uses LWJGL 3 as Minecraft does: a pool of channels, static and streamed sounds, linear attenuation for each source,
 * calls from a thread of their own, and a change of device. It needs two outputs, and FERRAL_RECORD.
 */
public final class SoundEngine {
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final Deque<Integer> channels = new ArrayDeque<>();
    private final long device, context;

    private SoundEngine(String output) {
        device = alcOpenDevice(output);
        expect(device != 0, "cannot open " + output);
        ALCCapabilities deviceCapabilities = ALC.createCapabilities(device);
        expect(deviceCapabilities.OpenALC11 && deviceCapabilities.ALC_SOFT_HRTF, "no ALC 1.1, or no HRTF");
        context = alcCreateContext(device, new int[] {
            ALC_FREQUENCY, RATE, SOFTHRTF.ALC_HRTF_SOFT, ALC_FALSE, SOFTOutputLimiter.ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE, 0,
        });
        expect(alcMakeContextCurrent(context), "no context");
        ALCapabilities capabilities = AL.createCapabilities(deviceCapabilities);
        expect(capabilities.OpenAL11, "no OpenAL 1.1");
        expect(capabilities.AL_EXT_source_distance_model && capabilities.AL_EXT_LINEAR_DISTANCE, "no linear distance");
        expectEqual(alGetString(AL_VENDOR), "Ferral");
        expectEqual(output(), output);
        alEnable(AL_SOURCE_DISTANCE_MODEL);
        alListener3f(AL_POSITION, 100, 64, 100);
        alListenerfv(AL_ORIENTATION, new float[] {0, 0, -1, 0, 1, 0});
        for (int count = Math.min(monoSources(), 255); count > 0; count--) channels.add(alGenSources());
        expectEqual(channels.size(), 255);
    }

    private String output() {
        return alcGetString(device, ALC_ALL_DEVICES_SPECIFIER);
    }

    private int monoSources() {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            IntBuffer attributes = stack.mallocInt(alcGetInteger(device, ALC_ATTRIBUTES_SIZE));
            alcGetIntegerv(device, ALC_ALL_ATTRIBUTES, attributes);
            for (int i = 0; attributes.get(i) != 0; i += 2) {
                if (attributes.get(i) == ALC_MONO_SOURCES) return attributes.get(i + 1);
            }
            return 0;
        }
    }

    private static int buffer(double seconds, int... hertz) {
        int buffer = alGenBuffers();
        alBufferData(buffer, hertz.length == 1 ? AL_FORMAT_MONO16 : AL_FORMAT_STEREO16, tones(seconds, hertz), RATE);
        return buffer;
    }

    /** Plays a sound that fades to nothing at 16 blocks, from {@code x} to the listener's right. */
    private int effect(int hertz, float x) {
        int source = channels.remove();
        alSourcei(source, AL_DISTANCE_MODEL, AL_LINEAR_DISTANCE);
        alSourcef(source, AL_MAX_DISTANCE, 16);
        alSourcef(source, AL_REFERENCE_DISTANCE, 0);
        alSourcefv(source, AL_POSITION, new float[] {100 + x, 64, 100});
        alSourcei(source, AL_BUFFER, buffer(0.4, hertz));
        alSourcePlay(source);
        return source;
    }

    /** Streams six quarters of a second through four buffers, beside two effects. */
    private Void scene() throws InterruptedException {
        int music = channels.remove(), queued = 0;
        alSourcei(music, AL_DISTANCE_MODEL, AL_NONE);
        alSourcei(music, AL_SOURCE_RELATIVE, AL_TRUE);
        for (; queued < 4; queued++) alSourceQueueBuffers(music, buffer(0.25, 1000, 1200));
        alSourcePlay(music);
        int[] playing = {music, effect(400, -12), effect(600, 8)};
        while (queued < 6) {
            Thread.sleep(20);
            for (int done = alGetSourcei(music, AL_BUFFERS_PROCESSED); done > 0 && queued < 6; done--, queued++) {
                alDeleteBuffers(alSourceUnqueueBuffers(music));
                alSourceQueueBuffers(music, buffer(0.25, 1000, 1200));
            }
        }
        return release(playing);
    }

    private Void release(int... sources) throws InterruptedException {
        for (int source : sources) {
            while (alGetSourcei(source, AL_SOURCE_STATE) != AL_STOPPED) Thread.sleep(10);
            alSourcei(source, AL_BUFFER, 0);
            channels.add(source);
        }
        return null;
    }

    private void close() {
        thread.shutdown();
        expectEqual(alcGetInteger(device, EXTDisconnect.ALC_CONNECTED), ALC_TRUE);
        channels.forEach(source -> alDeleteSources(source));
        expectEqual(alGetError(), AL_NO_ERROR);
        alcDestroyContext(context);
        expect(alcCloseDevice(device), "the device does not close");
    }

    /** With the argument {@code install}, it calls {@link Ferral#install}; without, it is a game that knows nothing. */
    public static void main(String[] arguments) {
        if (arguments.length > 0) Ferral.install();
        String first = alcGetString(0, ALC_DEFAULT_ALL_DEVICES_SPECIFIER);
        String other = ALUtil.getStringList(0, ALC_ALL_DEVICES_SPECIFIER).get(1);
        test("static and streamed sounds, with linear attenuation", () -> {
            SoundEngine engine = new SoundEngine(first);
            engine.thread.submit(engine::scene).get(30, TimeUnit.SECONDS);
            engine.close();
            expectNear(recorded(0, 1000, 1), 1.5, 0.05);
            expectNear(recorded(1, 1200, 1), 1.5, 0.05);
            expectNear(recorded(0, 400, 0.25), 0.4, 0.05);
            expectNear(recorded(1, 600, 0.5), 0.4, 0.05);
        });
        test("a restart on another output, and a move back while a sound plays", () -> {
            SoundEngine engine = new SoundEngine(other);
            int source = engine.thread.submit(() -> engine.effect(800, -4)).get();
            expect(SOFTReopenDevice.alcReopenDeviceSOFT(engine.device, first, (IntBuffer) null), "no reopen");
            expectEqual(engine.output(), first);
            engine.thread.submit(() -> engine.release(source)).get(30, TimeUnit.SECONDS);
            engine.close();
            expectNear(recorded(0, 800, 0.75), 0.4, 0.07);
        });
        finish();
    }
}
