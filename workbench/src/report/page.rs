//! One HTML file, laid out for a desktop, a phone and paper.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Chart, Plot, Sheet, Table, svg};

/// A table with more columns than this becomes a list of cards on a phone.
const MAX_NARROW_COLUMNS: usize = 4;
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/// A page, written from the top down. It is a [`Sheet`] too.
#[derive(Clone, Debug)]
pub struct Page {
    title: String,
    parts: Vec<Markup>,
}

impl Page {
    /// A page with nothing under its title.
    pub fn new(title: &str) -> Self {
        Self {
            title: title.to_owned(),
            parts: Vec::new(),
        }
    }

    /// Adds a listing or a command.
    pub fn preformatted(&mut self, text: &str) {
        self.parts.push(html! { pre { (text) } });
    }

    /// Adds a bulleted list.
    pub fn list(&mut self, items: &[String]) {
        let list = html! { ul { @for item in items { li { (item) } } } };
        self.parts.push(list);
    }

    /// Adds a scatter plot.
    pub fn plot(&mut self, plot: &Plot) {
        self.parts.push(plot.inline());
    }

    /// Adds whatever `write` does, hidden until the reader asks for it.
    pub fn folded(&mut self, summary: &str, write: impl FnOnce(&mut Self)) {
        let mut inner = Self::new(summary);
        write(&mut inner);
        let details = html! { details { summary { (summary) } (inner.body()) } };
        self.parts.push(details);
    }

    /// The whole file.
    pub fn finish(self) -> String {
        svg::to_text(&html! {
            (DOCTYPE)
            html lang="en-GB" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    link rel="icon" href="data:,";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body { h1 { (self.title) } (self.body()) }
            }
            "\n"
        })
    }

    /// What is under its title, to be put in another page. It needs the styles of `page.css`.
    pub fn fragment(&self) -> String {
        svg::to_text(&self.body())
    }

    fn body(&self) -> Markup {
        html! { @for part in &self.parts { "\n" (part) } }
    }
}

impl Sheet for Page {
    fn heading(&mut self, text: &str) {
        self.parts.push(html! { h2 { (text) } });
    }

    fn paragraph(&mut self, text: &str) {
        self.parts.push(html! { p { (text) } });
    }

    fn facts(&mut self, facts: &[(&str, String)]) {
        let list = html! { dl { @for (name, value) in facts { dt { (name) } dd { (value) } } } };
        self.parts.push(list);
    }

    fn table(&mut self, Table { columns, rows }: Table) {
        let is_narrow = columns.len() <= MAX_NARROW_COLUMNS;
        self.parts.push(html! {
            table class=(if is_narrow { "narrow" } else { "wide" }) {
                thead { tr { @for column in &columns {
                    th class=[column.is_number.then_some("number")] { (column.heading) }
                } } }
                @for row in &rows {
                    tr { @for (cell, column) in row.iter().zip(&columns) {
                        td class=[column.is_number.then_some("number")] data-label=(column.heading) { (cell) }
                    } }
                }
            }
        });
    }

    fn chart(&mut self, chart: &Chart) {
        self.parts.push(chart.inline());
    }

    fn figure(&mut self, chart: &Chart, _figures: Table) {
        self.chart(chart);
    }

    fn link(&mut self, url: &str) {
        match url.starts_with("https://") || url.starts_with("http://") {
            true => self.parts.push(html! { p { a href=(url) { (url) } } }),
            false => self.paragraph(url),
        }
    }
}
