//! The one writer of SVG, for charts, plots and timelines. `maud` escapes all their text.

use std::fmt::{self, Write};

use maud::{Markup, html};

use super::Colour;

/// Writes an SVG file. Each of `elements` gets a line as it is made, so that a long file is never
/// all in memory.
pub fn write_file(
    out: &mut dyn Write,
    [width, height]: [usize; 2],
    title: &str,
    elements: impl IntoIterator<Item = Markup>,
) -> fmt::Result {
    let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" {size} role="img">"#
    )?;
    for element in [html! { title { (title) } }].into_iter().chain(elements) {
        writeln!(out, "{}", to_text(&element))?;
    }
    writeln!(out, "</svg>")
}

/// Markup as it goes in a file. XML has no way to write the characters that this replaces.
pub fn to_text(markup: &Markup) -> String {
    let is_illegal = |c| matches!(c, '\0'..'\t' | '\u{b}'..' ' | '\u{fffe}' | '\u{ffff}');
    markup.0.replace(is_illegal, "\u{fffd}")
}

/// A figure as a file, under its title, which reads on a light or a dark background.
pub fn standalone(title: &str, size: [usize; 2], body: &Markup) -> String {
    let drawing = html! {
        g fill=(Colour::GREY) font-size="14" font-family="system-ui, sans-serif" {
            text x="2.00%" y="16" font-weight="bold" { (title) }
            (body)
        }
    };
    fmt::from_fn(|out| write_file(out, size, title, [drawing.clone()])).to_string()
}

/// A figure that takes the width and the text colour of its page.
pub fn figure(title: &str, height: usize, body: &Markup) -> Markup {
    html! {
        figure {
            figcaption { (title) }
            svg width="100%" height=(height) role="img" aria-label=(title)
                fill="currentColor" font-size="13" { (body) }
        }
    }
}

/// Text at `x` per cent of the width.
pub fn text(x: f64, y: usize, anchor: &str, content: &str) -> Markup {
    html! { text x=(percent(x)) y=(y) text-anchor=(anchor) { (content) } }
}

pub fn percent(x: f64) -> String {
    format!("{x:.2}%")
}
