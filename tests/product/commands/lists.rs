//! Filters, orders, batches and overviews.

use vouch::model::DocumentId;
use vouch::model::review::{Filter, Sort, Status};

use super::numbered;
use crate::support::{Invoice, Sandbox};

/// In March 1 and 2 need review and 3 is ready; in April 4 needs review and 5 failed.
fn two_batches() -> Sandbox {
    let sandbox = Sandbox::new();
    let wrong = |number, total: &str| Invoice { total: Some(total.into()), ..numbered(number) };
    sandbox.write("march/1.pdf", wrong(1, "1000.00").pdf());
    sandbox.write("march/2.pdf", wrong(2, "99.00").pdf());
    sandbox.write("march/3.pdf", numbered(3).pdf());
    let other = Invoice {
        vendor: "Éclair Ltd".into(),
        date: "20 April 2025".into(),
        tax_id: String::new(),
        ..wrong(4, "500.00")
    };
    sandbox.write("april/4.pdf", other.pdf());
    sandbox.write("april/5.pdf", "");
    sandbox.write("april/Thumbs.db", "");
    sandbox.run(&["import", "march", "--batch", "March"]);
    sandbox.run(&["import", "april", "--batch", "April"]);
    for (id, total) in [("1", "total=1000.00"), ("2", "total=99.00"), ("4", "total=500.00")] {
        sandbox.ok(&["set", id, total]);
    }
    sandbox
}

#[test]
fn lists_are_filtered_and_ordered() {
    let sandbox = two_batches();
    let cases: [(&[&str], &[i64]); 9] = [
        (&[], &[1, 2, 3, 4, 5]),
        (&["--status", "needs_review", "--batch", "March"], &[1, 2]),
        (&["--status", "ready,failed"], &[3, 5]),
        (&["--class", "receipt"], &[]),
        (&["--vendor", "éCLAIR"], &[4]),
        (&["--vendor", "%"], &[]),
        (&["--from", "2025-04-01", "--to", "2025-04-20"], &[4]),
        (&["--sort", "total"], &[2, 3, 4, 1, 5]),
        (&["--sort", "subtotal", "--descending"], &[4, 3, 2, 1, 5]),
    ];
    for (options, expected) in cases {
        let documents = sandbox.ok(&[&["list", "--json"], options].concat()).json();
        assert_eq!(documents.iter().map(|it| it["id"].as_i64().unwrap()).collect::<Vec<_>>(), expected, "{options:?}");
    }
}

#[test]
fn review_goes_round_and_leaves_skipped_documents_for_last() {
    let workspace = &two_batches();
    let workspace = workspace.workspace();
    let next = |after: i64| {
        workspace.next_to_review(&Filter::default(), &Sort::default(), Some(DocumentId(after))).unwrap().map(|id| id.0)
    };
    assert_eq!([next(1), next(3), next(4)], [Some(2), Some(4), Some(1)]);
    workspace.set_skipped(&[DocumentId(2)], true).unwrap();
    assert_eq!(next(1), Some(4));
    workspace.reject(&[DocumentId(1), DocumentId(4)], None).unwrap();
    assert_eq!([next(4), next(2)], [Some(2), None]);
}

#[test]
fn an_overview_accounts_for_every_file_and_sums_spend() {
    let sandbox = two_batches();
    let workspace = sandbox.workspace();
    let april = workspace.overview(Some(workspace.batch_named("April").unwrap())).unwrap();
    assert_eq!(april.files.to_string(), "1 imported + 0 already there + 1 skipped + 1 failed = 3 files found");
    assert_eq!((april.counts.of(Status::NeedsReview), april.failed[0].id.0), (1, 5));
    assert!(april.sums.iter().all(|(_, status, sum)| sum.amounts.is_empty() == (*status == Status::Failed)));
    sandbox.ok(&["set", "1", "total=1000"]);
    assert!(sandbox.ok(&["list"]).stdout.contains(" 1,000.00 "));
    sandbox.ok(&["set", "1", "total=1000.00"]);

    sandbox.ok(&["reject", "2"]);
    let spend = workspace.overview(None).unwrap().spend;
    let spend: Vec<_> =
        spend.into_iter().map(|it| format!("{} {} {}", it.party.unwrap(), it.month.unwrap(), it.total)).collect();
    assert_eq!(spend, ["Harbour Paper Ltd 2025-03 1318.00", "Éclair Ltd 2025-04 500.00"]);
    assert_eq!(sandbox.ok(&["batches", "--json"]).json()[1]["rejected"], 1);
}
