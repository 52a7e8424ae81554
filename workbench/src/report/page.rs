//! One HTML file, laid out for a desktop, a phone and paper.

use super::{Chart, Plot, escape};

/// A table with more columns than this becomes a list of cards on a phone.
const MAX_NARROW_COLUMNS: usize = 4;

/// A page, written from the top down.
#[derive(Clone, Debug)]
pub struct Page {
    title: String,
    body: String,
}

impl Page {
    /// A page with nothing under its title.
    pub fn new(title: &str) -> Self {
        Self {
            title: escape(title),
            body: String::new(),
        }
    }

    /// Begins a section.
    pub fn heading(&mut self, text: &str) -> &mut Self {
        self.markup(&element("h2", text))
    }

    /// Begins a part of a section.
    pub fn subheading(&mut self, text: &str) -> &mut Self {
        self.markup(&element("h3", text))
    }

    /// Adds running text.
    pub fn paragraph(&mut self, text: &str) -> &mut Self {
        self.markup(&element("p", text))
    }

    /// Adds a listing or a command.
    pub fn preformatted(&mut self, text: &str) -> &mut Self {
        self.markup(&element("pre", text))
    }

    /// Adds an address, which is a link only if it is a web address.
    pub fn link(&mut self, url: &str) -> &mut Self {
        if url.starts_with("https://") || url.starts_with("http://") {
            self.markup(&format!("<p><a href=\"{0}\">{0}</a></p>\n", escape(url)))
        } else {
            self.paragraph(url)
        }
    }

    /// Adds a bulleted list.
    pub fn list(&mut self, items: &[impl AsRef<str>]) -> &mut Self {
        let items: String = items.iter().map(|i| element("li", i.as_ref())).collect();
        self.markup(&format!("<ul>\n{items}</ul>\n"))
    }

    /// Adds names, each with its value.
    pub fn facts(&mut self, facts: &[(impl AsRef<str>, impl AsRef<str>)]) -> &mut Self {
        let pairs: String = (facts.iter())
            .map(|(name, value)| element("dt", name.as_ref()) + &element("dd", value.as_ref()))
            .collect();
        self.markup(&format!("<dl>\n{pairs}</dl>\n"))
    }

    /// Adds a table. A column whose heading begins with `>` is aligned to the right.
    pub fn table<Cell: AsRef<str>>(
        &mut self,
        headings: &[&str],
        rows: &[impl AsRef<[Cell]>],
    ) -> &mut Self {
        let columns: Vec<(String, &str)> = (headings.iter())
            .map(|heading| match heading.strip_prefix('>') {
                Some(name) => (escape(name), " class=\"number\""),
                None => (escape(heading), ""),
            })
            .collect();
        let head: String = (columns.iter())
            .map(|(name, class)| format!("<th{class}>{name}</th>"))
            .collect();
        let width = match columns.len() {
            ..=MAX_NARROW_COLUMNS => "narrow",
            _ => "wide",
        };
        self.body += &format!("<table class=\"{width}\">\n<thead><tr>{head}</tr></thead>\n");
        for row in rows {
            self.body += "<tr>";
            for (cell, (name, class)) in row.as_ref().iter().zip(&columns) {
                let cell = escape(cell.as_ref());
                self.body += &format!("<td{class} data-label=\"{name}\">{cell}</td>");
            }
            self.body += "</tr>\n";
        }
        self.markup("</table>\n")
    }

    /// Adds a chart.
    pub fn chart(&mut self, chart: &Chart) -> &mut Self {
        self.markup(&chart.inline())
    }

    /// Adds a scatter plot.
    pub fn plot(&mut self, plot: &Plot) -> &mut Self {
        self.markup(&plot.inline())
    }

    /// Adds whatever `write` does, hidden until the reader asks for it.
    pub fn folded(&mut self, summary: &str, write: impl FnOnce(&mut Self)) -> &mut Self {
        self.markup("<details>")
            .markup(&element("summary", summary));
        write(self);
        self.markup("</details>\n")
    }

    /// Adds HTML or SVG as it stands. Any text in it must have been through [`escape`].
    pub fn markup(&mut self, markup: &str) -> &mut Self {
        self.body += markup;
        self
    }

    /// The whole file.
    pub fn finish(self) -> String {
        let (Self { title, body }, style) = (self, include_str!("page.css"));
        format!(
            r#"<!DOCTYPE html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<h1>{title}</h1>
{body}</body>
</html>
"#
        )
    }
}

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>\n", escape(text))
}
