//! Filling a buffer from samples or from a file. The slow part is done between two holds of the device's lock.

use super::lock::DeviceLock;
use ferral_dsp::pcm::OutOfMemory;
use ferral_engine::{
    BufferContent, BufferId, ContextId, Error, ErrorKind, FileReader, Result, StreamedFile, Upload, UploadPlan,
    WritePlan,
};
use ferral_io::files::{FileError, SoundFile};
use std::io::{self, Cursor};
use std::path::Path;

#[derive(Clone, Copy)]
pub enum FileOrigin<'a> {
    Path(&'a Path),
    /// `size` bytes of a file from `offset` on, such as one sound of a pack.
    Range {
        path: &'a Path,
        offset: u64,
        size: u64,
    },
    /// They are copied.
    Bytes(&'a [u8]),
}

#[derive(Clone, Copy, PartialEq)]
pub enum FileMode {
    /// All of it is decoded at once.
    Load,
    /// It is decoded while it plays.
    Stream,
}

fn file_error(error: FileError) -> Error {
    let is_too_large = matches!(error, FileError::TooLarge | FileError::OutOfMemory);
    Error::new(if is_too_large { ErrorKind::OutOfMemory } else { ErrorKind::BadFile }, format_args!("{error}"))
}

struct FileDecoder(SoundFile);

impl FileReader for FileDecoder {
    fn fork(&self) -> Box<dyn FileReader> {
        Box::new(Self(self.0.fork()))
    }

    fn read_at(&mut self, first: u64, out: &mut [f32]) -> Result {
        self.0.seek(first);
        self.0.read(out).map(drop).map_err(file_error)
    }
}

#[cfg(target_family = "wasm")]
fn open_regular_file(path: &Path) -> io::Result<ferral_io::os::page::PageFile> {
    ferral_io::os::page::PageFile::open(path)
}

#[cfg(not(target_family = "wasm"))]
fn open_regular_file(path: &Path) -> io::Result<std::fs::File> {
    use std::fs::{self, File};
    // Merely opening a pipe can block for ever.
    if fs::metadata(path)?.is_file() { File::open(path) } else { Err(io::Error::other("it is not a regular file")) }
}

impl FileOrigin<'_> {
    fn open(self) -> std::result::Result<SoundFile, FileError> {
        match self {
            Self::Path(path) => SoundFile::open(open_regular_file(path)?),
            Self::Range { path, offset, size } => SoundFile::open_range(open_regular_file(path)?, offset, size),
            Self::Bytes(bytes) => {
                let mut copy = Vec::new();
                copy.try_reserve_exact(bytes.len()).map_err(|_| FileError::OutOfMemory)?;
                copy.extend_from_slice(bytes);
                SoundFile::open(Cursor::new(copy))
            }
        }
    }

    fn content(self, mode: FileMode) -> Result<BufferContent> {
        let file = self.open().map_err(file_error)?;
        let info = file.info().clone();
        match mode {
            FileMode::Load => Ok(BufferContent::loaded(file.load().map_err(file_error)?, info.loop_points)),
            FileMode::Stream => {
                let streamed =
                    StreamedFile { format: info.format(), frames: info.frames, reader: Box::new(FileDecoder(file)) };
                BufferContent::streamed(streamed, info.loop_points)
            }
        }
    }
}

impl DeviceLock {
    #[inline(always)]
    pub fn fill_buffer(&self, context: ContextId, id: BufferId, upload: Upload) -> Result {
        match self.with_context(context, |context| context.buffer_to_fill(id)?.begin_upload(&upload))? {
            Some(plan) => self.finish_upload(context, id, plan, upload),
            None => Ok(()),
        }
    }

    fn finish_upload(&self, context: ContextId, id: BufferId, plan: UploadPlan, upload: Upload) -> Result {
        self.install(context, id, plan.make(upload.storage)?)
    }

    /// Does a long write a piece at a time. Each is first copied outside the lock, which keeps the program's page
    /// faults out of it, and gives other threads time to take it.
    pub fn finish_write(&self, context: ContextId, id: BufferId, mut plan: WritePlan, data: &[u8]) -> Result {
        plan.reserve(data.len())?;
        let mut copy = Vec::new();
        copy.try_reserve_exact(plan.piece_bytes()).map_err(|_| OutOfMemory)?;
        for (index, piece) in data.chunks(plan.piece_bytes()).enumerate() {
            piece.clone_into(&mut copy);
            self.with_context(context, |context| {
                context.buffer(id)?.write_piece(&plan, index * plan.piece_bytes(), &copy)
            })?;
        }
        Ok(())
    }

    pub fn fill_buffer_from_file(
        &self,
        context: ContextId,
        id: BufferId,
        origin: FileOrigin,
        mode: FileMode,
    ) -> Result {
        self.with_context(context, |context| context.buffer(id)?.check_fillable())?;
        let content = origin.content(mode).map_err(|error| match origin {
            FileOrigin::Path(path) => error.about(format_args!("{path:?}:")),
            FileOrigin::Range { path, offset, .. } => error.about(format_args!("{path:?}, from byte {offset}:")),
            FileOrigin::Bytes(_) => error,
        })?;
        self.install(context, id, content)
    }

    /// Whichever content is left over, the old or the new, is dropped after the lock.
    fn install(&self, context: ContextId, id: BufferId, mut content: BufferContent) -> Result {
        self.with_context(context, |context| context.buffer(id)?.install(&mut content))
    }
}
