//! Double precision against exact arithmetic, on seeded random operands.

use std::ops::RangeInclusive;

use ironmate::program::Loader;
use itertools::Itertools;
use oorandom::Rand64;

use super::exact::{Exact, whole};
use super::{cards, printed};

/// The sizes of operands, as powers of two.
type Sizes = RangeInclusive<i64>;
type Oracle = fn(Exact, Exact) -> Exact;

/// A positive double. Many have long runs of ones or zeros, which make ties and long carries.
fn positive(random: &mut Rand64, sizes: &Sizes) -> Exact {
    let bits = u128::from(random.rand_u64()) << 32 ^ u128::from(random.rand_u64());
    let run = random.rand_range(1..96);
    let fraction = match random.rand_range(0..6) {
        0 => bits >> run << run,
        1 => bits >> run,
        2 => (1 << 96) - 1 - (bits >> run),
        _ => bits,
    };
    let above_least = random.rand_range(0..sizes.clone().count() as u64);
    Exact::new(fraction | 1 << 95, sizes.start() + above_least as i64 - 96)
}

fn signed(random: &mut Rand64, sizes: &Sizes) -> Exact {
    positive(random, sizes) * whole(1 - 2 * random.rand_range(0..2) as i64)
}

/// The words that the guest gets for a formula in `X` and `Y`, for each pair.
fn results(formula: &str, pairs: &[[Exact; 2]]) -> Vec<[u64; 2]> {
    let data = (1..).zip(pairs).map(|(index, pair)| {
        let [[a, b], [c, d]] = pair.each_ref().map(Exact::to_words);
        format!(
            "DATA K(1,{index}), K(2,{index}) /Z'{a:X}', Z'{b:X}'/
            DATA K(3,{index}), K(4,{index}) /Z'{c:X}', Z'{d:X}'/\n"
        )
    });
    let (data, count) = (String::from_iter(data), pairs.len());
    let source = cards(&format!(
        "DOUBLE PRECISION D(2,{count}), X, Y, F
        INTEGER K(4,{count})
        EQUIVALENCE (D, K)
        {data} F(X, Y) = {formula}
        DO 10 I = 1, {count}
        D(1,I) = F(D(1,I), D(2,I))
        10 PRINT '(2Z17)', K(1,I), K(2,I)
        END"
    ));
    let output = printed(&source, &Loader::default(), 1);
    let words = output
        .split_whitespace()
        .map(|it| u64::from_str_radix(it, 16).unwrap());
    let results = Vec::from_iter(words.tuples().map(|(first, second)| [first, second]));
    assert_eq!(results.len(), count);
    results
}

#[test]
fn arithmetic_is_correctly_rounded() {
    let formulas: [(&str, Oracle); 12] = [
        ("X + Y", |x, y| x + y),
        ("X - Y", |x, y| x - y),
        ("X*Y", |x, y| x * y),
        ("X/Y", |x, y| x / y),
        ("DMOD(X, Y)", |x, y| x % y),
        ("DMAX1(X, Y)", Ord::max),
        ("DMIN1(X, Y)", Ord::min),
        ("DDIM(X, Y)", |x, y| (x - y).max(whole(0))),
        ("DSIGN(X, Y)", |x, y| x.abs() * (y.clone() / y.abs())),
        ("DINT(X)", |x, _| x.trunc()),
        ("DNINT(X)", |x, _| {
            (x.clone() + x.clone() / x.abs() / whole(2)).trunc()
        }),
        ("IDINT(X)", |x, _| {
            x.trunc().clamp(whole(i64::MIN), whole(i64::MAX))
        }),
    ];
    let random = &mut Rand64::new(1);
    for (formula, oracle) in formulas {
        let sizes = [0..=1, -3..=3, -3..=130].into_iter().cycle().take(600);
        let pairs = Vec::from_iter(sizes.map(|it| [signed(random, &it), signed(random, &it)]));
        for (result, [x, y]) in results(formula, &pairs).into_iter().zip(pairs) {
            let operands = [x.to_words(), y.to_words()];
            assert_eq!(
                result,
                oracle(x, y).to_words(),
                "{formula} of {operands:x?}"
            );
        }
    }
}

#[track_caller]
fn assert_accurate(formula: &str, pairs: Vec<[Exact; 2]>, oracle: Oracle) {
    for (result, [x, y]) in results(formula, &pairs).into_iter().zip(pairs) {
        let operands = [x.to_words(), y.to_words()];
        let error = oracle(x, y).error_of(Exact::from_words(result));
        assert!(
            error < 510.into(),
            "{formula} of {operands:x?} is off by {error}/1000"
        );
    }
}

fn arcsine(x: Exact) -> Exact {
    (x.clone() / (whole(1) - x.clone() * x).sqrt()).atan()
}

fn angle(y: Exact, x: Exact) -> Exact {
    let radius = (x.clone() * x.clone() + y.clone() * y.clone()).sqrt();
    (y / (radius + x)).atan() * whole(2)
}

#[test]
fn each_function_is_within_little_more_than_half_the_last_place() {
    let formulas: [(&str, Sizes, Oracle); 17] = [
        ("DSQRT(DABS(X))", -200..=200, |x, _| x.abs().sqrt()),
        ("DEXP(X)", -8..=8, |x, _| x.exp()),
        ("DLOG(DABS(X))", 0..=1, |x, _| x.abs().ln()),
        ("DLOG(DABS(X))", -200..=200, |x, _| x.abs().ln()),
        ("DLOG10(DABS(X))", -9..=9, |x, _| {
            x.abs().ln() / whole(10).ln()
        }),
        ("DSIN(X)", -20..=48, |x, _| x.sin()),
        ("DCOS(X)", -3..=9, |x, _| x.cos()),
        ("DTAN(X)", -3..=9, |x, _| x.clone().sin() / x.cos()),
        ("DASIN(X)", -4..=0, |x, _| arcsine(x)),
        ("DACOS(X)", -4..=0, |x, _| {
            Exact::pi() / whole(2) - arcsine(x)
        }),
        ("DATAN(X)", -6..=6, |x, _| x.atan()),
        ("DATAN2(X, Y)", -3..=3, angle),
        ("DSINH(X)", -9..=7, |x, _| {
            (x.clone().exp() - (-x).exp()) / whole(2)
        }),
        ("DCOSH(X)", -9..=7, |x, _| {
            (x.clone().exp() + (-x).exp()) / whole(2)
        }),
        ("DTANH(X)", -9..=7, |x, _| {
            whole(1) - whole(2) / ((x * whole(2)).exp() + whole(1))
        }),
        ("DABS(X)**Y", -3..=5, |x, y| (x.abs().ln() * y).exp()),
        ("DABS(X)**INT(Y)", 0..=5, |x, y| {
            (x.abs().ln() * y.trunc()).exp()
        }),
    ];
    let random = &mut Rand64::new(2);
    for (formula, sizes, oracle) in formulas {
        let pairs = (0..100).map(|_| [signed(random, &sizes), signed(random, &sizes)]);
        assert_accurate(formula, pairs.collect(), oracle);
    }
}

#[test]
fn a_sine_keeps_its_digits_beside_a_multiple_of_pi() {
    let (random, pi) = (&mut Rand64::new(3), Exact::pi());
    let pairs = (1..=46).map(|size| {
        let multiple = positive(random, &(size..=size)).trunc() * pi.clone();
        [Exact::from_words(multiple.to_words()), whole(0)]
    });
    assert_accurate("DSIN(X)", pairs.collect(), |x, _| x.sin());
}

#[test]
fn constants_and_parameters_are_correctly_rounded() {
    let random = &mut Rand64::new(4);
    let mut constant = || {
        let (whole_part, fraction) = (random.rand_range(1..1000), random.rand_range(0..1 << 59));
        let value = whole(whole_part as i64) + whole(fraction as i64) / whole(10_i64.pow(18));
        (
            format!("{whole_part}.{fraction:018}D0"),
            Exact::from_words(value.to_words()),
        )
    };
    let formulas: [(&str, Oracle); 6] = [
        ("A+B", |x, y| x + y),
        ("A-B", |x, y| x - y),
        ("A*B", |x, y| x * y),
        ("A/B", |x, y| x / y),
        ("A**7", |x, _| {
            (0..7).fold(whole(1), |power, _| power * x.clone())
        }),
        ("A**(-2)", |x, _| whole(1) / (x.clone() * x)),
    ];
    let (mut source, mut expected) = ("IMPLICIT DOUBLE PRECISION (D)\n".to_owned(), String::new());
    for (index, (formula, oracle)) in (1..=300).zip(formulas.iter().cycle()) {
        let ((left, x), (right, y)) = (constant(), constant());
        let formula = formula.replace('A', &left).replace('B', &right);
        source += &format!("PARAMETER(D{index}={formula})\n");
        source += &format!("DATA DS({index}) /D{index}/\n");
        expected += &String::from_iter(oracle(x, y).to_words().map(|it| format!("{it:17X}\n")));
    }
    source += "DIMENSION DS(300), K(600)\nEQUIVALENCE (DS, K)\nPRINT '(Z17)', K\nEND";
    assert_eq!(printed(&cards(&source), &Loader::default(), 1), expected);
}
