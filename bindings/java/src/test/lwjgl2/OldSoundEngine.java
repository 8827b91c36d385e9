import static ferral.Checks.*;
import static org.lwjgl.openal.AL10.*;

import ferral.Ferral;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.lwjgl.openal.AL;

/** Uses LWJGL 2 as Minecraft did up to 1.12: a pool of channels, a streaming thread, a restart. It needs FERRAL_RECORD. */
public final class OldSoundEngine {
    private static int buffer(int hertz) {
        int buffer = alGenBuffers();
        alBufferData(buffer, AL_FORMAT_MONO16, tones(0.2, hertz), RATE);
        return buffer;
    }

    private static void play(int hertz) throws Exception {
        AL.create(null, RATE, 60, false);
        expectEqual(alGetString(AL_VENDOR), "Ferral");
        int[] channels = new int[32];
        for (int i = 0; i < channels.length; i++) channels[i] = alGenSources();
        int effect = channels[0], music = channels[31];
        alSource3f(effect, AL_POSITION, -2, 0, 0);
        alSourcei(effect, AL_BUFFER, buffer(hertz));
        alSourcePlay(effect);
        FutureTask<Integer> streaming = new FutureTask<>(() -> {
            alSource3f(music, AL_POSITION, 1, 0, 0);
            for (int i = 0; i < 2; i++) alSourceQueueBuffers(music, buffer(2 * hertz));
            alSourcePlay(music);
            while (alGetSourcei(music, AL_SOURCE_STATE) == AL_PLAYING) Thread.sleep(10);
            return alGetSourcei(music, AL_BUFFERS_PROCESSED);
        });
        new Thread(streaming).start();
        expectEqual(streaming.get(30, TimeUnit.SECONDS), 2);
        for (int source : channels) alDeleteSources(source);
        expectEqual(alGetError(), AL_NO_ERROR);
        AL.destroy();
        expectNear(recorded(0, hertz, 0.5), 0.2, 0.05);
        expectNear(recorded(1, 2 * hertz, 1), 0.4, 0.05);
    }

    public static void main(String[] arguments) {
        Ferral.install();
        test("static and streamed sounds", () -> play(400));
        test("a restart", () -> play(600));
        finish();
    }
}
