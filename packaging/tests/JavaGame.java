import ferral.Ferral;
import java.nio.ShortBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.openal.AL;

import static org.lwjgl.openal.AL10.*;

/** Plays game.cpp's tone through LWJGL 2, on the library in the jar. */
public class JavaGame {
    public static void main(String[] arguments) throws Exception {
        Ferral.install();
        AL.create();
        ShortBuffer samples = BufferUtils.createShortBuffer(24000);
        for (int i = 0; i < samples.capacity(); i++) samples.put(i, (short) (16384 * Math.sin(2 * Math.PI * i / 48)));
        int buffer = alGenBuffers(), source = alGenSources();
        alBufferData(buffer, AL_FORMAT_MONO16, samples, 48000);
        alSourcei(source, AL_BUFFER, buffer);
        alSourcePlay(source);
        while (alGetSourcei(source, AL_SOURCE_STATE) == AL_PLAYING) Thread.sleep(20);
        System.out.println(alGetString(AL_VENDOR));
        AL.destroy();
    }
}
