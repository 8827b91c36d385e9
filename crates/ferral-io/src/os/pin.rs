//! Keeps `FreeLibrary` from unmapping the DLL under its threads, as `-z nodelete` does on Linux. It runs on loading.

#[used]
#[unsafe(link_section = ".CRT$XCU")]
static ON_LOAD: extern "C" fn() = pin;

extern "C" fn pin() {
    const PIN: u32 = 1;
    const FROM_ADDRESS: u32 = 4;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const u16, module: *mut isize) -> i32;
    }
    // SAFETY: the address lies in this module and is not read as a name; the handle goes to a temporary.
    unsafe { GetModuleHandleExW(PIN | FROM_ADDRESS, (&raw const ON_LOAD).cast(), &mut 0) };
}
