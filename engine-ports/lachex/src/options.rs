//! The options of `SET`: their names, ranges and defaults.

use ironmate_bitboard::console::{Console, Setting};
use ironmate_machine::cray::{HAS_COMPRESS, HAS_GATHER, Int, Table};
use ironmate_protocol::cray::letters::{
    A, B, C, D, E, G, H, I, K, L, M, N, O, P, R, S, T, U, V, W, Y,
};
use ironmate_protocol::cray::{CPUS, HASH, Name};

use crate::generate::{
    DETECTOR_COUNT, DETECTORS, GENERATOR_COUNT, GENERATORS, USUAL_DETECTOR, USUAL_GENERATOR,
};
use crate::search::{Common, MAX_CPUS, Searcher};
use crate::transposition::MAX_INDEX_BITS;

static PRUNE: Name = Table([P, R, U, N, E, 0, 0, 0]);
static NULL: Name = Table([N, U, L, L, 0, 0, 0, 0]);
static MARGIN: Name = Table([M, A, R, G, I, N, 0, 0]);
static CHECKS: Name = Table([C, H, E, C, K, S, 0, 0]);
static STAGES: Name = Table([S, T, A, G, E, S, 0, 0]);
static KILLERS: Name = Table([K, I, L, L, E, R, S, 0]);
static WINDOW: Name = Table([W, I, N, D, O, W, 0, 0]);
static HISTORY: Name = Table([H, I, S, T, O, R, Y, 0]);
static SEE: Name = Table([S, E, E, 0, 0, 0, 0, 0]);
static PAWNS: Name = Table([P, A, W, N, S, 0, 0, 0]);
static BIAS: Name = Table([B, I, A, S, 0, 0, 0, 0]);
static SPLIT: Name = Table([S, P, L, I, T, 0, 0, 0]);
static MOVEGEN: Name = Table([M, O, V, E, G, E, N, 0]);
static ATTACK: Name = Table([A, T, T, A, C, K, 0, 0]);

const MAX_NULL_REDUCTION: Int = 2;
const MAX_MARGIN: Int = 900;
const MAX_CHECK_PLIES: Int = 4;

/// Gives the options their defaults.
pub fn prepare(searcher: &mut Searcher, common: &Common) {
    searcher.options.cpus = 1;
    searcher.options.splits = true;
    searcher.options.prunes = true;
    searcher.options.null_reduction = 1;
    searcher.options.margin = 150;
    searcher.options.check_plies = 1;
    searcher.options.stages = true;
    searcher.options.killers = true;
    searcher.options.history = true;
    searcher.options.window = 35;
    searcher.options.exchanges = true;
    searcher.options.biases = true;
    // A new board has the methods of a machine that lacks nothing.
    if !(HAS_GATHER && HAS_COMPRESS) {
        searcher.board.generator = USUAL_GENERATOR;
        searcher.board.detector = USUAL_DETECTOR;
    }
    size_table(searcher, common, MAX_INDEX_BITS);
}

fn size_table(searcher: &mut Searcher, common: &Common, index_bits: Int) {
    searcher.extent.index_mask = (1 << index_bits) - 1;
    common.table.invalidate(&mut searcher.extent);
}

/// Answers a `SET`.
pub fn set_option(console: &mut Console, searcher: &mut Searcher, common: &Common) {
    let request = &console.request;
    let value = request.value;
    let options = &mut searcher.options;
    let mut setting = Setting::default();
    if setting.takes(request, &CPUS, 1, MAX_CPUS) {
        options.cpus = value;
    } else if setting.takes(request, &HASH, 0, MAX_INDEX_BITS) {
        size_table(searcher, common, value);
    } else if setting.takes(request, &SPLIT, 0, 1) {
        options.splits = value == 1;
    } else if setting.takes(request, &PRUNE, 0, 1) {
        options.prunes = value == 1;
        // What the table holds was found under the other setting.
        common.table.invalidate(&mut searcher.extent);
    } else if setting.takes(request, &NULL, 0, MAX_NULL_REDUCTION) {
        options.null_reduction = value;
        common.table.invalidate(&mut searcher.extent);
    } else if setting.takes(request, &MARGIN, 0, MAX_MARGIN) {
        options.margin = value;
        common.table.invalidate(&mut searcher.extent);
    } else if setting.takes(request, &CHECKS, 0, MAX_CHECK_PLIES) {
        options.check_plies = value;
        common.table.invalidate(&mut searcher.extent);
    } else if setting.takes(request, &SEE, 0, 1) {
        options.exchanges = value == 1;
        common.table.invalidate(&mut searcher.extent);
    } else if setting.takes(request, &STAGES, 0, 1) {
        options.stages = value == 1;
    } else if setting.takes(request, &WINDOW, 0, MAX_MARGIN) {
        options.window = value;
    } else if setting.takes(request, &KILLERS, 0, 1) {
        options.killers = value == 1;
    } else if setting.takes(request, &HISTORY, 0, 1) {
        options.history = value == 1;
    } else if setting.takes(request, &PAWNS, 0, 1) {
        searcher.evaluator.pawns.bypassed = value == 0;
    } else if setting.takes(request, &BIAS, 0, 1) {
        options.biases = value == 1;
    } else if setting.takes(request, &MOVEGEN, 0, GENERATOR_COUNT - 1) {
        searcher.board.generator = GENERATORS[value];
    } else if setting.takes(request, &ATTACK, 0, DETECTOR_COUNT - 1) {
        searcher.board.detector = DETECTORS[value];
    }
    console.reply_setting(&mut setting);
}
