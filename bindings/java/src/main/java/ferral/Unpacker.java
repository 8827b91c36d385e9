package ferral;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * Puts the jar's library where it can be loaded: in the user's own cache, and never at a name that another user could
 * have prepared. Any number of processes may do so at once.
 */
final class Unpacker {
    static final String LIBRARY = System.mapLibraryName("openal");

    private Unpacker() {}

    static Path unpack(String name) throws IOException {
        byte[] library = read();
        try {
            return inCache(library, name);
        } catch (IOException noCache) {
            // A service may have no home that it can write to. This folder is new, and for its owner alone.
            Path folder = Files.createTempDirectory("ferral-").toAbsolutePath();
            folder.toFile().deleteOnExit();
            folder.resolve(name).toFile().deleteOnExit();
            return Files.write(folder.resolve(name), library);
        }
    }

    private static byte[] read() throws IOException {
        String arch = System.getProperty("os.arch");
        try (InputStream in = Unpacker.class.getResourceAsStream("natives/" + arch + "/" + LIBRARY)) {
            if (in == null) {
                String system = System.getProperty("os.name") + " on " + arch;
                throw new UnsupportedOperationException("this Ferral jar has no library for " + system);
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] chunk = new byte[1 << 16];
            for (int count; (count = in.read(chunk)) >= 0; ) bytes.write(chunk, 0, count);
            return bytes.toByteArray();
        }
    }

    private static Path cache() throws IOException {
        String named = System.getenv(LIBRARY.endsWith(".dll") ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
        if (named != null && Paths.get(named).isAbsolute()) return Paths.get(named);
        Path home = Paths.get(System.getProperty("user.home"));
        if (!home.isAbsolute() || !Files.isDirectory(home)) throw new IOException("the user has no home");
        return home.resolve(LIBRARY.endsWith(".dylib") ? "Library/Caches" : ".cache");
    }

    private static Path inCache(byte[] library, String name) throws IOException {
        // The sum only keeps versions apart: a file that is there already is compared in full.
        CRC32 sum = new CRC32();
        sum.update(library);
        Path folder = Files.createDirectories(cache().resolve("ferral").resolve(Long.toHexString(sum.getValue())));
        Path file = folder.resolve(name);
        if (holds(file, library)) return file;
        Path draft = Files.createTempFile(folder, name, ".part");
        try {
            Files.move(Files.write(draft, library), file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        return file;
    }

    private static boolean holds(Path file, byte[] library) throws IOException {
        return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                && Files.size(file) == library.length
                && Arrays.equals(Files.readAllBytes(file), library);
    }
}
