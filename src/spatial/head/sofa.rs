//! SOFA files (AES69) of impulse responses with two receivers. Runs on the thread that loads one.

use super::{BadHead, Survey};
use crate::spatial::Vec3;
use sofar::hdf::{self, DataObject, ParsedHdf};

/// That of HDF5, which SOFA is stored in.
pub const MAGIC: &[u8] = b"\x89HDF\r\n\x1a\n";

/// Measurements whose distance is within this share of the greatest are taken as one sphere.
const SAME_DISTANCE: f32 = 0.9;

pub fn parse(bytes: &[u8]) -> Result<Survey, BadHead> {
    with_file(bytes, survey)
}

/// Looks only at the outline of the file.
pub fn check(bytes: &[u8]) -> Result<(), BadHead> {
    with_file(bytes, |_| Ok(()))
}

fn with_file<T>(bytes: &[u8], read: fn(&ParsedHdf) -> Result<T, BadHead>) -> Result<T, BadHead> {
    let damaged = || BadHead("its HDF5 structure is damaged, cut short or of a kind that is not supported".into());
    let open = || {
        let file = hdf::parse_with_children(bytes).map_err(|_| damaged())?;
        if attribute(&file.root, "Conventions") != Some("SOFA") {
            return Err(BadHead("it is HDF5, but not SOFA".into()));
        }
        if let Some(kind) = attribute(&file.root, "DataType").filter(|kind| *kind != "FIR") {
            return Err(BadHead(format!("its data type is {kind:?}, and not impulse responses (\"FIR\")")));
        }
        read(&file)
    };
    // The HDF5 reader panics on some damage.
    std::panic::catch_unwind(open).unwrap_or_else(|_| Err(damaged()))
}

fn attribute<'a>(object: &'a DataObject, name: &str) -> Option<&'a str> {
    object.parsed_attributes.iter().find(|attribute| attribute.name == name)?.value.as_deref()
}

/// An array of the file.
struct Variable {
    name: &'static str,
    object: DataObject,
}

impl Variable {
    fn optional(file: &ParsedHdf, name: &'static str) -> Result<Option<Self>, BadHead> {
        let object = file.get_child(name).transpose();
        let object =
            object.map_err(|_| BadHead(format!("its {name} is damaged, or stored in a way that is not supported")))?;
        Ok(object.filter(|object| !object.data.is_empty()).map(|object| Self { name, object }))
    }

    fn required(file: &ParsedHdf, name: &'static str) -> Result<Self, BadHead> {
        Self::optional(file, name)?.ok_or_else(|| BadHead(format!("it has no {name}")))
    }

    /// `rows` rows of `width` numbers. A variable with one row has the same for every measurement.
    fn numbers(&self, rows: usize, width: usize) -> Result<Vec<f32>, BadHead> {
        let DataObject { data, dt: kind, .. } = &self.object;
        let numbers: Vec<f32> = match (kind.class_and_version & 15, kind.size) {
            (1, 8) => data.as_chunks().0.iter().map(|bytes| f64::from_le_bytes(*bytes) as f32).collect(),
            (1, 4) => data.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect(),
            (0, 8) => data.as_chunks().0.iter().map(|bytes| i64::from_le_bytes(*bytes) as f32).collect(),
            (0, 4) => data.as_chunks().0.iter().map(|bytes| i32::from_le_bytes(*bytes) as f32).collect(),
            _ => return Err(BadHead(format!("its {} does not hold 32-bit or 64-bit numbers", self.name))),
        };
        match numbers.len() {
            count if Some(count) == rows.checked_mul(width) => Ok(numbers),
            count if count == width && width <= 3 => Ok(numbers.repeat(rows)),
            count => Err(BadHead(format!("its {} has {count} numbers, and not {rows} × {width}", self.name))),
        }
    }

    /// A point for each measurement, in OpenAL's axes. SOFA's are ahead, left and up.
    fn points(&self, count: usize, usual_type: &str) -> Result<Vec<Vec3>, BadHead> {
        let spherical = attribute(&self.object, "Type").unwrap_or(usual_type).trim().eq_ignore_ascii_case("spherical");
        let point = |&[a, b, c]: &[f32; 3]| {
            let ((left, ahead), (up, level)) = (a.to_radians().sin_cos(), b.to_radians().sin_cos());
            if spherical { Vec3::new(-left * level, up, -ahead * level) * c } else { Vec3::new(-b, c, -a) }
        };
        Ok(self.numbers(count, 3)?.as_chunks().0.iter().map(point).collect())
    }
}

/// The direction and distance of each measurement from the listener, who in some sets is the one that turns.
fn positions(file: &ParsedHdf, count: usize) -> Result<Vec<(Vec3, f32)>, BadHead> {
    let listener = |name, usual| match Variable::optional(file, name)? {
        Some(variable) => variable.points(count, "cartesian"),
        None => Ok(vec![usual; count]),
    };
    let sources = Variable::required(file, "SourcePosition")?.points(count, "spherical")?;
    let (places, views) = (listener("ListenerPosition", Vec3::ZERO)?, listener("ListenerView", Vec3::AHEAD)?);
    let position = |index: usize| {
        let (offset, ahead) = (sources[index] - places[index], views[index].split().0);
        let right = ahead.cross(Vec3::UP).split().0;
        let (direction, distance) =
            Vec3::from([right, right.cross(ahead), -ahead].map(|axis| axis.dot(offset))).split();
        let lost = || BadHead(format!("its measurement {index} has no direction"));
        (direction != Vec3::ZERO).then_some((direction, distance)).ok_or_else(lost)
    };
    (0..count).map(position).collect()
}

fn survey(file: &ParsedHdf) -> Result<Survey, BadHead> {
    let responses = Variable::required(file, "Data.IR")?;
    let &[count, 2, taps] = &responses.object.ds.dimension_size[..] else {
        return Err(BadHead("its responses are not those of two ears".into()));
    };
    let (count, taps) = (count as usize, taps as usize);
    let rate = Variable::required(file, "Data.SamplingRate")?;
    let rate = rate.numbers(1, 1).or_else(|_| rate.numbers(count, 1))?.first().copied().unwrap_or(0.0);
    Survey::check_sizes(rate, count, taps)?;
    let delays = match Variable::optional(file, "Data.Delay")? {
        Some(delays) => delays.numbers(count, 2)?,
        None => vec![0.0; 2 * count],
    };
    let (positions, responses) = (positions(file, count)?, responses.numbers(count, 2 * taps)?);

    let furthest = positions.iter().fold(0.0, |furthest: f32, (_, distance)| furthest.max(*distance));
    let kept = (0..count).filter(|&index| positions[index].1 >= SAME_DISTANCE * furthest);
    Survey::check_sizes(rate, kept.clone().count(), taps)?;
    Ok(Survey {
        rate,
        taps,
        directions: kept.clone().map(|index| positions[index].0).collect(),
        responses: kept.clone().flat_map(|index| &responses[2 * taps * index..][..2 * taps]).copied().collect(),
        lags: kept.map(|index| delays[2 * index] - delays[2 * index + 1]).collect(),
        raw: true,
    })
}
