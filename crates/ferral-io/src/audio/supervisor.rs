//! The thread that keeps one device alive. It never calls a driver, so it goes on whatever the driver does.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::census::{Access, Endpoint};
use super::endpoint::{DeviceChoice, Route};
use super::line::{Closing, Stream, StreamConfig};
use super::threads;
use super::watcher::{Subscription, Survey};
use crate::os::Process;
use crate::settings::Driver;

/// How often a stream is looked at, and a lost one sought.
const ROUND: Duration = Duration::from_millis(250);
/// A stream that has not called back for this long, beyond its buffer, has stalled.
const STALL: Duration = Duration::from_millis(300);
/// The same for one that is starting: an idle PulseAudio sink sleeps for up to two seconds.
const STARTING: Duration = Duration::from_millis(2200);
/// The underruns, each in a second of its own and within `FORGIVEN` of the last, at which the buffer grows.
const STRIKES: u32 = 3;
const FORGIVEN: Duration = Duration::from_secs(20);
const LARGEST_BUFFER: Duration = Duration::from_millis(250);
/// How long a closing call waits for the stream to go.
const PARTING: Duration = Duration::from_millis(500);

/// What a supervisor looks after.
pub struct Duty {
    pub job: Arc<StreamConfig>,
    pub buffer: Duration,
    pub buffer_may_grow: bool,
    /// How long the stream is kept while it is not wanted.
    pub linger: Duration,
    /// While no stream runs: does a stream's work for a period, and returns that period.
    pub stand_in: Option<Box<dyn FnMut() -> Duration + Send>>,
    /// Told why, when a named device has gone. The supervisor then ends.
    pub lost: Box<dyn FnOnce(&str) + Send>,
}

enum Message {
    Surveyed(Survey),
    Wanted(bool),
    Failed,
    Close,
}

/// A handle on a supervisor, which ends when this is dropped.
pub struct Supervisor {
    choice: Arc<Mutex<DeviceChoice>>,
    outbox: mpsc::Sender<Message>,
    ended: Mutex<mpsc::Receiver<()>>,
    process: Process,
}

impl Supervisor {
    /// No stream is wanted at first.
    pub fn start(choice: DeviceChoice, duty: Duty) -> Result<Self, String> {
        let ((outbox, inbox), (alive, ended)) = (mpsc::channel(), mpsc::channel());
        let surveys = outbox.clone();
        let listener = move |survey: &Survey| _ = surveys.send(Message::Surveyed(survey.clone()));
        let watch = (!matches!(choice.endpoint.access, Access::Clock))
            .then(|| Subscription::new(choice.endpoint.driver, listener));
        let choice = Arc::new(Mutex::new(choice));
        let post = Post {
            duty,
            choice: Arc::clone(&choice),
            outbox: outbox.clone(),
            watch: watch.transpose()?,
            line: None,
            closing: None,
            unwanted_since: Some(Instant::now()),
            next_period: None,
            next_search: Instant::now(),
            failures: 0,
            patience: STARTING,
            was_default: false,
            strikes: (0, Instant::now()),
        };
        threads::spawn("device", move || {
            let _alive = alive;
            post.run(&inbox);
        })?;
        Ok(Self { choice, outbox, ended: Mutex::new(ended), process: Process::current() })
    }

    /// False in a forked child, which has no such thread and must leave its locks alone.
    pub fn is_here(&self) -> bool {
        self.process.is_current()
    }

    /// The choice, at the device that is in use now.
    pub fn choice(&self) -> Option<DeviceChoice> {
        self.is_here().then(|| self.choice.lock().clone())
    }

    /// Takes over a new choice, if that is of the device in use.
    pub fn adopt(&self, new: &DeviceChoice) -> bool {
        let adopts = self.choice().is_some_and(|choice| choice.is_at(&new.endpoint));
        if adopts {
            *self.choice.lock() = new.clone();
        }
        adopts
    }

    /// Says whether a stream is wanted.
    pub fn want(&self, wanted: bool) {
        if self.is_here() {
            _ = self.outbox.send(Message::Wanted(wanted));
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        if self.is_here() {
            _ = self.outbox.send(Message::Close);
            _ = self.ended.get_mut().recv_timeout(PARTING);
        }
    }
}

/// What the supervisor's thread knows.
struct Post {
    duty: Duty,
    choice: Arc<Mutex<DeviceChoice>>,
    outbox: mpsc::Sender<Message>,
    /// `None` for a driver without devices, for which the stand-in is all there is.
    watch: Option<Subscription>,
    line: Option<Stream>,
    closing: Option<Closing>,
    unwanted_since: Option<Instant>,
    /// When the stand-in is next due, if it is at work.
    next_period: Option<Instant>,
    next_search: Instant,
    /// The streams that have failed since one last ran.
    failures: u32,
    /// The stall after which a stream is replaced. It doubles, since that does not help a suspended device.
    patience: Duration,
    was_default: bool,
    /// The underruns that count toward `STRIKES`, and the time of the last.
    strikes: (u32, Instant),
}

impl Post {
    fn run(mut self, inbox: &mpsc::Receiver<Message>) {
        let loss = loop {
            let wait = match self.tend() {
                Ok(wait) => wait,
                Err(cause) => break Some(cause),
            };
            match inbox.recv_timeout(wait) {
                Ok(Message::Surveyed(survey)) => {
                    if let Err(cause) = self.follow(&survey) {
                        break Some(cause);
                    }
                }
                Ok(Message::Wanted(true)) => {
                    if self.unwanted_since.take().is_some() && self.line.is_none() {
                        self.connect();
                    }
                }
                Ok(Message::Wanted(false)) => _ = self.unwanted_since.get_or_insert_with(Instant::now),
                Ok(Message::Failed) | Err(_) => {}
                Ok(Message::Close) => break None,
            }
        };
        self.disconnect();
        if let Some(cause) = loss {
            log::error!("{:?} is disconnected: {cause}", self.name());
            (self.duty.lost)(&cause);
        }
        self.closing.into_iter().for_each(Closing::wait);
    }

    fn name(&self) -> String {
        self.choice.lock().endpoint.name.clone()
    }

    fn disconnect(&mut self) {
        if let Some(line) = self.line.take() {
            self.closing = Some(line.close());
        }
    }

    /// Replaces the stream, if one is wanted, by a new one on the chosen device.
    fn connect(&mut self) {
        self.disconnect();
        if self.unwanted_since.is_none() && self.watch.is_some() {
            let (choice, outbox) = (self.choice.lock().clone(), self.outbox.clone());
            let wake = move || _ = outbox.send(Message::Failed);
            self.line =
                Some(Stream::open(choice, Arc::clone(&self.duty.job), self.duty.buffer, self.closing.take(), wake));
        }
    }

    /// Does what is due, and returns the time until more is; or why the device is lost.
    fn tend(&mut self) -> Result<Duration, String> {
        if let Some(cause) = self.line.as_ref().and_then(|line| line.vitals.failure()).map(str::to_owned) {
            self.disconnect();
            self.failures += 1;
            // The first failure may only mean that the device has changed, or that the server has restarted.
            if self.failures == 1 {
                log::warn!("the stream of {:?} has failed: {cause}", self.name());
            } else if matches!(self.choice.lock().route, Route::Only(_)) {
                return Err(cause);
            }
        }
        if let Some(since) = self.unwanted_since {
            self.next_period = None;
            let left = self.duty.linger.saturating_sub(since.elapsed());
            if left.is_zero() {
                self.disconnect();
                return Ok(Duration::MAX);
            }
            return Ok(left);
        }
        if self.is_flowing() {
            self.next_period = None;
            self.judge_stream();
            return Ok(ROUND);
        }
        let now = Instant::now();
        if let Some(watch) = &self.watch
            && now >= self.next_search
        {
            watch.hurry();
            self.next_search = now + ROUND;
        }
        let Some(stand_in) = &mut self.duty.stand_in else { return Ok(ROUND) };
        // Time that this process did not get is made up for, but not a long stop.
        let due = self.next_period.filter(|&due| now < due + STALL).unwrap_or(now);
        let due = *self.next_period.insert(if now >= due { due + stand_in() } else { due });
        Ok(due.saturating_duration_since(Instant::now()))
    }

    /// Whether a stream is keeping time, or is still expected to start.
    fn is_flowing(&self) -> bool {
        self.line.as_ref().is_some_and(|Stream { vitals, .. }| {
            let allowed = if vitals.has_settled() { vitals.buffer + STALL } else { STARTING };
            vitals.quiet_for() < allowed && (vitals.has_begun() || self.next_period.is_none())
        })
    }

    /// Notes that the stream works, and gives it a larger buffer if it keeps running out.
    fn judge_stream(&mut self) {
        let Some(Stream { vitals, .. }) = self.line.as_ref().filter(|line| line.vitals.has_settled()) else { return };
        if std::mem::take(&mut self.failures) > 0 {
            log::info!("{:?} runs again", self.name());
        }
        self.patience = STARTING;
        if let Some(real_time) = vitals.take_priority() {
            log::info!("{:?} runs {} real-time priority", self.name(), if real_time { "at" } else { "without" });
        }
        let (strikes, since) = (self.strikes.0, self.strikes.1.elapsed());
        if vitals.take_underrun() && since >= Duration::from_secs(1) {
            self.strikes = (if since < FORGIVEN { strikes + 1 } else { 1 }, Instant::now());
            if self.strikes.0 >= STRIKES && self.grow() {
                self.connect();
            }
        }
    }

    fn grow(&mut self) -> bool {
        let grows = self.duty.buffer_may_grow && self.duty.buffer < LARGEST_BUFFER;
        if grows {
            self.duty.buffer = self.duty.buffer.mul_f32(1.5).min(LARGEST_BUFFER);
            log::warn!("{:?} keeps running out: its buffer is now {} ms", self.name(), self.duty.buffer.as_millis());
        }
        self.strikes.0 = 0;
        grows
    }

    /// Moves to the device that the route now leads to, or says why a named one is lost.
    fn follow(&mut self, survey: &Survey) -> Result<(), String> {
        if survey.is_err() && self.is_flowing() {
            return Ok(());
        }
        let mut choice = self.choice.lock();
        let endpoints: &[Endpoint] = survey.as_ref().map_or(&[], |census| census.of(choice.direction));
        let Some(target) = choice.route.pick(endpoints) else {
            let named = matches!(choice.route, Route::Only(_));
            drop(choice);
            self.disconnect();
            return if named { Err(survey.clone().err().unwrap_or("it was removed".into())) } else { Ok(()) };
        };
        let moved = !choice.is_at(target);
        choice.endpoint = target.clone();
        drop(choice);
        if moved {
            log::info!("moving to {:?}", target.name);
        }
        // PulseAudio takes all streams of the old default along to the new one, even those that asked for it by name.
        let is_default = target.id == endpoints[0].id;
        let dragged = std::mem::replace(&mut self.was_default, is_default) && !is_default;
        let stalled =
            self.line.as_ref().is_some_and(|line| line.vitals.quiet_for() > self.patience + line.vitals.buffer);
        if stalled {
            log::warn!("the stream of {:?} has stalled", target.name);
            self.patience *= 2;
        }
        if moved || dragged && target.driver == Driver::Pulse || stalled || self.line.is_none() {
            self.connect();
        }
        Ok(())
    }
}
