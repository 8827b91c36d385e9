//! A stream. Its own thread is the audio thread, and sleeps on the socket.

use std::ffi::{CStr, CString};
use std::time::{Duration, Instant, SystemTime};

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{
    self, ChannelMap, ChannelPosition, Command, DESCRIPTOR_SIZE, Props, SampleFormat, SampleSpec,
};

use super::config::PulseConfig;
use super::listing::POSITIONS;
use super::socket::{PulsePacket, PulseResult, PulseSocket};
use crate::audio::convert::{FrameFormat, common_type};
use crate::audio::devices::Endpoint;
use crate::audio::drivers::moves_are_allowed;
use crate::audio::input::InputCallback;
use crate::audio::output_callback::OutputCallback;
use crate::audio::stream::{StreamCallback, StreamRequest};
use ferral_dsp::kernels::Prefetch;
use ferral_dsp::pcm::{Channels, SampleType, duration_of};

/// The protocol of PulseAudio 12. Later ones add nothing that is needed here, and enums that may grow.
const VERSION: u16 = 32;
/// How often the server is asked how far it has played.
const TIMING_INTERVAL: Duration = Duration::from_secs(1);
/// Tells the replies to that question from others.
const TIMING_TAG: u32 = 1;

pub fn run(request: &StreamRequest) -> Result<(), String> {
    let format = FrameFormat::new(request.rate(), request.config.channels);
    let sample = common_type(request.config.sample);
    let callback = request.callback(format, sample)?;
    let outcome = PulseStream::connect(request, format, sample).and_then(|(stream, setup)| match callback {
        StreamCallback::Play(callback) => stream.play(setup, callback),
        StreamCallback::Record(callback) => stream.record(setup, callback),
    });
    outcome.map_err(|error| error.to_string())
}

/// The server's names for `channels`, in their own order. It reorders them, and remixes what the device lacks.
fn channel_map(endpoint: &Endpoint, channels: Channels) -> ChannelMap {
    use ChannelPosition::*;
    const NAMELESS: [ChannelPosition; 25] = [
        Aux0, Aux1, Aux2, Aux3, Aux4, Aux5, Aux6, Aux7, Aux8, Aux9, Aux10, Aux11, Aux12, Aux13, Aux14, Aux15, Aux16,
        Aux17, Aux18, Aux19, Aux20, Aux21, Aux22, Aux23, Aux24,
    ];
    let position_of = |speaker| POSITIONS.iter().find(|row| row.0 == speaker).map_or(Aux0, |row| row.1);
    match channels {
        Channels::Mono => ChannelMap::mono(),
        Channels::Ambisonic(_) => ChannelMap::new(NAMELESS.into_iter().take(channels.count())),
        _ => ChannelMap::new(endpoint.labels_for(channels).map(position_of)),
    }
}

fn killed() -> PulseResult<()> {
    Err(std::io::Error::other("the server has ended the stream").into())
}

/// What the server is told of a stream of either direction.
struct PulseStreamSetup {
    sample_spec: SampleSpec,
    channel_map: ChannelMap,
    device: Option<CString>,
    props: Props,
    flags: StreamFlags,
}

struct PulseStream<'a> {
    request: &'a StreamRequest,
    socket: PulseSocket,
    rate: u32,
    frame_bytes: usize,
}

/// How far an output has got. Places in the stream are in bytes.
struct PulseProgress {
    channel: u32,
    written: u64,
    /// The bytes that the server has asked for, less those that were sent.
    wanted: i64,
    /// A place, and when it is heard.
    timing: (u64, Instant),
    /// When the timing was last asked for; `None` if it is known to be wrong.
    timing_asked: Option<Instant>,
}

impl<'a> PulseStream<'a> {
    fn connect(
        request: &'a StreamRequest,
        format: FrameFormat,
        sample: SampleType,
    ) -> PulseResult<(Self, PulseStreamSetup)> {
        let config = PulseConfig::latest();
        let mut socket = PulseSocket::connect(&config)?;
        request.health.on_retirement(socket.interrupter()?);
        socket.greet(VERSION, &config)?;

        let encoding = match sample {
            SampleType::U8 => SampleFormat::U8,
            SampleType::I16 => SampleFormat::S16Le,
            SampleType::I32 => SampleFormat::S32Le,
            _ => SampleFormat::Float32Le,
        };
        let is_users_default = config.device(request.direction()) == Some(request.device_id());
        let is_named = is_users_default || !request.choice.leaves_placing_to_server();
        let setup = PulseStreamSetup {
            sample_spec: SampleSpec { format: encoding, channels: format.channels as u8, sample_rate: format.rate },
            channel_map: channel_map(&request.choice.endpoint, request.config.channels),
            device: CString::new(request.device_id()).ok().filter(|_| is_named),
            props: config.properties(&[("media.name", "OpenAL (Ferral)")]),
            flags: StreamFlags { no_move: !moves_are_allowed(), ..StreamFlags::default() },
        };
        Ok((Self { request, socket, rate: format.rate, frame_bytes: format.channels * sample.bytes() }, setup))
    }

    fn bytes_in(&self, time: Duration) -> u32 {
        (time.as_secs_f64() * f64::from(self.rate)).round() as u32 * self.frame_bytes as u32
    }

    fn note_device(&self, name: Option<&CStr>) {
        let name = name.map(CStr::to_string_lossy);
        self.request.health.note_device(name.as_deref().unwrap_or(self.request.device_id()));
    }

    fn record(mut self, setup: PulseStreamSetup, mut callback: InputCallback) -> PulseResult<()> {
        // The server gives half of this to the source, and sends the other half at a time.
        let fragment_size = self.bytes_in(2 * self.request.config.period);
        let params = protocol::RecordStreamParams {
            sample_spec: setup.sample_spec,
            channel_map: setup.channel_map,
            source_name: setup.device,
            buffer_attr: BufferAttr { fragment_size, ..BufferAttr::default() },
            props: setup.props,
            flags: StreamFlags { adjust_latency: true, ..setup.flags },
            ..Default::default()
        };
        let reply: protocol::CreateRecordStreamReply = self.socket.ask(&Command::CreateRecordStream(params))?;
        self.note_device(reply.sink_name.as_deref());
        loop {
            match self.socket.receive()? {
                PulsePacket::Sound(sound) if self.request.health.note_callback(Instant::now()) => callback.take(sound),
                PulsePacket::Notice(Command::RecordStreamMoved(moved)) => self.note_device(Some(&moved.device_name)),
                PulsePacket::Notice(Command::RecordStreamKilled(_)) => return killed(),
                _ => {}
            }
        }
    }

    fn playback_buffer(&self, length: Duration) -> BufferAttr {
        let minimum_request_length = self.bytes_in(self.request.config.period);
        BufferAttr { target_length: self.bytes_in(length), minimum_request_length, ..BufferAttr::default() }
    }

    /// Sends what is asked for.
    ///
    /// The server asks at uneven times for uneven amounts, most of all when another program has the sink on another
    /// period. Where the blocks are to be even, it is sent a period at a time, and one that is overdue goes unasked.
    #[inline(never)]
    fn play(mut self, setup: PulseStreamSetup, mut callback: OutputCallback) -> PulseResult<()> {
        let StreamRequest { config, health, .. } = self.request;
        let (health, pacing) = (&**health, &*config.pacing);
        let mut buffer = self.request.buffer;
        let mut progress = self.create_playback(setup)?;
        let request_prefix = self.socket.request_prefix(progress.channel)?;
        let period = i64::from(self.bytes_in(config.period));
        // Each packet wakes two of the server's threads, so one answers a whole request, even the first. A sink may also end
        // its turn where a packet ends, and a first request that was answered in pieces then stays in pieces for good.
        let longest_packet = i64::from(self.bytes_in(buffer)).max(period);
        let mut packet = vec![0; DESCRIPTOR_SIZE + longest_packet as usize];
        let patience = config.period.mul_f32(1.1);
        let mut last_write = Instant::now();
        let mut is_overdue = false;
        loop {
            // The server asks again at every turn of the sink for as long as it is owed anything.
            let is_even = pacing.is_even();
            let least = if is_even { period } else { self.frame_bytes as i64 };
            while std::mem::take(&mut is_overdue) || progress.wanted >= least {
                last_write = Instant::now();
                if !health.note_callback(last_write) {
                    return Ok(());
                }
                let bytes = if is_even { period } else { progress.wanted.min(longest_packet) };
                self.write(&mut progress, &mut packet[..DESCRIPTOR_SIZE + bytes as usize], &mut callback)?;
            }
            if progress.timing_asked.is_none_or(|asked| last_write > asked + TIMING_INTERVAL) {
                progress.timing_asked = Some(last_write);
                self.ask_for_timing(progress.channel)?;
            }
            if health.buffer().abs_diff(buffer) > Duration::from_millis(1) {
                buffer = health.buffer();
                self.resize(progress.channel, buffer)?;
            }
            let may_be_overdue = is_even && progress.wanted >= 0;
            is_overdue = !self.socket.wait(may_be_overdue.then(|| patience.saturating_sub(last_write.elapsed())));
            // These arrive while the socket is read.
            Prefetch::of(health).fetch();
            Prefetch::of(pacing).fetch();
            callback.prefetch();
            if !is_overdue {
                match self.socket.take_request(&request_prefix) {
                    Some(bytes) => progress.wanted += i64::from(bytes),
                    None => self.receive(&mut progress)?,
                }
            }
        }
    }

    #[inline(never)]
    fn create_playback(&mut self, setup: PulseStreamSetup) -> PulseResult<PulseProgress> {
        let params = protocol::PlaybackStreamParams {
            sample_spec: setup.sample_spec,
            channel_map: setup.channel_map,
            sink_name: setup.device,
            buffer_attr: self.playback_buffer(self.request.buffer),
            props: setup.props,
            // Early requests make the sink's own latency one period, however many the buffer has.
            flags: StreamFlags { early_requests: true, ..setup.flags },
            ..Default::default()
        };
        let reply: protocol::CreatePlaybackStreamReply = self.socket.ask(&Command::CreatePlaybackStream(params))?;
        self.note_device(reply.sink_name.as_deref());
        let wanted = reply.requested_bytes.into();
        Ok(PulseProgress {
            channel: reply.channel,
            written: 0,
            wanted,
            timing: (0, Instant::now()),
            timing_asked: None,
        })
    }

    /// Fills and sends a packet, which starts with room for its descriptor.
    fn write(
        &mut self,
        progress: &mut PulseProgress,
        packet: &mut [u8],
        callback: &mut OutputCallback,
    ) -> PulseResult<()> {
        let (place, heard) = progress.timing;
        let ahead = duration_of(progress.written.saturating_sub(place) as usize / self.frame_bytes, self.rate);
        let sound = &mut packet[DESCRIPTOR_SIZE..];
        callback.fill(sound, heard + ahead);
        progress.written += sound.len() as u64;
        progress.wanted -= sound.len() as i64;
        self.socket.send_sound(progress.channel, packet)
    }

    #[cold]
    fn ask_for_timing(&mut self, channel: u32) -> PulseResult<()> {
        let params = protocol::LatencyParams { channel, now: SystemTime::now() };
        self.socket.send(TIMING_TAG, &Command::GetPlaybackLatency(params))
    }

    #[cold]
    fn resize(&mut self, index: u32, length: Duration) -> PulseResult<()> {
        let buffer_attr = self.playback_buffer(length);
        let params = protocol::SetPlaybackStreamBufferAttrParams {
            index,
            buffer_attr,
            adjust_latency: false,
            early_requests: true,
        };
        self.socket.send(0, &Command::SetPlaybackStreamBufferAttr(params))
    }

    /// Takes the server's next word to an output.
    #[cold]
    fn receive(&mut self, progress: &mut PulseProgress) -> PulseResult<()> {
        match self.socket.receive()? {
            PulsePacket::Notice(Command::Request(request)) => progress.wanted += i64::from(request.length),
            PulsePacket::Notice(Command::Underflow(_)) => self.request.health.note_underrun(),
            PulsePacket::Notice(Command::PlaybackStreamKilled(_)) => return killed(),
            // It has started, moved or woken, so its timing is another.
            PulsePacket::Notice(notice) => {
                progress.timing_asked = None;
                if let Command::PlaybackStreamMoved(moved) = notice {
                    self.note_device(Some(&moved.device_name));
                }
            }
            PulsePacket::Reply(TIMING_TAG, reply) => {
                let timing: protocol::PlaybackLatency = reply.read()?;
                let heard = Instant::now() + Duration::from_micros(timing.sink_usec);
                progress.timing = (timing.read_offset.max(0) as u64, heard);
            }
            PulsePacket::Reply(..) | PulsePacket::Sound(_) => {}
        }
        Ok(())
    }
}
