package ferral;

import java.nio.FloatBuffer;

/** {@code ALC_FERRAL_meters}: how hard the mixer works, what comes out of it, and a tap on the final mix. */
public final class FERRALMeters {
    public static final int ALC_MIXER_LOAD_FERRAL = 0xFE60;
    public static final int ALC_UNDERRUNS_FERRAL = 0xFE61;
    public static final int ALC_REAL_VOICES_FERRAL = 0xFE62;
    public static final int ALC_VIRTUAL_VOICES_FERRAL = 0xFE63;
    public static final int ALC_PEAK_LEVEL_FERRAL = 0xFE64;
    public static final int ALC_LIMITER_REDUCTION_FERRAL = 0xFE65;
    public static final int ALC_TAP_CHANNELS_FERRAL = 0xFE66;
    public static final int ALC_TAP_FRAMES_FERRAL = 0xFE67;
    public static final int ALC_TAP_DROPPED_FERRAL = 0xFE68;

    private static final Function METER = new Function('d', "alcGetMeterFERRAL", "pi");
    private static final Function TAP = new Function('b', "alcTapFERRAL", "pi");
    private static final Function READ = new Function('i', "alcReadTapFERRAL", "ppi");

    private FERRALMeters() {}

    public static double alcGetMeterFERRAL(long device, int meter) {
        return Double.longBitsToDouble(METER.call(device, meter));
    }

    /** Opens a tap that holds so many frames. 0 closes it. */
    public static boolean alcTapFERRAL(long device, int frames) {
        return TAP.call(device, frames) != 0;
    }

    /** Reads interleaved frames into what remains of {@code samples}, and returns how many. It never blocks. */
    public static int alcReadTapFERRAL(long device, FloatBuffer samples) {
        int channels = (int) alcGetMeterFERRAL(device, ALC_TAP_CHANNELS_FERRAL);
        return (int) READ.call(device, Direct.address(samples), channels == 0 ? 0 : samples.remaining() / channels);
    }
}
