package ferral;

import static org.lwjgl.system.MemoryUtil.memAddress;
import static org.lwjgl.system.MemoryUtil.memFree;
import static org.lwjgl.system.MemoryUtil.memUTF8;

import java.nio.ByteBuffer;

/** {@code AL_FERRAL_files}: buffers that load or stream WAV, Ogg Vorbis, Ogg Opus, FLAC and MP3. */
public final class FERRALFiles {
    public static final int AL_LOAD_FERRAL = 0xFE20;
    public static final int AL_STREAM_FERRAL = 0xFE21;

    private static final Function FILE = new Function('v', "alBufferFileFERRAL", "ipi");
    private static final Function RANGE = new Function('v', "alBufferFileRangeFERRAL", "iplli");
    private static final Function DATA = new Function('v', "alBufferFileDataFERRAL", "ipii");
    private static final Function ERROR = new Function('p', "alGetFileErrorFERRAL", "");

    private FERRALFiles() {}

    /** Gives a buffer the file at a path, to load or to stream. */
    public static void alBufferFileFERRAL(int buffer, CharSequence path, int mode) {
        ByteBuffer text = encode(path);
        try {
            FILE.call(buffer, memAddress(text), mode);
        } finally {
            memFree(text);
        }
    }

    /** Gives a buffer the sound that is {@code size} bytes of a pack file from {@code offset} on. */
    public static void alBufferFileRangeFERRAL(int buffer, CharSequence path, long offset, long size, int mode) {
        ByteBuffer text = encode(path);
        try {
            RANGE.call(buffer, memAddress(text), offset, size, mode);
        } finally {
            memFree(text);
        }
    }

    private static ByteBuffer encode(CharSequence path) {
        if (path.chars().anyMatch(letter -> letter == 0)) throw new IllegalArgumentException("a path cannot hold NUL");
        return memUTF8(path);
    }

    /** Gives a buffer a copy of the file that remains in {@code data}, which is direct. */
    public static void alBufferFileDataFERRAL(int buffer, ByteBuffer data, int mode) {
        DATA.call(buffer, Direct.address(data), data.remaining(), mode);
    }

    /** Why this thread's last call of these failed, or an empty string. */
    public static String alGetFileErrorFERRAL() {
        return memUTF8(ERROR.call());
    }
}
