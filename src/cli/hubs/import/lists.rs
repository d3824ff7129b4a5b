//! Reads the lists of users and of folders, as people save them.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use serde_json::Value;

use crate::framework::finding::quote;
use crate::offline::source;

pub fn users(path: &Path) -> anyhow::Result<BTreeSet<String>> {
    read(path, user_names)
}

pub fn folders(path: &Path) -> anyhow::Result<BTreeSet<String>> {
    read(path, folder_names)
}

fn read(path: &Path, parse: fn(&str) -> anyhow::Result<BTreeSet<String>>) -> anyhow::Result<BTreeSet<String>> {
    let names = source::text(path).map_err(|why| anyhow!(why)).and_then(|text| parse(&text));
    let names = names.and_then(|names| Some(names).filter(|names| !names.is_empty()).context("it has no names"));
    names.with_context(|| format!("cannot use {}", path.display()))
}

fn user_names(text: &str) -> anyhow::Result<BTreeSet<String>> {
    let text = text.trim();
    ensure!(!text.starts_with('<'), "it is a web page, such as JupyterHub's login. Fetch /hub/api/users with a token");
    ensure!(!text.starts_with("HTTP/"), "it starts with HTTP headers. Fetch it again, without curl's -i");
    if text.starts_with(['[', '{']) {
        return names_in_json(text);
    }
    // `jq` puts quotes around each name, and a spreadsheet around some.
    let mut rows =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).trim(csv::Trim::All).from_reader(text.as_bytes());
    let mut names = BTreeSet::new();
    for row in rows.records() {
        let row = row?;
        let line = row.position().map_or(0, csv::Position::line);
        match row.iter().filter(|cell| !cell.is_empty()).collect::<Vec<_>>()[..] {
            [] => {}
            [name] if !name.contains([';', '\t', '\n']) => drop(names.insert(name.to_lowercase())),
            _ => bail!("line {line} has several columns. Keep only the one with the users' names"),
        }
    }
    Ok(names)
}

/// The text may be several answers in a row, since JupyterHub gives at most 200 users in one.
fn names_in_json(text: &str) -> anyhow::Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    let mut total = 0;
    for answer in serde_json::Deserializer::from_str(text).into_iter::<Value>() {
        let answer = answer.context("it is not whole JSON")?;
        if let Some(message) = answer["message"].as_str() {
            bail!("it is JupyterHub's refusal, {}. Use a token with the scope list:users", quote(message));
        }
        total = total.max(answer["_pagination"]["total"].as_u64().unwrap_or_default());
        let users = answer.get("items").unwrap_or(&answer);
        for user in users.as_array().map_or(std::slice::from_ref(users), Vec::as_slice) {
            let name = user.get("name").unwrap_or(user).as_str().context("one of its entries has no name")?;
            names.insert(name.to_owned());
        }
    }
    ensure!(
        names.len() as u64 >= total,
        "it has {} of {total} users. Append the other pages, with ?offset={}",
        names.len(),
        names.len()
    );
    Ok(names)
}

fn folder_names(text: &str) -> anyhow::Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for (index, line) in text.lines().enumerate() {
        let is_long_listing = line.starts_with("total ") || line.starts_with("drwx");
        ensure!(!is_long_listing, "line {} is from ls -l. List only the names", index + 1);
        // No slug has a space, and `ls` prints columns on a terminal. `find` and `ls -d */` add slashes.
        let words = line.split_whitespace().map(|word| word.trim_start_matches("./").trim_end_matches('/'));
        names.extend(words.filter(|word| !["", ".", "..", "lost+found"].contains(word)).map(str::to_owned));
    }
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(names: anyhow::Result<BTreeSet<String>>) -> String {
        names.map_or_else(|error| error.to_string(), |names| Vec::from_iter(names).join(" "))
    }

    #[test]
    fn a_list_of_users_gives_the_same_names_however_it_was_saved_or_says_why_not() {
        for (text, expected) in [
            (r#"[{"kind": "user", "name": "ada"}, {"name": "b.o"}]"#, "ada b.o"),
            ("[{\"name\": \"ada\"}]\n[{\"name\": \"b.o\"}]\n[]", "ada b.o"),
            (r#"{"items": [{"name": "ada"}, {"name": "b.o"}], "_pagination": {"total": 2}}"#, "ada b.o"),
            ("{\"name\": \"ada\"}\n{\"name\": \"b.o\"}", "ada b.o"),
            (r#"["ada", "b.o"]"#, "ada b.o"),
            ("\"ada\"\n\"b.o\"\n", "ada b.o"),
            (" Ada ,\n\nb.o\nada", "ada b.o"),
            (r#"{"items": [{"name": "ada"}], "_pagination": {"total": 2}}"#, "it has 1 of 2 users."),
            (r#"[{"name": "ada"}, {"na"#, "it is not whole JSON"),
            (r#"{"status": 403, "message": "Missing or invalid credentials."}"#, "it is JupyterHub's refusal"),
            ("<!DOCTYPE HTML>", "it is a web page"),
            ("HTTP/1.1 200 OK\n\n[]", "it starts with HTTP headers"),
            ("ada\nbo;admin", "line 2 has several columns"),
        ] {
            let found = told(user_names(text));
            assert!(
                found == expected || (expected.starts_with(['i', 'l']) && found.starts_with(expected)),
                "{text}: {found}"
            );
        }
    }

    #[test]
    fn a_list_of_folders_may_come_from_ls_or_find() {
        for text in ["a\nb\nlost+found\n", "a   b", ".\n./a\n./b", "a/\nb/"] {
            assert_eq!(told(folder_names(text)), "a b", "{text}");
        }
        assert!(told(folder_names("total 8\ndrwxr-xr-x 2 root")).starts_with("line 1 is from ls -l"));
    }
}
