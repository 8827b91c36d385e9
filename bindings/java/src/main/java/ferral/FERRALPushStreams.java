package ferral;

import static org.lwjgl.openal.AL10.AL_BITS;
import static org.lwjgl.openal.AL10.AL_CHANNELS;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;

/**
 * {@code AL_FERRAL_push_streams}: buffers into which a program pushes frames while they play. Samples are in direct
 * buffers of bytes, shorts or floats, whose positions are left as they are.
 */
public final class FERRALPushStreams {
    public static final int AL_PUSH_ROOM_FERRAL = 0xFE30;
    public static final int AL_PUSH_BUFFERED_FERRAL = 0xFE31;
    public static final int AL_PUSH_UNDERRUNS_FERRAL = 0xFE32;
    public static final int AL_PUSH_REFUSED_FERRAL = 0xFE33;
    public static final int AL_PUSH_SAFE_FILL_FERRAL = 0xFE34;
    public static final int AL_PUSH_HEARD_FERRAL = 0xFE35;
    public static final int AL_PUSH_TARGET_FERRAL = 0xFE36;
    public static final int AL_PUSH_DROPPED_FERRAL = 0xFE37;

    private static final Function STREAM = new Function('v', "alBufferPushStreamFERRAL", "iiii");
    private static final Function FRAMES = new Function('i', "alPushFramesFERRAL", "ipi");
    private static final Function PLANES = new Function('i', "alPushPlanesFERRAL", "ipi");
    private static final Function END = new Function('v', "alEndPushStreamFERRAL", "i");
    private static final Function CLEAR = new Function('v', "alClearPushStreamFERRAL", "i");
    private static final Function TARGET = new Function('v', "alPushStreamTargetFERRAL", "ii");
    private static final Function GET = new Function('l', "alGetPushStreamFERRAL", "ii");

    private FERRALPushStreams() {}

    /** Makes a buffer a stream of a 16-bit or float format, which holds up to {@code frames}. */
    public static void alBufferPushStreamFERRAL(int buffer, int format, int rate, int frames) {
        STREAM.call(buffer, format, rate, frames);
    }

    /** Pushes the whole, interleaved frames that remain in {@code samples}, and returns how many were taken. */
    public static int alPushFramesFERRAL(int buffer, Buffer samples) {
        int frames = count(buffer, samples) / Math.max(1, (int) alGetPushStreamFERRAL(buffer, AL_CHANNELS));
        return (int) FRAMES.call(buffer, Direct.address(samples), frames);
    }

    /** Pushes one plane for each channel, as far as the shortest goes, and returns how many frames were taken. */
    public static int alPushPlanesFERRAL(int buffer, Buffer... planes) {
        int channels = (int) alGetPushStreamFERRAL(buffer, AL_CHANNELS);
        // There is no such stream, and the AL error says so.
        if (channels == 0) return 0;
        if (planes.length != channels) throw new IllegalArgumentException("the stream needs " + channels + " planes");
        try (MemoryStack stack = MemoryStack.stackPush()) {
            PointerBuffer addresses = stack.mallocPointer(channels);
            int frames = Integer.MAX_VALUE;
            for (int channel = 0; channel < channels; channel++) {
                addresses.put(channel, Direct.address(planes[channel]));
                frames = Math.min(frames, count(buffer, planes[channel]));
            }
            return (int) PLANES.call(buffer, addresses.address(), frames);
        }
    }

    /** Marks the end of a phrase or a video, which then plays out whole and is no underrun. */
    public static void alEndPushStreamFERRAL(int buffer) {
        END.call(buffer);
    }

    /** Drops what has been pushed and not yet mixed. */
    public static void alClearPushStreamFERRAL(int buffer) {
        CLEAR.call(buffer);
    }

    /** Corrects drift, so as to hold a fill of {@code frames}. 0 turns that off. */
    public static void alPushStreamTargetFERRAL(int buffer, int frames) {
        TARGET.call(buffer, frames);
    }

    /** Reads one of the {@code AL_PUSH_} counts, {@code AL_CHANNELS} or {@code AL_BITS}. */
    public static long alGetPushStreamFERRAL(int buffer, int param) {
        return GET.call(buffer, param);
    }

    /** How many of the stream's samples remain in {@code samples}. */
    private static int count(int buffer, Buffer samples) {
        int bits = (int) alGetPushStreamFERRAL(buffer, AL_BITS);
        if (bits < 16) return 0;
        if (samples instanceof ByteBuffer) return samples.remaining() / (bits / 8);
        if (bits == 16 ? samples instanceof ShortBuffer : samples instanceof FloatBuffer) return samples.remaining();
        throw new IllegalArgumentException("the stream takes " + (bits == 16 ? "shorts" : "floats") + ", or their bytes");
    }
}
