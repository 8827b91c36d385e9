//! Writes WAV files. Runs on a thread that may wait for the disk.

use ferral_dsp::pcm::{self, Channels, SampleType, Speaker};
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

/// The sizes in a header have 32 bits. This one also stands for "to the end", where the file is a pipe.
const MAX_DATA_BYTES: u32 = u32::MAX - 255;

/// A WAV file that is being written.
///
/// The header is put right after each write, so the file plays however the program ends, and there is nothing to
/// finish. A pipe works too, with a header that leaves the length open.
pub struct WavWriter {
    file: File,
    is_seekable: bool,
    rate: u32,
    channels: Channels,
    sample: SampleType,
    data_bytes: u64,
    encoded: Vec<u8>,
}

impl WavWriter {
    /// Takes over an empty file and writes its header. A type of sample that WAV lacks gives way to the one of the
    /// same size that it has.
    pub fn new(mut file: File, rate: u32, channels: Channels, sample: SampleType) -> io::Result<Self> {
        let sample = match sample {
            SampleType::I8 => SampleType::U8,
            SampleType::U16 => SampleType::I16,
            SampleType::U32 => SampleType::I32,
            same => same,
        };
        let is_seekable = file.rewind().is_ok();
        let mut writer = Self { file, is_seekable, rate, channels, sample, data_bytes: 0, encoded: Vec::new() };
        writer.file.write_all(&writer.header(if is_seekable { 0 } else { MAX_DATA_BYTES }))?;
        Ok(writer)
    }

    /// Adds whole, interleaved frames, whose full scale is 1. After an error, such as a full disk, the file holds
    /// what was written before, and nothing more should be added.
    pub fn write(&mut self, samples: &[f32]) -> io::Result<()> {
        self.encoded.resize(samples.len() * self.sample.bytes(), 0);
        pcm::encode(self.sample, samples, &mut self.encoded);
        self.append_encoded().inspect_err(|_| _ = self.file.set_len(self.header(0).len() as u64 + self.data_bytes))
    }

    /// The frames written so far.
    pub fn frames(&self) -> u64 {
        self.data_bytes / (self.channels.count() * self.sample.bytes()) as u64
    }

    /// The length of the sound so far.
    pub fn seconds(&self) -> f64 {
        self.frames() as f64 / f64::from(self.rate)
    }

    fn append_encoded(&mut self) -> io::Result<()> {
        let data_bytes = self.data_bytes + self.encoded.len() as u64;
        if self.is_seekable && data_bytes > MAX_DATA_BYTES.into() {
            return Err(io::Error::other("a WAV file holds 4 GiB at most"));
        }
        self.file.write_all(&self.encoded)?;
        if self.is_seekable {
            self.file.rewind()?;
            self.file.write_all(&self.header(data_bytes as u32))?;
            self.file.seek(SeekFrom::End(0))?;
        }
        self.data_bytes = data_bytes;
        Ok(())
    }

    fn header(&self, data_bytes: u32) -> Vec<u8> {
        let fmt = self.fmt_chunk();
        let fmt_bytes = fmt.len() as u32;
        let riff_bytes = 20 + fmt_bytes + data_bytes;
        let parts: [&[u8]; _] = [
            b"RIFF",
            &riff_bytes.to_le_bytes(),
            b"WAVEfmt ",
            &fmt_bytes.to_le_bytes(),
            &fmt,
            b"data",
            &data_bytes.to_le_bytes(),
        ];
        parts.concat()
    }

    /// The plain form for one or two channels, which every reader knows, and the extensible form for more.
    fn fmt_chunk(&self) -> Vec<u8> {
        const EXTENSIBLE: u16 = 0xFFFE;
        const EXTENSION_BYTES: u16 = 22;
        const GUID_TAIL: &[u8] = b"\x00\x00\x00\x00\x10\x00\x80\x00\x00\xaa\x00\x38\x9b\x71";
        let count = self.channels.count() as u16;
        let is_extensible = count > 2;
        let tag: u16 = if self.sample == SampleType::F32 { 3 } else { 1 };
        let bits = 8 * self.sample.bytes() as u16;
        let frame_bytes = count * bits / 8;

        let mut fmt = Vec::new();
        fmt.extend(if is_extensible { EXTENSIBLE } else { tag }.to_le_bytes());
        fmt.extend(count.to_le_bytes());
        fmt.extend(self.rate.to_le_bytes());
        fmt.extend((self.rate * u32::from(frame_bytes)).to_le_bytes());
        fmt.extend(frame_bytes.to_le_bytes());
        fmt.extend(bits.to_le_bytes());
        if is_extensible {
            fmt.extend(EXTENSION_BYTES.to_le_bytes());
            fmt.extend(bits.to_le_bytes());
            fmt.extend(speaker_mask(self.channels).to_le_bytes());
            fmt.extend(tag.to_le_bytes());
            fmt.extend(GUID_TAIL);
        }
        fmt
    }
}

fn speaker_mask(channels: Channels) -> u32 {
    Speaker::WAV_BITS.iter().filter(|(_, speaker)| channels.speakers().contains(speaker)).map(|(bit, _)| bit).sum()
}
