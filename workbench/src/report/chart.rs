//! Charts with a labelled row for each thing, along one horizontal axis.
//!
//! Horizontal positions are percentages and all else is in pixels, so a chart stretches to any
//! width while its text keeps its size.

use std::fmt;

use super::{Axis, escape};

const LINE: usize = 20;
const ROW: usize = 42;
/// The room left at each side for half a mark, in per cent.
const MARGIN: f64 = 2.0;
/// The key wraps to fit a phone, judging its text at so many pixels a character.
pub(super) const NARROWEST: usize = 330;
const CHARACTER: usize = 8;
const MAX_LABEL_CHARS: usize = 48;

/// A colour that shows on white and on black.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(u32);

#[allow(missing_docs)]
impl Colour {
    pub const BLUE: Self = Self(0x2f81d6);
    pub const ORANGE: Self = Self(0xd9730d);
    pub const GREEN: Self = Self(0x1a9e77);
    pub const PURPLE: Self = Self(0xa06cd5);
    pub const GOLD: Self = Self(0xc2a318);
    pub const PINK: Self = Self(0xd6548a);
    pub const CYAN: Self = Self(0x45b5cf);
    pub const GREY: Self = Self(0x767d87);

    /// The colour of the series with this index. There are eight, which then repeat.
    pub fn nth(index: usize) -> Self {
        let first = [Self::BLUE, Self::ORANGE, Self::GREEN, Self::PURPLE];
        let rest = [Self::GOLD, Self::PINK, Self::CYAN, Self::GREY];
        [first, rest].as_flattened()[index % 8]
    }
}

/// As CSS writes it.
impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{:06x}", self.0)
    }
}

/// The form of a point or of a key, which tells series apart where there is no colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Shape {
    Dot,
    Ring,
    Diamond,
    Square,
    Dash,
    Tick,
}

impl Shape {
    pub(super) fn svg(self, x: &str, y: usize, colour: Colour) -> String {
        let outline = format!(r#"fill="none" stroke="{colour}" stroke-width="2""#);
        let body = match self {
            Self::Dot => r#"<circle r="5.5"/>"#,
            Self::Ring => &format!(r#"<circle r="5" {outline}/>"#),
            Self::Diamond => r#"<path d="M0-8 6 0 0 8-6 0z"/>"#,
            Self::Square => r#"<path d="M-6-6h12v12h-12z"/>"#,
            Self::Dash => r#"<path d="M-7-2h14v4h-14z" opacity=".55"/>"#,
            Self::Tick => r#"<path d="M-1-9h2v18h-2z"/>"#,
        };
        format!(r#"<svg x="{x}" y="{y}" overflow="visible" fill="{colour}">{body}</svg>"#)
    }
}

/// Something drawn in a row.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mark {
    /// A bar from one value to another.
    Bar(f64, f64, Colour),
    /// A thin line from one value to another.
    Range(f64, f64, Colour),
    /// One value.
    Point(f64, Shape, Colour),
}

impl Mark {
    /// Bars of these lengths, end to end from zero.
    pub fn stack(parts: impl IntoIterator<Item = (f64, Colour)>) -> impl Iterator<Item = Self> {
        parts.into_iter().scan(0.0, |end, (length, colour)| {
            let start = std::mem::replace(end, *end + length);
            Some(Self::Bar(start, *end, colour))
        })
    }
}

#[derive(Clone, Debug)]
struct Row {
    label: String,
    note: String,
    marks: Vec<Mark>,
}

/// Rows of bars, ranges and points, under a title and a key.
#[derive(Clone, Debug)]
pub struct Chart {
    title: String,
    axis: Axis,
    keys: Vec<(Shape, Colour, String)>,
    rows: Vec<Row>,
}

impl Chart {
    /// An empty chart. The title should say what the axis measures.
    pub fn new(title: &str, axis: Axis) -> Self {
        Self {
            title: title.to_owned(),
            axis,
            keys: Vec::new(),
            rows: Vec::new(),
        }
    }

    /// Adds an entry to the key.
    pub fn key(&mut self, shape: Shape, colour: Colour, meaning: &str) -> &mut Self {
        self.keys.push((shape, colour, meaning.to_owned()));
        self
    }

    /// Adds a row, with its label above it on the left and its note on the right. On a phone the
    /// two have room for about 48 characters together. Later marks cover earlier ones.
    pub fn row(
        &mut self,
        label: &str,
        note: &str,
        marks: impl IntoIterator<Item = Mark>,
    ) -> &mut Self {
        self.rows.push(Row {
            label: label.to_owned(),
            note: note.to_owned(),
            marks: marks.into_iter().collect(),
        });
        self
    }

    /// An SVG file of this width in pixels, which reads on a light or a dark background.
    pub fn standalone(&self, width: usize) -> String {
        let title = format!(r#"<text x="{MARGIN}%" y="16" font-weight="bold">"#);
        let (body, height) = self.body(LINE + 6, width);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" fill=\"{}\" font-size=\"14\" \
             font-family=\"system-ui, sans-serif\">\n<title>{name}</title>\n\
             {title}{name}</text>\n{body}</svg>\n",
            Colour::GREY,
            name = escape(&self.title),
        )
    }

    /// A figure that takes the width and the text colour of its page.
    pub(super) fn inline(&self) -> String {
        let (title, (body, height)) = (escape(&self.title), self.body(0, NARROWEST));
        format!(
            "<figure><figcaption>{title}</figcaption>\n<svg width=\"100%\" height=\"{height}\" \
             role=\"img\" aria-label=\"{title}\" fill=\"currentColor\" font-size=\"13\">\n\
             {body}</svg></figure>\n"
        )
    }

    /// The elements from `top` down, and where they end.
    fn body(&self, top: usize, width: usize) -> (String, usize) {
        let (mut elements, mut y) = key_elements(&self.keys, top, width);
        for row in &self.rows {
            elements.extend(self.row_elements(row, y));
            y += ROW;
        }
        for (value, label) in self.axis.ticks() {
            let anchor = match self.axis.fraction(value) {
                0.0 => "start",
                1.0 => "end",
                _ => "middle",
            };
            elements.push(text(self.x(value), y + 14, anchor, &label));
        }
        (elements.join("\n") + "\n", y + LINE)
    }

    fn row_elements(&self, row: &Row, top: usize) -> Vec<String> {
        let middle = top + 30;
        let block = |from: f64, to: f64, height: usize, paint: String| {
            let (from, to, y) = (self.x(from), self.x(to), middle - height / 2);
            let (x, width) = (from.min(to), (to - from).abs());
            format!(r#"<rect x="{x:.2}%" y="{y}" width="{width:.2}%" height="{height}" {paint}/>"#)
        };
        let room = MAX_LABEL_CHARS.saturating_sub(row.note.chars().count());
        let mut elements = vec![
            text(MARGIN, top + 16, "start", &shorten(&row.label, room)),
            text(100.0 - MARGIN, top + 16, "end", &row.note),
        ];
        let across = (self.axis.ticks()).map(|(value, _)| {
            let (x, y) = (self.x(value), middle - 9);
            format!(r#"<rect x="{x:.2}%" y="{y}" width="1" height="18" opacity=".3"/>"#)
        });
        elements.extend(across);
        elements.push(block(f64::MIN, f64::MAX, 18, r#"opacity=".06""#.into()));
        elements.extend(row.marks.iter().map(|mark| match *mark {
            Mark::Bar(from, to, colour) => block(from, to, 14, format!(r#"fill="{colour}""#)),
            Mark::Range(from, to, colour) => {
                block(from, to, 4, format!(r#"fill="{colour}" opacity=".55""#))
            }
            Mark::Point(value, shape, colour) => {
                shape.svg(&format!("{:.2}%", self.x(value)), middle, colour)
            }
        }));
        elements
    }

    fn x(&self, value: f64) -> f64 {
        MARGIN + self.axis.fraction(value) * (100.0 - 2.0 * MARGIN)
    }
}

/// The elements of a key from `top` down, and where they end.
pub(super) fn key_elements(
    keys: &[(Shape, Colour, String)],
    top: usize,
    width: usize,
) -> (Vec<String>, usize) {
    let (mut elements, mut x, mut y) = (Vec::new(), 0, top);
    for (shape, colour, meaning) in keys {
        let length = 20 + CHARACTER * meaning.chars().count();
        if x == 0 || x + length > width {
            (x, y) = (0, y + LINE);
        }
        elements.push(format!(
            r#"<svg x="{MARGIN}%" overflow="visible">{}<text x="{}" y="{}">{}</text></svg>"#,
            shape.svg(&(x + 7).to_string(), y - 10, *colour),
            x + 18,
            y - 5,
            escape(meaning),
        ));
        x += length + 12;
    }
    (elements, y + 4)
}

pub(super) fn text(x: f64, y: usize, anchor: &str, content: &str) -> String {
    let content = escape(content);
    format!(r#"<text x="{x:.2}%" y="{y}" text-anchor="{anchor}">{content}</text>"#)
}

fn shorten(label: &str, room: usize) -> String {
    match label.char_indices().nth(room.max(12)) {
        Some((cut, _)) => format!("{}…", &label[..cut]),
        None => label.to_owned(),
    }
}
