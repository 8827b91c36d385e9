//! `AL_EXT_debug`: messages, their filters and groups, and object labels. A callback runs on the thread of the call
//! that caused its message, once the lock is let go.

use super::names::LABELLED;
use super::state::{CallbackAddresses, LockedContext};
use crate::abi::*;
use ferral_engine::Result;
use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::sync::Arc;

/// The size of the longest message or label, with its terminator.
pub const MAX_LENGTH: usize = 1024;
pub const MAX_LOGGED: usize = 64;
pub const MAX_GROUP_DEPTH: usize = 64;

/// The enums of each part of a message, which are consecutive.
const SOURCES: (ALenum, ALenum) = (AL_DEBUG_SOURCE_API_EXT, AL_DEBUG_SOURCE_OTHER_EXT);
const TYPES: (ALenum, ALenum) = (AL_DEBUG_TYPE_ERROR_EXT, AL_DEBUG_TYPE_OTHER_EXT);
const SEVERITIES: (ALenum, ALenum) = (AL_DEBUG_SEVERITY_HIGH_EXT, AL_DEBUG_SEVERITY_NOTIFICATION_EXT);

pub type DebugCallback = Arc<dyn Fn(&DebugMessage) + Send + Sync>;

/// By the kind of object and its name.
pub type Labels = BTreeMap<(ALenum, ALuint), Vec<u8>>;

#[derive(Clone)]
pub struct DebugMessage {
    pub source: ALenum,
    pub kind: ALenum,
    pub id: ALuint,
    pub severity: ALenum,
    /// With no terminator.
    pub text: Vec<u8>,
}

/// Picks messages. Any part may be `AL_DONT_CARE_EXT`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Selector {
    pub source: ALenum,
    pub kind: ALenum,
    pub severity: ALenum,
}

impl Selector {
    fn check(self, may_be_any: bool) -> Result {
        let parts =
            [("source", self.source, SOURCES), ("type", self.kind, TYPES), ("severity", self.severity, SEVERITIES)];
        for (part, name, (first, last)) in parts {
            if !((first..=last).contains(&name) || may_be_any && name == AL_DONT_CARE_EXT) {
                return refuse!(Unsupported, "there is no debug {part} {name:#06x}");
            }
        }
        Ok(())
    }

    fn picks(self, message: &DebugMessage) -> bool {
        let parts = [(self.source, message.source), (self.kind, message.kind), (self.severity, message.severity)];
        parts.iter().all(|&(wanted, given)| wanted == AL_DONT_CARE_EXT || wanted == given)
    }
}

/// Which messages are let through: the latest rule that picks one decides.
#[derive(Clone, Default)]
struct MessageFilter {
    /// For a selector, and an id or any: when the rule was made, and whether it enables.
    rules: BTreeMap<(Option<ALuint>, Selector), (u64, bool)>,
    made: u64,
}

impl MessageFilter {
    fn passes(&self, message: &DebugMessage) -> bool {
        let applies = |(id, selector): &(Option<ALuint>, Selector)| {
            id.is_none_or(|id| id == message.id) && selector.picks(message)
        };
        let latest = self.rules.iter().filter(|(rule, _)| applies(rule)).map(|(_, verdict)| *verdict).max();
        latest.map_or(message.severity != AL_DEBUG_SEVERITY_LOW_EXT, |(_, enables)| enables)
    }
}

/// The debug state of one context.
pub struct DebugState {
    pub enabled: bool,
    callback: Option<DebugCallback>,
    pub addresses: CallbackAddresses,
    /// The messages that came while there was no callback.
    pub log: VecDeque<DebugMessage>,
    filter: MessageFilter,
    /// The message that opened each group, and the filter to return to.
    groups: Vec<(DebugMessage, MessageFilter)>,
}

impl DebugState {
    pub fn new(enabled: bool) -> Self {
        Self {
            enabled,
            callback: None,
            addresses: [0; 2],
            log: VecDeque::new(),
            filter: MessageFilter::default(),
            groups: Vec::new(),
        }
    }

    /// The size of the oldest logged message with its terminator, or 0.
    pub fn next_length(&self) -> usize {
        self.log.front().map_or(0, |message| message.text.len() + 1)
    }
}

fn check_length(text: &[u8]) -> Result {
    if text.len() >= MAX_LENGTH {
        return refuse!(InvalidValue, "a text of {} bytes is not shorter than {MAX_LENGTH}", text.len());
    }
    Ok(())
}

/// A message of the program's own, unless it is one that a program may not make. The text is copied last.
fn checked_message(selector: Selector, id: ALuint, text: &[u8]) -> Result<DebugMessage> {
    let Selector { source, kind, severity } = selector;
    check_length(text)?;
    if ![AL_DEBUG_SOURCE_APPLICATION_EXT, AL_DEBUG_SOURCE_THIRD_PARTY_EXT].contains(&source) {
        return refuse!(Unsupported, "a program's message cannot have the source {source:#06x}");
    }
    selector.check(false)?;
    Ok(DebugMessage { source, kind, id, severity, text: text.into() })
}

impl LockedContext<'_> {
    fn emit(&mut self, message: DebugMessage) {
        let debug = &mut self.own().debug;
        if debug.enabled && debug.filter.passes(&message) {
            match debug.callback.clone() {
                Some(callback) => self.engine.tasks().run(move || callback(&message)),
                None if debug.log.len() < MAX_LOGGED => debug.log.push_back(message),
                None => {}
            }
        }
    }

    /// Makes a message of the library's own.
    pub(super) fn tell(&mut self, kind: ALenum, id: ALuint, severity: ALenum, text: fmt::Arguments) {
        if self.own().debug.enabled {
            let mut text = text.to_string();
            text.truncate(text.floor_char_boundary(MAX_LENGTH - 1));
            self.emit(DebugMessage { source: AL_DEBUG_SOURCE_API_EXT, kind, id, severity, text: text.into() });
        }
    }

    /// Tells a program that it has used something obsolete, and what to use instead.
    pub fn deprecate(&mut self, advice: &str) {
        self.tell(AL_DEBUG_TYPE_DEPRECATED_BEHAVIOR_EXT, 0, AL_DEBUG_SEVERITY_MEDIUM_EXT, format_args!("{advice}"));
    }

    pub fn set_debug_callback(&mut self, callback: Option<DebugCallback>, addresses: CallbackAddresses) {
        self.own().debug.callback = callback;
        self.own().debug.addresses = addresses;
    }

    pub fn insert_message(&mut self, selector: Selector, id: ALuint, text: &[u8]) -> Result {
        checked_message(selector, id, text).map(|message| self.emit(message))
    }

    /// Lets through or holds back the messages that `selector` picks: all of them, or those with one of `ids`.
    pub fn control_messages(&mut self, selector: Selector, ids: &[ALuint], enable: bool) -> Result {
        selector.check(true)?;
        let is_any = [selector.source, selector.kind, selector.severity].map(|part| part == AL_DONT_CARE_EXT);
        if !ids.is_empty() && is_any != [false, false, true] {
            return refuse!(InvalidState, "ids need a source, a type, and AL_DONT_CARE_EXT for the severity");
        }
        let filter = &mut self.own().debug.filter;
        filter.made += 1;
        for id in ids.iter().copied().map(Some).chain(ids.is_empty().then_some(None)) {
            filter.rules.insert((id, selector), (filter.made, enable));
        }
        Ok(())
    }

    pub fn push_debug_group(&mut self, source: ALenum, id: ALuint, text: &[u8]) -> Result {
        let (kind, severity) = (AL_DEBUG_TYPE_PUSH_GROUP_EXT, AL_DEBUG_SEVERITY_NOTIFICATION_EXT);
        let message = checked_message(Selector { source, kind, severity }, id, text)?;
        let debug = &mut self.own().debug;
        // The default group counts toward the depth.
        if debug.groups.len() + 1 >= MAX_GROUP_DEPTH {
            return refuse!(Overflow, "there are {MAX_GROUP_DEPTH} debug groups already");
        }
        debug.groups.push((message.clone(), debug.filter.clone()));
        self.emit(message);
        Ok(())
    }

    pub fn pop_debug_group(&mut self) -> Result {
        let Some((message, filter)) = self.own().debug.groups.pop() else {
            return refuse!(Underflow, "no debug group has been pushed");
        };
        self.own().debug.filter = filter;
        self.emit(DebugMessage { kind: AL_DEBUG_TYPE_POP_GROUP_EXT, ..message });
        Ok(())
    }

    /// The oldest logged messages: up to `count`, and as many as fit in `room` bytes with their terminators.
    pub fn take_messages(&mut self, count: usize, mut room: usize) -> Vec<DebugMessage> {
        let fits =
            |message: &&DebugMessage| room.checked_sub(message.text.len() + 1).inspect(|left| room = *left).is_some();
        let log = &mut self.own().debug.log;
        let taken = log.iter().take(count).take_while(fits).count();
        log.drain(..taken).collect()
    }

    pub fn label(&mut self, identifier: ALenum, name: ALuint) -> Result<&mut Vec<u8>> {
        let Some(kind) = LABELLED.into_iter().find(|kind| kind.identifier == identifier) else {
            return refuse!(Unsupported, "there is no kind of object {identifier:#06x}");
        };
        if !(kind.exists)(self, name) {
            return refuse!(UnknownObject, "there is no object {name} of the kind {identifier:#06x}");
        }
        let labels = if kind.is_per_context { &mut self.own().labels } else { &mut self.device.labels };
        Ok(labels.entry((identifier, name)).or_default())
    }

    pub fn set_label(&mut self, kind: ALenum, name: ALuint, text: &[u8]) -> Result {
        check_length(text)?;
        self.label(kind, name).map(|label| *label = text.into())
    }
}
