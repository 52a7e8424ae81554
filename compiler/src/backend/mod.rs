//! What both back ends need.

mod interference;
mod label;
mod layout;
mod text;

pub use interference::Interference;
pub use label::Labels;
pub use layout::{Edge, improve_order, order_blocks};
pub use text::{AssemblyText, printable, source_line};
