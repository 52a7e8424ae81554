//! The examples of the manual. A block that begins with a file's name in a comment is that file.
//! A `console` block has commands and what they print, with one line of `...` for any left out.

use std::fs;
use std::path::Path;

/// Writes each file that the page shows.
pub fn write_files(page: &str, folder: &Path) {
    for block in page.split("```").skip(1).step_by(2) {
        let (_language, text) = block.split_once('\n').unwrap_or_default();
        let heading: Vec<_> = text.lines().next().unwrap_or_default().split(' ').collect();
        if let ["//" | ";" | "*" | "#", name] = heading[..] {
            fs::write(folder.join(name), text).unwrap();
        }
    }
}

/// The page with what each command prints today.
pub fn replay(page: &str, mut run: impl FnMut(&str) -> String) -> String {
    let mut parts: Vec<_> = page.split("```").map(str::to_owned).collect();
    for block in parts.iter_mut().skip(1).step_by(2) {
        if block.starts_with("console\n") {
            let exchanges = block.split("\n$ ").skip(1);
            let exchanges: String = exchanges.map(|it| exchange(it, &mut run)).collect();
            *block = format!("console\n{exchanges}");
        }
    }
    parts.join("```")
}

/// One command, which a backslash continues on the next line, and its output.
fn exchange(text: &str, run: &mut impl FnMut(&str) -> String) -> String {
    let lines: Vec<_> = text.lines().collect();
    let continued = lines.iter().take_while(|line| line.ends_with('\\')).count();
    let (command, shown) = lines.split_at(continued + 1);
    let command = command.join("\n");
    let printed = run(&command);

    let mut printed: Vec<_> = printed.trim_end().lines().collect();
    if let Some(head) = shown.iter().position(|&line| line == "...") {
        let tail = shown.len() - head - 1;
        if head + tail <= printed.len() {
            printed.splice(head..printed.len() - tail, ["..."]);
        }
    }
    printed.insert(0, &command);
    format!("$ {}\n", printed.join("\n"))
}

#[test]
fn output_is_replaced_around_the_lines_left_out() {
    let page = "Text\n```console\n$ one \\\n  more\nold\n...\nold\n$ two\nold\n```\n";
    let new = "Text\n```console\n$ one \\\n  more\na\n...\nd\n$ two\na\nb\nc\nd\n```\n";
    assert_eq!(replay(page, |_| "a\nb\nc\nd\n".into()), new);
}
