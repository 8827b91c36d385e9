//! A connection to the server, which keeps a `PipeWireGraph` up to date.
//!
//! The library runs a loop on a thread of its own, and holds that loop's lock whenever it calls back. Everything here
//! is touched only under that lock, which is why plain cells are enough.

use std::cell::{Cell, RefCell, UnsafeCell};
use std::collections::BTreeMap;
use std::ffi::{c_char, c_int};
use std::ptr::{from_ref, null, null_mut};
use std::rc::Rc;

use super::graph::{GraphCard, GraphNode, PipeWireGraph};
use super::library::*;
use super::pod;
use crate::audio::devices::{DeviceList, Direction};
use crate::audio::drivers::moves_are_allowed;

const CORE_ID: u32 = 0;
/// That of the registry, nodes, devices and metadata alike.
const INTERFACE_VERSION: u32 = 3;
const NODE_PROPS_CHANGED: u64 = 1 << 3;
const DEVICE_PROPS_CHANGED: u64 = 1 << 0;

/// What a connection keeps track of, beside the names of the sinks and sources.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GraphDetail {
    /// All that a list of devices needs.
    Devices,
    /// The links between nodes, which show where a stream is.
    Links,
}

type GraphObserver = Box<dyn Fn(&PipeWireGraph) + Send>;

pub struct PipeWireConnection {
    /// Shared with the callbacks, so it is never moved or borrowed uniquely.
    state: Rc<ConnectionState>,
}

struct ConnectionState {
    library: &'static PipeWireLibrary,
    detail: GraphDetail,
    thread_loop: PwPointer,
    context: Cell<PwPointer>,
    core: Cell<PwPointer>,
    registry: Cell<PwPointer>,
    /// Those of the core and of the registry.
    hooks: [UnsafeCell<SpaHook>; 2],
    proxies: RefCell<BTreeMap<u32, Rc<BoundProxy>>>,
    graph: RefCell<PipeWireGraph>,
    observer: RefCell<Option<GraphObserver>>,
    /// Whether the graph has changed since it was last read.
    is_unread: Cell<bool>,
    /// The round trip that has not yet come back.
    pending: Cell<Option<c_int>>,
}

/// The proxy of one of the server's objects, whose events are listened to.
struct BoundProxy {
    id: u32,
    proxy: PwPointer,
    hook: UnsafeCell<SpaHook>,
    state: *const ConnectionState,
}

/// Holds the loop's lock.
pub struct LoopGuard<'a>(&'a ConnectionState);

impl Drop for LoopGuard<'_> {
    fn drop(&mut self) {
        // SAFETY: the loop exists, and this thread has locked it.
        unsafe { (self.0.library.pw_thread_loop_unlock)(self.0.thread_loop) };
    }
}

/// Turns a null pointer into an error, which is `what` and the cause that the library has left in `errno`.
pub fn non_null(pointer: PwPointer, what: &str) -> Result<PwPointer, String> {
    if pointer.is_null() { Err(format!("{what}: {}", std::io::Error::last_os_error())) } else { Ok(pointer) }
}

/// A proxy's methods, and their first argument.
///
/// # Safety
///
/// `proxy` is alive, and of the interface that has those methods.
unsafe fn methods<'a, Methods>(proxy: PwPointer) -> (&'a Methods, PwPointer) {
    // SAFETY: as the caller has promised.
    unsafe {
        let interface = &*proxy.cast::<SpaInterface<Methods>>();
        (&*interface.methods, interface.object)
    }
}

/// A context's modules may load libsystemd, which brings a library that has an exit handler. If a thread of Ferral's
/// unloaded them with the last context just as the program exits, that handler would crash.
fn keep_systemd_loaded() {
    // SAFETY: with these flags nothing is loaded, so no code runs. The handle, if there is one, is never closed.
    unsafe { libc::dlopen(c"libsystemd.so.0".as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
}

pub fn as_data<T>(value: &T) -> PwPointer {
    from_ref(value).cast_mut().cast()
}

impl PipeWireConnection {
    pub fn open(library: &'static PipeWireLibrary, detail: GraphDetail) -> Result<Self, String> {
        // SAFETY: the name is copied.
        let thread_loop =
            non_null(unsafe { (library.pw_thread_loop_new)(c"ferral-pipewire".as_ptr(), null()) }, "no loop")?;
        let state = ConnectionState {
            library,
            detail,
            thread_loop,
            context: Cell::default(),
            core: Cell::default(),
            registry: Cell::default(),
            hooks: Default::default(),
            proxies: RefCell::default(),
            graph: RefCell::default(),
            observer: RefCell::default(),
            is_unread: false.into(),
            pending: Cell::default(),
        };
        let connection = Self { state: state.into() };
        let state = &*connection.state;
        // The module for real time would set the whole process a limit past which the kernel kills it.
        let settings = library.properties(&[(c"module.rt", "false"), (c"support.dbus", "false")]);
        // SAFETY: each object is checked before it is used, and the loop does not run yet. The state, with its hooks,
        // stays where it is until `drop` has destroyed all that refers to it.
        unsafe {
            let context = (library.pw_context_new)((library.pw_thread_loop_get_loop)(thread_loop), settings, 0);
            keep_systemd_loaded();
            state.context.set(non_null(context, "its library is not set up")?);
            let core = non_null((library.pw_context_connect)(context, null_mut(), 0), "no server answers")?;
            state.core.set(core);
            (library.pw_proxy_add_object_listener)(core, state.hooks[0].get(), as_data(&CORE_EVENTS), as_data(state));
            let (core_methods, object) = methods::<PwCoreMethods>(core);
            let registry = non_null((core_methods.get_registry)(object, INTERFACE_VERSION, 0), "no registry")?;
            state.registry.set(registry);
            let events = as_data(&REGISTRY_EVENTS);
            (library.pw_proxy_add_object_listener)(registry, state.hooks[1].get(), events, as_data(state));
            if (library.pw_thread_loop_start)(thread_loop) < 0 {
                return Err("cannot start a thread".into());
            }
        }
        Ok(connection)
    }

    pub fn lock(&self) -> LoopGuard<'_> {
        // SAFETY: the loop exists. Its lock is recursive.
        unsafe { (self.state.library.pw_thread_loop_lock)(self.state.thread_loop) };
        LoopGuard(&self.state)
    }

    pub fn core(&self) -> PwPointer {
        self.state.core.get()
    }

    /// Has `observer` called after each change, on the loop's thread; and now, if there is one that nobody has read.
    pub fn observe(&self, observer: impl Fn(&PipeWireGraph) + Send + 'static) {
        let _guard = self.lock();
        if self.state.is_unread.get() {
            observer(&self.state.graph.borrow());
        }
        self.state.observer.replace(Some(Box::new(observer)));
    }

    /// After this the loop calls nothing back, and its lock, which must not be held now, is no longer needed.
    pub fn stop(&self) {
        // SAFETY: the loop exists, and may be stopped twice.
        unsafe { (self.state.library.pw_thread_loop_stop)(self.state.thread_loop) };
        self.state.observer.take();
    }

    /// Waits until all that the server has to tell has arrived. Objects that one round trip tells of are bound, and
    /// give their details in the next.
    pub fn devices(&self) -> Result<DeviceList, String> {
        const MOST_ROUND_TRIPS: usize = 4;
        let guard = self.lock();
        for _ in 0..MOST_ROUND_TRIPS {
            self.state.is_unread.set(false);
            self.round_trip(&guard)?;
            if !self.state.is_unread.get() {
                break;
            }
        }
        let mut devices = self.state.graph.borrow().devices();
        devices.forbids_moves = !moves_are_allowed();
        Ok(devices)
    }

    fn round_trip(&self, LoopGuard(state): &LoopGuard) -> Result<(), String> {
        let check = || state.graph.borrow().failure.clone().map_or(Ok(()), Err);
        check()?;
        // SAFETY: the core is alive, and the loop is locked once, as waiting needs.
        unsafe {
            let (core_methods, object) = methods::<PwCoreMethods>(state.core.get());
            let sequence = (core_methods.sync)(object, CORE_ID, 0);
            if sequence < 0 {
                return Err(std::io::Error::from_raw_os_error(-sequence).to_string());
            }
            state.pending.set(Some(sequence));
            while state.pending.get().is_some() {
                (state.library.pw_thread_loop_wait)(state.thread_loop);
            }
        }
        check()
    }
}

impl Drop for PipeWireConnection {
    fn drop(&mut self) {
        self.stop();
        let state = &*self.state;
        // SAFETY: once the loop has stopped, nothing calls back. Each object goes before the one that it was made from.
        unsafe {
            state.proxies.take();
            if !state.registry.get().is_null() {
                SpaHook::remove(state.hooks[1].get());
                (state.library.pw_proxy_destroy)(state.registry.get());
            }
            if !state.core.get().is_null() {
                SpaHook::remove(state.hooks[0].get());
                (state.library.pw_core_disconnect)(state.core.get());
            }
            if !state.context.get().is_null() {
                (state.library.pw_context_destroy)(state.context.get());
            }
            (state.library.pw_thread_loop_destroy)(state.thread_loop);
        }
    }
}

impl Drop for BoundProxy {
    fn drop(&mut self) {
        // SAFETY: the proxy is alive, its hook is in its list, and the state outlives it.
        unsafe {
            SpaHook::remove(self.hook.get());
            ((*self.state).library.pw_proxy_destroy)(self.proxy);
        }
    }
}

impl ConnectionState {
    fn change(&self, change: impl FnOnce(&mut PipeWireGraph)) {
        change(&mut self.graph.borrow_mut());
        self.is_unread.set(true);
        if let Some(observer) = &*self.observer.borrow() {
            observer(&self.graph.borrow());
        }
    }

    fn end_round_trip(&self) {
        self.pending.set(None);
        // SAFETY: the loop exists.
        unsafe { (self.library.pw_thread_loop_signal)(self.thread_loop, false) };
    }

    /// Listens to an object's events, and to the values of one of its parameters.
    ///
    /// # Safety
    ///
    /// `events` is the table for objects of that `kind`, which has parameters if one is given.
    unsafe fn bind<Events>(&self, id: u32, kind: *const c_char, events: &'static Events, param: Option<u32>) {
        // SAFETY: the registry is alive. The hook stays where it is until it has been removed.
        unsafe {
            let (registry_methods, object) = methods::<PwRegistryMethods>(self.registry.get());
            let proxy = (registry_methods.bind)(object, id, kind, INTERFACE_VERSION, 0);
            if proxy.is_null() {
                return;
            }
            let bound = Rc::new(BoundProxy { id, proxy, hook: UnsafeCell::default(), state: self });
            (self.library.pw_proxy_add_object_listener)(proxy, bound.hook.get(), as_data(events), as_data(&*bound));
            if let Some(mut param) = param {
                let (param_methods, object) = methods::<PwParamMethods>(proxy);
                (param_methods.subscribe_params)(object, &mut param, 1);
            }
            self.proxies.borrow_mut().insert(id, bound);
        }
        self.is_unread.set(true);
    }
}

static CORE_EVENTS: PwCoreEvents =
    PwCoreEvents { version: 0, info: None, done: on_done, ping: None, error: on_error, ids_and_memory: [None; 4] };
static REGISTRY_EVENTS: PwRegistryEvents =
    PwRegistryEvents { version: 0, global: on_global, global_remove: on_removal };
static METADATA_EVENTS: PwMetadataEvents = PwMetadataEvents { version: 0, property: on_metadata };
static NODE_EVENTS: PwObjectEvents<PwNodeInfo> = PwObjectEvents { version: 0, info: on_node_info, param: on_param };
static CARD_EVENTS: PwObjectEvents<PwDeviceInfo> = PwObjectEvents { version: 0, info: on_card_info, param: on_param };

unsafe extern "C" fn on_done(data: PwPointer, id: u32, sequence: c_int) {
    // SAFETY: `open` gave this pointer.
    let state = unsafe { &*data.cast::<ConnectionState>() };
    if id == CORE_ID && state.pending.get() == Some(sequence) {
        state.end_round_trip();
    }
}

unsafe extern "C" fn on_error(data: PwPointer, id: u32, _sequence: c_int, code: c_int, message: *const c_char) {
    // SAFETY: `open` gave this pointer, and the message lasts for the call.
    let (state, message) = unsafe { (&*data.cast::<ConnectionState>(), text_at(message)) };
    log::debug!("PipeWire: object {id}: {}", message.unwrap_or_default());
    // Other errors are of a request to an object that had just gone.
    if id == CORE_ID && code != -libc::ENOENT && code != -libc::EINVAL {
        state.change(|graph| graph.failure = Some("the server has gone".into()));
        state.end_round_trip();
    }
}

fn number<T: std::str::FromStr>(props: &SpaDict, key: &str) -> Option<T> {
    props.get(key)?.parse().ok()
}

fn form_factor(props: &SpaDict) -> String {
    props.get("device.form-factor").or(props.get("device.form_factor")).unwrap_or_default().into()
}

fn describe_node(node: &mut GraphNode, props: &SpaDict) {
    node.description = props.get("node.description").or(props.get("node.nick")).map(Into::into);
    node.form_factor = form_factor(props);
    node.card = number(props, "device.id");
    node.card_device = number(props, "card.profile.device");
}

unsafe extern "C" fn on_global(data: PwPointer, id: u32, _: u32, kind: *const c_char, _: u32, props: Option<&SpaDict>) {
    // SAFETY: `open` gave this pointer, and the string lasts for the call.
    let (state, kind_name) = unsafe { (&*data.cast::<ConnectionState>(), text_at(kind)) };
    let Some(props) = props else { return };
    let wants_devices = state.detail == GraphDetail::Devices;
    match kind_name.and_then(|name| name.strip_prefix("PipeWire:Interface:")) {
        Some("Node") => {
            let Some(mut node) = props.get("media.class").and_then(GraphNode::of_class) else { return };
            node.name = props.get("node.name").unwrap_or_default().into();
            node.serial = number(props, "object.serial").unwrap_or(id.into());
            describe_node(&mut node, props);
            state.change(|graph| _ = graph.nodes.insert(id, node));
            if wants_devices {
                // SAFETY: it is a node.
                unsafe { state.bind(id, kind, &NODE_EVENTS, Some(pod::PARAM_ENUM_FORMAT)) };
            }
        }
        Some("Device") if wants_devices && props.get("media.class") == Some("Audio/Device") => {
            state.change(|graph| _ = graph.cards.insert(id, GraphCard::default()));
            // SAFETY: it is a device.
            unsafe { state.bind(id, kind, &CARD_EVENTS, Some(pod::PARAM_ROUTE)) };
        }
        Some("Metadata") if wants_devices && matches!(props.get("metadata.name"), Some("default" | "settings")) => {
            // SAFETY: it is metadata.
            unsafe { state.bind(id, kind, &METADATA_EVENTS, None) };
        }
        Some("Link") if !wants_devices => {
            if let (Some(from), Some(to)) = (number(props, "link.output.node"), number(props, "link.input.node")) {
                state.change(|graph| _ = graph.links.insert(id, [from, to]));
            }
        }
        _ => {}
    }
}

unsafe extern "C" fn on_removal(data: PwPointer, id: u32) {
    // SAFETY: `open` gave this pointer.
    let state = unsafe { &*data.cast::<ConnectionState>() };
    state.proxies.borrow_mut().remove(&id);
    let mut graph = state.graph.borrow_mut();
    let was_known = graph.nodes.remove(&id).is_some() | graph.cards.remove(&id).is_some();
    let was_link = graph.links.remove(&id).is_some();
    drop(graph);
    if was_known || was_link {
        state.change(|_| {});
    }
}

/// The id of the object that an event is of, and the connection's state.
///
/// # Safety
///
/// `data` is what `bind` gave to the listener that is being called.
unsafe fn bound<'a>(data: PwPointer) -> (u32, &'a ConnectionState) {
    // SAFETY: as the caller has promised.
    unsafe {
        let bound = &*data.cast::<BoundProxy>();
        (bound.id, &*bound.state)
    }
}

unsafe extern "C" fn on_node_info(data: PwPointer, info: &PwNodeInfo) {
    // SAFETY: `bind` gave this pointer, and the properties last for the call.
    let ((id, state), props) = unsafe { (bound(data), info.props.as_ref()) };
    if let Some(props) = props.filter(|_| info.change_mask & NODE_PROPS_CHANGED != 0) {
        state.change(|graph| _ = graph.nodes.entry(id).and_modify(|node| describe_node(node, props)));
    }
}

unsafe extern "C" fn on_card_info(data: PwPointer, info: &PwDeviceInfo) {
    // SAFETY: `bind` gave this pointer, and the properties last for the call.
    let ((id, state), props) = unsafe { (bound(data), info.props.as_ref()) };
    if let Some(props) = props.filter(|_| info.change_mask & DEVICE_PROPS_CHANGED != 0) {
        state.change(|graph| _ = graph.cards.entry(id).and_modify(|card| card.form_factor = form_factor(props)));
    }
}

unsafe extern "C" fn on_param(
    data: PwPointer,
    _sequence: c_int,
    param: u32,
    index: u32,
    _next: u32,
    value: *const u32,
) {
    if value.is_null() {
        return;
    }
    // SAFETY: `bind` gave this pointer. A POD starts with its body's size, and is padded to whole words.
    let ((id, state), words) =
        unsafe { (bound(data), std::slice::from_raw_parts(value, 2 + value.read().div_ceil(4) as usize)) };
    if param == pod::PARAM_ROUTE
        && let Some((device, name)) = pod::route(words)
    {
        state.change(|graph| _ = graph.cards.entry(id).and_modify(|card| _ = card.routes.insert(device, name)));
    } else if param == pod::PARAM_ENUM_FORMAT
        && let Some(labels) = pod::channel_labels(words)
    {
        // The first format is the one that the device prefers.
        let take = |node: &mut GraphNode| {
            if index == 0 || node.labels.is_empty() {
                node.labels = labels;
            }
        };
        state.change(|graph| _ = graph.nodes.entry(id).and_modify(take));
    }
}

unsafe extern "C" fn on_metadata(
    data: PwPointer,
    subject: u32,
    key: *const c_char,
    _kind: *const c_char,
    value: *const c_char,
) -> c_int {
    // SAFETY: `bind` gave this pointer, and the strings, which may be null, last for the call.
    let ((_, state), key, value) = unsafe { (bound(data), text_at(key), c_string_at(value)) };
    let name = || state.library.json_member(value?, "name");
    let rate = || value?.to_str().ok()?.parse().ok().filter(|&rate| rate > 0);
    match key.filter(|_| subject == CORE_ID) {
        Some("default.audio.sink") => state.change(|graph| graph.defaults[Direction::Output as usize] = name()),
        Some("default.audio.source") => state.change(|graph| graph.defaults[Direction::Input as usize] = name()),
        Some("clock.rate") => state.change(|graph| graph.rate = rate()),
        Some("clock.force-rate") => state.change(|graph| graph.forced_rate = rate()),
        _ => {}
    }
    0
}
