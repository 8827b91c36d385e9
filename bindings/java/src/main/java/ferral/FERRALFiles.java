package ferral;

import static org.lwjgl.system.MemoryUtil.memAddress;
import static org.lwjgl.system.MemoryUtil.memFree;
import static org.lwjgl.system.MemoryUtil.memUTF8;

import java.nio.ByteBuffer;

/** {@code AL_FERRAL_files}: buffers that load or stream WAV and Ogg Vorbis. */
public final class FERRALFiles {
    public static final int AL_LOAD_FERRAL = 0xFE20;
    public static final int AL_STREAM_FERRAL = 0xFE21;

    private static final Function FILE = new Function('v', "alBufferFileFERRAL", "ipi");
    private static final Function DATA = new Function('v', "alBufferFileDataFERRAL", "ipii");
    private static final Function ERROR = new Function('p', "alGetFileErrorFERRAL", "");

    private FERRALFiles() {}

    /** Gives a buffer the file at a path, to load or to stream. */
    public static void alBufferFileFERRAL(int buffer, CharSequence path, int mode) {
        if (path.chars().anyMatch(letter -> letter == 0)) throw new IllegalArgumentException("a path cannot hold NUL");
        ByteBuffer text = memUTF8(path);
        try {
            FILE.call(buffer, memAddress(text), mode);
        } finally {
            memFree(text);
        }
    }

    /** Gives a buffer a copy of the file that remains in {@code data}, which is direct. */
    public static void alBufferFileDataFERRAL(int buffer, ByteBuffer data, int mode) {
        DATA.call(buffer, Direct.address(data), data.remaining(), mode);
    }

    /** Why this thread's last call of either failed, or an empty string. */
    public static String alGetFileErrorFERRAL() {
        return memUTF8(ERROR.call());
    }
}
