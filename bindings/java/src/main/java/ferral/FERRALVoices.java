package ferral;

import static ferral.Function.bits;
import static org.lwjgl.system.MemoryUtil.memAddress;
import static org.lwjgl.system.MemoryUtil.memFree;
import static org.lwjgl.system.MemoryUtil.memUTF8;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import org.lwjgl.system.MemoryStack;

/** {@code AL_FERRAL_voices}: a budget of voices that are really mixed, groups of sources, and sounds to forget. */
public final class FERRALVoices {
    public static final int AL_VOICE_BUDGET_FERRAL = 0xFE50;
    public static final int AL_PRIORITY_FERRAL = 0xFE51;
    public static final int AL_VIRTUAL_FERRAL = 0xFE52;
    public static final int AL_GROUP_FERRAL = 0xFE53;
    public static final int AL_GROUP_PAUSED_FERRAL = 0xFE54;

    private static final Function BUDGET = new Function('v', "alVoiceBudgetFERRAL", "i");
    private static final Function GENERATE = new Function('v', "alGenGroupsFERRAL", "ip");
    private static final Function DELETE = new Function('v', "alDeleteGroupsFERRAL", "ip");
    private static final Function IS = new Function('b', "alIsGroupFERRAL", "i");
    private static final Function SET_FLOAT = new Function('v', "alGroupfFERRAL", "iif");
    private static final Function SET_INT = new Function('v', "alGroupiFERRAL", "iii");
    private static final Function GET_FLOAT = new Function('v', "alGetGroupfFERRAL", "iip");
    private static final Function GET_INT = new Function('v', "alGetGroupiFERRAL", "iip");
    private static final Function FIRE = new Function('v', "alFireAndForgetFERRAL", "iipff");
    private static final Function FIRE_AT_TIME = new Function('v', "alFireAndForgetAtTimeFERRAL", "iipffl");
    private static final Function STOP = new Function('v', "alGroupStopFERRAL", "i");
    private static final Function DUCK = new Function('v', "alGroupDuckFERRAL", "iifff");
    private static final Function PRESET = new Function('v', "alEffectPresetFERRAL", "ip");

    private FERRALVoices() {}

    /** Mixes no more than so many of the context's sources. 0 means all. */
    public static void alVoiceBudgetFERRAL(int voices) {
        BUDGET.call(voices);
    }

    /** Fills what remains of {@code groups} with new names. */
    public static void alGenGroupsFERRAL(IntBuffer groups) {
        GENERATE.call(groups.remaining(), Direct.address(groups));
    }

    /** The name of a new group. */
    public static int alGenGroupsFERRAL() {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            IntBuffer group = stack.ints(0);
            alGenGroupsFERRAL(group);
            return group.get(0);
        }
    }

    public static void alDeleteGroupsFERRAL(IntBuffer groups) {
        DELETE.call(groups.remaining(), Direct.address(groups));
    }

    public static void alDeleteGroupsFERRAL(int group) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            alDeleteGroupsFERRAL(stack.ints(group));
        }
    }

    public static boolean alIsGroupFERRAL(int group) {
        return IS.call(group) != 0;
    }

    /** Sets {@code AL_GAIN} or {@code AL_PITCH}. */
    public static void alGroupfFERRAL(int group, int param, float value) {
        SET_FLOAT.call(group, param, bits(value));
    }

    /** Sets {@code AL_GROUP_PAUSED_FERRAL}, {@code AL_GROUP_FERRAL}, {@code AL_DIRECT_FILTER} or {@code AL_VOICE_BUDGET_FERRAL}. */
    public static void alGroupiFERRAL(int group, int param, int value) {
        SET_INT.call(group, param, value);
    }

    public static float alGetGroupfFERRAL(int group, int param) {
        return Float.intBitsToFloat(read(GET_FLOAT, group, param));
    }

    public static int alGetGroupiFERRAL(int group, int param) {
        return read(GET_INT, group, param);
    }

    /** Stops all that plays in a group and below it, fired sounds included. */
    public static void alGroupStopFERRAL(int group) {
        STOP.call(group);
    }

    /** Lowers a group to {@code gain} while the group {@code by} has sound. Times are in seconds. A {@code by} of 0 ends that. */
    public static void alGroupDuckFERRAL(int group, int by, float gain, float attack, float release) {
        DUCK.call(group, by, bits(gain), bits(attack), bits(release));
    }

    /**
     * Plays a buffer once, with the properties, group and sends of the source {@code like}, or for 0 the defaults.
     * {@code position} is three floats, or null for where that source is. The gain and the pitch are factors.
     */
    public static void alFireAndForgetFERRAL(int buffer, int like, FloatBuffer position, float gain, float pitch) {
        FIRE.call(buffer, like, position == null ? 0 : Direct.address(position, 3), bits(gain), bits(pitch));
    }

    /** Likewise, at a position. */
    public static void alFireAndForgetFERRAL(int buffer, int like, float x, float y, float z, float gain, float pitch) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            alFireAndForgetFERRAL(buffer, like, stack.floats(x, y, z), gain, pitch);
        }
    }

    /** Fires a sound at a time of {@code ALC_DEVICE_CLOCK_SOFT}, in nanoseconds. */
    public static void alFireAndForgetAtTimeFERRAL(int buffer, int like, FloatBuffer position, float gain, float pitch, long time) {
        FIRE_AT_TIME.call(buffer, like, position == null ? 0 : Direct.address(position, 3), bits(gain), bits(pitch), time);
    }

    /** Likewise, at a position. */
    public static void alFireAndForgetAtTimeFERRAL(int buffer, int like, float x, float y, float z, float gain, float pitch, long time) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            alFireAndForgetAtTimeFERRAL(buffer, like, stack.floats(x, y, z), gain, pitch, time);
        }
    }

    /** Makes an effect the EAX reverb of a standard preset, such as "cave". */
    public static void alEffectPresetFERRAL(int effect, CharSequence name) {
        if (name.chars().anyMatch(letter -> letter == 0)) throw new IllegalArgumentException("a name cannot hold NUL");
        ByteBuffer text = memUTF8(name);
        try {
            PRESET.call(effect, memAddress(text));
        } finally {
            memFree(text);
        }
    }

    private static int read(Function getter, int group, int param) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            IntBuffer value = stack.ints(0);
            getter.call(group, param, memAddress(value));
            return value.get(0);
        }
    }
}
