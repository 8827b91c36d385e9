//! SOFA files (AES69) of impulse responses with two receivers. Runs on the thread that loads one.

use super::distances;
use bytemuck::Pod;
use ferral_dsp::spatial::{HrirSet, HrtfError, Vec3};
use hdf5_reader::error::Error;
use hdf5_reader::{Attribute, Dataset, Datatype, Hdf5File};

/// The names of impulse responses. The last two have an axis for emitters too.
const DATA_TYPES: [&str; 3] = ["FIR", "FIR-E", "FIRE"];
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
        if let Some(kind) = text(root.attribute("DataType"))?
            && !DATA_TYPES.iter().any(|known| kind.eq_ignore_ascii_case(known))
        {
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
        let count = count as usize;
        let numbers = match self.0.dtype() {
            Datatype::FloatingPoint { size: 8, .. } => self.read(count, |number: f64| number as f32),
            Datatype::FloatingPoint { size: 4, .. } => self.read(count, |number: f32| number),
            Datatype::FixedPoint { size: 8, signed: true, .. } => self.read(count, |number: i64| number as f32),
            Datatype::FixedPoint { size: 8, .. } => self.read(count, |number: u64| number as f32),
            Datatype::FixedPoint { size: 4, signed: true, .. } => self.read(count, |number: i32| number as f32),
            Datatype::FixedPoint { size: 4, .. } => self.read(count, |number: u32| number as f32),
            Datatype::FixedPoint { size: 2, signed: true, .. } => self.read::<i16>(count, f32::from),
            Datatype::FixedPoint { size: 2, .. } => self.read::<u16>(count, f32::from),
            Datatype::FixedPoint { size: 1, signed: true, .. } => self.read::<i8>(count, f32::from),
            Datatype::FixedPoint { size: 1, .. } => self.read::<u8>(count, f32::from),
            _ => Err(SofaError(format!("its {name} holds neither integers nor 32-bit or 64-bit floats"))),
        }?;
        Ok(if repeats == 1 { numbers } else { numbers.repeat(repeats) })
    }

    fn read<T: Pod + Default>(&self, count: usize, convert: fn(T) -> f32) -> Result<Vec<f32>, SofaError> {
        let mut numbers = Vec::new();
        numbers.try_reserve_exact(count).map_err(|_| SofaError("there is not the memory for it".into()))?;
        numbers.resize(count, T::default());
        self.0.read_native_bytes_into(bytemuck::cast_slice_mut(&mut numbers))?;
        Ok(numbers.into_iter().map(convert).collect())
    }

    /// A point for each measurement, in OpenAL's axes. SOFA's are ahead, left and up. A spherical point with a radius
    /// of 0 is given the radius `unstated`.
    fn points(&self, count: usize, usual_type: &str, unstated: f32) -> Result<Vec<Vec3>, SofaError> {
        let stated_type = text(self.0.attribute("Type"))?;
        let is_spherical = stated_type.as_deref().unwrap_or(usual_type).eq_ignore_ascii_case("spherical");
        let cartesian = |&[ahead, left, up]: &[f32; 3]| Vec3::new(-left, up, -ahead);
        let spherical = |&[azimuth, elevation, radius]: &[f32; 3]| {
            let (left, ahead) = azimuth.to_radians().sin_cos();
            let (up, level) = elevation.to_radians().sin_cos();
            cartesian(&[ahead * level, left * level, up]) * if radius == 0.0 { unstated } else { radius }
        };
        let numbers = self.numbers(count, 3)?;
        Ok(numbers.as_chunks().0.iter().map(|row| if is_spherical { spherical(row) } else { cartesian(row) }).collect())
    }
}

/// The direction and distance of each measurement from the listener, who in some sets is the one that turns.
fn positions(file: &Hdf5File, count: usize) -> Result<Vec<(Vec3, f32)>, SofaError> {
    let listener = |name, usual: Vec3| match SofaVariable::optional(file, name)? {
        Some(variable) => variable.points(count, "cartesian", usual.split().1),
        None => Ok(vec![usual; count]),
    };
    let places = listener("ListenerPosition", Vec3::ZERO)?;
    let views = listener("ListenerView", Vec3::AHEAD)?;
    // Sets that know only their angles give a radius of 0. That is a real place only if the listener is elsewhere.
    let unstated_radius = if places.iter().all(|place| *place == Vec3::ZERO) { 1.0 } else { 0.0 };
    let sources = SofaVariable::required(file, "SourcePosition")?.points(count, "spherical", unstated_radius)?;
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
    // The emitters come last in FIR-E, and before the taps in the older FIRE.
    let (count, taps) = match *responses.0.shape() {
        [count, 2, taps] | [count, 2, taps, 1] | [count, 2, 1, taps] => (count, taps),
        [_, 2, _, _] => return Err(SofaError("its responses are of more than one emitter".into())),
        _ => return Err(SofaError("its responses are not those of two ears".into())),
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

    let kept = distances::furthest_in_each_direction(&positions);
    HrirSet::check_sizes(rate, kept.len(), taps)?;
    if kept.len() < count {
        log::info!("{} of the HRTF's {count} measurements give way to ones from further off", count - kept.len());
    }
    let kept = kept.iter().copied();
    Ok(HrirSet {
        rate,
        taps,
        directions: kept.clone().map(|index| positions[index].0).collect(),
        responses: kept.clone().flat_map(|index| &responses[2 * taps * index..][..2 * taps]).copied().collect(),
        itds: kept.map(|index| delays[2 * index] - delays[2 * index + 1]).collect(),
        raw: true,
    })
}
