package ferral;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ShortBuffer;
import java.nio.file.Files;
import java.nio.file.Paths;

/** What the test programs share: running cases, making tones and finding them. It needs no LWJGL. */
public final class Checks {
    public static final int RATE = 48000;
    /** The amplitude of every tone. */
    public static final double LEVEL = 0.25;

    private static int passed, failed;

    public interface Case {
        void run() throws Exception;
    }

    private Checks() {}

    public static void test(String name, Case body) {
        try {
            body.run();
            passed++;
        } catch (Exception | AssertionError | LinkageError error) {
            failed++;
            System.out.println("FAILED: " + name);
            error.printStackTrace(System.out);
        }
    }

    public static void finish() {
        System.out.println(passed + " passed, " + failed + " failed");
        System.exit(failed == 0 ? 0 : 1);
    }

    public static void expect(boolean holds, Object detail) {
        if (!holds) throw new AssertionError(detail);
    }

    public static void expectEqual(Object found, Object wanted) {
        expect(wanted.equals(found), "wanted " + wanted + ", found " + found);
    }

    public static void expectNear(double found, double wanted, double tolerance) {
        expect(Math.abs(found - wanted) <= tolerance, "wanted " + wanted + " +- " + tolerance + ", found " + found);
    }

    public static String expectThrown(Class<? extends Exception> kind, Case body) {
        try {
            body.run();
        } catch (Exception error) {
            expectEqual(error.getClass(), kind);
            return error.getMessage();
        }
        throw new AssertionError("no " + kind.getName());
    }

    /** Direct and interleaved, with one tone for each channel. */
    public static ShortBuffer tones(double seconds, int... hertz) {
        int count = (int) (seconds * RATE) * hertz.length;
        ShortBuffer samples = ByteBuffer.allocateDirect(2 * count).order(ByteOrder.nativeOrder()).asShortBuffer();
        for (int i = 0; i < count; i++) {
            double turns = (double) hertz[i % hertz.length] * (i / hertz.length) / RATE;
            samples.put(i, (short) Math.round(32768 * LEVEL * Math.sin(2 * Math.PI * turns)));
        }
        return samples;
    }

    /** The amplitude of a tone on one side of some frames of stereo. */
    public static double amplitude(float[] stereo, int side, int hertz, int first, int frames) {
        double cosine = 0, sine = 0;
        for (int i = 0; i < frames; i++) {
            double sample = stereo[2 * (first + i) + side], angle = 2 * Math.PI * hertz * i / RATE;
            cosine += sample * Math.cos(angle);
            sine += sample * Math.sin(angle);
        }
        return 2 * Math.hypot(cosine, sine) / frames;
    }

    /** The seconds for which FERRAL_RECORD's file has a tone at a gain, on one side. The device has been closed. */
    public static double recorded(int side, int hertz, double gain) throws IOException {
        final int header = 44, window = RATE / 50;
        byte[] file = Files.readAllBytes(Paths.get(System.getenv("FERRAL_RECORD")));
        ShortBuffer samples = ByteBuffer.wrap(file, header, file.length - header).order(ByteOrder.LITTLE_ENDIAN).asShortBuffer();
        float[] stereo = new float[samples.remaining()];
        for (int i = 0; i < stereo.length; i++) stereo[i] = samples.get(i) / 32768f;
        int frames = 0;
        for (int first = 0; first + window <= stereo.length / 2; first += window) {
            if (Math.abs(amplitude(stereo, side, hertz, first, window) / (gain * LEVEL) - 1) < 0.05) frames += window;
        }
        return (double) frames / RATE;
    }
}
