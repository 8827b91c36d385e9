package ferral;

import static ferral.Function.bits;

import java.nio.FloatBuffer;
import java.nio.IntBuffer;

/** {@code AL_FERRAL_scheduling}: stops and ramps at times of {@code ALC_DEVICE_CLOCK_SOFT}, in nanoseconds. */
public final class FERRALScheduling {
    public static final int AL_RAMP_LINEAR_FERRAL = 0xFE40;
    public static final int AL_RAMP_EXPONENTIAL_FERRAL = 0xFE41;
    public static final int AL_RAMP_EQUAL_POWER_FERRAL = 0xFE42;

    private static final Function STOP = new Function('v', "alSourceStopAtTimeFERRAL", "il");
    private static final Function STOP_ALL = new Function('v', "alSourceStopAtTimevFERRAL", "ipl");
    private static final Function RAMP = new Function('v', "alSourceRampFERRAL", "iiifll");
    private static final Function RAMP_ALL = new Function('v', "alSourceRampvFERRAL", "ipiipll");
    private static final Function RAMP_GROUP = new Function('v', "alGroupRampFERRAL", "iiifll");

    private FERRALScheduling() {}

    /** Stops a playing source at a time, exact to the frame. */
    public static void alSourceStopAtTimeFERRAL(int source, long time) {
        STOP.call(source, time);
    }

    /** Stops several sources on one frame. */
    public static void alSourceStopAtTimevFERRAL(IntBuffer sources, long time) {
        STOP_ALL.call(sources.remaining(), Direct.address(sources), time);
    }

    /** Takes {@code AL_GAIN} or {@code AL_PITCH} to {@code target}, between two times. Ramps that do not overlap are queued. */
    public static void alSourceRampFERRAL(int source, int param, int curve, float target, long start, long end) {
        RAMP.call(source, param, curve, bits(target), start, end);
    }

    /** Ramps several sources, each to its own target: a crossfade. */
    public static void alSourceRampvFERRAL(IntBuffer sources, int param, int curve, FloatBuffer targets, long start, long end) {
        int count = sources.remaining();
        RAMP_ALL.call(count, Direct.address(sources), param, curve, Direct.address(targets, count), start, end);
    }

    /** Ramps a group's {@code AL_GAIN} or {@code AL_PITCH}, as for a source. */
    public static void alGroupRampFERRAL(int group, int param, int curve, float target, long start, long end) {
        RAMP_GROUP.call(group, param, curve, bits(target), start, end);
    }
}
