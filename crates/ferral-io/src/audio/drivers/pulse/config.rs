//! What the user has set for all of PulseAudio's clients, in `client.conf` and in the environment, which wins.

use std::env;
use std::ffi::CString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use pulseaudio::protocol::Props;

use crate::audio::devices::Direction;
use crate::os::PerProcess;

const COOKIE_BYTES: usize = 256;
const USUAL_PORT: u16 = 4713;

#[derive(Debug, PartialEq, Eq)]
pub enum PulseAddress {
    Local(PathBuf),
    /// A host, and a port.
    Tcp(String, u16),
}

#[derive(Default)]
pub struct PulseConfig {
    servers: Option<String>,
    sink: Option<String>,
    source: Option<String>,
    cookie_file: Option<String>,
    /// What the server is told of the program. The last value of a key wins.
    properties: Vec<(String, String)>,
    /// The socket of the user's own server.
    own_socket: Option<PathBuf>,
    /// The files that may hold the cookie, best first.
    cookie_paths: Vec<PathBuf>,
}

fn latest_config() -> &'static Mutex<Arc<PulseConfig>> {
    static LATEST: PerProcess<Mutex<Arc<PulseConfig>>> = PerProcess::empty();
    LATEST.get(Mutex::default)
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|text| !text.is_empty())
}

/// The path of `name` in the folder that an environment variable names.
fn within(folder_variable: &str, name: &str) -> Option<PathBuf> {
    env::var_os(folder_variable).filter(|folder| !folder.is_empty()).map(|folder| Path::new(&folder).join(name))
}

fn in_config_folder(name: &str) -> Option<PathBuf> {
    Some(within("XDG_CONFIG_HOME", "pulse").or_else(|| within("HOME", ".config/pulse"))?.join(name))
}

/// The first `client.conf` that there is, and then the files of the `client.conf.d` beside it.
fn config_files() -> Vec<PathBuf> {
    let candidates = [
        env::var_os("PULSE_CLIENTCONFIG").map(PathBuf::from),
        within("PULSE_CONFIG_PATH", "client.conf"),
        within("HOME", ".pulse/client.conf"),
        in_config_folder("client.conf"),
        within("HOME", ".config/pulse/client.conf"),
        Some("/etc/pulse/client.conf".into()),
    ];
    let Some(main) = candidates.into_iter().flatten().find(|path| path.is_file()) else { return Vec::new() };
    let additions = main.with_added_extension("d").read_dir().into_iter().flatten().flatten();
    let mut files: Vec<_> = additions.map(|entry| entry.path()).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "conf"));
    files.sort();
    files.insert(0, main);
    files
}

impl PulseConfig {
    /// Reads it anew, which only a calling thread may do.
    pub fn refresh() {
        let config = Arc::new(Self::read());
        *latest_config().lock() = config;
    }

    /// As it was at the last `refresh`.
    pub fn latest() -> Arc<Self> {
        Arc::clone(&latest_config().lock())
    }

    fn read() -> Self {
        let mut config = Self::default();
        for bytes in config_files().iter().flat_map(std::fs::read) {
            config.take_file(&String::from_utf8_lossy(&bytes));
        }
        config.servers = variable("PULSE_SERVER").or(config.servers);
        config.sink = variable("PULSE_SINK").or(config.sink);
        config.source = variable("PULSE_SOURCE").or(config.source);
        config.cookie_file = variable("PULSE_COOKIE").or(config.cookie_file);
        config.own_socket =
            within("PULSE_RUNTIME_PATH", "native").or_else(|| within("XDG_RUNTIME_DIR", "pulse/native"));

        // Joining leaves a full path as it is.
        let named = config.cookie_file.as_ref().map(|file| in_config_folder(file).unwrap_or(file.into()));
        let paths = [named, in_config_folder("cookie"), pulseaudio::cookie_path_from_env()];
        config.cookie_paths = paths.into_iter().flatten().collect();

        let variables =
            env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let mut variables: Vec<_> = variables.filter(|(name, _)| name.starts_with("PULSE_PROP")).collect();
        variables.sort_by_key(|(name, _)| name.starts_with("PULSE_PROP_OVERRIDE"));
        for (name, value) in variables {
            let key = name.strip_prefix("PULSE_PROP_OVERRIDE").unwrap_or(&name["PULSE_PROP".len()..]);
            if key.is_empty() {
                config.properties.extend(parse_properties(&value));
            } else if let Some(key) = key.strip_prefix('_') {
                config.properties.push((key.into(), value));
            }
        }
        config
    }

    /// Its lines are `key = value`, with comments from `;` or `#`, and neither sections nor quotes.
    fn take_file(&mut self, text: &str) {
        for line in text.trim_start_matches('\u{feff}').lines() {
            let Some((key, value)) = line.split([';', '#']).next().and_then(|line| line.split_once('=')) else {
                continue;
            };
            let field = match key.trim() {
                "default-server" => &mut self.servers,
                "default-sink" => &mut self.sink,
                "default-source" => &mut self.source,
                "cookie-file" => &mut self.cookie_file,
                _ => continue,
            };
            *field = Some(value.trim().to_owned()).filter(|value| !value.is_empty());
        }
    }

    /// Whether a server, a device or a property is given, which another driver would pass over.
    pub fn names_anything(&self) -> bool {
        self.servers.is_some() || self.sink.is_some() || self.source.is_some() || !self.properties.is_empty()
    }

    /// The id of the device that the user wants in place of the server's default.
    pub fn device(&self, direction: Direction) -> Option<&str> {
        if direction == Direction::Output { self.sink.as_deref() } else { self.source.as_deref() }
    }

    /// The servers to try, in order.
    pub fn addresses(&self) -> Vec<PulseAddress> {
        if let Some(servers) = &self.servers {
            return servers.split_whitespace().filter_map(parse_address).collect();
        }
        self.own_socket.iter().cloned().chain(["/run/pulse/native".into()]).map(PulseAddress::Local).collect()
    }

    /// The secret by which PulseAudio lets a client in. PipeWire takes any of the right length.
    pub fn cookie(&self) -> Vec<u8> {
        let mut cookie = self.cookie_paths.iter().find_map(|path| std::fs::read(path).ok()).unwrap_or_default();
        cookie.resize(COOKIE_BYTES, 0);
        cookie
    }

    /// Ferral's `own` properties, with the user's in their place or beside them.
    pub fn properties(&self, own: &[(&str, &str)]) -> Props {
        let mut props = Props::new();
        let users = self.properties.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        // The server ends the connection for a key that is empty or not ASCII.
        for (key, value) in own.iter().copied().chain(users).filter(|(key, _)| !key.is_empty() && key.is_ascii()) {
            if let (Ok(key), Ok(value)) = (CString::new(key), CString::new(value)) {
                props.set_bytes(key, value.as_bytes_with_nul());
            }
        }
        props
    }
}

/// Reads an address such as `{machine}unix:/run/pulse/native`, `tcp:host:4713`, `tcp6:[::1]` or a bare host.
fn parse_address(text: &str) -> Option<PulseAddress> {
    let text = text.split_once('}').map_or(text, |(_, rest)| rest);
    if let Some(path) = text.strip_prefix("unix:").or(text.starts_with('/').then_some(text)) {
        return Some(PulseAddress::Local(path.into()));
    }
    let text = ["tcp:", "tcp4:", "tcp6:"].iter().find_map(|scheme| text.strip_prefix(scheme)).unwrap_or(text);
    let (host, port) = match text.strip_prefix('[') {
        Some(bracketed) => bracketed.split_once(']').map(|(host, rest)| (host, rest.trim_start_matches(':')))?,
        None => text.split_once(':').unwrap_or((text, "")),
    };
    let port = if port.is_empty() { USUAL_PORT } else { port.parse().ok()? };
    Some(PulseAddress::Tcp(host.into(), port))
}

/// Reads a list such as `media.role=game application.name = "Moon \"2\""`.
fn parse_properties(mut text: &str) -> Vec<(String, String)> {
    let mut properties = Vec::new();
    while let Some((key, rest)) = text.split_once('=') {
        let rest = rest.trim_start();
        let quote = rest.chars().next().filter(|first| matches!(first, '"' | '\''));
        let mut letters = rest[usize::from(quote.is_some())..].chars();
        let mut value = String::new();
        while let Some(letter) = letters.next() {
            match letter {
                '\\' => value.extend(letters.next()),
                _ if quote.map_or(letter.is_whitespace(), |quote| letter == quote) => break,
                _ => value.push(letter),
            }
        }
        properties.push((key.trim().into(), value));
        text = letters.as_str();
    }
    properties
}

#[cfg(test)]
mod tests {
    use super::PulseAddress::*;
    use super::*;

    #[test]
    fn a_file_gives_its_servers_in_every_form() {
        let mut config = PulseConfig::default();
        config.take_file(
            "\u{feff}default-sink = beta ; mine\r\n.include other\r\n; default-source = x\r\n\
             default-server = unix:/a tcp:host:99 /b {0123}unix:/c host tcp6:[::1]:7 [::2] tcp:x:y\r\n",
        );
        assert_eq!((config.device(Direction::Output), config.device(Direction::Input)), (Some("beta"), None));
        let (local, tcp) = (|path: &str| Local(path.into()), |host: &str, port| Tcp(host.into(), port));
        assert_eq!(
            config.addresses(),
            [
                local("/a"),
                tcp("host", 99),
                local("/b"),
                local("/c"),
                tcp("host", 4713),
                tcp("::1", 7),
                tcp("::2", 4713)
            ]
        );
    }

    #[test]
    fn properties_may_be_quoted() {
        let properties = parse_properties(r#"a=Bob's b = "Moon \"2\"" c='x=y z' d=é\ e rest"#);
        let properties: Vec<_> = properties.iter().map(|(key, value)| (&**key, &**value)).collect();
        assert_eq!(properties, [("a", "Bob's"), ("b", "Moon \"2\""), ("c", "x=y z"), ("d", "é e")]);
    }
}
