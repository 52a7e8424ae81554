//! Points and lines on two axes. Like a chart, a plot stretches to the width of its page.

use super::chart::{NARROWEST, key_elements, text};
use super::{Axis, Colour, Shape, escape};

/// In pixels.
const HEIGHT: usize = 380;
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
    keys: Vec<(Shape, Colour, String)>,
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

    /// A figure that takes the width and the text colour of its page.
    pub(super) fn inline(&self) -> String {
        let (mut elements, keys_end) = key_elements(&self.keys, 0, NARROWEST);
        let (top, bottom) = (keys_end + 12, keys_end + 12 + HEIGHT);
        let x = |value| LEFT + self.across.fraction(value) * (100.0 - LEFT - RIGHT);
        let y = |value| bottom - (self.up.fraction(value) * HEIGHT as f64).round() as usize;
        let line = |(x1, y1): (f64, usize), (x2, y2): (f64, usize), paint: &str| {
            format!(r#"<line x1="{x1:.2}%" y1="{y1}" x2="{x2:.2}%" y2="{y2}" {paint}/>"#)
        };
        let faint = r#"stroke="currentColor" opacity=".15""#;
        for (value, label) in self.up.ticks() {
            elements.push(line((LEFT, y(value)), (100.0 - RIGHT, y(value)), faint));
            elements.push(text(LEFT - 1.0, y(value) + 4, "end", &label));
        }
        for (value, label) in self.across.ticks() {
            elements.push(line((x(value), top), (x(value), bottom), faint));
            let at_edge = self.across.fraction(value) == 1.0;
            let anchor = if at_edge { "end" } else { "middle" };
            elements.push(text(x(value), bottom + 18, anchor, &label));
        }
        elements.push(text(50.0, bottom + 36, "middle", &self.across_title));
        for &((across, up), shape, colour) in &self.points {
            let mark = shape.svg(&format!("{:.2}%", x(across)), y(up), colour);
            elements.push(format!(r#"<g opacity=".7">{mark}</g>"#));
        }
        for &(from, to, colour) in &self.lines {
            let paint = format!(r#"stroke="{colour}" stroke-width="2""#);
            elements.push(line((x(from.0), y(from.1)), (x(to.0), y(to.1)), &paint));
        }
        for (row, ((across, up), note)) in self.notes.iter().enumerate() {
            let (across, level) = (x(*across), top + 14 + 18 * row);
            let dashed = r#"stroke="currentColor" stroke-dasharray="4 3""#;
            elements.push(line((across, level + 4), (across, y(*up)), dashed));
            let anchor = if across < 50.0 { "start" } else { "end" };
            elements.push(text(across, level, anchor, note));
        }
        format!(
            "<figure><figcaption>{title}</figcaption>\n<svg width=\"100%\" height=\"{}\" \
             role=\"img\" aria-label=\"{title}\" fill=\"currentColor\" font-size=\"13\">\n\
             {}\n</svg></figure>\n",
            bottom + 42,
            elements.join("\n"),
            title = escape(&self.title),
        )
    }
}
