const SIDE: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd)]
enum Suit {
    #[default]
    Clubs,
    Hearts = 5,
    Spades,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Rank(Int);

impl Rank {
    const ACE: Self = Self(14);

    fn raise(&mut self) {
        self.0 += 1;
    }
}

#[derive(Clone, Copy, Default)]
struct Card {
    suit: Suit,
    rank: Rank,
    face_up: bool,
}

impl Card {
    fn worth(self) -> Int {
        use Suit::*;
        let bonus = match self.suit {
            Clubs => 0,
            Hearts | Spades => self.suit as Int,
        };
        self.rank.0 * 10 + bonus + self.face_up as Int
    }

    fn turned(mut self) -> Self {
        self.face_up = !self.face_up;
        self
    }
}

#[derive(Clone, Copy, Default)]
struct Layout {
    grid: Table<Table<Card, SIDE>, { SIDE + 1 }>,
    dealt: Int,
}

impl Layout {
    fn new() -> Self {
        let mut layout = Self::default();
        layout.grid[3][2] = BEST;
        layout
    }

    fn at(&mut self, position: Int) -> &mut Card {
        &mut self.grid[position / SIDE as Int][position % SIDE as Int]
    }
}

const BEST: Card = Card { suit: Suit::Spades, rank: Rank::ACE, face_up: true };
static PAIR: Table<Card, 2> = Table([BEST, Card { rank: Rank(2), ..BEST }]);

mod tools {
    pub(super) use self::inner::swap as exchange;

    mod inner {
        use super::super::Int;

        pub fn swap(a: &mut Int, b: &mut Int) {
            let kept = *a;
            *a = *b;
            *b = kept;
        }
    }
}

#[derive(Clone, Copy)]
struct Point {
    x: Int,
    y: Int,
}

pub fn main() {
    let mut layout = Layout::new();
    for position in 0..7 {
        *layout.at(position) = PAIR[position & 1].turned();
        layout.at(position).rank.raise();
        layout.dealt += 1;
    }
    let before = layout;
    layout.grid[0] = layout.grid[3];
    layout.grid[1] = Table([Card { suit: Suit::Hearts, ..Default::default() }; SIDE]);
    for position in 0..12 {
        show(layout.at(position).worth() - before.grid[position / 3][position % 3].worth());
    }
    show((layout.grid[0][2].rank == Rank::ACE) as Int + (Suit::Clubs < BEST.suit) as Int);

    let mut point = Point { x: 1, y: before.dealt };
    point = Point { x: point.y, y: point.x };
    let mut other = 9;
    tools::exchange(&mut point.x, &mut other);
    show(point.x * 100 + point.y * 10 + other);

    let mut digits: Table<Int, 8> = Table([3, 1, 4, 1, 5, 9, 2, 6]);
    let mut at = 0;
    digits[at] = {
        at += 2;
        at + 40
    };
    let late;
    if digits[0] > 2 {
        late = Table([other, at]);
    } else {
        late = Table([0, 0]);
    }
    show(digits[2] + late[0] * late[1]);
}
