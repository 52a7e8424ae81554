//! The fast path: the same results as the plain processor, from timing worked out only once.
//!
//! Code is cut into stretches: some [`Step`]s, and then one [`Action`]. What a stretch costs
//! depends only on the reservations that it starts with, and on the [`Outcome`] of its action: where
//! it jumped, how long its vector was, or how long the banks kept it waiting. So a node stands for a
//! stretch and its starting reservations, and an [`Edge`] for each outcome seen gives the cost and
//! the next node. The plain timing rules work out each edge the first time it is needed; after that
//! the scoreboard is not touched at all.
//!
//! Banks are still booked and buffers still filled, as they happen. Code is known by the contents
//! of its buffer, so no store can make a node stale. Waits for the shared registers, exits and an
//! instruction that straddles two buffers are left to the plain processor.
//!
//! This module only keeps the graph. `machine` interprets its nodes, and translates the busy ones.

mod action;
mod catalogue;
mod code;
mod formula;
mod graph;
mod node;
mod step;

pub(crate) use action::Action;
pub(crate) use formula::Formula;
pub(crate) use graph::Graph;
pub(crate) use node::{Edge, NodeId, Outcome, Tally};
pub(crate) use step::Step;
