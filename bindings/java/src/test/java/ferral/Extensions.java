package ferral;

import static ferral.Checks.*;
import static ferral.FERRALDeviceState.*;
import static ferral.FERRALFiles.*;
import static ferral.FERRALGeometry.*;
import static ferral.FERRALInfo.*;
import static ferral.FERRALMeters.*;
import static ferral.FERRALPushStreams.*;
import static ferral.FERRALScheduling.*;
import static ferral.FERRALVoices.*;
import static org.lwjgl.openal.AL11.*;
import static org.lwjgl.openal.ALC11.*;
import static org.lwjgl.openal.SOFTLoopback.*;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.lwjgl.BufferUtils;
import org.lwjgl.openal.AL;
import org.lwjgl.openal.ALC;
import org.lwjgl.openal.ALUtil;
import org.lwjgl.openal.EXTEfx;
import org.lwjgl.openal.EXTFloat32;
import org.lwjgl.openal.SOFTPauseDevice;

/** Each of Ferral's extensions through its binding, judged on rendered audio. Its argument is the path of ferral.h. */
public final class Extensions {
    private static final int TENTH = RATE / 10;
    private static final long NANOS_A_TENTH = 100_000_000;

    private static long device;

    private Extensions() {}

    private static void scene(String name, Case body) {
        test(name, () -> {
            device = alcLoopbackOpenDeviceSOFT((CharSequence) null);
            alcMakeContextCurrent(alcCreateContext(device, new int[] {
                ALC_FREQUENCY, RATE, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, 0,
            }));
            AL.createCapabilities(ALC.createCapabilities(device));
            body.run();
            expectEqual(alGetError(), AL_NO_ERROR);
            expectEqual(alcGetError(device), ALC_NO_ERROR);
            alcCloseDevice(device);
        });
    }

    private static float[] render(int frames) {
        float[] stereo = new float[2 * frames];
        alcRenderSamplesSOFT(device, stereo, frames);
        return stereo;
    }

    /** Renders a fifth of a second, and expects the gains of tones on the left in its second half. */
    private static void expectGains(int[] hertz, double... gains) {
        float[] stereo = render(2 * TENTH);
        for (int i = 0; i < hertz.length; i++) expectNear(amplitude(stereo, 0, hertz[i], TENTH, TENTH) / LEVEL, gains[i], 0.02);
    }

    private static int toneBuffer(int hertz) {
        int buffer = alGenBuffers();
        alBufferData(buffer, AL_FORMAT_MONO16, tones(1, hertz), RATE);
        return buffer;
    }

    /** At the listener's left, where its gain is 1. */
    private static int playing(int buffer) {
        int source = alGenSources();
        alSource3f(source, AL_POSITION, -1, 0, 0);
        alSourcei(source, AL_BUFFER, buffer);
        alSourcePlay(source);
        return source;
    }

    private static IntBuffer ints(int... values) {
        IntBuffer buffer = BufferUtils.createIntBuffer(values.length);
        buffer.duplicate().put(values);
        return buffer;
    }

    private static FloatBuffer floats(float... values) {
        FloatBuffer buffer = BufferUtils.createFloatBuffer(values.length);
        buffer.duplicate().put(values);
        return buffer;
    }

    private static void pushesInterleavedFrames() {
        int stream = alGenBuffers();
        alBufferPushStreamFERRAL(stream, AL_FORMAT_STEREO16, RATE, 3 * TENTH);
        expectEqual(alPushFramesFERRAL(stream, tones(0.5, 500, 700)), 3 * TENTH);
        expectEqual(alGetPushStreamFERRAL(stream, AL_PUSH_REFUSED_FERRAL), 2L * TENTH);
        playing(stream);
        expectGains(new int[] {500, 700}, 1, 0);
        alClearPushStreamFERRAL(stream);
        expectGains(new int[] {500}, 0);
        alPushStreamTargetFERRAL(stream, 960);
        expectEqual(alGetPushStreamFERRAL(stream, AL_PUSH_TARGET_FERRAL), 960L);
        expectThrown(IllegalArgumentException.class, () -> alPushFramesFERRAL(stream, floats(0, 0)));
        expectThrown(IllegalArgumentException.class, () -> alPushFramesFERRAL(stream, ShortBuffer.allocate(2)));
    }

    private static void pushesPlanes() {
        int stream = alGenBuffers();
        alBufferPushStreamFERRAL(stream, EXTFloat32.AL_FORMAT_STEREO_FLOAT32, RATE, RATE);
        float[] level = new float[2 * TENTH];
        Arrays.fill(level, 0.5f);
        expectEqual(alPushPlanesFERRAL(stream, floats(new float[3 * TENTH]), floats(level)), 2 * TENTH);
        playing(stream);
        float[] stereo = render(TENTH);
        expectNear(stereo[TENTH], 0, 1e-6);
        expectNear(stereo[TENTH + 1], 0.5, 1e-3);
        expectThrown(IllegalArgumentException.class, () -> alPushPlanesFERRAL(stream, floats(level)));
    }

    private static void loadsAndStreamsFiles() throws Exception {
        byte[] wave = Files.readAllBytes(Paths.get("tone.wav"));
        ByteBuffer bytes = BufferUtils.createByteBuffer(wave.length);
        bytes.duplicate().put(wave);
        int loaded = alGenBuffers(), streamed = alGenBuffers();
        alBufferFileDataFERRAL(loaded, bytes, AL_LOAD_FERRAL);
        alBufferFileFERRAL(streamed, "t\u00f6ne.ogg", AL_STREAM_FERRAL);
        expectEqual(alGetFileErrorFERRAL(), "");
        playing(loaded);
        playing(streamed);
        expectGains(new int[] {500, 700}, 1, 1);
        alBufferFileFERRAL(alGenBuffers(), "missing.ogg", AL_LOAD_FERRAL);
        expectEqual(alGetError(), AL_INVALID_VALUE);
        expect(alGetFileErrorFERRAL().contains("missing.ogg"), alGetFileErrorFERRAL());
    }

    private static void streamsFromAPack() throws Exception {
        byte[] wave = Files.readAllBytes(Paths.get("tone.wav"));
        byte[] pack = new byte[wave.length + 200];
        System.arraycopy(wave, 0, pack, 77, wave.length);
        Files.write(Paths.get("sounds.pak"), pack);
        int buffer = alGenBuffers();
        alBufferFileRangeFERRAL(buffer, "sounds.pak", 77 + (1L << 32), wave.length, AL_STREAM_FERRAL);
        expectEqual(alGetError(), AL_INVALID_VALUE);
        alBufferFileRangeFERRAL(buffer, "sounds.pak", 77, wave.length, AL_STREAM_FERRAL);
        expectEqual(alGetFileErrorFERRAL(), "");
        playing(buffer);
        expectGains(new int[] {500, 700}, 1, 0);
    }

    private static void stopsAndRampsOnTheClock() {
        int[] hertz = {500, 700, 1400};
        int low = playing(toneBuffer(500)), high = playing(toneBuffer(700));
        alSourceRampvFERRAL(ints(low, high), AL_GAIN, AL_RAMP_LINEAR_FERRAL, floats(0.25f, 0.5f), 0, NANOS_A_TENTH);
        expectGains(hertz, 0.25, 0.5, 0);
        alSourceRampFERRAL(high, AL_PITCH, AL_RAMP_EXPONENTIAL_FERRAL, 2, 2 * NANOS_A_TENTH, 5 * NANOS_A_TENTH / 2);
        alSourceStopAtTimeFERRAL(low, 5 * NANOS_A_TENTH / 2);
        alSourceStopAtTimevFERRAL(ints(high), 9 * NANOS_A_TENTH / 2);
        expectGains(hertz, 0, 0, 0.5);
        expectGains(hertz, 0, 0, 0);
        expectEqual(alGetSourcei(high, AL_SOURCE_STATE), AL_STOPPED);
        expectThrown(IllegalArgumentException.class, () -> alSourceRampvFERRAL(ints(low, high), AL_GAIN, 0, floats(1), 0, 1));
    }

    private static void keepsToABudget() {
        alVoiceBudgetFERRAL(1);
        int low = playing(toneBuffer(500)), high = playing(toneBuffer(700));
        alSourcei(high, AL_PRIORITY_FERRAL, alGetSourcei(low, AL_PRIORITY_FERRAL) + 1);
        expectGains(new int[] {500, 700}, 0, 1);
        expectEqual(alGetSourcei(low, AL_VIRTUAL_FERRAL), AL_TRUE);
        expectEqual(alcGetMeterFERRAL(device, ALC_VIRTUAL_VOICES_FERRAL), 1.0);
    }

    private static void playsGroupsAndForgets() {
        int group = alGenGroupsFERRAL(), like = alGenSources();
        expect(alIsGroupFERRAL(group), "no group");
        alSourcei(like, AL_GROUP_FERRAL, group);
        alGroupfFERRAL(group, AL_GAIN, 0.5f);
        expectEqual(alGetGroupfFERRAL(group, AL_GAIN), 0.5f);
        alFireAndForgetFERRAL(toneBuffer(500), like, -1, 0, 0, 0.5f, 2);
        expectGains(new int[] {500, 1000}, 0, 0.25);
        alGroupiFERRAL(group, AL_GROUP_PAUSED_FERRAL, AL_TRUE);
        expectEqual(alGetGroupiFERRAL(group, AL_GROUP_PAUSED_FERRAL), AL_TRUE);
        expectGains(new int[] {1000}, 0);
        int spare = alGenGroupsFERRAL();
        alDeleteGroupsFERRAL(spare);
        expect(!alIsGroupFERRAL(spare), "the group is still there");
    }

    private static void mixesAGameInBuses() {
        int[] hertz = {500, 700};
        int master = alGenGroupsFERRAL(), music = alGenGroupsFERRAL(), speech = alGenGroupsFERRAL(), actor = alGenSources();
        alGroupiFERRAL(music, AL_GROUP_FERRAL, master);
        alSourcei(playing(toneBuffer(500)), AL_GROUP_FERRAL, music);
        alSourcei(actor, AL_GROUP_FERRAL, speech);
        alGroupRampFERRAL(master, AL_GAIN, AL_RAMP_EQUAL_POWER_FERRAL, 0.8f, 0, NANOS_A_TENTH);
        alGroupDuckFERRAL(music, speech, 0.25f, 0.02f, 0.05f);
        alFireAndForgetAtTimeFERRAL(toneBuffer(700), actor, -1, 0, 0, 0.5f, 1, 5 * NANOS_A_TENTH / 2);
        expectGains(hertz, 0.8, 0);
        expectGains(hertz, 0.2, 0.5);
        alGroupStopFERRAL(speech);
        expectGains(hertz, 0.8, 0);
        int effect = EXTEfx.alGenEffects();
        alEffectPresetFERRAL(effect, "concert hall");
        expectEqual(EXTEfx.alGetEffectf(effect, EXTEfx.AL_EAXREVERB_DECAY_TIME), 3.92f);
    }

    private static void endsAPhrase() {
        int stream = alGenBuffers();
        alBufferPushStreamFERRAL(stream, AL_FORMAT_MONO16, RATE, RATE);
        alPushFramesFERRAL(stream, tones(0.25, 500));
        alEndPushStreamFERRAL(stream);
        playing(stream);
        expectGains(new int[] {500}, 1);
        expectGains(new int[] {500}, 0);
        expectEqual(alGetPushStreamFERRAL(stream, AL_PUSH_UNDERRUNS_FERRAL), 0L);
        expectEqual(alGetPushStreamFERRAL(stream, AL_PUSH_DROPPED_FERRAL), 0L);
    }

    private static void hearsThroughAndRoundAWall() {
        int wall = alGenMeshesFERRAL(), source = playing(toneBuffer(1000));
        expect(alIsMeshFERRAL(wall), "no mesh");
        alListenerf(AL_ROOM_GAIN_FERRAL, 0);
        alSource3f(source, AL_POSITION, -1, 0, 0);
        Material.FOLIAGE.applyTo(wall);
        alMeshBoxesFERRAL(wall, floats(new float[] {-0.6f, -999, -999, -0.4f, 999, 999}));
        expectGains(new int[] {1000}, Material.FOLIAGE.transmission()[1]);
        FloatBuffer values = floats(new float[96]);
        alGetMeshfvFERRAL(wall, AL_TRANSMISSION_FERRAL, values);
        expectEqual(values.get(2), Material.FOLIAGE.transmission()[2]);
        alMeshTrianglesFERRAL(wall, floats(new float[] {-0.5f, 0.2f, -9, -0.5f, 0.2f, 9, -0.5f, -9, 0}), null);
        render(TENTH);
        expectEqual(alGetSourcePathFERRAL(source, values), 3);
        expectNear(values.get(4), 0.2, 0.01);
        alDeleteMeshesFERRAL(wall);
        expectGains(new int[] {1000}, 1);
    }

    private static void metersAndTapsTheMix() {
        expect(alcTapFERRAL(device, RATE), "no tap");
        playing(toneBuffer(500));
        float[] heard = render(TENTH), tapped = new float[heard.length];
        FloatBuffer samples = floats(new float[2 * RATE]);
        expectEqual(alcReadTapFERRAL(device, samples), TENTH);
        samples.get(tapped);
        expect(Arrays.equals(tapped, heard), "the tap differs from the output");
        expectNear(alcGetMeterFERRAL(device, ALC_PEAK_LEVEL_FERRAL), LEVEL, 0.005);
    }

    private static void reportsTheStateOfADevice() {
        long output = alcOpenDevice((CharSequence) null);
        alcCreateContext(output, (IntBuffer) null);
        expectEqual(alcGetInteger(output, ALC_DEVICE_STATE_FERRAL), ALC_RUNNING_FERRAL);
        SOFTPauseDevice.alcDevicePauseSOFT(output);
        expectEqual(alcGetInteger(output, ALC_DEVICE_STATE_FERRAL), ALC_SUSPENDED_FERRAL);
        alcCloseDevice(output);
    }

    private static void listsTheSettings() {
        List<String> settings = ALUtil.getStringList(0, ALC_SETTINGS_FERRAL);
        // The system's own file may set others.
        int first = settings.indexOf("drivers");
        expectEqual(settings.subList(first, first + 3), Arrays.asList("drivers", "pulse", "FERRAL_DRIVERS"));
    }

    private static void bindsTheWholeHeader(Path header) throws Exception {
        Set<String> bound = new HashSet<>();
        for (Class<?> binding : Arrays.asList(
                FERRALDeviceState.class, FERRALFiles.class, FERRALGeometry.class, FERRALInfo.class,
                FERRALMeters.class, FERRALPushStreams.class, FERRALScheduling.class, FERRALVoices.class)) {
            for (Method method : binding.getMethods()) bound.add(method.getName());
            for (Field constant : binding.getFields()) {
                bound.add(constant.getName());
                expectEqual(constant.getInt(null), alGetEnumValue(constant.getName()));
            }
        }
        String text = String.join("\n", Files.readAllLines(header));
        for (Material material : Material.values()) {
            for (String part : new String[] {"ABSORPTION", "TRANSMISSION"}) {
                float[] bands = part.equals("ABSORPTION") ? material.absorption() : material.transmission();
                String name = "AL_" + material + "_" + part + "_FERRAL";
                expect(text.contains(name + " {" + bands[0] + "f, " + bands[1] + "f, " + bands[2] + "f}"), name + " differs");
                bound.add(name);
            }
        }
        Matcher names = Pattern.compile("\\b(ALC?_|al)\\w+(?<!Direct)FERRAL\\b").matcher(text);
        int count = 0;
        for (; names.find(); count++) expect(bound.contains(names.group()), names.group() + " has no binding");
        expect(count > 50, "the header has only " + count + " names");
    }

    public static void main(String[] arguments) {
        Ferral.install();
        scene("push streams, interleaved", Extensions::pushesInterleavedFrames);
        scene("push streams, planar", Extensions::pushesPlanes);
        scene("files", Extensions::loadsAndStreamsFiles);
        scene("a pack file", Extensions::streamsFromAPack);
        scene("scheduling", Extensions::stopsAndRampsOnTheClock);
        scene("a voice budget", Extensions::keepsToABudget);
        scene("groups, and fire and forget", Extensions::playsGroupsAndForgets);
        scene("groups as buses", Extensions::mixesAGameInBuses);
        scene("the end of a phrase", Extensions::endsAPhrase);
        scene("geometry", Extensions::hearsThroughAndRoundAWall);
        scene("meters and the tap", Extensions::metersAndTapsTheMix);
        scene("device state", Extensions::reportsTheStateOfADevice);
        scene("info", Extensions::listsTheSettings);
        scene("all of ferral.h", () -> bindsTheWholeHeader(Paths.get(arguments[0])));
        finish();
    }
}
