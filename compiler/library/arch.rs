//! `core::arch`.

/// Only a name to import: the macro is read with the items of its module.
pub fn global_asm() {}
