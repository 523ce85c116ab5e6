//! Approving, rejecting, reopening and removing, and the auditor's mode.

use serde_json::json;

use super::{assert_verifies, numbered, typed};
use crate::support::{Invoice, Sandbox};

fn with_wrong_sum() -> Vec<u8> {
    Invoice { total: Some("333.00".into()), ..numbered(9) }.pdf()
}

#[test]
fn a_failed_check_is_approved_only_with_a_reason() {
    let sandbox = Sandbox::new();
    sandbox.import("a.pdf", numbered(1).pdf());
    sandbox.import("b.pdf", with_wrong_sum());
    for arguments in [&["approve", "1", "2"][..], &["approve", "1", "2", "--reason", " "]] {
        assert!(sandbox.error(arguments).contains("takes a reason"));
    }
    assert_eq!(sandbox.show(1)["status"], "ready");

    sandbox.ok(&["approve", "2", "--reason", "agreed by phone"]);
    let document = sandbox.show(2);
    assert_eq!(json!([document["status"], document["decision"]["reason"]]), json!(["approved", "agreed by phone"]));
}

#[test]
fn an_edit_withdraws_an_approval_but_no_rejection() {
    let sandbox = Sandbox::new();
    sandbox.import("a.pdf", Invoice::default().pdf());
    for (command, status) in [
        (&["approve", "1"][..], "approved"),
        (&["set", "1", "total=300.00"], "approved"),
        (&["note", "1", "paid"], "approved"),
        (&["set", "1", "payment_terms=soon"], "ready"),
        (&["reject", "1", "--reason", "not ours"], "rejected"),
        (&["set", "1", "payment_terms=later"], "rejected"),
        (&["reopen", "1"], "ready"),
    ] {
        sandbox.ok(command);
        assert_eq!(sandbox.show(1)["status"], status, "after {command:?}");
    }
    assert_verifies(&sandbox.workspace());
}

#[test]
fn a_bulk_approval_takes_only_the_ready_and_says_what_it_was() {
    let sandbox = Sandbox::new();
    sandbox.import("a.pdf", numbered(1).pdf());
    sandbox.import("b.pdf", with_wrong_sum());
    assert_eq!(sandbox.ok(&["approve", "--ready"]).stdout, "Approved 1 document.\n");
    assert_eq!(sandbox.ok(&["history", "1", "--json"]).json()[1]["action"], "approved_in_bulk");
    assert_eq!(sandbox.show(2)["status"], "needs_review");
    assert!(sandbox.ok(&["profiles", "list", "--json"]).stdout.is_empty());
}

#[test]
fn values_that_changed_after_they_were_shown_are_not_approved() {
    let sandbox = Sandbox::new();
    let (id, workspace) = (sandbox.import("a.pdf", numbered(1).pdf()), sandbox.workspace());
    let shown = workspace.document(id).unwrap();
    let changed = sandbox.workspace().edit(id, &[typed("payment_terms", "soon")]).unwrap();
    assert!(workspace.approve_as_shown(&shown, None).is_err());
    workspace.approve_as_shown(&changed, None).unwrap();
}

#[test]
fn removing_leaves_no_trace_of_the_content_but_who_when_and_why() {
    let sandbox = Sandbox::new();
    let open_elsewhere = sandbox.workspace();
    sandbox.import("a.pdf", numbered(1).pdf());
    let private = Invoice { vendor: "Quixotic Clinic Ltd".into(), tax_id: String::new(), ..numbered(2) };
    sandbox.import("quixotic.pdf", private.pdf());
    for command in [
        &["set", "2", "payment_terms=quixotic"][..],
        &["approve", "2"],
        &["search", "quixotic"],
        &["remove", "2", "--reason", "private"],
    ] {
        sandbox.ok(command);
    }
    for file in ["test.vouch", "test.vouch-wal"] {
        let bytes = std::fs::read(sandbox.path(file)).unwrap();
        assert!(!bytes.windows(7).any(|window| window.eq_ignore_ascii_case(b"uixotic")), "{file}");
    }
    let last = sandbox.ok(&["history", "2", "--json"]).json().pop().unwrap();
    assert_eq!(json!([last["action"], last["reason"]]), json!(["removed", "private"]));
    assert!(sandbox.error(&["show", "2"]).contains("was removed"));
    assert_eq!(sandbox.import("quixotic.pdf", private.pdf()).0, 3);
    assert_verifies(&open_elsewhere);
}

#[test]
fn in_the_auditors_mode_no_value_can_change() {
    let sandbox = Sandbox::new();
    sandbox.import("a.pdf", numbered(1).pdf());
    let head = sandbox.workspace().verify().unwrap().head;
    let changes: [&[&str]; 9] = [
        &["import", "a.pdf"],
        &["set", "1", "total=1"],
        &["approve", "1"],
        &["approve", "--ready"],
        &["reject", "1"],
        &["note", "1", "x"],
        &["split", "1", "2"],
        &["remove", "1", "--reason", "x"],
        &["company", "--name", "x"],
    ];
    for change in changes {
        assert!(sandbox.error(&[&["--read-only"], change].concat()).contains("open for audit"), "{change:?}");
    }
    assert!(sandbox.ok(&["verify", "--read-only"]).stdout.contains(&head));
    assert!(sandbox.error(&["list", "--read-only", "--store", "typo.vouch"]).contains("there is no store"));
}
