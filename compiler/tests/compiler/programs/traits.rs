// Generics, traits, operators, derives and patterns.

use std::fmt;
use std::ops::{Add, AddAssign, Deref, Index, IndexMut, Mul, Neg};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Point<T> {
    x: T,
    y: T,
}

impl<T: Add<Output = T>> Add for Point<T> {
    type Output = Self;
    fn add(self, Point { x, y }: Self) -> Self {
        Point { x: self.x + x, y: self.y + y }
    }
}

impl<T: AddAssign> AddAssign for Point<T> {
    fn add_assign(&mut self, other: Self) {
        self.x += other.x;
        self.y += other.y;
    }
}

impl Mul<Point<i16>> for i16 {
    type Output = Point<i16>;
    fn mul(self, point: Point<i16>) -> Point<i16> {
        Point { x: self * point.x, y: self * point.y }
    }
}

impl Neg for Point<i16> {
    type Output = Self;
    fn neg(self) -> Self {
        -1 * self
    }
}

impl<T: fmt::Display> fmt::Display for Point<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {:+})", self.x, self.y)
    }
}

#[derive(Clone, Debug)]
struct Stack<T, const N: usize> {
    items: [T; N],
    length: usize,
}

#[derive(Debug, PartialEq)]
enum Fault {
    Full { capacity: usize },
    Parse(std::num::ParseIntError),
}

impl From<std::num::ParseIntError> for Fault {
    fn from(error: std::num::ParseIntError) -> Self {
        Self::Parse(error)
    }
}

impl<T: Copy + Default, const N: usize> Stack<T, N> {
    const EMPTY_LENGTH: usize = N - N;

    fn new() -> Self {
        Self { items: [T::default(); N], length: Self::EMPTY_LENGTH }
    }

    fn push(&mut self, item: T) -> Result<(), Fault> {
        *self.items.get_mut(self.length).ok_or(Fault::Full { capacity: N })? = item;
        self.length += 1;
        Ok(())
    }
}

impl<T, const N: usize> Deref for Stack<T, N> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        &self.items[..self.length]
    }
}

struct Board([u8; 4]);

impl Index<(usize, usize)> for Board {
    type Output = u8;
    fn index(&self, (row, column): (usize, usize)) -> &u8 {
        &self.0[2 * row + column]
    }
}

impl IndexMut<(usize, usize)> for Board {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut u8 {
        &mut self.0[2 * row + column]
    }
}

trait Measure {
    type Unit: fmt::Debug;
    const SCALE: i16 = 1;
    fn size(&self) -> i16;
    fn unit() -> Self::Unit;
    fn scaled(&self) -> i16 {
        Self::SCALE * self.size()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    Dot,
    Line(i16),
    #[default]
    Unknown,
    Box { corner: Point<i16>, is_solid: bool },
}

impl Shape {
    /// Generic code must not find this in place of the trait's.
    fn size(&self) -> i16 {
        -1
    }
}

impl Measure for Shape {
    type Unit = (char, ());
    const SCALE: i16 = 10;
    fn size(&self) -> i16 {
        match *self {
            Self::Line(n @ 1..) | Self::Box { corner: Point { x: n, y: 0 } | Point { y: n, .. }, .. } if n != 4 => n,
            Self::Dot | Self::Unknown => 0,
            _ => 99,
        }
    }
    fn unit() -> Self::Unit {
        ('m', ())
    }
}

fn report<M: Measure>(measured: &M) {
    print!("{} {} {:?}; ", measured.size(), measured.scaled(), M::unit());
}

struct Cursor<'a> {
    rest: &'a str,
    taken: &'a mut u8,
}

fn read_all(cursor: &mut Cursor) -> Result<Stack<i16, 3>, Fault> {
    let mut stack = Stack::new();
    while let Some((word, rest)) = cursor.rest.split_once(' ') {
        stack.push(word.parse()?)?;
        (cursor.rest, *cursor.taken) = (rest, *cursor.taken + 1);
    }
    Ok(stack)
}

pub fn main() {
    let mut point = Point { x: 1, y: -2 } + Point::default();
    point += -(3 * point);
    println!("{point} {point:#?} {}", point < Point { y: 9, ..point });

    let corner = Point { x: 4, y: 0 };
    let mut shapes = [Shape::Box { corner, is_solid: true }, Shape::Line(7), Shape::default(), Shape::Line(-1), Shape::Dot];
    shapes.sort();
    if let [_, Shape::Line(length), ..] = &mut shapes {
        *length -= 1;
    }
    shapes.iter().for_each(report);
    println!("{shapes:?} {} {}", shapes[0].size(), shapes[1] == shapes[2]);

    let mut taken = 0;
    for rest in ["1 2 ", "1 x ", "1 2 3 4 "] {
        match read_all(&mut Cursor { rest, taken: &mut taken }) {
            Ok(stack) => println!("{:?} {}", stack.clone().last(), stack[0]),
            Err(fault) => println!("{fault:?}"),
        }
    }
    let mut board = Board([0; 4]);
    board[(1, 0)] += taken;
    println!("{:?} {}", board.0, board[(1, 0)]);
}
