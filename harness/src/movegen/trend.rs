//! Straight lines through clocks against moves.

/// The least-squares line through some points.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trend {
    /// The clocks with no moves.
    pub start_up: f64,
    /// The clocks for each further move.
    pub per_move: f64,
}

impl Trend {
    /// The line through (moves, clocks), unless they all have the same number of moves.
    pub(super) fn through(points: &[(f64, f64)]) -> Option<Self> {
        let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
            points.iter().map(|&(x, y)| term(x, y)).sum()
        };
        let count = points.len() as f64;
        let (mean_x, mean_y) = (sum(&|x, _| x) / count, sum(&|_, y| y) / count);
        let spread = sum(&|x, _| (x - mean_x) * (x - mean_x));
        let per_move = sum(&|x, y| (x - mean_x) * (y - mean_y)) / spread;
        (spread > 0.0).then_some(Self {
            start_up: mean_y - per_move * mean_x,
            per_move,
        })
    }

    /// The clocks for so many moves.
    pub fn at(self, moves: f64) -> f64 {
        self.start_up + self.per_move * moves
    }

    /// The number of moves at which two lines meet, unless they are parallel.
    pub fn meets(self, other: Self) -> Option<f64> {
        let moves = (self.start_up - other.start_up) / (other.per_move - self.per_move);
        moves.is_finite().then_some(moves)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_fit_and_meet() {
        let flat = Trend::through(&[(0.0, 90.0), (10.0, 130.0), (20.0, 110.0)]).unwrap();
        assert_eq!((flat.start_up, flat.per_move), (100.0, 1.0));
        let steep = Trend::through(&[(1.0, 25.0), (3.0, 35.0)]).unwrap();
        assert_eq!(flat.meets(steep), Some(20.0));
        assert_eq!(flat.meets(flat), None);
        assert_eq!(Trend::through(&[(7.0, 1.0), (7.0, 2.0)]), None);
        assert_eq!(Trend::through(&[]), None);
    }
}
