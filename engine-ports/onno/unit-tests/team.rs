//! The protocol, with the CPUs taking turns at random on one host thread.

use ironmate_bitboard::chess::member;
use ironmate_machine::cray::Int;
use ironmate_protocol::cray::DRAW;
use ironmate_testing::{KIWIPETE, position, read_request, seeded};
use proptest::prelude::*;

use super::post::Message;
use super::{MAX_CPUS, NO_PLY};
use crate::board::Undo;
use crate::moves::Move;
use crate::search::node::{Expected, NO_SCORE, Node, Purpose};
use crate::search::tests::{Cpu, MIDDLE_GAME, Rig, minimax};
use crate::search::{MAX_PLY, Step};

/// The message that a CPU's next step reads, with its sender and first word.
fn next_message(rig: &Rig, number: usize) -> Option<(Message, usize, Int)> {
    let (cpu, post) = (&rig.cpus[number], &rig.common.post);
    let mut endpoint = cpu.searcher.member.endpoint.clone();
    let reads =
        matches!(cpu.step, Step::Enter | Step::Await | Step::Idle) && endpoint.has_mail(post);
    reads.then(|| {
        (
            endpoint.receive(post),
            endpoint.take_int(post) as usize,
            endpoint.take_int(post),
        )
    })
}

/// Shows `observer` the helper, the owner and the ply of each job of a search, as it arrives.
fn at_each_job(mut observer: impl FnMut(&Cpu, &Cpu, Int)) {
    Rig::new(MIDDLE_GAME, MAX_CPUS, 1).watch(6, |rig, number| {
        if let Some((Message::Job, owner, ply)) = next_message(rig, number) {
            observer(&rig.cpus[number], &rig.cpus[owner], ply);
        }
    });
}

/// Shows `observer` a CPU, the ply of a job that it has and the owner's node, whenever it is about
/// to enter a node with all its mail read. Returns how many messages of one kind were read.
fn with_no_mail(counted: Message, mut observer: impl FnMut(&Cpu, Int, &Node)) -> usize {
    let mut messages = 0;
    for seed in 0..3 {
        Rig::new(MIDDLE_GAME, MAX_CPUS, seed).watch(5, |rig, number| {
            let cpu = &rig.cpus[number];
            match next_message(rig, number) {
                Some((message, ..)) => messages += usize::from(message == counted),
                None if cpu.step == Step::Enter => {
                    for ply in
                        (0..cpu.searcher.ply).filter(|&ply| cpu.nodes[ply].purpose == Purpose::Job)
                    {
                        let owner = &rig.cpus[cpu.nodes[ply].split.owner as usize];
                        observer(cpu, ply, &owner.nodes[ply]);
                    }
                }
                None => {}
            }
        });
    }
    messages
}

#[test]
fn young_brothers_wait_for_the_eldest_at_nodes_of_every_type() {
    let mut jobs = [0; 3];
    let mut by_helpers = 0;
    at_each_job(|_, owner, ply| {
        let node = &owner.nodes[ply];
        assert!(node.score > NO_SCORE);
        jobs[node.expected as usize] += 1;
        by_helpers += Int::from(owner.searcher.member.endpoint.cpu != 0);
    });
    assert!(
        jobs.iter().all(|&count| count > 0) && by_helpers > 0,
        "{jobs:?}"
    );
}

#[test]
fn an_idle_cpu_is_given_work_from_the_node_nearest_the_root() {
    let jobs_of = |cpu: &Cpu| cpu.nodes.0.map(|node| node.split.jobs);
    let idle = |rig: &Rig| {
        (1..MAX_CPUS)
            .filter(|&cpu| rig.common.post.is_waiting_at(cpu, NO_PLY))
            .count()
    };
    let mut choices = 0;
    let mut before = None;
    Rig::new(MIDDLE_GAME, MAX_CPUS, 1).watch(6, |rig, number| {
        let now = (number, jobs_of(&rig.cpus[number]), idle(rig));
        let Some((owner, jobs, were_idle)) = before.replace(now) else {
            return;
        };
        if idle(rig) >= were_idle {
            return;
        }
        let owner = &rig.cpus[owner];
        let change = |ply: Int| owner.nodes[ply].split.jobs - jobs[ply as usize];
        let has_spare = |ply: Int| {
            member(owner.searcher.member.open, ply) == 1 && owner.nodes[ply].picker.has_listed()
        };
        // A step that reads a result and gives a job from the same node shows no change.
        if let Some(given) = (0..MAX_PLY).find(|&ply| change(ply) != 0)
            && change(given) > 0
            && (0..MAX_PLY).map(change).sum::<Int>() == (were_idle - idle(rig)) as Int
        {
            assert!(!(0..given).any(has_spare));
            choices += Int::from((given + 1..MAX_PLY).any(has_spare));
        }
    });
    assert!(choices > 10, "{choices}");
}

#[test]
fn a_waiting_owner_helps_its_helpers_and_nobody_else() {
    let mut jobs = 0;
    at_each_job(|helper, owner, ply| {
        if helper.step == Step::Await {
            let waits_at = helper.searcher.ply;
            let way = |cpu: &Cpu| cpu.searcher.trail.path.0[..waits_at as usize].to_vec();
            assert!(ply > waits_at && way(helper) == way(owner));
            jobs += 1;
        }
    });
    assert!(jobs > 10, "{jobs}");
}

#[test]
fn helpers_search_in_the_owners_latest_window() {
    let messages = with_no_mail(Message::Window, |cpu, ply, owners| {
        let job = &cpu.nodes[ply];
        if owners.is_over() {
            return;
        }
        assert_eq!(job.alpha, owners.alpha);
        let child = &cpu.nodes[ply + 1];
        // Quiescence does not record what it was given.
        if job.resume == Step::AfterScout
            && job.depth > 1
            && job.expected == Expected::Pv
            && ply + 1 < cpu.searcher.ply
        {
            assert_eq!(child.given.beta, -owners.alpha);
        }
    });
    assert!(messages > 0);
}

#[test]
fn a_job_has_the_type_and_depth_of_the_owners_node() {
    let jobs = with_no_mail(Message::Job, |cpu, ply, owners| {
        let job = &cpu.nodes[ply];
        assert_eq!((job.expected, job.depth), (owners.expected, owners.depth));
    });
    assert!(jobs > 0);
}

#[test]
fn a_cutoff_cancels_the_helpers() {
    let messages = with_no_mail(Message::Cutoff, |cpu, ply, owners| {
        assert_eq!(cpu.nodes[ply].abandoned, owners.is_over());
    });
    assert!(messages > 0);
}

#[test]
fn cpu_0_ends_with_the_count_of_every_move_made() {
    let mut made = [0; MAX_CPUS as usize];
    let mut may_have_moved = [false; MAX_CPUS as usize];
    let mut rig = Rig::new(KIWIPETE, MAX_CPUS, 2);
    rig.watch(5, |rig, number| {
        let step = rig.cpus[number].step;
        made[number] += i64::from(may_have_moved[number] && step == Step::Enter);
        may_have_moved[number] = matches!(step, Step::NextMove | Step::NextCapture)
            || matches!(next_message(rig, number), Some((Message::Job, ..)));
    });
    assert_eq!(rig.nodes(), made.iter().sum());
    assert!(
        made.iter().all(|&share| 10 * share > rig.nodes()),
        "{made:?}"
    );
}

/// Black can draw only by repeating a position of the game.
#[test]
fn a_helper_knows_the_past_of_the_game() {
    let mut was_given = false;
    for seed in 0..8 {
        let mut rig = Rig::new("1n4k1/8/8/8/8/8/8/QR4K1 w - -", MAX_CPUS, seed).exact();
        rig.play("g1h1 b8c6 h1g1");
        rig.watch(3, |rig, number| {
            let cpu = &rig.cpus[number];
            if number != 0 && cpu.step == Step::Enter {
                assert_eq!(
                    cpu.searcher.trail.keys.0[..=100],
                    rig.cpus[0].searcher.trail.keys.0[..=100]
                );
                was_given = true;
            }
        });
        assert_eq!(rig.root().score, DRAW);
    }
    assert!(was_given);
}

proptest! {
    #![proptest_config(seeded(16))]

    /// A stop comes in the midst of any of the other messages. The next search shows that it has
    /// left nothing behind.
    #[test]
    fn a_stop_brings_every_cpu_to_rest(seed: u64, cpus in 2..=MAX_CPUS, limit in 1..20_000_i64) {
        let mut rig = Rig::new(KIWIPETE, cpus, seed);
        rig.go.nodes.0 = limit;
        let mut rig = rig.search(20);
        prop_assert!((limit..limit + 1_000).contains(&rig.nodes()), "{}", rig.nodes());
        prop_assert!(rig.cpus[1..].iter().all(|cpu| cpu.step == Step::Idle));

        rig.go.nodes.0 = 0;
        let ending = position("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -");
        rig.master().start_game(&read_request(&ending).setup);
        let mut rig = rig.exact().search(3);
        prop_assert_eq!(rig.root().score, minimax(&mut rig, 3));
    }

    /// At depths that minimax cannot reach, one CPU is the reference.
    #[test]
    fn the_order_of_turns_changes_neither_the_value_nor_the_worth_of_the_line(seed: u64) {
        let fen = "8/5pk1/4p1p1/3n3p/7P/2r2NP1/R4PK1/8 w - -";
        let mut alone = Rig::alone(fen).exact().search(5);
        let shared = Rig::new(fen, MAX_CPUS, seed).exact().search(5);
        prop_assert_eq!(shared.root().score, alone.root().score);

        let line: Vec<Move> = shared.line();
        prop_assert!(line.len() >= 5 && line[0] == shared.root().best);
        let board = &mut alone.master().board;
        for step in line {
            prop_assert!(board.could_play(step) && board.is_legal(step));
            board.play(step, &mut Undo::default());
        }
    }
}
