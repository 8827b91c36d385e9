//! What the script calls on the page's thread, beside the C API.

use crate::{logger, wire};
use ferral::device::page::{self, MessageCarrier};
use ferral_io::os::page::{Embedder, set_embedder};

const CARRIER: MessageCarrier = MessageCarrier {
    send: |port, updates| port.send(&wire::encode(updates)),
    // SAFETY: an output's port leads to `ferral_worklet_report`.
    receive: |port| port.receive().map(|bytes| unsafe { wire::decode(&bytes) }),
};

/// This comes before any other call. A module that has a heap of its own passes null.
#[unsafe(no_mangle)]
pub extern "C" fn ferral_start(embedder: Option<&'static Embedder>) {
    if let Some(embedder) = embedder {
        set_embedder(embedder);
    }
    logger::start();
}

#[unsafe(no_mangle)]
pub extern "C" fn ferral_take_turn() {
    page::take_turn(&CARRIER);
}

#[unsafe(no_mangle)]
pub extern "C" fn ferral_send_changes() {
    page::send_changes(&CARRIER);
}
