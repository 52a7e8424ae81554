//! What both back ends need.

mod comment;
mod interference;
mod label;
mod layout;

pub use comment::{LineComments, printable};
pub use interference::Interference;
pub use label::Labels;
pub use layout::{Edge, order_blocks};
