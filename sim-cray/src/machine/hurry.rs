//! A turn on the fast path. The CPUs take exactly the turns that plain processors would.

use super::Machine;
use super::cursor::Stage;
use super::interpret::Halt;
use super::processor::Event;
use super::translate::Translator;
use super::turn::Turn;
use crate::Fault;
use crate::fast::{Graph, Outcome};

impl Machine {
    /// As `Processor::run`, but translated code may pass the turn on to other CPUs. The one that
    /// has it last may be left on the graph, showing the scheduler its clock.
    #[inline(always)]
    pub(super) fn hurry(&mut self, turn: &mut Turn, limit: u64) -> Option<Event> {
        loop {
            if self.processors[turn.cpu].cursor.stage == Stage::Off {
                if self.graph.is_full() {
                    self.forget_graph();
                }
                self.processors[turn.cpu].enter(&mut self.graph, turn.until);
            }
            let halt = self.follow(turn, limit);
            let (processor, graph) = (&mut self.processors[turn.cpu], &mut self.graph);
            let outcome = match halt {
                Halt::NotItsTurn => {
                    processor.timing.show_clock(processor.cursor.now);
                    return Some(Event::NotItsTurn);
                }
                Halt::Signalled => {
                    let cursor = &mut processor.cursor;
                    cursor.take(&graph.learn(cursor.node, Outcome::NONE));
                    processor.timing.show_clock(cursor.entered(graph));
                    return Some(Event::Signalled);
                }
                Halt::Fault(kind, instruction) => {
                    processor.settle(graph);
                    let (cpu, p) = (turn.cpu, processor.cpu.p);
                    return Some(Event::Fault(Fault {
                        cpu,
                        p,
                        instruction,
                        kind,
                    }));
                }
                Halt::NewOutcome(outcome) => Some(outcome),
                Halt::NewCode(p, delay) => {
                    let version = graph.version(p, &mut processor.buffers);
                    Some(Outcome::fetch(delay, version))
                }
                Halt::Declined => None,
            };
            if let Some(outcome) = outcome {
                let cursor = &mut processor.cursor;
                self.translator.note_new_edge(cursor.node);
                cursor.take(&graph.learn(cursor.node, outcome));
                if !graph.is_full() {
                    continue;
                }
            }
            processor.settle(graph);
            // A turn never ends between a fetch and its instruction.
            if processor.began >= turn.until {
                return None;
            }
            let event = processor.step(&mut self.shared, turn.horizon);
            if event.is_some() || processor.timing.now() >= turn.until {
                return event;
            }
        }
    }

    /// Goes from node to node for as long as the way is known.
    #[inline(always)]
    fn follow(&mut self, turn: &mut Turn, limit: u64) -> Halt {
        let Self {
            processors,
            shared,
            graph,
            translator,
            ..
        } = self;
        if processors[turn.cpu].cursor.stage == Stage::Off {
            return Halt::Declined;
        }
        loop {
            let acted = translator.run(processors, shared, graph, turn, limit);
            let processor = &mut processors[turn.cpu];
            translator.note_step(&processor.cursor, graph);
            let outcome = match acted.unwrap_or_else(|| processor.interpret(shared, graph, turn)) {
                Ok(outcome) => outcome,
                Err(halt) => return halt,
            };
            match graph.edge(processor.cursor.node, outcome) {
                Some(edge) => processor.cursor.take(edge),
                None => return Halt::NewOutcome(outcome),
            }
        }
    }

    pub(super) fn settle(&mut self) {
        for processor in &mut self.processors {
            processor.settle(&self.graph);
        }
    }

    #[cold]
    fn forget_graph(&mut self) {
        self.settle();
        for processor in &mut self.processors {
            processor.buffers.forget_versions();
        }
        self.graph = Graph::new(&self.model);
        self.translator = Translator::new();
    }
}
