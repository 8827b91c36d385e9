//! SOFA files as different tools write them. h5py makes them.

use ferral_dsp::spatial::{HrirSet, HrtfError};
use std::process::Command;

/// Nine rings of twelve directions, 20° and 30° apart. `edit` is Python that may change the variables first.
fn parsed(edit: &str) -> Result<HrirSet, HrtfError> {
    let script = format!(
        r#"
import h5py, io, sys
from numpy import *
where = array([[azimuth, elevation, 1.2] for elevation in range(-80, 81, 20) for azimuth in range(0, 360, 30)])
responses, rate, delay, kind = (arange(108 * 16.0) % 101).reshape(108, 2, 8), array([48000.0]), array([[3.0, 1]]), "FIR"
{edit}
memory = io.BytesIO()
with h5py.File(memory, "w") as file:
    file.attrs["Conventions"], file.attrs["DataType"] = bytes_("SOFA"), bytes_(kind)
    file["Data.IR"], file["Data.SamplingRate"], file["Data.Delay"] = responses, rate, delay
    file["SourcePosition"] = where
sys.stdout.buffer.write(memory.getvalue())"#
    );
    let output = Command::new("/usr/bin/python3").args(["-c", &script]).output().unwrap();
    assert!(output.status.success(), "python3-h5py is needed: {}", String::from_utf8_lossy(&output.stderr));
    ferral_io::hrtf::parse(&output.stdout)
}

#[test]
fn other_ways_to_write_the_same_set_give_the_same_set() {
    let plain = parsed("").unwrap();
    let edits = [
        "where[:, 2] = 0",
        "where[::5, 2] = 0",
        "rate, delay, responses = rate.astype('u4'), delay.astype('u1'), responses.astype('i2')",
        "rate, delay, responses = rate.astype('>u2'), delay.astype('i1'), responses.astype('>f4')",
        "rate, where = uint64(48000), where.astype('i4')",
        "kind, responses, delay = 'FIR-E', responses[..., None], delay[..., None]",
        "kind, responses = 'FIRE', responses[:, :, None]",
        // The top rings are further off, or every other ring is.
        "where[84:, 2] = 1.5",
        "where[where[:, 1] % 40 == 0, 2] = 3",
        "where[:, 2] = 0.5; where[84:, 2] = 0.7",
        // A whole sphere that is nearer, on the same grid or on another.
        "where, responses = vstack([where * [1, 1, 0.8], where]), vstack([-responses, responses])",
        "where, responses = vstack([where + [7, 5, -0.9], where]), vstack([-responses, responses])",
    ];
    for edit in edits {
        let set = parsed(edit).unwrap_or_else(|error| panic!("{edit}: {error}"));
        assert!(set.rate == plain.rate && set.responses == plain.responses && set.itds == plain.itds, "{edit}");
        assert!(set.directions.iter().zip(&plain.directions).all(|(a, b)| a.dot(*b) > 0.9999), "{edit}");
    }
}

#[test]
fn a_set_of_another_kind_is_refused_by_name() {
    let cases = [
        ("kind, responses = 'FIR-E', stack([responses] * 2, 3)", "more than one emitter"),
        ("kind = 'TF'", "not impulse responses"),
        ("responses = responses[:, :1]", "two ears"),
    ];
    for (edit, cause) in cases {
        assert!(parsed(edit).is_err_and(|error| error.0.contains(cause)), "{edit}");
    }
}
