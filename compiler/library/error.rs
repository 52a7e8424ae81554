//! `Error`, which can be implemented and named in bounds.

use crate::fmt::{Debug, Display};

pub trait Error: Debug + Display {}
