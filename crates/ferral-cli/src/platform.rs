//! What a program or a library was built for.

use object::Architecture;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OperatingSystem {
    Linux,
    Windows,
    MacOs,
}

/// A library can be loaded only by a program of the same platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Platform {
    pub system: OperatingSystem,
    pub processor: Architecture,
}

impl Platform {
    /// That of this command.
    pub const HOST: Self = Self {
        system: if cfg!(windows) {
            OperatingSystem::Windows
        } else if cfg!(target_vendor = "apple") {
            OperatingSystem::MacOs
        } else {
            OperatingSystem::Linux
        },
        processor: if cfg!(target_arch = "x86_64") {
            Architecture::X86_64
        } else if cfg!(target_arch = "x86") {
            Architecture::I386
        } else if cfg!(target_arch = "aarch64") {
            Architecture::Aarch64
        } else {
            Architecture::Unknown
        },
    };

    pub fn is_x86(self) -> bool {
        matches!(self.processor, Architecture::I386 | Architecture::X86_64)
    }

    /// Whether a game for this platform may be played on this machine, if need be through Wine or an emulator.
    pub fn may_run_here(self) -> bool {
        let has_system = self.system == Self::HOST.system || self.system == OperatingSystem::Windows;
        has_system && (self.processor == Self::HOST.processor || self.is_x86())
    }

    /// The names that games ask for. Ferral's own file has one of them.
    pub fn library_names(self) -> [&'static str; 2] {
        match self.system {
            OperatingSystem::Linux => ["libopenal.so.1", "libopenal.so"],
            OperatingSystem::Windows => ["OpenAL32.dll", "openal.dll"],
            OperatingSystem::MacOs => ["libopenal.1.dylib", "libopenal.dylib"],
        }
    }

    fn processor_name(self) -> String {
        match self.processor {
            Architecture::I386 => "i686".into(),
            other => format!("{other:?}").to_lowercase(),
        }
    }

    /// As in the names of archives and of the folders in them: `i686-windows`.
    pub fn folder_name(self) -> String {
        format!("{}-{}", self.processor_name(), format!("{:?}", self.system).to_lowercase())
    }

    pub fn rust_target(self) -> String {
        let system = match self.system {
            OperatingSystem::Linux => "unknown-linux-gnu",
            OperatingSystem::Windows => "pc-windows-gnu",
            OperatingSystem::MacOs => "apple-darwin",
        };
        format!("{}-{system}", self.processor_name())
    }
}

/// As a player would say it: "32-bit Windows".
impl fmt::Display for Platform {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let processor = match self.processor {
            Architecture::I386 => "32-bit".into(),
            Architecture::X86_64 => "64-bit".into(),
            Architecture::Aarch64 => "ARM64".into(),
            _ => self.processor_name(),
        };
        let system = match self.system {
            OperatingSystem::Linux => "Linux",
            OperatingSystem::Windows => "Windows",
            OperatingSystem::MacOs => "macOS",
        };
        write!(formatter, "{processor} {system}")
    }
}
