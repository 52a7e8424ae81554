//! A trace, as the page draws it.

use ironmate_harness::inspect::{Block, Row, Trace, Wait};
use serde::Serialize;
use tsify::Tsify;

#[derive(Serialize, Tsify)]
pub struct Timeline {
    /// What its ticks are called.
    unit: &'static str,
    rows: Vec<TimelineRow>,
    banks: Vec<BankRow>,
    legend: Vec<BlockView>,
    summary: Vec<String>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TimelineRow {
    cpu: usize,
    instruction: String,
    /// The name of the file that it was compiled from, unless it is assembly.
    file: Option<String>,
    line: Option<usize>,
    source_text: Option<String>,
    issued: u64,
    finished: u64,
    chain_start: Option<u64>,
    elements: Option<usize>,
    blocks: Vec<BlockView>,
    waits: Vec<WaitView>,
}

#[derive(Serialize, Tsify)]
pub struct BankRow {
    caption: String,
    blocks: Vec<BlockView>,
}

#[derive(Serialize, Tsify)]
pub struct BlockView {
    start: u64,
    end: u64,
    /// In pixels from the middle of its row.
    top: i32,
    height: usize,
    colour: String,
    hint: String,
}

#[derive(Serialize, Tsify)]
pub struct WaitView {
    colour: String,
    reason: String,
    /// The index of the row that it waited for.
    blamed: Option<usize>,
}

impl From<Block> for BlockView {
    fn from(block: Block) -> Self {
        Self {
            start: block.ticks[0],
            end: block.ticks[1],
            top: block.top as i32,
            height: block.height,
            colour: block.paint.to_string(),
            hint: block.hint,
        }
    }
}

impl From<Wait> for WaitView {
    fn from(wait: Wait) -> Self {
        Self {
            colour: wait.phase.paint().to_string(),
            reason: wait.reason,
            blamed: wait.blamed,
        }
    }
}

impl From<&Trace> for Timeline {
    fn from(trace: &Trace) -> Self {
        let row = |(index, row): (usize, &Row)| TimelineRow {
            cpu: row.cpu,
            instruction: row.text.to_string(),
            file: row.rust.as_ref().map(|line| line.file.clone()),
            line: row.line,
            source_text: row.rust.as_ref().map(|line| line.text.clone()),
            issued: row.issued,
            finished: row.finished,
            chain_start: row.chain_start,
            elements: row.elements,
            blocks: trace.blocks(row).map(Into::into).collect(),
            waits: trace.waits(index).into_iter().map(Into::into).collect(),
        };
        let bank = |(caption, blocks): (String, Vec<Block>)| BankRow {
            caption,
            blocks: blocks.into_iter().map(Into::into).collect(),
        };
        Self {
            unit: trace.unit(),
            rows: trace.rows().iter().enumerate().map(row).collect(),
            banks: trace.bank_blocks().map(bank).collect(),
            legend: trace.legend().into_iter().map(Into::into).collect(),
            summary: trace.summary(),
        }
    }
}
