//! What each weight means: the scores that it goes into, and our first guess at it.

use std::sync::LazyLock;

use ironmate_bitboard::chess::{
    BISHOP, BLACK, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE, file_of, place, rank_of,
};
use ironmate_machine::cray::{Int, Table};

use crate::evaluate::layout::{self, COUNTS, MOST_MOBILITY, SCORE_COUNT, Scores};

/// A worth in centipawns: in the opening, and in the ending.
pub type Pair = [i32; 2];

/// Something that the evaluation counts.
pub struct Feature {
    pub name: String,
    pub guess: Pair,
    /// The scores that hold its weight, and how many times each does.
    uses: Vec<(Int, Int)>,
}

/// In the order of the weights.
pub static FEATURES: LazyLock<Vec<Feature>> = LazyLock::new(|| {
    let mut features = Vec::new();
    for piece in &PIECES {
        features.extend(piece.features());
    }
    features.extend(pawn_features());
    features.extend(other_features());
    features
});

/// The table that these weights make, each already packed as a score.
pub fn scores(weights: impl IntoIterator<Item = i64>) -> Scores {
    let mut scores = Table([0; SCORE_COUNT]);
    for (feature, weight) in FEATURES.iter().zip(weights) {
        for &(score, times) in &feature.uses {
            scores[score] += weight * i64::from(times);
        }
    }
    scores
}

/// A feature of the `length` scores from `start`, each of which holds it so many `times`.
fn curve(name: &str, guess: Pair, start: Int, length: Int, times: impl Fn(Int) -> Int) -> Feature {
    Feature {
        name: name.into(),
        guess,
        uses: (0..length).map(|n| (start + n, times(n))).collect(),
    }
}

/// A feature that is worth the same each time that it is counted.
fn each(name: &str, guess: Pair, start: Int) -> Feature {
    curve(name, guess, start, COUNTS, |count| count)
}

/// A kind of piece, and the initial guesses for its weights.
struct PieceGuess {
    name: &'static str,
    kind: Int,
    material: Pair,
    /// For each step from the edge towards the centre.
    centre: Pair,
    /// For each move, above or below the usual number.
    mobility: Pair,
    usual_moves: Int,
}

#[rustfmt::skip]
const PIECES: [PieceGuess; 6] = [
    PieceGuess { name: "pawn", kind: PAWN, material: [80, 110], centre: [4, 0], mobility: [0, 0], usual_moves: 0 },
    PieceGuess { name: "knight", kind: KNIGHT, material: [300, 290], centre: [8, 6], mobility: [4, 4], usual_moves: 4 },
    PieceGuess { name: "bishop", kind: BISHOP, material: [320, 310], centre: [3, 3], mobility: [4, 4], usual_moves: 6 },
    PieceGuess { name: "rook", kind: ROOK, material: [470, 540], centre: [2, 0], mobility: [2, 4], usual_moves: 6 },
    PieceGuess { name: "queen", kind: QUEEN, material: [950, 990], centre: [1, 4], mobility: [1, 2], usual_moves: 12 },
    PieceGuess { name: "king", kind: KING, material: [0, 0], centre: [-15, 12], mobility: [0, 0], usual_moves: 0 },
];

impl PieceGuess {
    fn features(&self) -> Vec<Feature> {
        let mut features = Vec::new();
        if self.kind != KING {
            let mut material = self.standing("material", self.material, |_, _| true);
            material.uses.push((layout::MATERIAL + self.kind, 1));
            features.push(material);
        }
        // The edge files and the first rank that it can stand on are what the others differ from.
        let inwards = |steps: Int| self.centre.map(|worth| worth * steps);
        for (file, name) in (1..).zip(["files-bg", "files-cf", "files-de"]) {
            features.push(self.standing(name, inwards(file), |on, _| on.min(7 - on) == file));
        }
        for rank in if self.kind == PAWN { 2..7 } else { 1..8 } {
            let mut guess = inwards(rank.min(7 - rank));
            if self.kind == KING {
                guess[0] = self.centre[0] * rank.min(4);
            }
            let name = format!("rank-{}", rank + 1);
            features.push(self.standing(&name, guess, |_, on| on == rank));
        }
        let central = |file, rank| matches!((file, rank), (3..=4, 3..=4));
        features.push(self.standing("centre", inwards(1), central));
        if self.kind >= KNIGHT {
            let start = layout::MOBILITY + self.kind * MOST_MOBILITY;
            let by_moves = |name, guess, times: &dyn Fn(Int) -> Int| {
                let name = format!("{}.{name}", self.name);
                curve(&name, guess, start, MOST_MOBILITY, times)
            };
            let usual = self.usual_moves;
            features.push(by_moves("moves", self.mobility, &|moves| moves - usual));
            features.push(by_moves("cramp", [-3, -3], &|moves| (3 - moves).max(0)));
        }
        features
    }

    /// The feature of standing on certain squares, by file and by rank from its own side.
    fn standing(&self, name: &str, guess: Pair, counts: impl Fn(Int, Int) -> bool) -> Feature {
        let squares = (0..64).filter(|&square| counts(file_of(square), rank_of(square)));
        let places = squares.flat_map(|square| {
            [(WHITE, square), (BLACK, square ^ 56)].map(|(side, on)| place(self.kind + side, on))
        });
        Feature {
            name: format!("{}.{name}", self.name),
            guess,
            uses: places
                .map(|place| (layout::PIECE_SQUARE + place, 1))
                .collect(),
        }
    }
}

fn pawn_features() -> Vec<Feature> {
    use layout::*;
    let urgency = |rank: Int| (rank - 2).max(0);
    let by_distance = |entry| urgency(entry / 8) * (entry % 8 - 3);
    let mut features = vec![
        each("pawns.doubled", [-10, -20], DOUBLED),
        each("pawns.isolated", [-10, -12], ISOLATED),
        each("pawns.backward", [-8, -8], BACKWARD),
        each("pawns.supported", [6, 6], SUPPORTED),
        curve("pawns.abreast", [2, 2], ABREAST, 8, |rank| rank),
        curve("passed.free", [2, 8], FREE_TO_RUN, 8, urgency),
        curve("passed.unstoppable", [0, 300], UNSTOPPABLE, 8, |_| 1),
        curve("passed.own-king", [0, -3], ESCORT, 64, by_distance),
        curve("passed.enemy-king", [0, 6], PURSUIT, 64, by_distance),
    ];
    for rank in 1..7 {
        let name = format!("passed.rank-{}", rank + 1);
        let guess = [2 * rank * rank, 3 * rank * rank];
        features.push(curve(&name, guess, PASSED + rank, 1, |_| 1));
    }
    features
}

fn other_features() -> Vec<Feature> {
    use layout::*;
    let squared = |count| count * count / 4;
    let pair = |count| Int::from(count >= 2);
    vec![
        each("shelter.near-pawns", [14, 0], NEAR_SHIELD),
        each("shelter.far-pawns", [7, 0], FAR_SHIELD),
        each("shelter.bare-files", [-12, 0], BARE_FILES),
        each("shelter.enemy-pawns", [-6, 0], STORM),
        each("attack.queenless", [2, 0], PRESSURE),
        each("attack.with-queen", [3, 0], QUEEN_PRESSURE),
        curve("attack.squared", [3, 0], QUEEN_PRESSURE, COUNTS, squared),
        curve("officers.bishop-pair", [30, 45], BISHOPS, COUNTS, pair),
        each("officers.hemmed-bishop", [-1, -3], HEMMED_BISHOP),
        each("officers.outpost", [18, 10], OUTPOSTS),
        each("officers.open-file", [24, 8], OPEN_ROOKS),
        each("officers.half-open-file", [10, 6], HALF_OPEN_ROOKS),
        each("threats.by-pawn", [35, 25], PAWN_THREATS),
        each("threats.by-officer", [25, 20], PIECE_THREATS),
        curve("tempo", [10, 5], TEMPO, 1, |_| 1),
    ]
}
