//! The history, and what verify finds in a store that was altered with plain SQL.

use serde_json::json;

use super::numbered;
use crate::support::{Invoice, Sandbox};

fn reviewed_store() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.import("a.pdf", Invoice::default().pdf());
    sandbox.import("b.pdf", numbered(2).pdf());
    for command in
        [&["set", "1", "total=310.00"][..], &["set", "1", "total=320.00"], &["approve", "1", "--reason", "agreed"]]
    {
        sandbox.ok(command);
    }
    sandbox
}

#[test]
fn the_history_tells_who_when_what_and_why() {
    let events = reviewed_store().ok(&["history", "1", "--json"]).json();
    assert_eq!(
        json!(events.iter().map(|it| &it["action"]).collect::<Vec<_>>()),
        json!(["imported", "edited", "edited", "approved"])
    );
    assert_eq!(events[2]["changes"], json!([{"name": "total", "old": "310.00", "new": "320.00", "machine": "300.00"}]));
    assert_eq!(events[3]["reason"], "agreed");
    assert!(events[3]["by"] != "" && events[3]["at"].as_str().unwrap().parse::<jiff::Timestamp>().is_ok());
}

#[test]
fn verify_names_each_alteration() {
    let sandbox = reviewed_store();
    sandbox.ok(&["verify"]);
    for (sql, named) in [
        (
            "UPDATE document_values SET fields = replace(fields, '320.00', '32.00')",
            r#"document 1: total is "32.00", but the history gives "320.00""#,
        ),
        ("UPDATE documents SET total = '1.00' WHERE id = 2", "document 2: total"),
        ("UPDATE documents SET party = 'x' WHERE id = 2", "document 2: vendor_name"),
        ("UPDATE documents SET status = 'approved' WHERE id = 2", "document 2: status"),
        ("UPDATE document_lines SET lines = replace(lines, 'Toner', 'Gold')", "document 1: line_items.2.description"),
        (
            "UPDATE document_values SET decision = json_set(decision, '$.by', 'x') WHERE document_id = 1",
            "document 1: decision",
        ),
        ("UPDATE records SET record = (SELECT record FROM records WHERE document_id = 2)", "document 1: total"),
        ("UPDATE records SET record = x'01000000'", "document 1: cannot be read"),
        ("DELETE FROM documents WHERE id = 2", "document 2: was deleted"),
        ("UPDATE originals SET bytes = bytes || 'x' WHERE file_id = 2", "the original of document 2"),
        ("DELETE FROM originals WHERE file_id = 2", "the original of document 2"),
        ("UPDATE files SET sha256 = '' WHERE id = 2", "document 2: sha256"),
        ("UPDATE history SET reason = 'other' WHERE number = 5", "history event 5 of document 1 was altered"),
        ("UPDATE history SET changes = replace(changes, '310.00', '300.00') WHERE number = 3", "history event 3"),
        ("UPDATE history SET changes = NULL WHERE number = 3", "history event 3"),
        ("DELETE FROM history WHERE number = 3", "history event 3 is missing"),
        ("DELETE FROM history WHERE number > 3", "history events 4 to 5 are missing"),
    ] {
        std::fs::copy(sandbox.store(), sandbox.path("copy.vouch")).unwrap();
        rusqlite::Connection::open(sandbox.path("copy.vouch")).unwrap().execute_batch(sql).unwrap();
        let run = sandbox.run(&["verify", "--store", "copy.vouch"]);
        assert!(run.code == Some(1) && run.stdout.contains(named), "{sql}: {}{}", run.stdout, run.stderr);
    }
}

#[test]
fn a_known_head_shows_a_store_that_was_set_back() {
    let sandbox = reviewed_store();
    sandbox.ok(&["backup", "earlier.vouch"]);
    sandbox.ok(&["reject", "2"]);
    let head = sandbox.workspace().verify().unwrap().head;
    sandbox.ok(&["reopen", "2"]);
    sandbox.ok(&["verify", "--head", &head]);
    assert!(sandbox.run(&["verify", "--head", &head, "--store", "earlier.vouch"]).stdout.contains("cut off"));
}
