//! The life of contexts, and which is current.

use super::pointer;
use crate::abi::*;
use crate::api::ContextHandle;
use std::ptr::without_provenance_mut;

entry! {
    /// Makes a context. `attrlist` is null, or pairs of key and value that end with 0, which reset the device.
    fn alcCreateContext(device: DeviceHandle, attrlist: *const ALCint => ATTRIBUTES) -> *mut ALCcontext {
        // SAFETY: the program passes an attribute list.
        Ok(without_provenance_mut(device.create_context(&unsafe { pointer::attributes(attrlist) })?.0))
    }

    /// Destroys a context and its sources, even if it is current.
    fn alcDestroyContext(context: *mut ALCcontext) {
        ContextHandle(context.addr()).destroy()
    }

    /// Makes a context, or none, current for the process.
    fn alcMakeContextCurrent(context: *mut ALCcontext) -> ALCboolean {
        ContextHandle(context.addr()).make_current().map(|()| true.into())
    }

    /// The context that AL calls on this thread use.
    fn alcGetCurrentContext() -> *mut ALCcontext {
        Ok(without_provenance_mut(ContextHandle::current().0))
    }

    /// Makes a context, or none, current for this thread alone.
    fn alcSetThreadContext(context: *mut ALCcontext) -> ALCboolean {
        ContextHandle(context.addr()).give_to_thread().map(|()| true.into())
    }

    /// The context that is current for this thread alone.
    fn alcGetThreadContext() -> *mut ALCcontext {
        Ok(without_provenance_mut(ContextHandle::of_thread().0))
    }

    /// The device of a context.
    fn alcGetContextsDevice(context: *mut ALCcontext) -> *mut ALCdevice {
        Ok(without_provenance_mut(ContextHandle(context.addr()).device()?.0))
    }

    /// Holds back changes to what is playing until `alcProcessContext`. The sound goes on.
    fn alcSuspendContext(context: *mut ALCcontext) {
        ContextHandle(context.addr()).with_named(|context| context.set_deferring(true))?
    }

    /// Applies the changes that were held back, all on one frame.
    fn alcProcessContext(context: *mut ALCcontext) {
        ContextHandle(context.addr()).with_named(|context| context.set_deferring(false))?
    }
}
