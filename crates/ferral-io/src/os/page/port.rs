//! The page's end of an audio worklet: one that mixes, or one that records.

use super::script;
use std::mem::MaybeUninit;
use std::time::Duration;

pub enum PortState {
    /// The worklet is loading, or the browser has not let it run, as before the user's first gesture.
    Suspended,
    Running,
    /// For good, and for this cause.
    Failed(String),
}

pub struct PagePort(u32);

impl PagePort {
    /// The error is why this browser cannot play or record at all. One that shows later is in `state`.
    pub fn open(is_input: bool) -> Result<Self, String> {
        let port = Self(script::ferral_page_open(is_input));
        if let PortState::Failed(cause) = port.state() { Err(cause) } else { Ok(port) }
    }

    pub fn state(&self) -> PortState {
        match script::ferral_page_state(self.0) {
            0 => PortState::Suspended,
            1 => PortState::Running,
            _ => {
                let mut text = [0; 512];
                // SAFETY: the script writes no more than the room that it is told of.
                let length = unsafe { script::ferral_page_failure(self.0, text.as_mut_ptr(), text.len()) };
                PortState::Failed(String::from_utf8_lossy(&text[..length]).into())
            }
        }
    }

    pub fn rate(&self) -> u32 {
        script::ferral_page_rate(self.0) as u32
    }

    /// The sound that the browser asks for at a time.
    pub fn buffer(&self) -> Duration {
        Duration::from_secs_f64(script::ferral_page_latency(self.0, false))
    }

    /// The time from when a frame leaves the worklet until it is heard.
    pub fn latency(&self) -> Duration {
        Duration::from_secs_f64(script::ferral_page_latency(self.0, true))
    }

    /// Sends bytes, of which some may be the padding of a structure.
    pub fn send(&self, bytes: &[MaybeUninit<u8>]) {
        // SAFETY: the script copies so many bytes before it returns.
        unsafe { script::ferral_page_send(self.0, bytes.as_ptr().cast(), bytes.len()) }
    }

    /// The oldest message from the worklet.
    pub fn receive(&self) -> Option<Vec<u8>> {
        let mut bytes = vec![0; script::ferral_page_waiting(self.0)];
        if bytes.is_empty() {
            return None;
        }
        // SAFETY: the script writes as many bytes as it has just said.
        unsafe { script::ferral_page_receive(self.0, bytes.as_mut_ptr()) };
        Some(bytes)
    }
}

impl Drop for PagePort {
    fn drop(&mut self) {
        script::ferral_page_close(self.0);
    }
}
