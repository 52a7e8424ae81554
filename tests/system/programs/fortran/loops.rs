//! The vectoriser: what it says of a loop, and that no loop's results depend on it.

use super::random_loops::program;
use super::{Folder, cards, loader, printed};

/// The listing's remark on a loop with this body.
fn remark(model: &str, directive: &str, body: &str) -> String {
    let source = cards(&format!(
        "COMMON A(500), B(500), IX(500), S, K\n{directive}\nDO 10 I = 9, 400\n{body}\n10 CONTINUE\nEND"
    ));
    let program = loader(model, |it| it.checks = false).load("a.f", source.as_bytes());
    let program = program.unwrap();
    let mut lines = program.assembly().unwrap().lines();
    let remark = lines.find_map(|line| line.split_once("a.f:3  "));
    remark.unwrap().1.to_owned()
}

#[test]
fn the_listing_says_why_a_loop_is_vector_or_scalar() {
    for (body, expected) in [
        ("A(I) = A(I + 1)*B(I)", "vectorised"),
        ("IF (B(I) .GT. 0) A(I) = SQRT(B(I))", "vectorised"),
        ("A(I) = B(IX(I))", "vectorised"),
        (
            "S = S + A(I)*B(I)",
            "vectorised; S at line 4 is a reduction",
        ),
        (
            "A(I) = A(I - 1)*B(I)",
            "scalar: A(I-1) at line 4 reads what A(I) at line 4 set in the trip before",
        ),
        (
            "A(IX(I)) = A(IX(I)) + 1",
            "may be the same word in different trips",
        ),
        ("A(I) = A(I + K)", "prove to be apart"),
        ("A(I) = RANF()", "scalar: it calls"),
    ] {
        let remark = remark("xmp48", "", body);
        assert!(remark.contains(expected), "{body}: {remark}");
        assert_eq!(
            remark.starts_with("vec"),
            !expected.contains("scalar") && !expected.contains("same")
        );
    }
    assert!(remark("cray1", "", "A(I) = B(IX(I))").contains("needs a gather"));
    assert_eq!(
        remark("xmp48", "CDIR$ IVDEP", "A(IX(I)) = A(IX(I)) + 1"),
        "vectorised"
    );
}

#[test]
fn a_vector_loop_chains() {
    let source = "COMMON X(4000), Y(4000)
        READ (*, *, END=5) X, Y
        5 DO 10 J = 1, 20
        DO 10 I = 1, 4000
        10 Y(I) = Y(I) + 3*X(I)
        PRINT *, Y(9)
        END";
    let folder = Folder::new().with("a.f", cards(source));
    let time = |flags: &str| {
        folder.run(&format!("run a.f --json {flags}")).json()["simulated_ns"]
            .as_f64()
            .unwrap()
    };
    let clocks_an_element = time("") / 9.5 / 80_000.0;
    assert!(clocks_an_element < 1.6, "{clocks_an_element}");
    assert!(time("--set chaining=off") > 1.8 * time("") && time("--no-vectorise") > 5.0 * time(""));
}

#[test]
fn random_loops_give_the_same_results_vector_and_scalar() {
    let (mut vector, mut scalar) = (0, 0);
    for seed in 0..SEEDS {
        let (source, model) = (
            program(seed),
            ["xmp48", "cray1", "ymp", "xmp48"][seed as usize % 4],
        );
        let expected = printed(&source, &loader(model, |it| it.optimise = false), 1);
        let fast = loader(model, |it| it.checks = seed % 3 == 0);
        for loader in [&fast, &loader(model, |it| it.vectorise = false)] {
            assert_eq!(
                printed(&source, loader, 1),
                expected,
                "seed {seed}:\n{source}"
            );
        }
        let program = fast.load("a.f", source.as_bytes()).unwrap();
        vector += program.assembly().unwrap().matches("  vectorised").count();
        scalar += program.assembly().unwrap().matches("  scalar: ").count();
    }
    assert!(
        vector > 4 * SEEDS as usize && scalar > 2 * SEEDS as usize,
        "{vector} and {scalar}"
    );
}

const SEEDS: u64 = 12;
