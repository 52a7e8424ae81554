//! The order of a function's blocks.

use crate::ir::{BlockId, Function, IdVec};

/// A control-flow edge, and what is saved if it falls through.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: BlockId,
    pub to: BlockId,
    pub weight: f64,
}

/// Orders the blocks that `edges` reach, entry first, so that the heaviest edges fall through.
///
/// This is Pettis and Hansen's method: join blocks into chains along edges, heaviest first, then
/// keep placing the chain that those already placed most often go to. Ties go to the earlier edge.
pub fn order_blocks(block_count: usize, edges: &[Edge]) -> Vec<BlockId> {
    let mut chain_of: IdVec<BlockId, usize> = (0..block_count).collect();
    let mut chains: Vec<Vec<BlockId>> = chain_of.ids().map(|block| vec![block]).collect();
    let mut heaviest_first = edges.to_vec();
    heaviest_first.sort_by(|one, other| other.weight.total_cmp(&one.weight));
    for Edge { from, to, .. } in heaviest_first {
        let (front, back) = (chain_of[from], chain_of[to]);
        let ends_meet = chains[front].last() == Some(&from) && chains[back][0] == to;
        if front != back && ends_meet && to != Function::ENTRY {
            for block in std::mem::take(&mut chains[back]) {
                chain_of[block] = front;
                chains[front].push(block);
            }
        }
    }

    let mut leaving = vec![Vec::new(); block_count];
    for edge in edges {
        leaving[chain_of[edge.from]].push(edge);
    }
    let mut order = Vec::new();
    let mut attraction = vec![0.0; block_count];
    let mut reached = vec![false; block_count];
    let mut waiting = vec![chain_of[Function::ENTRY]];
    reached[waiting[0]] = true;
    while let Some(place) = (0..waiting.len()).rev().max_by(|&one, &other| {
        f64::total_cmp(&attraction[waiting[one]], &attraction[waiting[other]])
    }) {
        let chain = waiting.remove(place);
        order.append(&mut chains[chain]);
        for edge in &leaving[chain] {
            let target = chain_of[edge.to];
            attraction[target] += edge.weight;
            if !std::mem::replace(&mut reached[target], true) {
                waiting.push(target);
            }
        }
    }
    order
}

/// How many times [`improve_order`] goes through the blocks.
const MOST_SWEEPS: usize = 4;

/// Lowers the `cost` of an order by moving runs of blocks next to blocks that `edges` join them to,
/// or to the end. The first block stays first.
pub fn improve_order<I: Copy + Eq>(
    order: &mut Vec<I>,
    edges: &[(I, I)],
    cost: impl Fn(&[I]) -> f64,
) {
    let mut least = cost(order);
    for _ in 0..MOST_SWEEPS {
        let before = least;
        for start in 1..order.len() {
            let joined = order[start..]
                .windows(2)
                .take_while(|pair| edges.contains(&(pair[0], pair[1])));
            let longest = 1 + joined.count();
            let mut best = None;
            for length in (1..=longest).filter(|&length| length <= 3 || length == longest) {
                let mut rest = order.clone();
                let run: Vec<I> = rest.drain(start..start + length).collect();
                for place in places_for(&run, &rest, edges)
                    .into_iter()
                    .filter(|&at| at != start)
                {
                    let moved = [&rest[..place], &run, &rest[place..]].concat();
                    let cost = cost(&moved);
                    if cost < least * (1.0 - 1e-6) {
                        (least, best) = (cost, Some(moved));
                    }
                }
            }
            *order = best.unwrap_or(std::mem::take(order));
        }
        if least == before {
            break;
        }
    }
}

/// The places in `rest` that are worth trying for `run`.
fn places_for<I: Copy + Eq>(run: &[I], rest: &[I], edges: &[(I, I)]) -> Vec<usize> {
    let position = |block: I| rest.iter().position(|&other| other == block);
    let mut places = vec![rest.len()];
    for &(from, to) in edges {
        if to == run[0] {
            places.extend(
                position(from)
                    .into_iter()
                    .flat_map(|at| [at, at + 1, at + 2]),
            );
        }
        if Some(&from) == run.last() {
            places.extend(position(to).into_iter().flat_map(|at| [at, at + 1]));
        }
    }
    places.retain(|place| (1..=rest.len()).contains(place));
    places.sort_unstable();
    places.dedup();
    places
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Id;

    #[test]
    fn the_likely_arm_falls_through_and_unreached_blocks_are_dropped() {
        let edges =
            [(0, 1, 1.0), (0, 2, 9.0), (1, 3, 1.0), (2, 3, 9.0)].map(|(from, to, weight)| {
                let (from, to) = (BlockId::from_index(from), BlockId::from_index(to));
                Edge { from, to, weight }
            });
        let order: Vec<_> = order_blocks(5, &edges).into_iter().map(Id::index).collect();
        assert_eq!(order, [0, 2, 3, 1]);
    }
}
