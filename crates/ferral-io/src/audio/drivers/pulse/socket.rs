//! A blocking connection to the server.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use pulseaudio::protocol::{self, Command, ProtocolError, TagStructRead, TagStructReader};

use super::config::{PulseAddress, PulseConfig};
use crate::audio::drivers::program_name;
use crate::os;

pub type PulseResult<T> = std::result::Result<T, ProtocolError>;

/// How long a server on the network is given to accept.
const CONNECTING: Duration = Duration::from_millis(1500);
/// The tag of what the server says unasked.
const NOTICE_TAG: u32 = u32::MAX;
/// The most that the server itself accepts in a packet.
const LONGEST_PACKET: u32 = 16 << 20;

/// How every request for the sound of a stream begins: the descriptor; the command, the tag and the channel, each after
/// a byte for its type; and the type of the number of bytes, which is all that follows.
pub type RequestPrefix = [u8; protocol::DESCRIPTOR_SIZE + 3 * 5 + 1];

#[expect(clippy::large_enum_variant, reason = "a box would allocate on the audio thread")]
pub enum PulsePacket<'a> {
    Sound(&'a [u8]),
    /// The answer to the command with this tag.
    Reply(u32, PulseReply<'a>),
    /// What the server says unasked.
    Notice(Command),
}

/// A reply's fields, and the version of the protocol that they follow.
pub struct PulseReply<'a>(&'a [u8], u16);

impl PulseReply<'_> {
    pub fn read<T: TagStructRead>(mut self) -> PulseResult<T> {
        TagStructReader::new(&mut self.0, self.1).read()
    }
}

pub struct PulseSocket {
    reader: BufReader<UnixStream>,
    version: u16,
    packet: Vec<u8>,
    command: Vec<u8>,
}

fn connect_to(address: &PulseAddress) -> io::Result<UnixStream> {
    let (host, port) = match address {
        PulseAddress::Local(path) => return UnixStream::connect(path),
        PulseAddress::Tcp(host, port) => (host.as_str(), *port),
    };
    let mut stream = Err(io::ErrorKind::NotFound.into());
    for address in (host, port).to_socket_addrs()? {
        stream = stream.or_else(|_| TcpStream::connect_timeout(&address, CONNECTING));
    }
    let stream = stream?;
    stream.set_nodelay(true)?;
    // Once connected, every kind of socket is read, written and shut by the same system calls.
    Ok(OwnedFd::from(stream).into())
}

impl PulseSocket {
    /// Connects, without yet waiting for a word from the server.
    pub fn connect(config: &PulseConfig) -> PulseResult<Self> {
        let mut stream = Err(io::Error::other("the server's address cannot be read"));
        for address in config.addresses() {
            let named = |error| io::Error::other(format!("{address:?}: {error}"));
            stream = stream.or_else(|_| connect_to(&address).map_err(named));
        }
        Ok(Self {
            reader: BufReader::new(stream?),
            version: protocol::MIN_VERSION,
            packet: Vec::new(),
            command: Vec::new(),
        })
    }

    /// What ends the connection from another thread, and with it any call that waits on it.
    pub fn interrupter(&self) -> PulseResult<impl Fn() + Send + use<>> {
        let stream = self.reader.get_ref().try_clone()?;
        Ok(move || _ = stream.shutdown(Shutdown::Both))
    }

    /// Agrees on `version` of the protocol, or an older one. Without the right cookie, as under a launcher that
    /// changes `HOME`, the server lets in its own user.
    pub fn greet(&mut self, version: u16, config: &PulseConfig) -> PulseResult<()> {
        let auth =
            protocol::AuthParams { version, supports_shm: false, supports_memfd: false, cookie: config.cookie() };
        os::send_credentials(self.reader.get_ref(), true);
        self.version = self.ask::<protocol::AuthReply>(&Command::Auth(auth))?.version.min(version);
        os::send_credentials(self.reader.get_ref(), false);
        let program = program_name();
        let identity = config.properties(&[
            ("application.name", &program),
            ("application.process.binary", &program),
            ("application.process.id", &std::process::id().to_string()),
        ]);
        self.ask::<protocol::SetClientNameReply>(&Command::SetClientName(identity)).map(drop)
    }

    /// The reply will have the same `tag`.
    pub fn send(&mut self, tag: u32, command: &Command) -> PulseResult<()> {
        let length = protocol::encode_command_message(&mut self.command, tag, command, self.version)?;
        Ok(self.reader.get_mut().write_all(&self.command[..length])?)
    }

    /// Sends a command and waits for its reply, past anything else.
    pub fn ask<T: TagStructRead>(&mut self, command: &Command) -> PulseResult<T> {
        self.send(0, command)?;
        loop {
            if let PulsePacket::Reply(_, reply) = self.receive()? {
                return reply.read();
            }
        }
    }

    /// Sends a stream's sound, which follows `DESCRIPTOR_SIZE` spare bytes in `packet`.
    #[inline(always)]
    pub fn send_sound(&mut self, channel: u32, packet: &mut [u8]) -> PulseResult<()> {
        if let Some((head, sound)) = packet.split_first_chunk_mut() {
            let (length, flags) = (sound.len() as u32, protocol::DescriptorFlags::empty());
            protocol::encode_descriptor(head, &protocol::Descriptor { length, channel, offset: 0, flags });
        }
        Ok(self.reader.get_mut().write_all(packet)?)
    }

    pub fn request_prefix(&self, channel: u32) -> PulseResult<RequestPrefix> {
        let mut packet = Vec::new();
        let request = Command::Request(protocol::Request { channel, length: 0 });
        let length = protocol::encode_command_message(&mut packet, NOTICE_TAG, &request, self.version)?;
        Ok(packet[..length - size_of::<u32>()].try_into().expect("a request has four numbers"))
    }

    /// After `wait`, takes the next packet if it is such a request, and returns the bytes that it asks for. Nearly all
    /// packets are, and with cold caches the general parser would be a tenth of the audio thread's time.
    #[inline(always)]
    pub fn take_request(&mut self, prefix: &RequestPrefix) -> Option<u32> {
        let length = u32::from_be_bytes(*self.reader.fill_buf().ok()?.strip_prefix(prefix)?.first_chunk()?);
        self.reader.consume(prefix.len() + size_of::<u32>());
        Some(length)
    }

    /// Whether there is something to receive before `patience` runs out.
    pub fn wait(&self, patience: Option<Duration>) -> bool {
        !self.reader.buffer().is_empty() || os::wait_to_read(self.reader.get_ref(), patience)
    }

    #[inline(never)]
    pub fn receive(&mut self) -> PulseResult<PulsePacket<'_>> {
        loop {
            self.wait(None);
            let descriptor = protocol::read_descriptor(&mut self.reader);
            let descriptor = descriptor.map_err(|_| io::Error::other("the server has gone"))?;
            if descriptor.length > LONGEST_PACKET {
                return Err(ProtocolError::Invalid(format!("a packet of {} bytes", descriptor.length)));
            }
            self.packet.resize(descriptor.length as usize, 0);
            self.reader.read_exact(&mut self.packet)?;
            if descriptor.channel != u32::MAX {
                return Ok(PulsePacket::Sound(&self.packet));
            }
            let mut rest = &self.packet[..];
            match Command::read_tag_prefixed(&mut rest, self.version) {
                Ok((tag, Command::Reply)) => {
                    let start = self.packet.len() - rest.len();
                    return Ok(PulsePacket::Reply(tag, PulseReply(&self.packet[start..], self.version)));
                }
                Ok((_, Command::Error(error))) => return Err(ProtocolError::ServerError(error)),
                Ok((_, notice)) => return Ok(PulsePacket::Notice(notice)),
                // A notice that cannot be read is none of those that matter.
                Err(_) => {}
            }
        }
    }
}
