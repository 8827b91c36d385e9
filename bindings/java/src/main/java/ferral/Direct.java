package ferral;

import static org.lwjgl.system.MemoryUtil.memAddress;

import java.nio.Buffer;

/** Checks a buffer before its address goes to the library, which would crash on a wrong one. */
final class Direct {
    private Direct() {}

    /** The address of the buffer's position. */
    static long address(Buffer buffer) {
        if (!buffer.isDirect()) throw new IllegalArgumentException("the buffer must be direct");
        return memAddress(buffer);
    }

    /** Likewise, for a buffer that must have so many items left. */
    static long address(Buffer buffer, long items) {
        if (buffer.remaining() < items) {
            throw new IllegalArgumentException("the buffer has " + buffer.remaining() + " items left, not " + items);
        }
        return address(buffer);
    }
}
