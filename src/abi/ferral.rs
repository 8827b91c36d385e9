//! The constants of Ferral's own extensions.

constants! {
    // AL_FERRAL_files
    AL_LOAD_FERRAL = 0xFE20;
    AL_STREAM_FERRAL = 0xFE21;
}
