//! A blocking connection to the server.

use std::env;
use std::ffi::CString;
use std::io::{BufReader, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use pulseaudio::protocol::{self, Command, Prop, Props, ProtocolError, TagStructRead, TagStructReader};

use crate::os;

pub type Result<T> = std::result::Result<T, ProtocolError>;

const COOKIE_BYTES: usize = 256;
/// The most that the server itself accepts in a packet.
const LONGEST_PACKET: u32 = 16 << 20;

#[expect(clippy::large_enum_variant, reason = "a box would allocate on the audio thread")]
pub enum Packet<'a> {
    Sound(&'a [u8]),
    /// The answer to a command.
    Reply(Reply<'a>),
    /// What the server says unasked.
    Notice(Command),
}

pub struct Reply<'a>(&'a [u8], u16);

impl Reply<'_> {
    pub fn read<T: TagStructRead>(mut self) -> Result<T> {
        TagStructReader::new(&mut self.0, self.1).read()
    }
}

pub struct Socket {
    reader: BufReader<UnixStream>,
    version: u16,
    packet: Vec<u8>,
    command: Vec<u8>,
}

/// The local sockets in a list such as `{machine}unix:/run/pulse/native tcp:host`.
fn local_sockets(servers: &str) -> Vec<PathBuf> {
    let addresses = servers.split_whitespace().map(|server| server.split_once('}').map_or(server, |(_, rest)| rest));
    addresses
        .filter_map(|address| address.strip_prefix("unix:").or(address.starts_with('/').then_some(address)))
        .map(PathBuf::from)
        .collect()
}

fn within(variable: &str, name: &str) -> Option<PathBuf> {
    env::var_os(variable).map(|folder| PathBuf::from(folder).join(name))
}

fn addresses() -> Vec<PathBuf> {
    if let Some(servers) = env::var("PULSE_SERVER").ok().filter(|servers| !servers.is_empty()) {
        return local_sockets(&servers);
    }
    let own = within("PULSE_RUNTIME_PATH", "native").or_else(|| within("XDG_RUNTIME_DIR", "pulse/native"));
    own.into_iter().chain(["/run/pulse/native".into()]).collect()
}

/// The secret by which PulseAudio lets a client in. PipeWire takes any of the right length.
fn cookie() -> Vec<u8> {
    let paths = [
        env::var_os("PULSE_COOKIE").map(PathBuf::from),
        within("XDG_CONFIG_HOME", "pulse/cookie"),
        pulseaudio::cookie_path_from_env(),
    ];
    let mut cookie = paths.into_iter().flatten().find_map(|path| std::fs::read(path).ok()).unwrap_or_default();
    cookie.resize(COOKIE_BYTES, 0);
    cookie
}

/// What volume mixers show, and what the server remembers a program's volume and output by.
fn identity() -> Props {
    let program = env::current_exe().ok().and_then(|path| CString::new(path.file_name()?.as_encoded_bytes()).ok());
    let program = program.unwrap_or(c"OpenAL".into());
    let mut props = Props::new();
    props.set(Prop::ApplicationName, &program);
    props.set(Prop::ApplicationProcessBinary, &program);
    props.set(Prop::ApplicationProcessId, CString::new(std::process::id().to_string()).unwrap_or_default());
    props
}

impl Socket {
    /// Connects, without yet waiting for a word from the server.
    pub fn connect() -> Result<Self> {
        let mut stream = Err(std::io::Error::other("PULSE_SERVER names no local socket"));
        for path in addresses() {
            let named = |error| std::io::Error::other(format!("{}: {error}", path.display()));
            stream = stream.or_else(|_| UnixStream::connect(&path).map_err(named));
        }
        Ok(Self {
            reader: BufReader::new(stream?),
            version: protocol::MIN_VERSION,
            packet: Vec::new(),
            command: Vec::new(),
        })
    }

    /// What ends the connection from another thread, and with it any call that waits on it.
    pub fn breaker(&self) -> Result<impl FnOnce() + Send + use<>> {
        let stream = self.reader.get_ref().try_clone()?;
        Ok(move || _ = stream.shutdown(Shutdown::Both))
    }

    /// Agrees on `version` of the protocol, or an older one. Without the right cookie, as under a launcher that
    /// changes `HOME`, the server lets in its own user.
    pub fn greet(&mut self, version: u16) -> Result<()> {
        let auth = protocol::AuthParams { version, supports_shm: false, supports_memfd: false, cookie: cookie() };
        os::send_credentials(self.reader.get_ref(), true);
        self.version = self.ask::<protocol::AuthReply>(&Command::Auth(auth))?.version.min(version);
        os::send_credentials(self.reader.get_ref(), false);
        self.ask::<protocol::SetClientNameReply>(&Command::SetClientName(identity())).map(drop)
    }

    /// Replies need no numbers, as the server answers in order.
    pub fn send(&mut self, command: &Command) -> Result<()> {
        let length = protocol::encode_command_message(&mut self.command, 0, command, self.version)?;
        Ok(self.reader.get_mut().write_all(&self.command[..length])?)
    }

    /// Sends a command and waits for its reply, past anything else.
    pub fn ask<T: TagStructRead>(&mut self, command: &Command) -> Result<T> {
        self.send(command)?;
        loop {
            if let Packet::Reply(reply) = self.receive()? {
                return reply.read();
            }
        }
    }

    /// Sends a stream's sound, which follows `DESCRIPTOR_SIZE` spare bytes in `packet`.
    pub fn send_sound(&mut self, channel: u32, packet: &mut [u8]) -> Result<()> {
        if let Some((head, sound)) = packet.split_first_chunk_mut() {
            let (length, flags) = (sound.len() as u32, protocol::DescriptorFlags::empty());
            protocol::encode_descriptor(head, &protocol::Descriptor { length, channel, offset: 0, flags });
        }
        Ok(self.reader.get_mut().write_all(packet)?)
    }

    /// Whether there is something to receive before `patience` runs out.
    pub fn wait(&self, patience: Option<Duration>) -> bool {
        !self.reader.buffer().is_empty() || os::wait_to_read(self.reader.get_ref(), patience)
    }

    pub fn receive(&mut self) -> Result<Packet<'_>> {
        loop {
            self.wait(None);
            let descriptor = protocol::read_descriptor(&mut self.reader);
            let descriptor = descriptor.map_err(|_| std::io::Error::other("the server has gone"))?;
            if descriptor.length > LONGEST_PACKET {
                return Err(ProtocolError::Invalid(format!("a packet of {} bytes", descriptor.length)));
            }
            self.packet.resize(descriptor.length as usize, 0);
            self.reader.read_exact(&mut self.packet)?;
            if descriptor.channel != u32::MAX {
                return Ok(Packet::Sound(&self.packet));
            }
            let mut rest = &self.packet[..];
            match Command::read_tag_prefixed(&mut rest, self.version) {
                Ok((_, Command::Reply)) => {
                    let start = self.packet.len() - rest.len();
                    return Ok(Packet::Reply(Reply(&self.packet[start..], self.version)));
                }
                Ok((_, Command::Error(error))) => return Err(ProtocolError::ServerError(error)),
                Ok((_, notice)) => return Ok(Packet::Notice(notice)),
                // A notice that cannot be read is none of those that matter.
                Err(_) => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_list_gives_its_local_sockets() {
        assert_eq!(local_sockets("unix:/a tcp:host:4713 /b {0123}unix:/c host"), ["/a", "/b", "/c"].map(PathBuf::from));
    }
}
