//! Charts with a labelled row for each thing, along one horizontal axis.
//!
//! Horizontal positions are percentages and all else is in pixels, so a chart stretches to any
//! width while its text keeps its size.

use maud::{Markup, html};

use super::Axis;
use super::svg::{self, percent, text};

const LINE: usize = 20;
const ROW: usize = 42;
/// The room left at each side for half a mark, in per cent.
const MARGIN: f64 = 2.0;
/// The key wraps to fit a phone, judging its text at so many pixels a character.
pub(super) const NARROWEST: usize = 330;
const CHARACTER: usize = 8;
const MAX_LABEL_CHARS: usize = 48;

/// A colour that shows on white and on black. It displays as CSS writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display("#{_0:06x}")]
pub struct Colour(u32);

#[allow(missing_docs)]
impl Colour {
    pub const BLUE: Self = Self(0x2f81d6);
    pub const PALE_BLUE: Self = Self(0xa9cdf2);
    pub const ORANGE: Self = Self(0xd9730d);
    pub const GREEN: Self = Self(0x1a9e77);
    pub const PURPLE: Self = Self(0xa06cd5);
    pub const GOLD: Self = Self(0xc2a318);
    pub const PINK: Self = Self(0xd6548a);
    pub const CYAN: Self = Self(0x45b5cf);
    pub const RED: Self = Self(0xd1343f);
    pub const GREY: Self = Self(0x767d87);

    /// The colour of the series with this index. There are eight, which then repeat.
    pub fn nth(index: usize) -> Self {
        let first = [Self::BLUE, Self::ORANGE, Self::GREEN, Self::PURPLE];
        let rest = [Self::GOLD, Self::PINK, Self::CYAN, Self::GREY];
        [first, rest].as_flattened()[index % 8]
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
    pub(super) fn svg(self, x: &str, y: usize, colour: Colour) -> Markup {
        html! {
            svg x=(x) y=(y) overflow="visible" fill=(colour) {
                @match self {
                    Self::Dot => circle r="5.5" {},
                    Self::Ring => circle r="5" fill="none" stroke=(colour) stroke-width="2" {},
                    Self::Diamond => path d="M0-8 6 0 0 8-6 0z" {},
                    Self::Square => path d="M-6-6h12v12h-12z" {},
                    Self::Dash => path d="M-7-2h14v4h-14z" opacity=".55" {},
                    Self::Tick => path d="M-1-9h2v18h-2z" {},
                }
            }
        }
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

/// An entry in a key: a mark, and its meaning.
pub(super) type Key = (Shape, Colour, String);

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
    keys: Vec<Key>,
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
    pub fn key(&mut self, shape: Shape, colour: Colour, meaning: &str) {
        self.keys.push((shape, colour, meaning.to_owned()));
    }

    /// Adds a row, with its label above it on the left and its note on the right. On a phone the
    /// two have room for about 48 characters together. Later marks cover earlier ones.
    pub fn row(&mut self, label: &str, note: &str, marks: impl IntoIterator<Item = Mark>) {
        self.rows.push(Row {
            label: label.to_owned(),
            note: note.to_owned(),
            marks: marks.into_iter().collect(),
        });
    }

    /// An SVG file of this width in pixels, which reads on a light or a dark background.
    pub fn standalone(&self, width: usize) -> String {
        let (body, height) = self.body(LINE + 6, width);
        svg::standalone(&self.title, [width, height], &body)
    }

    pub(super) fn inline(&self) -> Markup {
        let (body, height) = self.body(0, NARROWEST);
        svg::figure(&self.title, height, &body)
    }

    /// The elements from `top` down, and where they end.
    fn body(&self, top: usize, width: usize) -> (Markup, usize) {
        let (key, top) = key_elements(&self.keys, top, width);
        let bottom = top + ROW * self.rows.len();
        let anchor = |value| match self.axis.fraction(value) {
            0.0 => "start",
            1.0 => "end",
            _ => "middle",
        };
        let body = html! {
            (key)
            @for (row, top) in self.rows.iter().zip((top..).step_by(ROW)) {
                (self.row_elements(row, top)) "\n"
            }
            @for (value, label) in self.axis.ticks() {
                (text(self.x(value), bottom + 14, anchor(value), &label))
            }
        };
        (body, bottom + LINE)
    }

    fn row_elements(&self, row: &Row, top: usize) -> Markup {
        let middle = top + 30;
        let block = |from: f64, to: f64, height: usize, fill: Option<Colour>, opacity: f64| {
            let (from, to, y) = (self.x(from), self.x(to), middle - height / 2);
            let (x, width) = (percent(from.min(to)), percent((to - from).abs()));
            html! { rect x=(x) y=(y) width=(width) height=(height) fill=[fill] opacity=(opacity) {} }
        };
        let room = MAX_LABEL_CHARS.saturating_sub(row.note.chars().count());
        html! {
            (text(MARGIN, top + 16, "start", &shorten(&row.label, room)))
            (text(100.0 - MARGIN, top + 16, "end", &row.note))
            @for (value, _) in self.axis.ticks() {
                rect x=(percent(self.x(value))) y=(middle - 9) width="1" height="18" opacity=".3" {}
            }
            (block(f64::MIN, f64::MAX, 18, None, 0.06))
            @for &mark in &row.marks {
                (match mark {
                    Mark::Bar(from, to, colour) => block(from, to, 14, Some(colour), 1.0),
                    Mark::Range(from, to, colour) => block(from, to, 4, Some(colour), 0.55),
                    Mark::Point(at, shape, colour) => shape.svg(&percent(self.x(at)), middle, colour),
                })
            }
        }
    }

    fn x(&self, value: f64) -> f64 {
        MARGIN + self.axis.fraction(value) * (100.0 - 2.0 * MARGIN)
    }
}

/// The elements of a key from `top` down, and where they end.
pub(super) fn key_elements(keys: &[Key], top: usize, width: usize) -> (Markup, usize) {
    let (mut elements, mut x, mut y) = (Vec::new(), 0, top);
    for (shape, colour, meaning) in keys {
        let length = 20 + CHARACTER * meaning.chars().count();
        if x == 0 || x + length > width {
            (x, y) = (0, y + LINE);
        }
        elements.push(html! {
            svg x=(percent(MARGIN)) overflow="visible" {
                (shape.svg(&(x + 7).to_string(), y - 10, *colour))
                text x=(x + 18) y=(y - 5) { (meaning) }
            }
        });
        x += length + 12;
    }
    (html! { @for element in elements { (element) "\n" } }, y + 4)
}

fn shorten(label: &str, room: usize) -> String {
    match label.char_indices().nth(room.max(12)) {
        Some((cut, _)) => format!("{}…", &label[..cut]),
        None => label.to_owned(),
    }
}
