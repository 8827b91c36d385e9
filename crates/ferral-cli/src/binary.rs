//! What an ELF, PE or Mach-O file has to do with OpenAL. Only its tables are read, and none of it is run.

use crate::platform::{OperatingSystem, Platform};
use memchr::memmem;
use object::read::elf::{ElfFile, FileHeader, ProgramHeader};
use object::read::macho::{FatArch, MachOFatFile32};
use object::read::pe::PeFile32;
use object::{Architecture, FileKind, LittleEndian, Object, ObjectKind, ReadCache, ReadRef, elf, pe};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// Every OpenAL exports these.
const CORE_FUNCTIONS: [&str; 3] = ["alcOpenDevice", "alGenSources", "alSourcePlay"];

/// What the known implementations are called, less `lib`, a version and an extension.
const OPENAL_NAMES: [&str; 5] = ["openal", "soft_oal", "wrap_oal", "ct_oal", "dsoal"];

/// The starts of names that any library may export, because a linker or a C++ runtime put them there.
const TOOLCHAIN_PREFIXES: [&str; 11] =
    ["__", "_init", "_fini", "_end", "_edata", "_etext", "_bss", "_Unwind", "_ZSt", "_ZNSt", "_ZNKSt"];

pub struct Binary {
    pub path: PathBuf,
    pub platform: Platform,
    /// A program, and not a library.
    pub is_program: bool,
    /// .NET code that takes on the word size of the process.
    pub is_any_cpu: bool,
    /// The name that it was linked under, which renaming the file does not change.
    linked_name: Option<String>,
    /// Empty unless OpenAL's functions are among them.
    pub exports: BTreeSet<String>,
    /// Those of its imports that are named as OpenAL's and ALUT's functions are.
    pub openal_imports: BTreeSet<String>,
    /// The libraries that it is linked to, in lower case.
    pub libraries: Vec<String>,
}

impl Binary {
    /// `None` for anything but a readable program or shared library.
    pub fn read(path: &Path) -> Option<Self> {
        // Opening a pipe would wait for a writer.
        if !path.is_file() {
            return None;
        }
        let file = ReadCache::new(File::open(path).ok()?);
        if FileKind::parse(&file).ok()? != FileKind::MachOFat32 {
            return Self::parse(path, &file);
        }
        // A universal file stands for the part of it that this machine would load.
        let parts = MachOFatFile32::parse(&file).ok()?.arches();
        let part = parts.iter().find(|part| part.architecture() == Platform::HOST.processor).or(parts.first())?;
        Self::parse(path, part.data(&file).ok()?)
    }

    fn parse<'data>(path: &Path, data: impl ReadRef<'data>) -> Option<Self> {
        let file = object::File::parse(data).ok()?;
        let system = match file.format() {
            object::BinaryFormat::Elf => OperatingSystem::Linux,
            object::BinaryFormat::Pe => OperatingSystem::Windows,
            object::BinaryFormat::MachO => OperatingSystem::MacOs,
            _ => return None,
        };
        if !matches!(file.kind(), ObjectKind::Executable | ObjectKind::Dynamic) {
            return None;
        }
        let symbol = |name: &[u8]| c_name(system, name);
        let exports = file.exports().into_iter().flatten().map_while(Result::ok);
        let imports = file.imports().into_iter().flatten().map_while(Result::ok);
        let libraries = file.import_libraries().into_iter().flatten().map_while(Result::ok);
        let mut binary = Self {
            path: path.into(),
            platform: Platform { system, processor: file.architecture() },
            is_program: file.kind() == ObjectKind::Executable,
            is_any_cpu: false,
            linked_name: None,
            exports: exports.filter_map(|export| export.name().into_name().map(symbol)).collect(),
            openal_imports: imports.filter_map(|import| import.name().into_name().map(symbol)).collect(),
            libraries: libraries.map(|library| String::from_utf8_lossy(library.name()).to_lowercase()).collect(),
        };
        binary.openal_imports.retain(|name| is_openal_function(name));
        if !CORE_FUNCTIONS.iter().all(|name| binary.exports.contains(*name)) {
            binary.exports.clear();
        }
        match &file {
            object::File::Elf32(file) => binary.take_elf(file),
            object::File::Elf64(file) => binary.take_elf(file),
            object::File::Pe32(file) => {
                binary.linked_name = linked_name_of_dll(file);
                binary.take_dotnet_flags(file);
            }
            object::File::Pe64(file) => binary.linked_name = linked_name_of_dll(file),
            _ => {}
        }
        Some(binary)
    }

    fn take_elf<'data, Elf: FileHeader>(&mut self, file: &ElfFile<'data, Elf, impl ReadRef<'data>>) {
        if let Ok(table) = file.elf_dynamic_table() {
            let soname = table.iter().find(|entry| entry.tag == elf::DT_SONAME);
            let soname = soname.and_then(|entry| table.string(entry).ok());
            self.linked_name = soname.map(|name| String::from_utf8_lossy(name).into_owned());
        }
        // A position-independent program has the type of a library, but it names the loader that starts it.
        self.is_program |= file.elf_program_headers().iter().any(|part| part.p_type(file.endian()) == elf::PT_INTERP);
    }

    /// "Any CPU" code has a 32-bit header, and runs as 64-bit code.
    fn take_dotnet_flags<'data>(&mut self, file: &PeFile32<'data, impl ReadRef<'data>>) {
        let Some(directory) = file.data_directory(pe::IMAGE_DIRECTORY_ENTRY_COM_DESCRIPTOR) else { return };
        let Ok(bytes) = directory.data(file.data(), &file.section_table()) else { return };
        let Ok((header, _)) = object::from_bytes::<pe::ImageCor20Header>(bytes) else { return };
        let flags = header.flags.get(LittleEndian);
        if flags.contains(pe::COMIMAGE_FLAGS_ILONLY) && !flags.contains(pe::COMIMAGE_FLAGS_32BITREQUIRED) {
            self.is_any_cpu = true;
            self.platform.processor = Architecture::X86_64;
        }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// In lower case.
    pub fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// Whether OpenAL's functions are among its exports.
    pub fn exports_openal(&self) -> bool {
        !self.exports.is_empty()
    }

    /// Whether it is OpenAL and nothing else. An engine with OpenAL inside may export the same functions, and putting
    /// Ferral in its place would take the engine away.
    pub fn is_openal(&self) -> bool {
        let has_known_name = self.linked_name.iter().chain([&self.file_name()]).any(|name| is_openal_name(name));
        let is_expected = |name: &String| {
            is_openal_function(name) || TOOLCHAIN_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        };
        self.exports_openal() && !self.is_program && (has_known_name || self.exports.iter().all(is_expected))
    }

    pub fn is_ferral(&self) -> bool {
        self.is_openal() && self.exports.iter().any(|name| name.ends_with("FERRAL"))
    }

    /// Whether OpenAL was linked into it statically. Its exports may not show that, so this reads the whole file for
    /// text that only OpenAL Soft and Ferral hold.
    pub fn has_openal_built_in(&self) -> bool {
        if self.exports_openal() {
            return !self.is_openal();
        }
        self.openal_imports.is_empty() && self.mentions(&["alsoft_logfile", "alsoft_conf", "alc_soft_loopback"])
    }

    /// Whether the file holds each of these lower-case words, in either case, as ASCII or as UTF-16.
    pub fn mentions(&self, words: &[&str]) -> bool {
        let mut bytes = fs::read(&self.path).unwrap_or_default();
        bytes.make_ascii_lowercase();
        words.iter().all(|word| {
            let wide: Vec<u8> = word.encode_utf16().flat_map(u16::to_le_bytes).collect();
            memmem::find(&bytes, word.as_bytes()).is_some() || memmem::find(&bytes, &wide).is_some()
        })
    }
}

/// A symbol as C spells it. Mach-O puts an underscore in front.
fn c_name(system: OperatingSystem, symbol: &[u8]) -> String {
    let name = if system == OperatingSystem::MacOs { symbol.strip_prefix(b"_").unwrap_or(symbol) } else { symbol };
    String::from_utf8_lossy(name).into_owned()
}

fn linked_name_of_dll<'data, Pe: object::read::pe::ImageNtHeaders>(
    file: &object::read::pe::PeFile<'data, Pe, impl ReadRef<'data>>,
) -> Option<String> {
    let table = file.export_table().ok()??;
    let name = table.name_from_pointer(table.directory().name.get(LittleEndian)).ok()?;
    Some(String::from_utf8_lossy(name).into_owned())
}

/// `alSourcePlay`, `alcOpenDevice`, `alutInit`, `EAXSet` and `alsoft_get_version`, but not `alarm`.
fn is_openal_function(name: &str) -> bool {
    let starts_a_word = |rest: &str| rest.starts_with(|letter: char| letter.is_ascii_uppercase());
    ["al", "alc", "alut", "EAX"].iter().any(|prefix| name.strip_prefix(prefix).is_some_and(starts_a_word))
        || name.starts_with("alsoft_")
}

/// `libopenal.so.1`, `OpenAL64.dll` and `libopenal-1a2b.so`, but not `libopenal_plugin.so`.
fn is_openal_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let stem = name.trim_start_matches("lib").split(['.', '-']).next().unwrap_or_default();
    OPENAL_NAMES.contains(&stem.trim_end_matches(|letter: char| letter.is_ascii_digit()))
}
