//! The constants of X-RAM. They are in no header: programs find them with `alGetEnumValue`.

constants! {
    AL_EAX_RAM_SIZE = 0x202201;
    AL_EAX_RAM_FREE = 0x202202;
    AL_STORAGE_AUTOMATIC = 0x202203;
    AL_STORAGE_HARDWARE = 0x202204;
    AL_STORAGE_ACCESSIBLE = 0x202205;
}
