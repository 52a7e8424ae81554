//! Reports: plain text, and self-contained HTML and SVG that hold no script and fetch nothing.
//!
//! Every string given to a [`Page`] or a [`Chart`] is text, and is escaped.
//!
//! ```
//! use ironmate_workbench::report::{Axis, Chart, Colour, Mark, Page};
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
mod table;

pub use axis::Axis;
pub use chart::{Chart, Colour, Mark, Shape};
pub use numbers::{counted, grouped, rounded, seconds};
pub use page::Page;
pub use plot::Plot;
pub use sheet::{PlainText, Row, Sheet};
pub use table::Table;

/// Makes text safe as the content of an element or of a quoted attribute, in HTML and XML.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&#39;"),
            '\n' | '\t' => escaped.push(character),
            // XML has no way to write these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}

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
        page.heading(name).subheading(name).paragraph(name);
        page.list(&[name]).preformatted(name).chart(&chart);
        page.facts(&[(name, name)]).table(&[name], &[[name]]);
        page.link(&format!("https://example.org/{name}"));
        page.link("javascript:alert(1)");
        page.folded(name, |inner| _ = inner.paragraph(name));
        for output in [page.finish(), chart.standalone(600)] {
            assert!(output.contains("&lt;b&gt;&quot;x&quot;&amp;\u{fffd}"));
            for leak in ["<b>", "\"x\"", "\u{1}", "\"javascript"] {
                assert!(!output.contains(leak), "{leak}");
            }
        }
    }
}
