//! The function that a program calls. Its attributes say whether it is exported.

#[cfg(not(all(target_arch = "x86", target_os = "linux")))]
macro_rules! exported {
    ([$(#[$attribute:meta])*] $name:ident ($($argument:ident: $type:ty),*) [$($result:ty)?] $body:block) => {
        $(#[$attribute])*
        pub unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? $body
    };
}

/// Old 32-bit Linux games call with a stack that is aligned to 4 bytes, and the compiler's vector code faults unless it
/// is to 16. So the export jumps to the body if all is well, and otherwise calls it with a copy of the arguments on a
/// stack that has been aligned. Each argument takes whole words there, and results come back in registers.
#[cfg(all(target_arch = "x86", target_os = "linux"))]
macro_rules! exported {
    ([$(#[$attribute:meta])*] $name:ident ($($argument:ident: $type:ty),*) [$($result:ty)?] $body:block) => {
        pastey::paste! {
            unsafe extern "C" fn [<$name _aligned>]($($argument: $type),*) $(-> $result)? $body

            $(#[$attribute])*
            #[unsafe(naked)]
            pub unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? {
                std::arch::naked_asm!(
                    ".cfi_startproc",
                    "lea eax, [esp + 4]",
                    "test al, 15",
                    "jz {body}",
                    "push ebp",
                    ".cfi_def_cfa_offset 8",
                    ".cfi_offset ebp, -8",
                    "mov ebp, esp",
                    ".cfi_def_cfa_register ebp",
                    "mov ecx, {bytes}",
                    "sub esp, ecx",
                    "and esp, -16",
                    "jecxz 3f",
                    "2: mov eax, [ebp + ecx + 4]",
                    "mov [esp + ecx - 4], eax",
                    "sub ecx, 4",
                    "jnz 2b",
                    "3: call {body}",
                    "leave",
                    ".cfi_def_cfa esp, 4",
                    "ret",
                    ".cfi_endproc",
                    body = sym [<$name _aligned>],
                    bytes = const 0usize $(+ size_of::<$type>().next_multiple_of(4))*,
                )
            }
        }
    };
}
