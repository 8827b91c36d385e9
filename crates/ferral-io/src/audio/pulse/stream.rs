//! A stream, pumped on its holder's thread, which sleeps on the socket.

use std::time::{Duration, Instant, SystemTime};

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{self, Command, DESCRIPTOR_SIZE, Prop, Props, SampleFormat, SampleSpec};

use super::nodes::{self, Node};
use super::socket::{Packet, Result, Socket};
use crate::audio::convert::{Shape, common_type};
use crate::audio::line::{StreamCallback, StreamConfig, StreamHealth};
use ferral_dsp::pcm::{SampleType, duration_of};

/// The protocol of PulseAudio 12. Later ones add nothing that is needed here, and enums that may grow.
const VERSION: u16 = 32;
/// How often the server is asked how far it has played.
const TIMING_INTERVAL: Duration = Duration::from_secs(1);
/// Each packet wakes two of the server's threads, and it often asks for two periods at once.
const PERIODS_A_PACKET: usize = 2;

/// Runs a stream until it fails or is given up. One that `follows_default` names no node, so that the server can put
/// it where the user last moved this program.
pub fn run(
    node: &Node,
    follows_default: bool,
    job: &StreamConfig,
    vitals: &StreamHealth,
) -> std::result::Result<(), String> {
    let (shape, sample) = (Shape::new(job.rate.unwrap_or(node.native.rate), job.channels), common_type(job.sample));
    let format = match sample {
        SampleType::U8 => SampleFormat::U8,
        SampleType::I16 => SampleFormat::S16Le,
        SampleType::I32 => SampleFormat::S32Le,
        _ => SampleFormat::Float32Le,
    };
    let sample_spec = SampleSpec { format, channels: shape.count as u8, sample_rate: shape.rate };
    let (channel_map, frame_bytes) = (node.map_for(job.channels), shape.count * sample.bytes());
    let bytes = |time: Duration| (time.as_secs_f64() * f64::from(shape.rate)).round() as u32 * frame_bytes as u32;
    let is_named = !follows_default || nodes::chosen(job.direction).as_ref() == Some(&node.name);
    let name = is_named.then(|| node.name.clone());
    let mut props = Props::new();
    props.set(Prop::MediaName, c"OpenAL (Ferral)");

    let pump = job.pump(shape, sample)?;
    let stream = || -> Result<()> {
        let mut socket = Socket::connect()?;
        vitals.on_retirement(socket.breaker()?);
        socket.greet(VERSION)?;
        match pump {
            StreamCallback::Play(fill) => {
                // Early requests make the sink's own latency one period, however many the buffer has.
                let flags = StreamFlags { early_requests: true, ..StreamFlags::default() };
                let (target_length, minimum_request_length) = (bytes(vitals.buffer), bytes(job.period));
                let buffer_attr = BufferAttr { target_length, minimum_request_length, ..BufferAttr::default() };
                let params = protocol::PlaybackStreamParams {
                    sample_spec,
                    channel_map,
                    sink_name: name,
                    buffer_attr,
                    props,
                    flags,
                    ..Default::default()
                };
                let reply: protocol::CreatePlaybackStreamReply = socket.ask(&Command::CreatePlaybackStream(params))?;
                let period = minimum_request_length as usize;
                let packet = vec![0; DESCRIPTOR_SIZE + PERIODS_A_PACKET * period];
                let (channel, rate, timing) = (reply.channel, shape.rate, (0, Instant::now()));
                let player =
                    Player { socket, channel, rate, frame_bytes, period, packet, written: 0, timing, asked: None };
                player.play(reply.requested_bytes.into(), fill, vitals)
            }
            StreamCallback::Record(mut take) => {
                let flags = StreamFlags { adjust_latency: true, ..StreamFlags::default() };
                // The server gives half of this to the source, and sends the other half at a time.
                let buffer_attr = BufferAttr { fragment_size: bytes(2 * job.period), ..BufferAttr::default() };
                let params = protocol::RecordStreamParams {
                    sample_spec,
                    channel_map,
                    source_name: name,
                    buffer_attr,
                    props,
                    flags,
                    ..Default::default()
                };
                socket.ask::<protocol::CreateRecordStreamReply>(&Command::CreateRecordStream(params))?;
                loop {
                    match socket.receive()? {
                        Packet::Sound(sound) if vitals.beat() => take(sound),
                        Packet::Notice(Command::RecordStreamKilled(_)) => return killed(),
                        _ => {}
                    }
                }
            }
        }
    };
    stream().map_err(|error| error.to_string())
}

fn killed() -> Result<()> {
    Err(std::io::Error::other("the server has ended the stream").into())
}

struct Player {
    socket: Socket,
    channel: u32,
    rate: u32,
    frame_bytes: usize,
    /// In bytes.
    period: usize,
    /// A descriptor, and room for `PERIODS_A_PACKET`.
    packet: Vec<u8>,
    /// In bytes.
    written: u64,
    /// A place in the stream, in bytes, and when it is heard.
    timing: (u64, Instant),
    /// When the timing was last asked for; `None` if it is known to be wrong.
    asked: Option<Instant>,
}

impl Player {
    /// Sends what is asked for. `wanted` is the bytes that the server has asked for, less those that were sent.
    ///
    /// The server asks at uneven times for uneven amounts, most of all when another program has the sink on another
    /// period. Where the blocks are to be even, it is sent a period at a time, and one that is overdue goes unasked.
    fn play(mut self, mut wanted: i64, mut fill: impl FnMut(&mut [u8], Instant), vitals: &StreamHealth) -> Result<()> {
        let (patience, period) =
            (duration_of(self.period / self.frame_bytes, self.rate).mul_f32(1.1), self.period as i64);
        let (mut due, mut is_overdue) = (Instant::now(), false);
        loop {
            // The server asks again at every turn of the sink for as long as it is owed anything.
            let is_even = vitals.pacing.is_even();
            while std::mem::take(&mut is_overdue) || wanted >= if is_even { period } else { self.frame_bytes as i64 } {
                if !vitals.beat() {
                    return Ok(());
                }
                due = Instant::now() + patience;
                let bytes = if is_even { period } else { wanted.min(PERIODS_A_PACKET as i64 * period) };
                self.write(bytes as usize, &mut fill)?;
                wanted -= bytes;
            }
            if self.asked.is_none_or(|asked| asked.elapsed() > TIMING_INTERVAL) {
                self.asked = Some(Instant::now());
                let params = protocol::LatencyParams { channel: self.channel, now: SystemTime::now() };
                self.socket.send(&Command::GetPlaybackLatency(params))?;
            }
            if wanted >= 0 && is_even && !self.socket.wait(Some(due.saturating_duration_since(Instant::now()))) {
                is_overdue = true;
                continue;
            }
            match self.socket.receive()? {
                Packet::Notice(Command::Request(request)) => wanted += i64::from(request.length),
                Packet::Notice(Command::Underflow(_)) => vitals.note_underrun(),
                Packet::Notice(Command::PlaybackStreamKilled(_)) => return killed(),
                // It has started, moved, or woken.
                Packet::Notice(_) => self.asked = None,
                Packet::Reply(reply) => {
                    let timing: protocol::PlaybackLatency = reply.read()?;
                    self.timing =
                        (timing.read_offset.max(0) as u64, Instant::now() + Duration::from_micros(timing.sink_usec));
                }
                Packet::Sound(_) => {}
            }
        }
    }

    fn write(&mut self, bytes: usize, fill: &mut impl FnMut(&mut [u8], Instant)) -> Result<()> {
        self.written += bytes as u64;
        let (place, heard) = self.timing;
        let ahead = duration_of(self.written.saturating_sub(place) as usize / self.frame_bytes, self.rate);
        let packet = &mut self.packet[..DESCRIPTOR_SIZE + bytes];
        fill(&mut packet[DESCRIPTOR_SIZE..], heard + ahead);
        self.socket.send_sound(self.channel, packet)
    }
}
