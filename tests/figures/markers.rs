//! A page marks a figure as `<!--measurement.figure-->text<!--/-->`, which Markdown shows as the
//! text alone. A table stands on lines of its own between its two markers.

const OPEN: &str = "<!--";
const CLOSE: &str = "-->";
const END: &str = "<!--/-->";

/// The page with the text of each marked figure replaced.
pub fn fill(page: &str, mut figure: impl FnMut(&str) -> Option<String>) -> Result<String, String> {
    let (mut filled, mut rest) = (String::new(), page);
    while let Some((before, marked)) = rest.split_once(OPEN) {
        let (name, marked) = marked.split_once(CLOSE).ok_or("a marker has no `-->`")?;
        let text = figure(name).ok_or(format!("there is no figure `{name}`"))?;
        let (_, after) = (marked.split_once(END))
            .filter(|(old, _)| !old.contains(OPEN))
            .ok_or(format!("`{name}` has no `{END}`"))?;
        // Markdown takes a line that begins with a comment for raw HTML.
        if before.trim_end_matches([' ', '-']).ends_with('\n') && !text.starts_with('\n') {
            return Err(format!("`{name}` must not begin a line"));
        }
        filled.extend([before, OPEN, name, CLOSE, &text, END]);
        rest = after;
    }
    Ok(filled + rest)
}

#[test]
fn only_marked_text_is_replaced() {
    let fill = |page| fill(page, |name| (name == "a.b").then(|| "2".to_owned()));
    let filled = fill("1 <!--a.b-->1<!--/--> 1");
    assert_eq!(filled.unwrap(), "1 <!--a.b-->2<!--/--> 1");
    for (page, cause) in [
        ("x <!--a.c-->1<!--/-->", "there is no figure `a.c`"),
        (
            "x <!--a.b-->1 <!--a.b--><!--/-->",
            "`a.b` has no `<!--/-->`",
        ),
        ("x\n<!--a.b-->1<!--/-->", "`a.b` must not begin a line"),
    ] {
        assert_eq!(fill(page).unwrap_err(), cause);
    }
}
