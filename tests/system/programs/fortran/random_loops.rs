//! Programs of random loops over arrays that overlap. Every value is a small whole number, so that
//! any machine's floating point gives the same sums in any order.

use oorandom::Rand32;

const LOOPS: usize = 10;

const DECLARATIONS: &str = "      COMMON IA(700), IB(700), A(700), B(700), IX(200), K, ISUM, SUM
      DIMENSION IC(600), C(600)
      EQUIVALENCE (IC, IA(4)), (C, A(71))
";

const FILL_AND_SHOW: &str = "      DO 10 I = 1, 700
      IA(I) = MOD(I*37 + N, 101)
      IB(I) = MOD(I*I, 89) - 30
      A(I) = MOD(I*53 + N, 67) - 20
   10 B(I) = MOD(I*11, 23)
      DO 20 I = 1, 200
   20 IX(I) = MOD(I*(N + 6), 191) + 1
      RETURN
      ENTRY SHOW
      DO 30 I = 1, 700
      ISUM = MOD(ISUM*31 + IA(I)*7 + IB(I), 1000003)
   30 ISUM = ISUM + INT(A(I))*3 + INT(B(I))
      PRINT '(2I12)', ISUM, INT(SUM)
      END
";

struct Writer {
    random: Rand32,
    text: String,
}

/// A program that prints a checksum after each of its loops.
pub fn program(seed: u64) -> String {
    let mut writer = Writer {
        random: Rand32::new(seed),
        text: DECLARATIONS.to_owned(),
    };
    for number in 0..LOOPS {
        let (offset, trips) = (
            writer.pick(&["0", "1", "-1", "3", "-70", "64"]),
            writer.pick(&["0", "1", "5", "64", "65", "150"]),
        );
        let actuals =
            [["IA", "IB", "IA(2)", "IC(66)"], ["A", "B", "A(3)", "C"]].map(|it| writer.pick(&it));
        writer.card(&format!("K = {offset}"));
        writer.card(&format!("CALL FILL({number})"));
        writer.card(&format!(
            "CALL LOOP{number}({trips}, {})",
            actuals.join(", ")
        ));
        writer.card("CALL SHOW");
    }
    writer.text += &format!("      END\n      SUBROUTINE FILL(N)\n{DECLARATIONS}{FILL_AND_SHOW}");
    (0..LOOPS).for_each(|number| writer.subroutine(number));
    writer.text
}

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.rand_range(0..choices.len() as u32) as usize]
    }

    fn card(&mut self, statement: &str) {
        let pieces = statement
            .as_bytes()
            .chunks(60)
            .map(|it| str::from_utf8(it).unwrap());
        self.text += &format!("      {}\n", Vec::from_iter(pieces).join("\n     &"));
    }

    fn subroutine(&mut self, number: usize) {
        self.card(&format!("SUBROUTINE LOOP{number}(N, ID, D)"));
        self.text += DECLARATIONS;
        for statement in ["DIMENSION ID(600), D(600)", "J = 9", "IT = 2", "T = 3"] {
            self.card(statement);
        }
        let control = self.pick(&["1, N", "1, N", "N, 1, -1", "2, N, 3", "1, 130", "7, 9"]);
        self.card(&format!("DO I = {control}"));
        for _ in 0..self.random.rand_range(1..5) {
            self.statement(true);
        }
        let last = self.pick(&["J = J + 2", "CONTINUE"]);
        for statement in [last, "END DO", "ISUM = ISUM + I + J + IT + INT(T)", "END"] {
            self.card(statement);
        }
    }

    fn statement(&mut self, may_branch: bool) {
        let is_real = self.random.rand_range(0..2) == 0;
        let (value, target) = (self.expression(is_real, 2), self.element(is_real));
        let (bounded, temporary, sum) = match is_real {
            true => (format!("MAX(MIN({value}, 99.), -99.)"), "T", "SUM"),
            false => (format!("IAND({value}, 255)"), "IT", "ISUM"),
        };
        match self.random.rand_range(0..10) {
            0 | 1 if may_branch => {
                let test = self.pick(&[".GT. 20", ".EQ. 3", ".LE. 0", ".NE. 7"]);
                self.card(&format!("IF ({target} {test}) THEN"));
                self.statement(false);
                if self.random.rand_range(0..2) == 0 {
                    self.card("ELSE");
                    self.statement(false);
                }
                self.card("END IF");
            }
            2 => self.card(&format!("{temporary} = {bounded}")),
            3 => self.card(&format!("{sum} = {sum} + {bounded}")),
            4 => self.card(&format!("{temporary} = MAX({temporary}, {target})")),
            _ => self.card(&format!("{target} = {bounded}")),
        }
    }

    fn element(&mut self, is_real: bool) -> String {
        let array = self.pick(if is_real {
            &["A", "B", "C", "D"]
        } else {
            &["IA", "IB", "IC", "ID"]
        });
        let subscript = self.pick(&[
            "I + 80",
            "I + 80",
            "I + 80",
            "I + 81",
            "I + 77",
            "I + 10",
            "I + 150",
            "I + K + 80",
            "2*I",
            "400 - I",
            "J",
            "IX(I)",
            "90",
        ]);
        format!("{array}({subscript})")
    }

    fn expression(&mut self, is_real: bool, depth: u32) -> String {
        let choice = self
            .random
            .rand_range(if depth == 0 { 0..5 } else { 3..10 });
        let mut operand = || self.expression(is_real, depth.saturating_sub(1));
        match (choice, is_real) {
            (0, true) => self.pick(&["T", "2.", "REAL(I)"]).to_owned(),
            (0, false) => self.pick(&["IT", "5", "I", "K"]).to_owned(),
            (..=4, _) => self.element(is_real),
            (5, _) => format!("ABS({})", operand()),
            (6, _) => format!("MIN({}, {})", operand(), operand()),
            (7, _) => format!("{}*{}", operand(), operand()),
            (8, _) => format!("({} - {})", operand(), operand()),
            _ => format!("({} + {})", operand(), operand()),
        }
    }
}
