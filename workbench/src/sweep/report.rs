//! A sweep's results as a table, as JSON and as a chart.

use itertools::{Itertools, chain};
use serde_json::{Map, Value, json};
use sim_core::Constant;

use super::{Hockney, Measurement, label};
use crate::report::{
    Axis, Chart, Colour, Mark, Page, PlainText, Plot, Shape, Sheet, Table, grouped,
};

const CHART_WIDTH: usize = 800;
/// The straight pieces of a fitted curve.
const CURVE_PIECES: u32 = 64;
const SHAPES: [Shape; 4] = [Shape::Dot, Shape::Diamond, Shape::Square, Shape::Ring];

/// The measurements of a sweep, in its order.
#[derive(Clone, Debug)]
pub struct Findings {
    title: String,
    measurements: Vec<Measurement>,
}

/// The measurements that differ only in the first name that is swept.
#[derive(Clone, Copy)]
struct Series<'a>(&'a [Measurement]);

enum Figure {
    Plot(Plot),
    Bars(Chart),
}

impl Measurement {
    /// The value of the first name that is swept, if it is a number.
    fn position(&self) -> Option<f64> {
        number(&self.point.swept.first()?.1).as_ref()?.as_f64()
    }

    fn other_values(&self) -> &[(String, String)] {
        self.point.swept.get(1..).unwrap_or_default()
    }

    fn microseconds(&self) -> f64 {
        self.usage.time.as_secs_f64() * 1e6
    }
}

impl<'a> Series<'a> {
    fn name(self) -> String {
        label(self.0[0].other_values())
    }

    fn runs(self) -> impl Iterator<Item = &'a Measurement> {
        self.0.iter()
    }

    /// The runs that came to their end, each with its position.
    fn placed(self) -> impl Iterator<Item = (f64, &'a Measurement)> {
        let ended = self.0.iter().filter(|it| it.failure().is_none());
        ended.filter_map(|it| Some((it.position()?, it)))
    }

    /// Only a constant of the program can be a length.
    fn fit(self) -> Option<Hockney> {
        let point = &self.0[0].point;
        let (name, _) = point.swept.first()?;
        point.definitions.iter().find(|it| it.name == *name)?;
        Hockney::fit(
            &self
                .placed()
                .map(|(length, it)| (length, it.usage))
                .collect_vec(),
        )
    }
}

fn number(text: &str) -> Option<Value> {
    match text.parse().ok()? {
        Constant::Integer(integer) => serde_json::Number::from_i128(integer).map(Value::Number),
        Constant::Float(float) => Some(float.into()),
        Constant::Bool(_) => None,
    }
}

fn fields(values: &[(String, String)]) -> Map<String, Value> {
    let field = |(name, text): &(String, String)| {
        (
            name.clone(),
            number(text).unwrap_or_else(|| text.as_str().into()),
        )
    };
    values.iter().map(field).collect()
}

impl Findings {
    /// `title` says what was run, and on which machine.
    pub fn new(title: &str, measurements: Vec<Measurement>) -> Self {
        let title = title.to_owned();
        Self {
            title,
            measurements,
        }
    }

    /// Hockney's parameters for each series that is of a length, with the values that name it.
    pub fn fits(&self) -> Vec<(String, Hockney)> {
        (self
            .series()
            .filter_map(|series| Some((series.name(), series.fit()?))))
        .collect()
    }

    /// The first run that did not come to its end, and why.
    pub fn failure(&self) -> Option<String> {
        self.measurements.iter().find_map(|it| {
            let (cause, point) = (it.failure()?, it.point.label());
            Some(if point.is_empty() {
                cause.to_owned()
            } else {
                format!("{cause} (with {point})")
            })
        })
    }

    /// For a terminal.
    pub fn text(&self) -> String {
        let mut text = PlainText::default();
        text.paragraph(&self.title);
        self.write_figures(&mut text);
        text.finish()
    }

    /// A flat object for each run: the values that are swept, and then what was measured.
    pub fn rows(&self) -> Vec<Value> {
        let row = |it: &Measurement, fit: Option<Hockney>| {
            let measured = json!({
                "stop": it.ending.stop(),
                "result": it.result,
                "instructions": it.usage.instructions,
                "vector_instructions": it.usage.vector_instructions,
                "simulated_ns": it.usage.time.as_nanos() as u64,
                "flops": it.usage.flops,
                "mflops": it.usage.mflops(),
                "r_infinity": fit.map(|fit| fit.r_infinity),
                "n_half": fit.map(|fit| fit.n_half),
            });
            let measured = measured.as_object().cloned().unwrap_or_default();
            Value::from_iter(chain![fields(&it.point.swept), measured])
        };
        let mut rows = Vec::new();
        for series in self.series() {
            let fit = series.fit();
            rows.extend(series.runs().map(|it| row(it, fit)));
        }
        rows
    }

    /// The fields of the JSON result.
    pub fn document(&self) -> Value {
        let fit = |series: Series| {
            let fit = series.fit()?;
            Some(json!({
                "where": fields(series.0[0].other_values()),
                "r_infinity": fit.r_infinity,
                "n_half": fit.n_half,
                "flops_per_element": fit.flops_per_element,
            }))
        };
        json!({
            "title": self.title,
            "swept": self.names().collect_vec(),
            "runs": self.rows(),
            "hockney": self.series().filter_map(fit).collect_vec(),
        })
    }

    /// The chart, as an SVG file.
    pub fn svg(&self) -> String {
        match self.figure() {
            Figure::Plot(plot) => plot.standalone(CHART_WIDTH),
            Figure::Bars(chart) => chart.standalone(CHART_WIDTH),
        }
    }

    /// The chart and the table, as a page.
    pub fn html(&self) -> String {
        let mut page = Page::new(&format!("Sweep of {}", self.title));
        match self.figure() {
            Figure::Plot(plot) => page.plot(&plot),
            Figure::Bars(chart) => page.chart(&chart),
        }
        self.write_figures(&mut page);
        page.finish()
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let first = self.measurements.iter().take(1);
        first.flat_map(|it| it.point.swept.iter().map(|(name, _)| name.as_str()))
    }

    fn series(&self) -> impl Iterator<Item = Series<'_>> {
        (self
            .measurements
            .chunk_by(|a, b| a.other_values() == b.other_values()))
        .map(Series)
    }

    fn has_flops(&self) -> bool {
        self.measurements.iter().any(|it| it.usage.flops > 0)
    }

    fn write_figures(&self, sheet: &mut impl Sheet) {
        let measures = [
            ">Time, us",
            ">Instructions",
            ">Flops",
            ">Mflop/s",
            ">Result",
            "Failure",
        ];
        let names = self.names().map(|name| format!(">{name}"));
        let has_flops = self.has_flops();
        let row = |it: &Measurement| {
            let rates = [grouped(it.usage.flops), format!("{:.1}", it.usage.mflops())];
            let cells = chain![
                it.point.swept.iter().map(|(_, value)| value.clone()),
                [
                    format!("{:.3}", it.microseconds()),
                    grouped(it.usage.instructions)
                ],
                if has_flops { rates } else { Default::default() },
                [it.result.iter().join(""), it.failure().iter().join("")],
            ];
            cells.collect_vec()
        };
        let headings = chain![names, measures.map(String::from)].collect_vec();
        sheet.table(Table::of(&headings, self.measurements.iter().map(row)));
        for (name, fit) in self.fits() {
            let with = if name.is_empty() {
                name
            } else {
                format!(" with {name}")
            };
            sheet.paragraph(&format!("Hockney's parameters{with}: {fit}"));
        }
    }

    /// Rates if there are any flops, and else times.
    fn figure(&self) -> Figure {
        let has_flops = self.has_flops();
        let height = |it: &Measurement| {
            if has_flops {
                it.usage.mflops()
            } else {
                it.microseconds()
            }
        };
        let title = format!(
            "{}: {}",
            if has_flops { "Mflop/s" } else { "Microseconds" },
            self.title
        );
        let up = Axis::linear(self.measurements.iter().map(height));
        let positions: Option<Vec<_>> = self
            .measurements
            .iter()
            .map(Measurement::position)
            .collect();
        let Some((positions, name)) = positions.zip(self.names().next()) else {
            let mut chart = Chart::new(&title, up);
            for (index, series) in self.series().enumerate() {
                for it in series.runs().filter(|it| it.failure().is_none()) {
                    let bar = Mark::Bar(0.0, height(it), Colour::nth(index));
                    chart.row(&it.point.label(), &format!("{:.1}", height(it)), [bar]);
                }
            }
            return Figure::Bars(chart);
        };

        let sorted = positions
            .into_iter()
            .sorted_by(f64::total_cmp)
            .collect_vec();
        let [least, middle, most] = [0, sorted.len() / 2, sorted.len() - 1].map(|at| sorted[at]);
        let is_log = least > 0.0 && middle < most / 4.0;
        let across = if is_log {
            Axis::log(sorted)
        } else {
            Axis::linear(sorted)
        };
        let mut plot = Plot::new(&title, up, name, across);
        for (index, series) in self.series().enumerate() {
            let fit = series.fit();
            let key = chain![Some(series.name()), fit.map(|fit| fit.to_string())];
            let key = key.filter(|part| !part.is_empty()).join(": ");
            let key = if key.is_empty() { "Measured" } else { &key };
            let (colour, points) = (
                Colour::nth(index),
                series.placed().map(|(x, it)| (x, height(it))),
            );
            plot.series(
                key,
                SHAPES[index % SHAPES.len()],
                colour,
                &points.collect_vec(),
            );
            if let Some(fit) =
                fit.filter(|fit| has_flops && least > 0.0 && least + fit.n_half > 0.0)
            {
                let length =
                    |piece| least * (most / least).powf(f64::from(piece) / f64::from(CURVE_PIECES));
                let curve = (0..=CURVE_PIECES).map(length).map(|n| (n, fit.rate(n)));
                curve
                    .tuple_windows()
                    .for_each(|(from, to)| plot.line(from, to, colour));
            }
        }
        Figure::Plot(plot)
    }
}
