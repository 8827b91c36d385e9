package ferral;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.lwjgl.openal.ALC;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.FunctionProvider;

/** Makes LWJGL 2 or 3 use the Ferral library that this jar carries. */
public final class Ferral {
    private static Path installed;

    private Ferral() {}

    /**
     * Call this before the first use of OpenAL. Later calls do nothing more.
     *
     * @return the library's file
     * @throws UnsupportedOperationException if the jar has no library for this system
     * @throws UncheckedIOException if the library cannot be written to any folder
     * @throws IllegalStateException if LWJGL has already loaded another OpenAL
     */
    public static synchronized Path install() {
        if (installed == null) {
            try {
                installed = Lwjgl2.isPresent() ? Lwjgl2.install() : Lwjgl3.install();
            } catch (IOException error) {
                throw new UncheckedIOException("cannot unpack Ferral's library: " + error, error);
            }
        }
        return installed;
    }

    private static IllegalStateException tooLate() {
        return new IllegalStateException("LWJGL has loaded another OpenAL: call Ferral.install() before any AL call");
    }

    /** A class of its own, so that LWJGL 2 never has to load it. */
    private static final class Lwjgl3 {
        static Path install() throws IOException {
            Path library = Unpacker.unpack(Unpacker.LIBRARY);
            Configuration.OPENAL_LIBRARY_NAME.set(library.toString());
            FunctionProvider loaded;
            try {
                loaded = ALC.getFunctionProvider();
            } catch (IllegalStateException notLoadedYet) {
                // The program calls ALC.create() itself.
                return library;
            }
            if (loaded != null && loaded.getFunctionAddress("alGetFileErrorFERRAL") == 0) throw tooLate();
            return library;
        }
    }

    /** Reached by reflection, as its classes have the same names as those of LWJGL 3. */
    private static final class Lwjgl2 {
        static boolean isPresent() {
            return Ferral.class.getResource("/org/lwjgl/LWJGLUtil.class") != null
                    && Ferral.class.getResource("/org/lwjgl/system/Configuration.class") == null;
        }

        /** The first name that it looks for. */
        static String fileName() {
            if (Unpacker.LIBRARY.endsWith(".dll")) {
                return System.getProperty("os.arch").contains("64") ? "OpenAL64.dll" : "OpenAL32.dll";
            }
            return Unpacker.LIBRARY.endsWith(".so") ? "libopenal64.so" : "openal.dylib";
        }

        static Path install() throws IOException {
            try {
                // This loads LWJGL's own native code, from the folders that are changed below.
                Class.forName("org.lwjgl.Sys");
                if ((Boolean) Class.forName("org.lwjgl.openal.AL").getMethod("isCreated").invoke(null)) throw tooLate();
            } catch (ReflectiveOperationException error) {
                throw new UnsupportedOperationException("this LWJGL 2 has no OpenAL", error);
            }
            Path library = Unpacker.unpack(fileName());
            String folder = library.getParent().toString();
            String others = System.getProperty("org.lwjgl.librarypath");
            if (others != null) {
                System.setProperty("org.lwjgl.librarypath", folder);
            } else {
                System.setProperty("java.library.path", folder + File.pathSeparator + System.getProperty("java.library.path"));
            }
            return library;
        }
    }
}
