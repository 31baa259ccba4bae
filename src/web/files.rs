//! The pages' files, as they are embedded, and the modules among them that a page needs.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

macro_rules! embed {
    ($($folder:literal: $($name:literal)*;)*) => {
        &[$($((concat!($folder, $name), include_str!(concat!("pages/", $folder, $name))),)*)*]
    };
}

const FILES: &[(&str, &str)] = embed! {
    "": "index.html";
    "board/": "board.css" "board.js" "input.js" "part.js" "pieces.js" "status.js";
    "explain/": "body.html" "main.js";
    "model/": "answers.js" "coaching.js" "game-actions.js" "game.js" "history.js" "lesson.js" "marks.js" "packed.js" "pgn.js"
        "position.js" "reasons.js" "results.js" "scene.js" "shown.js" "state.js" "view-actions.js" "wants.js" "wording.js";
    "review/": "body.html" "main.js" "summary.js";
    "serve/": "api.js" "controls.js" "exchange.js" "game-names.js" "jobs.js" "main.js" "migration.js"
        "notes-queue.js" "notes.js" "post.js" "shelf.js" "store.js";
    "shell/": "address.js" "app.js" "dom.js" "icon.svg" "keys.js" "page.css" "phone.css";
    "study/": "coaching.js" "controls.js" "graph.js" "lesson.js" "move-list.js" "players.js" "study.css" "table.js" "verdict.js";
    "tree/": "depths.js" "detail.js" "layout.js" "panel.js" "tree.css" "tree.js";
};

/// A debug build reads the folder that `CANDOR_PAGES` names, so that an edit needs no new build.
pub fn file(name: &str) -> Option<Cow<'static, str>> {
    let &(name, embedded) = FILES.iter().find(|(known, _)| *known == name)?;
    match std::env::var_os("CANDOR_PAGES").filter(|_| cfg!(debug_assertions)) {
        Some(folder) => std::fs::read_to_string(Path::new(&folder).join(name)).ok().map(Cow::Owned),
        None => Some(embedded.into()),
    }
}

/// A module and all that it imports, by name. Each imports the others by those names, since a module in an
/// import map's `data:` address has no folder to start from.
pub fn modules(entry: &str) -> BTreeMap<String, String> {
    const IMPORT: &str = "} from \"";
    let (mut found, mut waiting) = (BTreeMap::new(), vec![entry.to_owned()]);
    while let Some(name) = waiting.pop() {
        if found.contains_key(&name) {
            continue;
        }
        let source = file(&name).unwrap_or_else(|| panic!("{name} is not embedded"));
        let mut parts = source.split(IMPORT);
        let mut linked = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (relative, rest) = part.split_once('"').expect("an import's path is closed");
            let imported = resolved(&name, relative);
            linked.extend([IMPORT, &imported, "\"", rest]);
            waiting.push(imported);
        }
        found.insert(name, linked);
    }
    found
}

fn resolved(importer: &str, relative: &str) -> String {
    let mut path: Vec<_> = importer.split('/').collect();
    path.pop();
    for step in relative.split('/') {
        match step {
            "." => {}
            ".." => path.truncate(path.len() - 1),
            name => path.push(name),
        }
    }
    path.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_page_finds_its_modules_and_a_saved_one_makes_no_request() {
        for (entry, asks) in [("explain/main.js", false), ("review/main.js", false), ("serve/main.js", true)]
        {
            let modules = modules(entry);
            assert!(modules["shell/app.js"].contains(r#"from "model/state.js""#));
            assert!(modules.values().all(|source| !source.contains(r#" from "."#)));
            let asking: Vec<_> = modules.keys().filter(|name| modules[*name].contains("fetch(")).collect();
            assert_eq!(asking, if asks { &["serve/post.js"][..] } else { &[] });
        }
    }
}
