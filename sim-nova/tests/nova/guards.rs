//! The guards of generated code: those that the JIT's SAFETY comment lists, and those that detect
//! self-modifying code and the end of a run.

use sim_nova::{Address, Stop, Tier, Time};

use crate::fast::step_until;
use crate::tiers::assert_mostly;
use crate::{SECOND, state, supernova, word};

const PASSES: u16 = 10_000;
const TABLE: u16 = 0o10000;

/// Runs `work` in a loop on every tier, each of which must end as stepping does. AC2 holds `usual`
/// in every pass but the last but one, when it holds `rare`. The values come from a table, so that
/// no branch leaves generated code before it meets the rare one.
fn agrees(usual: &str, rare: &str, work: &str) {
    let mut fresh = supernova(&format!(
        "TURN:  LDA 2,@21
                LDA 0,OTHER
                {work}
        NEXT:   INC 1,1
                ADD 1,3
                DSZ LEFT
                JMP TURN
                HALT
        COLD:   COM 1,1\nJMP NEXT
        LEFT:   {PASSES}.\nOTHER: NEG 1,1
        CHAIN:  @WHERE\nWHERE: OTHER\n0\nSPARE: 0\n0
                .LOC 0\n123\n.LOC 77777\n456
                .LOC 21\n{TABLE}.-1\n.LOC 50\n{usual}\n{rare}"
    ));
    for pass in 0..PASSES {
        let value = word(&fresh, 0o50 + u16::from(pass == PASSES - 2));
        fresh.write(Address::new(TABLE + pass), value);
    }
    let mut stepped = fresh.clone();
    assert_eq!(step_until(&mut stepped, SECOND), Stop::Halt, "{work}");
    for tier in Tier::ALL {
        let mut machine = fresh.clone();
        machine.set_tier(tier);
        assert_eq!(machine.run(SECOND), Stop::Halt, "{tier:?}: {work}");
        assert_eq!(state(&machine), state(&stepped), "{tier:?}: {work}");
        assert_mostly(tier, machine.tier_counters());
    }
}

#[test]
fn an_indexed_address_wraps_at_15_bits() {
    agrees("SPARE", "@WHERE", "LDA 1,0,2");
    agrees("SPARE", "@WHERE", "STA 0,0,2");
    agrees("SPARE", "77777", "LDA 1,1,2");
    agrees("SPARE+1", "0", "LDA 1,-1,2");
}

#[test]
fn an_auto_indexed_address_wraps_at_15_bits() {
    agrees("SPARE", "77777", "STA 2,20\nLDA 1,@20");
    agrees("SPARE", "0", "STA 2,30\nLDA 1,@30");
}

#[test]
fn a_pointer_with_its_top_bit_set_leads_to_another() {
    agrees("SPARE", "@WHERE", "STA 2,60\nLDA 1,@60");
    agrees("SPARE", "@WHERE", "STA 2,30\nLDA 1,@30");
    agrees("SPARE", "CHAIN", "LDA 1,@0,2");
}

#[test]
fn a_computed_pointer_may_be_the_first_or_last_auto_index_word() {
    agrees("SPARE", "20", "LDA 1,@0,2");
    agrees("SPARE", "37", "LDA 1,@0,2");
}

#[test]
fn a_computed_jump_may_leave_the_compiled_code() {
    agrees("NEXT", "COLD", "JMP 0,2");
    agrees("NEXT", "NEXT+1", "JSR 0,2");
}

#[test]
fn a_division_may_overflow() {
    // The high half of the dividend is 1.
    for divisor in ["0", "1"] {
        agrees("177777", divisor, "SUBZL 0,0\nDIV");
    }
}

#[test]
fn a_store_may_change_compiled_code() {
    agrees("SPARE", "NEXT", "STA 0,0,2");
    agrees("SPARE", "NEXT", "DSZ 0,2");
    agrees("SPARE", "0", "MOV# 2,2,SNR\nSTA 0,NEXT");
    agrees("SPARE", "NEXT", "STA 2,60\nSTA 0,@60");
    agrees("SPARE", "NEXT-1", "STA 2,20\nISZ @20");
}

#[test]
fn the_host_may_change_compiled_code() {
    let mut machine = supernova("TOP: INC 1,1\nINC 2,2\nJMP TOP");
    machine.run(Time::from_millis(50));
    assert_mostly(Tier::Jit, machine.tier_counters());
    machine.write(Address::new(0o401), 0o63077);
    machine.set_pc(Address::new(0o402));
    assert_eq!(machine.run(SECOND), Stop::Halt);
    assert_eq!(machine.tier_counters().flushes, 1);
}

#[test]
fn a_block_does_not_run_past_the_limit() {
    let mut machine = supernova(&format!("TOP: {}JMP TOP", "INC 1,1\n".repeat(20)));
    machine.run(Time::from_millis(50));
    assert_mostly(Tier::Jit, machine.tier_counters());
    for nanos in (20_000..40_000).step_by(100) {
        let (mut stepped, limit) = (machine.clone(), machine.elapsed() + Time::from_nanos(nanos));
        assert_eq!(machine.run(limit), step_until(&mut stepped, limit));
        assert_eq!(state(&machine), state(&stepped));
    }
}
