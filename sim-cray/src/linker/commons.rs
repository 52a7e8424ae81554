//! Gives the common blocks their addresses: the named ones, the tasks', and blank common last.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Unit;
use crate::assembler::{CONSOLE, Errors, Problem, Site};
use crate::image::MAILBOX_WORDS;
use crate::{AssemblyOptions, Common, Imports, MapKind, MapRow, Symbol, WordAddress};

/// The external name of the distance from one CPU's task common blocks to the next's.
const TASK_STRIDE: &str = "$TASK";

/// The largest declaration of a block.
struct Block<'m> {
    common: Common,
    site: &'m Site,
}

pub(super) struct Commons {
    /// In order of address.
    blocks: Vec<(Common, WordAddress)>,
    task_stride: u64,
    /// The word after the program's last.
    pub end: u32,
}

impl Commons {
    pub fn allocate(
        units: &[Unit],
        code_end: u32,
        options: &AssemblyOptions,
        errors: &mut Errors,
    ) -> Option<Self> {
        let (tasks, shared): (Vec<_>, Vec<_>) =
            (largest(units, errors).into_iter()).partition(|block| block.common.is_task);
        let (blank, named) = (shared.into_iter()).partition(|block| block.common.name.is_empty());
        let mut commons = Self {
            blocks: Vec::new(),
            task_stride: 0,
            end: code_end,
        };
        let cpus = options.model.cpus() as u64;
        let memory = options.model.instruction_set().mode().address_space();
        commons.add(named, 1, memory, errors)?;
        commons.task_stride = commons.add(tasks, cpus, memory, errors)?;
        commons.add(blank, 1, memory, errors)?;
        Some(commons)
    }

    /// Places copies of a group of blocks, and gives the distance from one copy to the next.
    fn add(
        &mut self,
        group: Vec<Block>,
        copies: u64,
        memory: u32,
        errors: &mut Errors,
    ) -> Option<u64> {
        let boundaries = group.iter().map(|block| u64::from(block.common.boundary));
        let boundary = boundaries.max().unwrap_or(1);
        let start = u64::from(self.end).next_multiple_of(boundary);
        let (mut length, mut stride) = (0_u64, 0);
        for Block { common, site } in group {
            let offset = length.next_multiple_of(common.boundary.into());
            length = offset + u64::from(common.words);
            stride = length.next_multiple_of(boundary);
            let end = start + (copies - 1) * stride + length;
            if end > memory.into() {
                errors.add(site, Problem::TooLarge);
                return None;
            }
            (self.blocks).push((common, WordAddress::new((start + offset) as u32)));
            self.end = end as u32;
        }
        Some(stride)
    }

    pub fn imports(&self) -> Imports {
        let stride = Symbol::Value(self.task_stride as i64);
        let address = |(common, address): &(Common, _)| (common.name.clone(), *address);
        Imports {
            symbols: BTreeMap::from([(TASK_STRIDE.to_owned(), stride)]),
            commons: self.blocks.iter().map(address).collect(),
        }
    }

    pub fn map_rows(&self) -> impl Iterator<Item = MapRow> {
        self.blocks.iter().map(|(common, address)| MapRow {
            kind: match common.is_task {
                true => MapKind::TaskCommon,
                false => MapKind::Common,
            },
            name: common.name.clone(),
            place: common.place.clone(),
            address: Symbol::Word(*address),
            words: Some(common.words),
        })
    }
}

/// Each block once, in the order of their first declarations.
fn largest<'m>(units: &[Unit<'m>], errors: &mut Errors) -> Vec<Block<'m>> {
    let (mut blocks, mut indices) = (Vec::<Block>::new(), FxHashMap::default());
    for (mut common, site) in units.iter().flat_map(|unit| unit.object.commons()) {
        if common.name == CONSOLE {
            common.words = common.words.max(MAILBOX_WORDS);
        }
        let index = *indices.entry(common.name.clone()).or_insert(blocks.len());
        let Some(block) = blocks.get_mut(index) else {
            blocks.push(Block { common, site });
            continue;
        };
        let boundary = block.common.boundary.max(common.boundary);
        if common.is_task != block.common.is_task {
            errors.add(site, Problem::MixedCommon(block.common.place.clone()));
        } else if common.words > block.common.words {
            *block = Block { common, site };
        }
        block.common.boundary = boundary;
    }
    blocks
}
