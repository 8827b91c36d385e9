//! The exported functions: find the context, read pointers, call `api`, set the error. They run on the
//! program's threads, and hold no rule of the API.
//!
//! Every function's safety contract is that of the OpenAL specs: a pointer is null, or points at as much as the
//! call's other arguments say.

#![allow(
    non_snake_case,
    non_camel_case_types,
    clippy::missing_safety_doc,
    clippy::upper_case_acronyms,
    clippy::too_many_arguments
)]

#[macro_use]
mod entry;
#[macro_use]
mod export;
#[macro_use]
mod object;

mod guard;
mod pointer;
mod trace;

pub mod buffer;
pub mod capture;
pub mod context;
pub mod debug;
pub mod device;
pub mod eax;
pub mod efx;
pub mod events;
pub mod files;
pub mod geometry;
pub mod lookup;
pub mod meters;
pub mod playback;
pub mod push;
pub mod retired;
pub mod scheduling;
pub mod source;
pub mod state;
pub mod voices;

/// The entry points of each `entry!` block, for `alGetProcAddress`.
const TABLES: &[&[entry::Entry]] = &[
    buffer::ENTRIES,
    buffer::floats::ENTRIES,
    buffer::integers::ENTRIES,
    buffer::names::ENTRIES,
    capture::ENTRIES,
    context::ENTRIES,
    debug::ENTRIES,
    device::ENTRIES,
    efx::effect::floats::ENTRIES,
    efx::effect::integers::ENTRIES,
    efx::effect::names::ENTRIES,
    efx::filter::floats::ENTRIES,
    efx::filter::integers::ENTRIES,
    efx::filter::names::ENTRIES,
    efx::slot::floats::ENTRIES,
    efx::slot::integers::ENTRIES,
    efx::slot::names::ENTRIES,
    events::ENTRIES,
    files::ENTRIES,
    geometry::ENTRIES,
    geometry::names::ENTRIES,
    lookup::ENTRIES,
    meters::ENTRIES,
    playback::ENTRIES,
    push::ENTRIES,
    retired::ENTRIES,
    scheduling::ENTRIES,
    source::ENTRIES,
    source::doubles::ENTRIES,
    source::floats::ENTRIES,
    source::integers::ENTRIES,
    source::longs::ENTRIES,
    source::names::ENTRIES,
    state::ENTRIES,
    state::floats::ENTRIES,
    state::integers::ENTRIES,
    voices::ENTRIES,
    voices::names::ENTRIES,
];
