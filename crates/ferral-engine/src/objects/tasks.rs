//! Work that must not be done under the engine's lock: building an effect, opening a file's decoder, waiting for the
//! mixer, freeing much memory. A call leaves it here, and its thread does it after unlocking, before the call returns.

use super::slot::order::{BuiltEffect, EffectOrder};
use super::source::file::{PreparedStarts, StartOrder};
use crate::Result;
use crate::mixer::StreamSource;
use std::sync::Arc;

pub enum Task {
    Run(Box<dyn FnOnce() + Send>),
    /// To be given `StreamSource::close`, or from inside the mixer `close_from_mixer`.
    CloseStream(Arc<StreamSource>),
    /// To be prepared, and the outcome given to `Engine::install` under the lock.
    Prepare(Order),
}

/// The slow half of a call.
pub enum Order {
    Effect(Box<EffectOrder>),
    Starts(StartOrder),
}

/// What an `Order` has made. Whatever `Engine::install` leaves of it is to be dropped outside the lock.
pub enum Prepared {
    Effect(Box<BuiltEffect>),
    Starts(PreparedStarts),
}

impl Order {
    /// An error is that of the call which left the order.
    pub fn prepare(self) -> Result<Prepared> {
        Ok(match self {
            Self::Effect(order) => Prepared::Effect(Box::new(order.build()?)),
            Self::Starts(order) => Prepared::Starts(order.prepare()),
        })
    }
}

#[derive(Default)]
pub struct PostUnlockTasks(Vec<Task>);

impl PostUnlockTasks {
    pub fn add(&mut self, task: Task) {
        self.0.push(task);
    }

    pub fn run(&mut self, work: impl FnOnce() + Send + 'static) {
        self.add(Task::Run(Box::new(work)));
    }

    /// Has `garbage` dropped outside the lock.
    pub fn discard(&mut self, garbage: impl Send + 'static) {
        self.run(|| drop(garbage));
    }

    #[inline(always)]
    pub fn are_waiting(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn take(&mut self) -> Vec<Task> {
        std::mem::take(&mut self.0)
    }

    /// The starts that the call under way has ordered so far, if it has.
    pub(crate) fn starts(&mut self) -> Option<&mut StartOrder> {
        self.0.iter_mut().find_map(|task| match task {
            Task::Prepare(Order::Starts(order)) => Some(order),
            _ => None,
        })
    }
}
