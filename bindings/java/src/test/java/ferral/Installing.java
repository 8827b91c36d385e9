package ferral;

import static ferral.Checks.*;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import org.lwjgl.openal.ALC;

/** Unpacking the library, and what goes wrong with an install. It needs an empty XDG_CACHE_HOME. */
public final class Installing {
    private Installing() {}

    public static void main(String[] arguments) {
        Path cache = Paths.get(System.getenv("XDG_CACHE_HOME"));
        test("with no cache, the library goes to a private folder", () -> {
            Path obstacle = Files.createFile(Files.createDirectories(cache).resolve("ferral"));
            Path folder = Unpacker.unpack("a.so").getParent();
            Files.delete(obstacle);
            expect(!folder.startsWith(cache), folder);
            expectEqual(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)), "rwx------");
        });
        test("a sound copy is kept, and a damaged one is replaced", () -> {
            Path file = Unpacker.unpack("a.so");
            Object identity = Files.getAttribute(file, "fileKey");
            expect(file.startsWith(cache), file);
            expectEqual(Files.getAttribute(Unpacker.unpack("a.so"), "fileKey"), identity);
            byte[] sound = Files.readAllBytes(file);
            Files.write(file, new byte[sound.length]);
            expect(Arrays.equals(Files.readAllBytes(Unpacker.unpack("a.so")), sound), "it is still damaged");
        });
        test("a system that the jar lacks is named", () -> {
            String arch = System.setProperty("os.arch", "vax");
            try {
                expect(expectThrown(UnsupportedOperationException.class, Ferral::install).endsWith("vax"), "no name");
            } finally {
                System.setProperty("os.arch", arch);
            }
        });
        test("an install that comes too late says so, and so do the bindings", () -> {
            ALC.getFunctionProvider();
            expectThrown(IllegalStateException.class, Ferral::install);
            expectThrown(UnsupportedOperationException.class, () -> FERRALVoices.alVoiceBudgetFERRAL(1));
        });
        finish();
    }
}
