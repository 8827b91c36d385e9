//! The smallest Windows and macOS files that have the tables which the command reads. None of them could run.

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// The one section of a PE file.
#[derive(Default)]
struct PeSection(Vec<u8>);

impl PeSection {
    const ADDRESS: u32 = 0x1000;

    /// Returns the address of what it added.
    fn add(&mut self, bytes: &[u8]) -> u32 {
        let address = Self::ADDRESS + self.0.len() as u32;
        self.0.extend(bytes);
        self.0.resize((self.0.len() + 1).next_multiple_of(8), 0);
        address
    }
}

/// A program if it exports nothing, and otherwise a DLL. `text` stands for its strings.
#[derive(Default)]
pub struct PeImage<'a> {
    pub is_32_bit: bool,
    pub is_any_cpu: bool,
    pub exports: &'a [&'a str],
    pub libraries: &'a [&'a str],
    pub text: &'a str,
}

impl PeImage<'_> {
    /// The section, and the address and size of each of the sixteen tables that a PE file can have.
    fn section(&self) -> (Vec<u8>, [[u32; 2]; 16]) {
        let mut section = PeSection::default();
        let mut tables = [[0; 2]; 16];
        let text = section.add(self.text.as_bytes());
        let count = self.exports.len() as u32;
        if count > 0 {
            let directory = section.add(&[0; 40]);
            let names: Vec<_> = self.exports.iter().map(|name| section.add(name.as_bytes())).collect();
            let ordinals: Vec<_> = (0..count as u16).flat_map(u16::to_le_bytes).collect();
            let own_name = section.add(b"sample.dll");
            let lists = [words(&vec![text; names.len()]), words(&names), ordinals].map(|list| section.add(&list));
            let fields = words(&[0, 0, 0, own_name, 1, count, count, lists[0], lists[1], lists[2]]);
            section.0[(directory - PeSection::ADDRESS) as usize..][..40].copy_from_slice(&fields);
            tables[0] = [directory, section.add(&[]) - directory];
        }
        let mut imports = Vec::new();
        for library in self.libraries {
            let functions = section.add(&[0; 8]);
            imports.extend([functions, 0, 0, section.add(library.as_bytes()), functions]);
        }
        imports.extend([0; 5]);
        tables[1] = [section.add(&words(&imports)), 4 * imports.len() as u32];
        if self.is_any_cpu {
            let mut header = [0; 18];
            header[0] = 72;
            header[4] = 1;
            tables[14] = [section.add(&words(&header)), 72];
        }
        (section.0, tables)
    }

    pub fn bytes(&self) -> Vec<u8> {
        let (section, tables) = self.section();
        let (machine, magic, fields) = if self.is_32_bit { (0x14c, 0x10b, 96) } else { (0x8664, 0x20b, 112) };
        let kind = if self.exports.is_empty() { 2 } else { 0x2002 };
        let mut file = b"MZ".to_vec();
        file.resize(60, 0);
        file.extend(words(&[64, u32::from_le_bytes(*b"PE\0\0"), machine | 1 << 16, 0, 0, 0]));
        file.extend(words(&[(fields + 128) | kind << 16, magic]));
        file.resize(88 + fields as usize - 4, 0);
        file.extend(words(&[16]));
        file.extend(words(tables.as_flattened()));
        file.extend(b".rdata\0\0");
        let size = section.len() as u32;
        file.extend(words(&[size, PeSection::ADDRESS, size, 512, 0, 0, 0, 0x4000_0040]));
        file.resize(512, 0);
        file.extend(section);
        file
    }
}

/// A universal library with one part, for ARM64.
pub fn mac_library(exports: &[&str]) -> Vec<u8> {
    const ARM64: u32 = 0x0100_000c;
    let count = exports.len() as u32;
    let mut strings = vec![0];
    let mut symbols = Vec::new();
    for name in exports {
        // An external, absolute symbol.
        symbols.extend(words(&[strings.len() as u32, 0x03, 0, 0]));
        strings.extend(format!("_{name}\0").bytes());
    }
    let mut part = words(&[0xfeed_facf, ARM64, 0, 6, 2, 24 + 80, 0, 0]);
    part.extend(words(&[0x2, 24, 136, count, 136 + 16 * count, strings.len() as u32]));
    part.extend(words(&[0xb, 80, 0, 0, 0, count, count]));
    part.resize(136, 0);
    part.extend(symbols);
    part.extend(strings);
    let header = [0xcafe_babe, 1, ARM64, 0, 32, part.len() as u32, 3, 0];
    header.into_iter().flat_map(u32::to_be_bytes).chain(part).collect()
}
