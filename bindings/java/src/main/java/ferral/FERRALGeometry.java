package ferral;

import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import org.lwjgl.system.MemoryStack;

/** {@code AL_FERRAL_geometry}: meshes, by which sources are muffled, come round corners, and ring in rooms. */
public final class FERRALGeometry {
    public static final int AL_ABSORPTION_FERRAL = 0xFE80;
    public static final int AL_TRANSMISSION_FERRAL = 0xFE81;
    public static final int AL_TRANSFORM_FERRAL = 0xFE82;
    public static final int AL_USE_GEOMETRY_FERRAL = 0xFE83;
    public static final int AL_HEARD_POSITION_FERRAL = 0xFE84;
    public static final int AL_HEARD_GAIN_FERRAL = 0xFE85;
    public static final int AL_ROOM_GAIN_FERRAL = 0xFE86;
    public static final int AL_ROOM_DECAY_FERRAL = 0xFE87;

    /** The standard materials of ferral.h. Their values are for 250 Hz, 1 kHz and 4 kHz. */
    public enum Material {
        PLASTER(new float[] {0.20f, 0.14f, 0.13f}, new float[] {0.12f, 0.04f, 0.02f}),
        CONCRETE(new float[] {0.02f, 0.06f, 0.10f}, new float[] {0.025f, 0.008f, 0.003f}),
        BRICK(new float[] {0.03f, 0.04f, 0.07f}, new float[] {0.04f, 0.012f, 0.005f}),
        WOOD(new float[] {0.11f, 0.07f, 0.07f}, new float[] {0.3f, 0.15f, 0.07f}),
        GLASS(new float[] {0.25f, 0.12f, 0.04f}, new float[] {0.35f, 0.15f, 0.12f}),
        METAL(new float[] {0.10f, 0.10f, 0.02f}, new float[] {0.15f, 0.05f, 0.02f}),
        CARPET(new float[] {0.06f, 0.37f, 0.65f}, new float[] {0.025f, 0.008f, 0.003f}),
        EARTH(new float[] {0.25f, 0.55f, 0.60f}, new float[] {0.01f, 0.003f, 0.001f}),
        FOLIAGE(new float[] {0.06f, 0.17f, 0.31f}, new float[] {0.9f, 0.8f, 0.55f});

        private final float[] absorption;
        private final float[] transmission;

        Material(float[] absorption, float[] transmission) {
            this.absorption = absorption;
            this.transmission = transmission;
        }

        public float[] absorption() {
            return absorption.clone();
        }

        public float[] transmission() {
            return transmission.clone();
        }

        /** Makes a mesh of this material. */
        public void applyTo(int mesh) {
            alMeshfvFERRAL(mesh, AL_ABSORPTION_FERRAL, absorption);
            alMeshfvFERRAL(mesh, AL_TRANSMISSION_FERRAL, transmission);
        }
    }

    private static final Function GENERATE = new Function('v', "alGenMeshesFERRAL", "ip");
    private static final Function DELETE = new Function('v', "alDeleteMeshesFERRAL", "ip");
    private static final Function IS = new Function('b', "alIsMeshFERRAL", "i");
    private static final Function TRIANGLES = new Function('v', "alMeshTrianglesFERRAL", "ipipi");
    private static final Function BOXES = new Function('v', "alMeshBoxesFERRAL", "ipi");
    private static final Function SET = new Function('v', "alMeshfvFERRAL", "iip");
    private static final Function GET = new Function('v', "alGetMeshfvFERRAL", "iip");
    private static final Function PATH = new Function('i', "alGetSourcePathFERRAL", "iip");

    private FERRALGeometry() {}

    /** Fills what remains of {@code meshes} with new names. */
    public static void alGenMeshesFERRAL(IntBuffer meshes) {
        GENERATE.call(meshes.remaining(), Direct.address(meshes));
    }

    /** The name of a new mesh. */
    public static int alGenMeshesFERRAL() {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            IntBuffer mesh = stack.ints(0);
            alGenMeshesFERRAL(mesh);
            return mesh.get(0);
        }
    }

    public static void alDeleteMeshesFERRAL(IntBuffer meshes) {
        DELETE.call(meshes.remaining(), Direct.address(meshes));
    }

    public static void alDeleteMeshesFERRAL(int mesh) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            alDeleteMeshesFERRAL(stack.ints(mesh));
        }
    }

    public static boolean alIsMeshFERRAL(int mesh) {
        return IS.call(mesh) != 0;
    }

    /** Three floats a vertex, and three indices a triangle. With null indices, each three vertices are a triangle. */
    public static void alMeshTrianglesFERRAL(int mesh, FloatBuffer vertices, IntBuffer indices) {
        int vertexCount = count(vertices.remaining(), 3);
        int triangleCount = count(indices == null ? vertexCount : indices.remaining(), 3);
        long order = indices == null ? 0 : Direct.address(indices);
        TRIANGLES.call(mesh, Direct.address(vertices), vertexCount, order, triangleCount);
    }

    /** Six floats a box: its least x, y and z, then its greatest. */
    public static void alMeshBoxesFERRAL(int mesh, FloatBuffer corners) {
        BOXES.call(mesh, Direct.address(corners), count(corners.remaining(), 6));
    }

    public static void alMeshfvFERRAL(int mesh, int param, FloatBuffer values) {
        SET.call(mesh, param, Direct.address(values, sizeOf(param)));
    }

    public static void alMeshfvFERRAL(int mesh, int param, float... values) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            alMeshfvFERRAL(mesh, param, stack.floats(values));
        }
    }

    public static void alGetMeshfvFERRAL(int mesh, int param, FloatBuffer values) {
        GET.call(mesh, param, Direct.address(values, sizeOf(param)));
    }

    /** Writes as many points of the open path to a hidden source as fit, and returns how many it has: at most 32. */
    public static int alGetSourcePathFERRAL(int source, FloatBuffer points) {
        return (int) PATH.call(source, points.remaining() / 3, Direct.address(points));
    }

    private static int sizeOf(int param) {
        return param == AL_TRANSFORM_FERRAL ? 16 : 3;
    }

    private static int count(int items, int each) {
        if (items % each != 0) throw new IllegalArgumentException(items + " items are not a multiple of " + each);
        return items / each;
    }
}
