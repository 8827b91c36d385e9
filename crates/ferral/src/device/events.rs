//! Delivering events. One thread a device, started by the first handler, reads the mixer's progress whenever it is
//! woken, and calls the program with the device's lock let go.

use super::host::DeviceHost;
use super::lock::DeviceRef;
use ferral_engine::{ContextId, Engine, EventHandler, EventKind, Result, refuse};
use ferral_io::os::{ForkBarrier, Process};
use std::sync::Arc;
use std::thread;

impl DeviceRef {
    /// The old handler is not running, and is not called again, once this returns.
    pub fn set_event_handler(&self, context: ContextId, handler: Option<EventHandler>) -> Result {
        let host = self.with(|device| {
            if handler.is_some() {
                self.start_event_thread(&device.host)?;
            }
            Ok(Arc::clone(&device.host))
        })?;
        let had_handler = self.with_context(context, |context| {
            let had_handler = context.has_event_handler();
            context.set_event_handler(handler);
            Ok(had_handler)
        })?;
        if had_handler {
            host.await_event_handler();
        }
        Ok(())
    }

    /// No event of a kind that is turned off is being delivered once this returns.
    pub fn enable_events(&self, context: ContextId, kinds: &[EventKind], is_enabled: bool) -> Result {
        let has_handler = self.with_context(context, |context| {
            context.enable_events(kinds.iter().copied(), is_enabled);
            Ok(context.has_event_handler())
        })?;
        if has_handler && !is_enabled {
            self.await_event_handler();
        }
        Ok(())
    }

    pub(super) fn await_event_handler(&self) {
        if let Some(host) = self.visit(|device| Arc::clone(&device.host)) {
            host.await_event_handler();
        }
    }

    /// The device's lock is held, so no other thread starts one meanwhile.
    fn start_event_thread(&self, host: &Arc<DeviceHost>) -> Result {
        #[cfg(target_family = "wasm")]
        super::page::serve(self);
        if cfg!(not(target_family = "wasm")) && host.event_thread.get().is_none() {
            let (device, own_host) = (self.clone(), Arc::clone(host));
            match thread::Builder::new().name("ferral-events".into()).spawn(move || device.serve_events(&own_host)) {
                Ok(thread) => _ = host.event_thread.set((thread.thread().clone(), Process::current())),
                Err(error) => return refuse!(OutOfMemory, "the event thread cannot start: {error}"),
            }
        }
        Ok(())
    }

    /// The event thread, which ends with its device.
    fn serve_events(&self, host: &DeviceHost) {
        while self.visit_engine(Engine::watch_sources).is_some() {
            loop {
                let _delivery = host.delivery.lock();
                let Some(Some((event, handler))) = self.visit_engine(Engine::take_event) else { break };
                handler(&event);
            }
            thread::park();
        }
    }

    /// For the library's own threads, which must not hold the lock across a fork.
    pub(super) fn visit_engine<T>(&self, work: impl FnOnce(&mut Engine) -> T) -> Option<T> {
        let _barrier = ForkBarrier::raise();
        self.visit(|device| device.engine.as_mut().map(work))?
    }
}
