package ferral;

import static org.lwjgl.system.MemoryUtil.memAllocPointer;
import static org.lwjgl.system.MemoryUtil.memGetLong;
import static org.lwjgl.system.MemoryUtil.memPutAddress;
import static org.lwjgl.system.MemoryUtil.memPutLong;

import org.lwjgl.PointerBuffer;
import org.lwjgl.openal.ALC;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.Pointer;
import org.lwjgl.system.libffi.FFICIF;
import org.lwjgl.system.libffi.FFIType;
import org.lwjgl.system.libffi.LibFFI;

/**
 * One of the library's functions, called through LWJGL's libffi: the signatures that its JNI class has change from
 * one version to the next. Any thread may call it.
 */
final class Function {
    private final String name;
    private final long address;
    private final FFICIF signature = FFICIF.calloc();

    /** Types are letters: void, boolean, int, long, float, double and pointer. */
    Function(char result, String name, String parameters) {
        this.name = name;
        address = ALC.getFunctionProvider().getFunctionAddress(name);
        PointerBuffer types = memAllocPointer(parameters.length() + 1);
        for (int i = 0; i < parameters.length(); i++) types.put(i, type(parameters.charAt(i)).address());
        types.limit(parameters.length());
        if (LibFFI.ffi_prep_cif(signature, LibFFI.FFI_DEFAULT_ABI, type(result), types) != LibFFI.FFI_OK) {
            throw new IllegalStateException("libffi cannot call " + name);
        }
    }

    private static FFIType type(char letter) {
        FFIType[] types = {
            LibFFI.ffi_type_void, LibFFI.ffi_type_uint8, LibFFI.ffi_type_sint32, LibFFI.ffi_type_sint64,
            LibFFI.ffi_type_float, LibFFI.ffi_type_double, LibFFI.ffi_type_pointer,
        };
        return types["vbilfdp".indexOf(letter)];
    }

    static long bits(float value) {
        return Float.floatToRawIntBits(value);
    }

    /** Each value, and the result, is in the low bytes of a long, which come first on all of Ferral's processors. */
    long call(long... arguments) {
        if (address == 0) {
            throw new UnsupportedOperationException("this OpenAL has no " + name + ": call Ferral.install() first");
        }
        try (MemoryStack stack = MemoryStack.stackPush()) {
            long result = stack.ncalloc(Long.BYTES, 1 + arguments.length, Long.BYTES);
            long places = stack.nmalloc(Pointer.POINTER_SIZE, Pointer.POINTER_SIZE * arguments.length);
            for (int i = 0; i < arguments.length; i++) {
                long place = result + (1L + i) * Long.BYTES;
                memPutLong(place, arguments[i]);
                memPutAddress(places + (long) i * Pointer.POINTER_SIZE, place);
            }
            LibFFI.nffi_call(signature.address(), address, result, places);
            return memGetLong(result);
        }
    }
}
