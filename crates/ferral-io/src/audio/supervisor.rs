//! The thread that keeps one device alive. It never calls a sound system, so it goes on even if that hangs.
//!
//! It opens a stream while one is wanted, and replaces a stream that fails, stalls or is on the wrong device. While an
//! output has no running stream, the supervisor renders in its place, so that sounds still end and queues still drain.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::buffer_tuner::BufferTuner;
use super::choice::DeviceChoice;
use super::devices::NativeFormat;
use super::drivers::BufferResizing;
use super::health::{StreamHealth, StreamReport};
use super::routing::{DeviceRoute, DeviceRouter, RoutingVerdict};
use super::stream::{ClosingStream, DriverStream, StreamConfig, StreamRequest};
use super::threads;
use super::watcher::{DeviceSubscription, ListResult};
use crate::os::{Process, StopDetector, ThreadPriority};

/// How often a running stream is checked, and how often the devices are listed while none runs.
const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// A stream that has not called back for this long, beyond its buffer, has stalled.
const STALL_TIMEOUT: Duration = Duration::from_millis(300);
/// The same for one that is starting: an idle PulseAudio sink sleeps for up to two seconds.
const START_TIMEOUT: Duration = Duration::from_millis(2200);
/// For this long after the whole process was stopped, underruns are put down to that. No buffer would have helped.
const AFTER_A_STOP: Duration = Duration::from_millis(600);
/// The first failure of a stream may only mean that the device has changed, or that the server has restarted.
const FAILURES_THAT_COUNT: u32 = 2;
/// If no stream has ever opened, the device is given up after so many attempts at one endpoint.
const MOST_FALSE_STARTS: u32 = 3;
/// How long a call waits for the first stream to open.
const OPEN_TIMEOUT: Duration = Duration::from_millis(400);
/// How long a call waits for the supervisor to close its last stream and end.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);

/// What a supervisor tells its owner, on its own thread.
#[derive(Clone, Copy, Debug)]
pub enum DeviceNews<'a> {
    /// The stream is now on another device, or its device has another `NativeFormat`, as when headphones are plugged in.
    Changed,
    /// The device cannot be used any more, for this reason. The supervisor ends.
    Lost(&'a str),
}

/// What an output does for its supervisor.
pub struct OutputHooks {
    /// Renders the period that is due at this time, in place of a stream.
    pub render_without_stream: Box<dyn FnMut(Instant) + Send>,
    /// Whether a gap would go unheard just now.
    pub is_silent: Box<dyn Fn() -> bool + Send>,
}

/// What a supervisor looks after.
pub struct SupervisorConfig {
    pub stream: Arc<StreamConfig>,
    pub buffer_may_grow: bool,
    /// How long the stream is kept while it is not wanted.
    pub linger: Duration,
    pub output: Option<OutputHooks>,
    pub notify: Box<dyn Fn(DeviceNews) + Send>,
}

type OpenReply = mpsc::Sender<Result<(), String>>;

enum SupervisorMessage {
    Listed(ListResult),
    Wanted(bool),
    /// Asks to be told when a stream has opened, or why none will.
    AwaitOpen(OpenReply),
    /// The stream has something new in its report.
    Reported,
    Close,
}

/// A handle on a supervisor, which ends when this is dropped.
pub struct Supervisor {
    choice: Arc<Mutex<DeviceChoice>>,
    outbox: mpsc::Sender<SupervisorMessage>,
    ended: Mutex<mpsc::Receiver<()>>,
    process: Process,
}

impl Supervisor {
    /// No stream is wanted at first.
    pub fn start(choice: DeviceChoice, config: SupervisorConfig) -> Result<Self, String> {
        let (outbox, inbox) = mpsc::channel();
        let lists = outbox.clone();
        let forward = move |list: &ListResult| _ = lists.send(SupervisorMessage::Listed(list.clone()));
        let subscription = choice.driver.has_hardware().then(|| DeviceSubscription::new(choice.driver, forward));
        let resizing = choice.driver.row().resizing;
        let now = Instant::now();
        let buffer = config.stream.period * config.stream.periods;
        let worker = SupervisorThread {
            tuner: BufferTuner::new(buffer, config.buffer_may_grow && resizing != BufferResizing::Never, now),
            resizing,
            config,
            native: choice.native,
            choice: Arc::new(Mutex::new(choice)),
            router: DeviceRouter::default(),
            outbox: outbox.clone(),
            subscription: subscription.transpose()?,
            stream: None,
            closing: None,
            progress: StreamProgress::default(),
            open_reply: None,
            unwanted_since: Some(now),
            next_period: None,
            next_search: now,
            stopped_at: None,
            stall_limit: START_TIMEOUT,
        };
        let choice = Arc::clone(&worker.choice);
        let (alive, ended) = mpsc::channel();
        threads::spawn("device", move || {
            let _alive = alive;
            worker.run(&inbox);
        })?;
        Ok(Self { choice, outbox, ended: Mutex::new(ended), process: Process::current() })
    }

    /// False in a forked child or an exiting process, which has no such thread and must leave its locks alone.
    pub fn is_here(&self) -> bool {
        self.process.is_current()
    }

    /// The choice, at the device that is in use now.
    pub fn choice(&self) -> Option<DeviceChoice> {
        self.is_here().then(|| self.choice.lock().clone())
    }

    /// Takes over a new choice, if that is of the device in use.
    pub fn adopt(&self, new: &DeviceChoice) -> bool {
        let adopts = self.choice().is_some_and(|choice| choice.is_same_device(new));
        if adopts {
            *self.choice.lock() = new.clone();
        }
        adopts
    }

    /// Says whether a stream is wanted.
    pub fn want(&self, wanted: bool) {
        if self.is_here() {
            _ = self.outbox.send(SupervisorMessage::Wanted(wanted));
        }
    }

    /// Opens a stream, which then lingers, to learn which device it is put on or why it cannot be opened. If the driver
    /// has not answered within `OPEN_TIMEOUT`, that counts as success.
    pub fn try_open(&self) -> Result<(), String> {
        let (reply, replied) = mpsc::channel();
        _ = self.outbox.send(SupervisorMessage::AwaitOpen(reply));
        self.want(true);
        let outcome = replied.recv_timeout(OPEN_TIMEOUT).unwrap_or(Ok(()));
        self.want(false);
        outcome
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        if self.is_here() {
            _ = self.outbox.send(SupervisorMessage::Close);
            _ = self.ended.get_mut().recv_timeout(CLOSE_TIMEOUT);
        }
    }
}

#[derive(Default)]
struct StreamProgress {
    /// Whether any stream of this device has ever opened.
    has_opened: bool,
    /// Whether the present stream has been seen to run.
    is_running: bool,
    /// The streams that have failed since one last ran.
    failures: u32,
    /// Those that have failed since the endpoint last changed or was missing.
    failures_here: u32,
}

struct SupervisorThread {
    config: SupervisorConfig,
    choice: Arc<Mutex<DeviceChoice>>,
    /// The format that the owner last heard of.
    native: NativeFormat,
    router: DeviceRouter,
    tuner: BufferTuner,
    resizing: BufferResizing,
    outbox: mpsc::Sender<SupervisorMessage>,
    /// `None` for a driver without hardware, which has no streams.
    subscription: Option<DeviceSubscription>,
    stream: Option<DriverStream>,
    closing: Option<ClosingStream>,
    progress: StreamProgress,
    open_reply: Option<OpenReply>,
    unwanted_since: Option<Instant>,
    /// When this thread is next to render a period, while it does that in place of a stream.
    next_period: Option<Instant>,
    /// When the devices are next to be listed, while no stream runs.
    next_search: Instant,
    /// When the process last came out of a stop.
    stopped_at: Option<Instant>,
    /// How long a stream may stall before it is replaced. This doubles each time, since a new stream does not help if
    /// the device is suspended.
    stall_limit: Duration,
}

impl SupervisorThread {
    fn run(mut self, inbox: &mpsc::Receiver<SupervisorMessage>) {
        let outcome = self.serve(inbox);
        self.close_stream();
        if let Err(cause) = outcome {
            log::error!("{:?} is disconnected: {cause}", self.name());
            (self.config.notify)(DeviceNews::Lost(&cause));
            if let Some(reply) = self.open_reply.take() {
                _ = reply.send(Err(cause));
            }
        }
        if let Some(closing) = self.closing {
            closing.wait();
        }
    }

    /// Runs until the device is closed; or until it is lost, and then says why.
    fn serve(&mut self, inbox: &mpsc::Receiver<SupervisorMessage>) -> Result<(), String> {
        let mut stops = StopDetector::default();
        let mut follows_message = false;
        loop {
            let wait = self.do_due_work();
            // The last message's sender may still hold the channel's lock, which is then waited for first.
            let times = 1 + u64::from(follows_message);
            let message = match self.stream {
                Some(_) => stops.watch(times, wait, || inbox.recv_timeout(wait)),
                None => inbox.recv_timeout(wait),
            };
            // Receiving a message can itself block more than once, which looks like a stop. So only a timeout counts.
            if stops.take_stop() && message.is_err() {
                self.stopped_at = Some(Instant::now());
            }
            follows_message = message.is_ok();
            match message {
                Ok(SupervisorMessage::Listed(list)) => self.take_list(list)?,
                Ok(SupervisorMessage::Reported) => self.take_report()?,
                Ok(SupervisorMessage::Wanted(true)) => {
                    if self.unwanted_since.take().is_some() && self.stream.is_none() {
                        self.open_stream();
                    }
                }
                Ok(SupervisorMessage::Wanted(false)) => _ = self.unwanted_since.get_or_insert_with(Instant::now),
                Ok(SupervisorMessage::AwaitOpen(reply)) if self.has_hardware() => self.open_reply = Some(reply),
                // No stream will open, and dropping the reply ends the caller's wait.
                Ok(SupervisorMessage::AwaitOpen(_)) => {}
                Ok(SupervisorMessage::Close) => return Ok(()),
                Err(_) => {}
            }
        }
    }

    fn name(&self) -> String {
        self.choice.lock().endpoint.name.clone()
    }

    fn has_hardware(&self) -> bool {
        self.subscription.is_some()
    }

    fn report(&self) -> StreamReport {
        self.stream.as_ref().map(|stream| stream.health.report()).unwrap_or_default()
    }

    fn close_stream(&mut self) {
        if let Some(stream) = self.stream.take() {
            self.closing = Some(stream.close());
        }
    }

    /// Replaces the stream, if one is wanted, by a new one on the chosen device.
    fn open_stream(&mut self) {
        self.close_stream();
        if self.unwanted_since.is_some() || !self.has_hardware() {
            return;
        }
        let outbox = self.outbox.clone();
        let buffer = self.tuner.length();
        let request = StreamRequest {
            choice: self.choice.lock().clone(),
            config: Arc::clone(&self.config.stream),
            buffer,
            health: StreamHealth::new(buffer, move || _ = outbox.send(SupervisorMessage::Reported)),
        };
        self.stream = Some(DriverStream::open(request, self.closing.take()));
        self.progress.is_running = false;
    }

    /// Returns the time until more work is due.
    fn do_due_work(&mut self) -> Duration {
        if let Some(since) = self.unwanted_since {
            self.next_period = None;
            let left = self.config.linger.saturating_sub(since.elapsed());
            if left.is_zero() {
                self.close_stream();
                return Duration::MAX;
            }
            return left;
        }
        let now = Instant::now();
        if self.is_flowing() {
            self.next_period = None;
            if let Some(stream) = self.stream.as_ref().filter(|stream| stream.health.has_settled()) {
                let health = Arc::clone(&stream.health);
                self.note_running(&health);
                self.tune_buffer(&health, now);
            }
            return POLL_INTERVAL;
        }
        // Each list that arrives leads to another attempt at a stream.
        if let Some(subscription) = &self.subscription
            && now >= self.next_search
        {
            subscription.hurry();
            self.next_search = now + POLL_INTERVAL;
        }
        self.render_in_place_of_stream(now)
    }

    /// Renders an output's next period if that is due, and returns the time until the one after is.
    fn render_in_place_of_stream(&mut self, now: Instant) -> Duration {
        let Some(output) = &mut self.config.output else { return POLL_INTERVAL };
        // A short delay is caught up with. After a long one, such as a stop of the process, time starts afresh.
        let mut due = self.next_period.filter(|&due| now < due + STALL_TIMEOUT).unwrap_or(now);
        if now >= due {
            (output.render_without_stream)(due);
            due += self.config.stream.period;
        }
        self.next_period = Some(due);
        due.saturating_duration_since(Instant::now())
    }

    /// Whether a stream is keeping time, or is still expected to start.
    fn is_flowing(&self) -> bool {
        let Some(DriverStream { health, .. }) = &self.stream else { return false };
        let is_rendering_in_its_place = self.next_period.is_some();
        // Once this thread has taken over, it goes on until a new stream has really called back.
        if is_rendering_in_its_place && !health.has_begun() {
            return false;
        }
        // After a stop of the process, this thread may well wake before the stream's.
        if !is_rendering_in_its_place && self.stopped_at.is_some_and(|at| at.elapsed() < POLL_INTERVAL / 2) {
            return true;
        }
        let timeout = if health.has_settled() { health.buffer() + STALL_TIMEOUT } else { START_TIMEOUT };
        health.quiet_for() < timeout
    }

    /// The first time that a stream is seen to run, earlier failures are forgotten.
    fn note_running(&mut self, health: &StreamHealth) {
        if self.progress.is_running {
            return;
        }
        if self.progress.failures > 0 {
            log::info!("{:?} runs again", self.name());
        }
        self.progress = StreamProgress { is_running: true, failures: 0, failures_here: 0, ..self.progress };
        self.stall_limit = START_TIMEOUT;
        improve_priority(self.name(), health.priority());
    }

    /// Counts the stream's underruns, and fits its buffer to them.
    fn tune_buffer(&mut self, health: &StreamHealth, now: Instant) {
        let pacing = &self.config.stream.pacing;
        let underruns = health.take_underruns();
        let was_stopped = self.stopped_at.is_some_and(|at| now < at + AFTER_A_STOP);
        if underruns > 0 && !was_stopped {
            pacing.underruns.fetch_add(underruns.into(), Relaxed);
            pacing.ran_out_lately.store(true, Relaxed);
            if self.tuner.note_underrun(now) {
                log::warn!("{:?} keeps running out: its buffer is now {:.0?}", self.name(), self.tuner.length());
                self.resize(health);
            }
        } else if self.tuner.has_recovered(now) {
            pacing.ran_out_lately.store(false, Relaxed);
        } else if let Some(output) = &self.config.output
            && self.tuner.note_calm(now, self.resizing == BufferResizing::Seamless || (output.is_silent)())
        {
            log::info!("{:?} keeps up: its buffer is now {:.0?}", self.name(), self.tuner.length());
            self.resize(health);
        }
    }

    fn resize(&mut self, health: &StreamHealth) {
        if self.resizing == BufferResizing::Seamless && self.config.output.is_some() {
            health.resize(self.tuner.length());
        } else {
            self.open_stream();
        }
    }

    fn take_report(&mut self) -> Result<(), String> {
        let report = self.report();
        self.progress.has_opened |= report.placed_on.is_some();
        if let Some(cause) = report.failure {
            return self.take_failure(cause);
        }
        if report.placed_on.is_some() {
            if let Some(native) = report.probed {
                self.choice.lock().endpoint.native = Some(native);
            }
            self.follow_route()?;
            if let Some(reply) = self.open_reply.take() {
                _ = reply.send(Ok(()));
            }
        }
        Ok(())
    }

    /// The next stream is opened when the next list comes.
    fn take_failure(&mut self, cause: String) -> Result<(), String> {
        self.close_stream();
        self.progress.failures += 1;
        self.progress.failures_here += 1;
        // A server that is going down moves streams about, which is not to be taken for the user's wish.
        self.choice.lock().target = None;
        if self.progress.failures < FAILURES_THAT_COUNT {
            log::warn!("the stream of {:?} has failed: {cause}", self.name());
        } else if !self.progress.has_opened && self.progress.failures_here >= MOST_FALSE_STARTS {
            return Err(format!("its stream does not start: {cause}"));
        } else if matches!(self.choice.lock().route, DeviceRoute::Only(_)) {
            return Err(cause);
        } else if self.progress.failures_here == MOST_FALSE_STARTS {
            log::error!(
                "the stream of {:?} does not start again, and will be tried until it does: {cause}",
                self.name()
            );
        }
        Ok(())
    }

    fn take_list(&mut self, list: ListResult) -> Result<(), String> {
        match list {
            Ok(devices) => self.router.take_list(&mut self.choice.lock(), devices, Instant::now()),
            Err(_) if self.is_flowing() => return Ok(()),
            Err(cause) => return self.do_without_device(cause),
        }
        let Some(health) = self.stream.as_ref().map(|stream| &stream.health) else { return self.follow_route() };
        if health.quiet_for() > self.stall_limit + health.buffer() && !self.is_flowing() {
            log::warn!("the stream of {:?} has stalled", self.name());
            self.stall_limit *= 2;
            self.close_stream();
        }
        self.follow_route()
    }

    /// Sees that the stream is where it belongs, and tells the owner if the format there is another.
    fn follow_route(&mut self) -> Result<(), String> {
        let old_name = self.name();
        let placed_on = self.report().placed_on;
        let verdict = self.router.route(&mut self.choice.lock(), placed_on.as_deref(), Instant::now());
        if verdict == RoutingVerdict::Nowhere {
            return self.do_without_device("it was removed".into());
        }
        let has_moved = self.name() != old_name;
        if has_moved {
            log::info!("moving to {:?}", self.name());
            self.progress.failures_here = 0;
        }
        if verdict == RoutingVerdict::Reopen || self.stream.is_none() {
            self.open_stream();
        }
        let native = self.choice.lock().native;
        if std::mem::replace(&mut self.native, native) != native || has_moved {
            (self.config.notify)(DeviceNews::Changed);
        }
        Ok(())
    }

    /// Waits for a device, unless the route allows no other than the one that has gone.
    fn do_without_device(&mut self, cause: String) -> Result<(), String> {
        self.close_stream();
        self.progress.failures_here = 0;
        let mut choice = self.choice.lock();
        choice.target = None;
        if matches!(choice.route, DeviceRoute::Only(_)) { Err(cause) } else { Ok(()) }
    }
}

/// Asks the desktop for what the audio thread could not get for itself, and logs what it ends up with.
fn improve_priority(device: String, priority: Option<ThreadPriority>) {
    let log = move |priority: ThreadPriority| log::info!("{device:?} runs at {priority} priority");
    match priority {
        Some(ordinary @ ThreadPriority::Ordinary { .. }) => {
            _ = threads::spawn("priority", move || log(ordinary.ask_desktop_for_more()));
        }
        Some(raised) => log(raised),
        None => {}
    }
}
