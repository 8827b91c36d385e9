//! The names and signatures that the model still uses.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::{DeviceChoice, DeviceNews, OutputFormat, OutputLatency, Pacing, SupervisedOutput};
pub use super::{DeviceSubscription as Subscription, NativeFormat as Native, SupervisedInput as Input};

pub struct Output(SupervisedOutput, Arc<AtomicU64>);

#[derive(Clone)]
pub struct Latency(OutputLatency, Arc<AtomicU64>);

impl Latency {
    pub fn now(&self) -> Duration {
        self.0.at(Duration::from_nanos(self.1.load(Relaxed)))
    }
}

impl Output {
    pub fn start(
        choice: DeviceChoice,
        format: OutputFormat,
        pacing: Arc<Pacing>,
        mut render: impl FnMut(&mut [f32]) + Send + 'static,
        lost: impl Fn(&str) + Send + 'static,
    ) -> Result<Self, String> {
        let clock = Arc::new(AtomicU64::new(0));
        let (published, mut frames) = (Arc::clone(&clock), 0);
        let render = move |block: &mut [f32]| {
            render(block);
            frames += block.len() / format.channels.count();
            let clock = ferral_dsp::pcm::duration_of(frames, format.rate);
            published.store(clock.as_nanos() as u64, Relaxed);
            clock
        };
        let notify = move |news: DeviceNews| {
            if let DeviceNews::Lost(cause) = news {
                lost(cause);
            }
        };
        Ok(Self(SupervisedOutput::start(choice, format, pacing, render, notify)?, clock))
    }

    pub fn choice(&self) -> Option<DeviceChoice> {
        self.0.choice()
    }

    pub fn latency(&self) -> Latency {
        Latency(self.0.latency(), Arc::clone(&self.1))
    }
}

impl std::ops::Deref for Output {
    type Target = SupervisedOutput;

    fn deref(&self) -> &SupervisedOutput {
        &self.0
    }
}
