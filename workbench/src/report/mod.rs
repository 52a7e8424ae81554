//! Reports: plain text, and self-contained HTML and SVG that hold no script and fetch nothing.
//!
//! Every string given to a [`Page`] or a [`Chart`] is text, and is escaped.
//!
//! ```
//! use ironmate_workbench::report::{Axis, Chart, Colour, Mark, Page, Sheet};
//!
//! let mut chart = Chart::new("Clocks", Axis::linear([0.0, 900.0]));
//! chart.row("scalar", "900", Mark::stack([(600.0, Colour::nth(0)), (300.0, Colour::nth(1))]));
//! let mut page = Page::new("Scalar & vector");
//! page.chart(&chart);
//! assert!(page.finish().contains("<h1>Scalar &amp; vector</h1>"));
//! ```

mod axis;
mod chart;
mod numbers;
mod page;
mod plot;
mod sheet;
pub(crate) mod svg;
mod table;

pub use axis::Axis;
pub use chart::{Chart, Colour, Mark, Shape};
pub use numbers::{counted, grouped, rounded, seconds};
pub use page::Page;
pub use plot::Plot;
pub use sheet::{PlainText, Sheet};
pub use table::Table;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_never_becomes_markup() {
        let name = "<b>\"x\"&\u{1}";
        let mut chart = Chart::new(name, Axis::log([1.0, 10.0]));
        chart.key(Shape::Dot, Colour::BLUE, name);
        chart.row(name, name, [Mark::Point(2.0, Shape::Dot, Colour::BLUE)]);
        let mut page = Page::new(name);
        page.heading(name);
        page.paragraph(name);
        page.list(&[name.into()]);
        page.preformatted(name);
        page.chart(&chart);
        page.facts(&[(name, name.into())]);
        page.table(Table::of(&[name], [[name.into()]]));
        page.link(&format!("https://example.org/{name}"));
        page.link("javascript:alert(1)");
        page.folded(name, |inner| inner.paragraph(name));
        for output in [page.finish(), chart.standalone(600)] {
            assert!(output.contains("&lt;b&gt;&quot;x&quot;&amp;\u{fffd}"));
            for leak in ["<b>", "\"x\"", "\u{1}", "\"javascript"] {
                assert!(!output.contains(leak), "{leak}");
            }
        }
    }
}
