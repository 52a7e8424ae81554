//! Random vector code, on lanes of `u64`, and through them of `i64` and `i32`. Each operator's meaning is plain Rust, lane by lane.

use std::rc::Rc;

use super::Generator;
use crate::random::operators::{assignment, below, binary, comparison, literal};
use crate::random::tree::{Access, Expr, Node, Operator, Place, Variable, block, only_if, read};
use crate::random::types::{Integer, Type, Words};

pub const PREAMBLE: &str = "\
fn blend(mut one: Vector, other: Vector, mask: u64) -> Vector {
    if mask & 1 == 1 {
        one += other;
    }
    one.merge(mask, other)
}
";

/// Long enough for 64 lanes at any start and stride that is used.
const TABLE_LENGTH: usize = 80;

type Test = fn(i64) -> bool;
const TESTS: [(&str, Test); 4] = [
    ("zero", |lane| lane == 0),
    ("nonzero", |lane| lane != 0),
    ("negative", |lane| lane < 0),
    ("non_negative", |lane| lane >= 0),
];

type LaneOp = fn(u64, u64) -> u64;
const LANE_OPS: [(&str, LaneOp); 5] = [
    ("+", u64::wrapping_add),
    ("-", u64::wrapping_sub),
    ("&", |a, b| a & b),
    ("|", |a, b| a | b),
    ("^", |a, b| a ^ b),
];

pub fn table_type() -> Type {
    Type::Table(Rc::new(Integer::U64.into()), TABLE_LENGTH)
}

/// One lane of an operand. A scalar is the same in all of them.
fn lane(operand: &Words, number: usize) -> u64 {
    operand[number % operand.len()] as u64
}

/// An operator whose result has as many lanes as its operand `like`.
fn lanewise(
    text: impl Into<String>,
    like: usize,
    each: impl Fn(&[Words], usize) -> u64 + 'static,
) -> Operator {
    Operator::new(text, move |operands| {
        Some(
            (0..operands[like].len())
                .map(|number| each(operands, number).into())
                .collect(),
        )
    })
}

fn is_in_mask(mask: &Words, number: usize) -> bool {
    mask[0] >> (63 - number) & 1 == 1
}

fn low_bits(vector: &Node) -> Node {
    lanewise("($0 & 63)", 0, |v, n| lane(&v[0], n) & 63).of(&[vector])
}

fn gather() -> Operator {
    lanewise("$0.gather_from(&$1, $2)", 0, |v, n| {
        v[1][(v[2][0] + v[0][n]) as usize] as u64
    })
}

impl Generator {
    /// A few vectors of one length, and statements that use them.
    pub(super) fn vector_block(&mut self) -> Option<Node> {
        self.mutable_place(&table_type())?;
        let outer = self.scope.len();
        let length = match self.chance(50) {
            true => literal(Integer::I32, self.pick(&[1, 2, 8, 33, 64])),
            false => binary(Integer::I32, "+").of(&[&self.index(64), &literal(Integer::I32, 1)]),
        };
        let mut statements = vec![self.bind(Integer::I32.into(), Access::Immutable, length)];
        let length = self.scope[outer].clone();
        for _ in 0..=self.below(3) {
            let value = self.vector(&length, 2);
            statements.push(self.bind(Type::Vector, Access::Mutable, value));
        }
        for _ in 0..2 + self.below(4) {
            let statement = self.vector_statement(&length)?;
            let statement = self.optional(statement);
            statements.push(match self.below(6) {
                0 => only_if(self.expression(&Type::Bool, 1), statement),
                1 => {
                    let counter = self.variable(Integer::I32.into(), Access::Immutable);
                    let (from, to) = (literal(Integer::I32, 0), self.index(4));
                    let body = block(vec![statement]);
                    Rc::new(Expr::For {
                        counter,
                        from,
                        to,
                        inclusive: true,
                        reversed: false,
                        body,
                    })
                }
                _ => statement,
            });
        }
        self.scope.truncate(outer);
        Some(block(statements))
    }

    fn vector_statement(&mut self, length: &Variable) -> Option<Node> {
        let value = self.vector(length, 1);
        let table = self.mutable_place(&table_type())?;
        let word = self.mutable_place(&Integer::U64.into())?;
        let (name, test) = self.pick(&TESTS);
        let passing = move |vector: &Words| {
            Vec::from_iter((0..vector.len()).filter(|&n| test(vector[n] as i64)))
        };
        Some(match self.below(7) {
            0 | 1 => assignment().updating(self.mutable_place(&Type::Vector)?, &[&value]),
            2 => self.store(table, &value),
            3 => {
                let scatter = Operator::new("$1.scatter(&mut $0, $2)", |v| {
                    let mut table = v[0].clone();
                    v[2].iter()
                        .zip(&v[1])
                        .for_each(|(&at, &lane)| table[at as usize] = lane);
                    Some(table)
                });
                scatter.updating(
                    table,
                    &[
                        &value,
                        &low_bits(&read(self.place(&Type::Vector, |_| true)?)),
                    ],
                )
            }
            4 => {
                let mask = Operator::new(format!("$0.{name}_mask()"), move |v| {
                    Some(vec![
                        passing(&v[0]).iter().map(|number| 1 << (63 - number)).sum(),
                    ])
                });
                assignment().updating(word, &[&mask.of(&[&value])])
            }
            5 => {
                let last =
                    Operator::new("$0.get($1 - 1)", |v| Some(vec![v[0][v[1][0] as usize - 1]]));
                assignment().updating(word, &[&last.of(&[&value, &read(length)])])
            }
            _ => {
                let compress = Operator::new(format!("$0.{name}_indices()"), move |v| {
                    Some(
                        passing(&v[0])
                            .into_iter()
                            .map(|number| number as i128)
                            .collect(),
                    )
                });
                self.use_indices(table, compress.of(&[&value]))
            }
        })
    }

    fn use_indices(&mut self, table: Place, compressed: Node) -> Node {
        let indices = self.variable(Type::Vector, Access::Immutable);
        let count = Operator::new("$0.lanes().count()", |v| Some(vec![v[0].len() as i128]));
        let found_any =
            comparison(">").of(&[&count.of(&[&read(&indices)]), &literal(Integer::I32, 0)]);
        let gathered = gather().of(&[&read(&indices), &self.source_table(), &self.start()]);
        let store = self.store(table, &gathered);
        block(vec![
            Rc::new(Expr::Let(indices, compressed)),
            only_if(found_any, store),
        ])
    }

    fn store(&mut self, table: Place, vector: &Node) -> Node {
        let start = self.without(&table.root, Self::start);
        let (text, first, stride) = self.pick(&[
            ("$1.store(&mut $0, $2)", 0, 1),
            ("$1.store_strided(&mut $0, $2 + 63, -1)", 63, -1),
        ]);
        let store = Operator::new(text, move |v| {
            let mut table = v[0].clone();
            for (number, &lane) in (0..).zip(&v[1]) {
                table[(v[2][0] + first + number * stride) as usize] = lane;
            }
            Some(table)
        });
        store.updating(table, &[vector, &start])
    }

    fn start(&mut self) -> Node {
        self.index(TABLE_LENGTH - 64)
    }

    fn source_table(&mut self) -> Node {
        read(
            self.place(&table_type(), |_| true)
                .expect("a vector block has a table"),
        )
    }

    /// Scalars in vector code make no calls.
    fn scalar(&mut self) -> Node {
        self.expression(&Integer::U64.into(), 1)
    }

    fn vector(&mut self, length: &Variable, depth: u32) -> Node {
        if depth == 0 || self.chance(20) {
            return self.fresh_vector(length);
        }
        let inner = self.vector(length, depth - 1);
        let (name, op) = self.pick(&LANE_OPS);
        let combine = move |v: &[Words], n| op(lane(&v[0], n), lane(&v[1], n));
        let count = below(Integer::I32, 64, &self.expression(&Integer::I32.into(), 0));
        match self.below(15) {
            12 => lanewise(
                format!("($0.as_i64() {name} $1.as_i64()).as_u64()"),
                0,
                combine,
            )
            .of(&[&inner, &self.vector(length, 0)]),
            13 => lanewise(
                format!("($0.as_i64() {name} ($1 as i64)).as_u64()"),
                0,
                combine,
            )
            .of(&[&inner, &self.scalar()]),
            14 => {
                // The lanes are of either sign, and far enough from the limits of 24 bits.
                let signed = |v: &Words, n| (lane(v, n) & 0xf_ffff).wrapping_sub(0x8_0000);
                let narrow =
                    move |v: &[Words], n| op(signed(&v[0], n) << 1, signed(&v[1], n)) & 0xff_ffff;
                let [left, right] =
                    ["$0", "$1"].map(|it| format!("(({it} & 0xf_ffff).as_i32() - 0x8_0000)"));
                lanewise(format!("(({left} << 1) {name} {right}).widen()"), 0, narrow)
                    .of(&[&inner, &self.vector(length, 0)])
            }
            0..=2 => lanewise(format!("($0 {name} $1)"), 0, combine)
                .of(&[&inner, &self.vector(length, 0)]),
            3 | 4 if name == "-" => lanewise("($0 - $1)", 1, combine).of(&[&self.scalar(), &inner]),
            3..=5 => lanewise(format!("($0 {name} $1)"), 0, combine).of(&[&inner, &self.scalar()]),
            6 => lanewise("($0 << $1)", 0, |v, n| lane(&v[0], n) << v[1][0]).of(&[&inner, &count]),
            7 => lanewise("($0 >> $1)", 0, |v, n| lane(&v[0], n) >> v[1][0]).of(&[&inner, &count]),
            8 if self.chance(50) => lanewise("(!$0)", 0, |v, n| !lane(&v[0], n)).of(&[&inner]),
            8 => lanewise("$0.count_ones()", 0, |v, n| v[0][n].count_ones().into()).of(&[&inner]),
            9 => gather().of(&[&low_bits(&inner), &self.source_table(), &self.start()]),
            10 => {
                let merge = |v: &[Words], n| lane(&v[if is_in_mask(&v[1], n) { 0 } else { 2 }], n);
                lanewise("$0.merge($1, $2)", 0, merge).of(&[
                    &inner,
                    &self.scalar(),
                    &self.vector(length, 0),
                ])
            }
            _ => {
                let blend = |v: &[Words], n| match (is_in_mask(&v[2], n), v[2][0] & 1) {
                    (true, 1) => lane(&v[0], n).wrapping_add(lane(&v[1], n)),
                    (true, _) => lane(&v[0], n),
                    (false, _) => lane(&v[1], n),
                };
                lanewise("blend($0, $1, $2)", 0, blend).of(&[
                    &inner,
                    &self.vector(length, 0),
                    &self.scalar(),
                ])
            }
        }
    }

    fn fresh_vector(&mut self, length: &Variable) -> Node {
        if let Some(variable) = self
            .chance(65)
            .then(|| self.place(&Type::Vector, |_| true))
            .flatten()
        {
            return read(variable);
        }
        if self.chance(20) {
            let splat = Operator::new("Lanes::new($0).splat($1)", |v| {
                Some(v[1].repeat(v[0][0] as usize))
            });
            return splat.of(&[&read(length), &self.scalar()]);
        }
        let (text, first, stride) = self.pick(&[
            ("Lanes::new($0).load(&$1, $2)", 0, 1),
            ("Lanes::new($0).load(&$1, $2)", 0, 1),
            ("Lanes::new($0).load_strided(&$1, $2 + 63, -1)", 63, -1),
        ]);
        let load = Operator::new(text, move |v| {
            Some(
                (0..v[0][0])
                    .map(|number| v[1][(v[2][0] + first + number * stride) as usize])
                    .collect(),
            )
        });
        load.of(&[&read(length), &self.source_table(), &self.start()])
    }
}
