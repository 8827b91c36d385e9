//! `.mhr` and SOFA files.

#![no_main]

mod budget;

use ferral_io::hrtf;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    budget::within(|| {
        // A panic of the HDF5 reader is a refusal. One that gets out of the parser still ends the run.
        std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
        _ = (hrtf::check(bytes), hrtf::parse(bytes));
    });
    // The fit takes as long for any HRTF, and far longer than the reading, so few inputs go on to it.
    if bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>() % 4096 == 0 {
        _ = hrtf::load(bytes);
    }
});
