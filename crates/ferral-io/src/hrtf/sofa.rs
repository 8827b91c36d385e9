//! SOFA files (AES69) of impulse responses with two receivers. Runs on the thread that loads one.

use ferral_dsp::spatial::{HrirSet, HrtfError, Vec3};
use hdf5_reader::error::Error;
use hdf5_reader::{Attribute, Dataset, Datatype, H5Type, Hdf5File};

/// Measurements whose distance is within this share of the greatest are taken as one sphere.
const SAME_DISTANCE: f32 = 0.9;
/// The most numbers that a compressed array may unpack to: 256 MB of doubles, as in the largest file.
const MOST_NUMBERS: u64 = 1 << 25;

pub fn parse(bytes: &[u8]) -> Result<HrirSet, HrtfError> {
    with_file(bytes, hrir_set)
}

/// Looks only at the outline of the file.
pub fn check(bytes: &[u8]) -> Result<(), HrtfError> {
    with_file(bytes, |_| Ok(()))
}

fn with_file<T>(bytes: &[u8], read: fn(&Hdf5File) -> Result<T, SofaError>) -> Result<T, HrtfError> {
    let open = || {
        let file = Hdf5File::from_bytes(bytes)?;
        if file.superblock().eof_address > bytes.len() as u64 {
            return Err(SofaError("it is cut short".into()));
        }
        let root = file.root_group()?;
        if text(root.attribute("Conventions"))?.as_deref() != Some("SOFA") {
            return Err(SofaError("it is HDF5, but not SOFA".into()));
        }
        if let Some(kind) = text(root.attribute("DataType"))?.filter(|kind| kind != "FIR") {
            return Err(SofaError(format!("its data type is {kind:?}, and not impulse responses (\"FIR\")")));
        }
        read(&file)
    };
    // A fault in the HDF5 reader must cost one HRTF, and not the device.
    let result = std::panic::catch_unwind(open).map_err(|_| HrtfError("its HDF5 structure is damaged".into()))?;
    result.map_err(|error| HrtfError(error.0))
}

/// Why the parser gave up. It exists so that `?` converts the HDF5 reader's errors.
struct SofaError(String);

impl From<Error> for SofaError {
    fn from(error: Error) -> Self {
        Self(format!("its HDF5 structure cannot be read: {}", error.to_string().replace(char::is_control, " ")))
    }
}

impl From<HrtfError> for SofaError {
    fn from(error: HrtfError) -> Self {
        Self(error.0)
    }
}

/// The text of an attribute, if it is there.
fn text(attribute: Result<Attribute, Error>) -> Result<Option<String>, SofaError> {
    match attribute {
        Err(Error::AttributeNotFound(_)) => Ok(None),
        attribute => Ok(Some(attribute?.read_string()?.trim().into())),
    }
}

/// An array of the file.
struct SofaVariable(Dataset);

impl SofaVariable {
    fn optional(file: &Hdf5File, name: &str) -> Result<Option<Self>, SofaError> {
        // The file's own lookup would wrap this error in another.
        match file.root_group()?.dataset(name) {
            Err(Error::DatasetNotFound(_)) => Ok(None),
            dataset => Ok(Some(Self(dataset?))),
        }
    }

    fn required(file: &Hdf5File, name: &str) -> Result<Self, SofaError> {
        Self::optional(file, name)?.ok_or_else(|| SofaError(format!("it has no {name}")))
    }

    /// `rows` rows of `width` numbers. A variable with one row has the same for every measurement.
    fn numbers(&self, rows: usize, width: usize) -> Result<Vec<f32>, SofaError> {
        let (name, count) = (self.0.name(), self.0.num_elements()?);
        let repeats = match count {
            _ if count > MOST_NUMBERS => {
                return Err(SofaError(format!(
                    "its {name} is too large: {count} numbers, and the limit is {MOST_NUMBERS}"
                )));
            }
            _ if count == rows as u64 * width as u64 => 1,
            _ if count == width as u64 && width <= 3 => rows,
            _ => return Err(SofaError(format!("its {name} has {count} numbers, and not {rows} × {width}"))),
        };
        let numbers = match self.0.dtype() {
            Datatype::FloatingPoint { size: 8, .. } => self.read(count as usize, |number: f64| number as f32),
            Datatype::FloatingPoint { size: 4, .. } => self.read(count as usize, |number: f32| number),
            Datatype::FixedPoint { size: 8, .. } => self.read(count as usize, |number: i64| number as f32),
            Datatype::FixedPoint { size: 4, .. } => self.read(count as usize, |number: i32| number as f32),
            _ => Err(SofaError(format!("its {name} does not hold 32-bit or 64-bit numbers"))),
        }?;
        Ok(if repeats == 1 { numbers } else { numbers.repeat(repeats) })
    }

    fn read<T: H5Type + Default + Copy>(&self, count: usize, convert: fn(T) -> f32) -> Result<Vec<f32>, SofaError> {
        let mut numbers = Vec::new();
        numbers.try_reserve_exact(count).map_err(|_| SofaError("there is not the memory for it".into()))?;
        numbers.resize(count, T::default());
        self.0.read_into(&mut numbers)?;
        Ok(numbers.into_iter().map(convert).collect())
    }

    /// A point for each measurement, in OpenAL's axes. SOFA's are ahead, left and up.
    fn points(&self, count: usize, usual_type: &str) -> Result<Vec<Vec3>, SofaError> {
        let spherical =
            text(self.0.attribute("Type"))?.as_deref().unwrap_or(usual_type).eq_ignore_ascii_case("spherical");
        let point = |&[a, b, c]: &[f32; 3]| {
            let ((left, ahead), (up, level)) = (a.to_radians().sin_cos(), b.to_radians().sin_cos());
            if spherical { Vec3::new(-left * level, up, -ahead * level) * c } else { Vec3::new(-b, c, -a) }
        };
        Ok(self.numbers(count, 3)?.as_chunks().0.iter().map(point).collect())
    }
}

/// The direction and distance of each measurement from the listener, who in some sets is the one that turns.
fn positions(file: &Hdf5File, count: usize) -> Result<Vec<(Vec3, f32)>, SofaError> {
    let listener = |name, usual| match SofaVariable::optional(file, name)? {
        Some(variable) => variable.points(count, "cartesian"),
        None => Ok(vec![usual; count]),
    };
    let sources = SofaVariable::required(file, "SourcePosition")?.points(count, "spherical")?;
    let (places, views) = (listener("ListenerPosition", Vec3::ZERO)?, listener("ListenerView", Vec3::AHEAD)?);
    let position = |index: usize| {
        let (offset, ahead) = (sources[index] - places[index], views[index].split().0);
        let right = ahead.cross(Vec3::UP).split().0;
        let (direction, distance) = offset.along(&[right, right.cross(ahead), -ahead]).split();
        let lost = || SofaError(format!("its measurement {index} has no direction"));
        (direction != Vec3::ZERO).then_some((direction, distance)).ok_or_else(lost)
    };
    (0..count).map(position).collect()
}

fn hrir_set(file: &Hdf5File) -> Result<HrirSet, SofaError> {
    let responses = SofaVariable::required(file, "Data.IR")?;
    let &[count, 2, taps] = responses.0.shape() else {
        return Err(SofaError("its responses are not those of two ears".into()));
    };
    let (count, taps) = (count as usize, taps as usize);
    let rate = SofaVariable::required(file, "Data.SamplingRate")?;
    let rate = rate.numbers(rate.0.num_elements()? as usize, 1)?.first().copied().unwrap_or(0.0);
    HrirSet::check_sizes(rate, count, taps)?;
    let delays = match SofaVariable::optional(file, "Data.Delay")? {
        Some(delays) => delays.numbers(count, 2)?,
        None => vec![0.0; 2 * count],
    };
    let (positions, responses) = (positions(file, count)?, responses.numbers(count, 2 * taps)?);

    let furthest = positions.iter().fold(0.0, |furthest: f32, (_, distance)| furthest.max(*distance));
    let kept = (0..count).filter(|&index| positions[index].1 >= SAME_DISTANCE * furthest);
    HrirSet::check_sizes(rate, kept.clone().count(), taps)?;
    Ok(HrirSet {
        rate,
        taps,
        directions: kept.clone().map(|index| positions[index].0).collect(),
        responses: kept.clone().flat_map(|index| &responses[2 * taps * index..][..2 * taps]).copied().collect(),
        itds: kept.map(|index| delays[2 * index] - delays[2 * index + 1]).collect(),
        raw: true,
    })
}
