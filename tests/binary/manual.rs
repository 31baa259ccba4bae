//! The manual says what the binary does.

use crate::process::converse;

#[test]
fn the_reference_gives_each_option_with_its_default_and_range() {
    let reference = include_str!("../../docs/speak-uci.md").replace('`', "");
    let introduction = converse("uci");
    let options =
        introduction.iter().filter_map(|line| line.strip_prefix("option name ")?.split_once(" type "));
    // The search's parameters, in a build for tuners, are the options named in lower case.
    let options: Vec<_> = options.filter(|(name, _)| name.starts_with(char::is_uppercase)).collect();
    assert!(!options.is_empty());
    for (name, declaration) in options {
        let columns = match declaration.split(' ').collect::<Vec<_>>()[..] {
            ["spin", _, default, _, least, _, most] => format!("{default} | {least} to {most} |"),
            ["check" | "combo", _, default, ..] => format!("{default} |"),
            _ => String::new(),
        };
        let row = format!("| {name} | {columns}");
        assert!(reference.contains(&row), "docs/speak-uci.md lacks a row that starts {row}");
    }
}
