//! What a connection has heard of the server's objects, each by its global id.

use std::collections::BTreeMap;

use crate::audio::devices::{DeviceList, Direction, Endpoint, names_headphones};
use ferral_dsp::pcm::Speaker;

/// What makes the id of a sink that of an input which records it, as with PulseAudio.
pub const MONITOR: &str = ".monitor";
const USUAL_RATE: u32 = 48_000;

/// A sink, a source, or both.
#[derive(Default)]
pub struct GraphNode {
    pub plays: bool,
    pub records: bool,
    pub serial: u64,
    pub name: String,
    pub description: Option<String>,
    pub form_factor: String,
    /// Its card, and which of that card's devices it is.
    pub card: Option<u32>,
    pub card_device: Option<u32>,
    pub labels: Vec<Option<Speaker>>,
}

#[derive(Default)]
pub struct GraphCard {
    pub form_factor: String,
    /// The name of the active route of each of its devices, such as `analog-output-headphones`.
    pub routes: BTreeMap<u32, String>,
}

#[derive(Default)]
pub struct PipeWireGraph {
    pub nodes: BTreeMap<u32, GraphNode>,
    pub cards: BTreeMap<u32, GraphCard>,
    /// The node that each link leaves, and the one that it enters.
    pub links: BTreeMap<u32, [u32; 2]>,
    /// The names of the default sink and source.
    pub defaults: [Option<String>; 2],
    pub rate: Option<u32>,
    pub forced_rate: Option<u32>,
    /// Why the connection has ended, if it has.
    pub failure: Option<String>,
}

impl GraphNode {
    /// `None` for a node that is no device.
    pub fn of_class(class: &str) -> Option<Self> {
        let (plays, records) = match class {
            "Audio/Sink" => (true, false),
            "Audio/Source" | "Audio/Source/Virtual" => (false, true),
            "Audio/Duplex" => (true, true),
            _ => return None,
        };
        Some(Self { plays, records, ..Self::default() })
    }

    fn is_monitor(&self, direction: Direction) -> bool {
        direction == Direction::Input && !self.records
    }

    pub fn id(&self, direction: Direction) -> String {
        format!("{}{}", self.name, if self.is_monitor(direction) { MONITOR } else { "" })
    }
}

impl PipeWireGraph {
    pub fn devices(&self) -> DeviceList {
        let mut devices = DeviceList::default();
        for direction in Direction::BOTH {
            let mut nodes: Vec<_> = self.nodes.values().collect();
            nodes.retain(|node| node.plays || direction == Direction::Input);
            nodes.sort_by_key(|node| (node.is_monitor(direction), node.serial));
            let default = nodes.iter().find(|node| Some(&node.name) == self.defaults[direction as usize].as_ref());
            let endpoints = nodes.iter().map(|node| self.endpoint(node, direction)).collect();
            devices.set(direction, endpoints, default.map(|node| node.id(direction)).as_deref());
        }
        devices
    }

    /// All sound passes through the graph at its rate, so that is the one to mix at, whatever the device's is.
    fn endpoint(&self, node: &GraphNode, direction: Direction) -> Endpoint {
        let prefix = if node.is_monitor(direction) { "Monitor of " } else { "" };
        let name = format!("{prefix}{}", node.description.as_ref().unwrap_or(&node.name));
        let card = node.card.and_then(|card| self.cards.get(&card));
        let route = card.and_then(|card| card.routes.get(&node.card_device?));
        let kinds = [Some(&node.form_factor), card.map(|card| &card.form_factor), route];
        let headphones = kinds.into_iter().flatten().any(|kind| names_headphones(kind));
        let rate = self.forced_rate.or(self.rate).unwrap_or(USUAL_RATE);
        Endpoint { serial: node.serial, ..Endpoint::new(node.id(direction), name) }.with_format(
            rate,
            &node.labels,
            headphones,
        )
    }

    /// The nodes that a stream's node plays to, or records from.
    pub fn peers(&self, stream: u32, direction: Direction) -> impl Iterator<Item = u32> {
        self.links.values().filter_map(move |&[from, to]| match direction {
            Direction::Output => (from == stream).then_some(to),
            Direction::Input => (to == stream).then_some(from),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_device_whose_route_leads_to_headphones_is_taken_for_them() {
        let sink = |name: &str, device| GraphNode {
            name: name.into(),
            card: Some(9),
            card_device: Some(device),
            ..GraphNode::of_class("Audio/Sink").unwrap()
        };
        let routes = [(0, "hdmi-output-0".into()), (1, "[Out] Headphones".into())].into();
        let graph = PipeWireGraph {
            nodes: [(1, sink("screen", 0)), (2, sink("jack", 1))].into(),
            cards: [(9, GraphCard { form_factor: "internal".into(), routes })].into(),
            ..PipeWireGraph::default()
        };
        let devices = graph.devices();
        let headphones = devices.of(Direction::Output).iter().map(|endpoint| endpoint.native.unwrap().headphones);
        assert_eq!(headphones.collect::<Vec<_>>(), [false, true]);
    }
}
