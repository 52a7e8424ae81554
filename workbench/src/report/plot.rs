//! Points and lines on two axes. Like a chart, a plot stretches to the width of its page.

use maud::{Markup, html};

use super::chart::{Key, NARROWEST, key_elements};
use super::svg::{self, percent, text};
use super::{Axis, Colour, Shape};

/// In pixels.
const HEIGHT: usize = 380;
const TITLE: usize = 26;
/// The room for the labels of the vertical axis, and for half a mark on the right, in per cent.
const LEFT: f64 = 9.0;
const RIGHT: f64 = 2.0;

type Point = (f64, f64);

/// A scatter plot, under a title and a key.
#[derive(Clone, Debug)]
pub struct Plot {
    title: String,
    across_title: String,
    across: Axis,
    up: Axis,
    keys: Vec<Key>,
    points: Vec<(Point, Shape, Colour)>,
    lines: Vec<(Point, Point, Colour)>,
    notes: Vec<(Point, String)>,
}

impl Plot {
    /// An empty plot. The title should say what the vertical axis measures.
    pub fn new(title: &str, up: Axis, across_title: &str, across: Axis) -> Self {
        Self {
            title: title.to_owned(),
            across_title: across_title.to_owned(),
            across,
            up,
            keys: Vec::new(),
            points: Vec::new(),
            lines: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Adds points, and their entry in the key.
    pub fn series(&mut self, name: &str, shape: Shape, colour: Colour, points: &[Point]) {
        self.keys.push((shape, colour, name.to_owned()));
        (self.points).extend(points.iter().map(|&point| (point, shape, colour)));
    }

    /// Adds a straight line.
    pub fn line(&mut self, from: Point, to: Point, colour: Colour) {
        self.lines.push((from, to, colour));
    }

    /// Points at a place from the top of the plot, and says what is there.
    pub fn note(&mut self, at: Point, note: &str) {
        self.notes.push((at, note.to_owned()));
    }

    /// An SVG file of this width in pixels.
    pub fn standalone(&self, width: usize) -> String {
        let (body, height) = self.body(TITLE, width);
        let body = html! { g color=(Colour::GREY) { (body) } };
        svg::standalone(&self.title, [width, height], &body)
    }

    pub(super) fn inline(&self) -> Markup {
        let (body, height) = self.body(0, NARROWEST);
        svg::figure(&self.title, height, &body)
    }

    /// The elements from `top` down, and where they end.
    fn body(&self, top: usize, width: usize) -> (Markup, usize) {
        let (key, keys_end) = key_elements(&self.keys, top, width);
        let (top, bottom) = (keys_end + 12, keys_end + 12 + HEIGHT);
        let x = |value| LEFT + self.across.fraction(value) * (100.0 - LEFT - RIGHT);
        let y = |value| bottom - (self.up.fraction(value) * HEIGHT as f64).round() as usize;
        let line = |(x1, y1): (f64, usize), (x2, y2): (f64, usize)| {
            html! { line x1=(percent(x1)) y1=(y1) x2=(percent(x2)) y2=(y2) {} }
        };
        let faint = |from, to| html! { g stroke="currentColor" opacity=".15" { (line(from, to)) } };
        let body = html! {
            (key)
            @for (value, label) in self.up.ticks() {
                (faint((LEFT, y(value)), (100.0 - RIGHT, y(value))))
                (text(LEFT - 1.0, y(value) + 4, "end", &label))
            }
            @for (value, label) in self.across.ticks() {
                @let at_edge = self.across.fraction(value) == 1.0;
                (faint((x(value), top), (x(value), bottom)))
                (text(x(value), bottom + 18, if at_edge { "end" } else { "middle" }, &label))
            }
            (text(50.0, bottom + 36, "middle", &self.across_title))
            @for &((across, up), shape, colour) in &self.points {
                g opacity=".7" { (shape.svg(&percent(x(across)), y(up), colour)) }
            }
            @for &(from, to, colour) in &self.lines {
                g stroke=(colour) stroke-width="2" { (line((x(from.0), y(from.1)), (x(to.0), y(to.1)))) }
            }
            @for (row, ((across, up), note)) in self.notes.iter().enumerate() {
                @let (across, level) = (x(*across), top + 14 + 18 * row);
                g stroke="currentColor" stroke-dasharray="4 3" { (line((across, level + 4), (across, y(*up)))) }
                (text(across, level, if across < 50.0 { "start" } else { "end" }, note))
            }
        };
        (body, bottom + 42)
    }
}
