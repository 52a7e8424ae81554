//! Counting move paths, by a loop over the same records as the search.

use ironmate_machine::cray::Int;

use super::order::list_start;
use super::{Nodes, Searcher};

impl Searcher {
    /// The number of sequences of `depth` legal moves, which is at least one.
    #[inline(never)]
    pub fn perft(&mut self, nodes: &mut Nodes, depth: Int) -> i64 {
        let mut paths = 0;
        let mut ply = 0;
        loop {
            let end = self.list_legal(ply);
            if ply == depth - 1 {
                paths += (end - list_start(ply)) as i64;
            } else {
                nodes[ply].picker.begin_listed(ply, end);
            }
            while ply == depth - 1 || !nodes[ply].picker.has_listed() {
                if ply == 0 {
                    return paths;
                }
                ply -= 1;
                self.unplay(ply);
            }
            let legal = nodes[ply].picker.take(&self.moves);
            self.play(ply, legal);
            ply += 1;
        }
    }
}
