//! Doubts that are one question become one finding, and fields that are switched off raise none.

use vouch::model::review::Target;
use vouch::model::{Class, Field, FindingCode, Origin, Row, Table};

use super::*;

/// Names of fields or cells, and their values.
type Changes<'a> = &'a [(&'a str, &'a str)];

/// A sound invoice of 100.00 and 20% tax, with `changes`. A value that ends in `?` is in doubt.
fn invoice_with(changes: Changes) -> Record {
    let sound = [
        ("vendor_name", "Quay Paper"),
        ("buyer_name", "Linden Works"),
        ("invoice_number", "7"),
        ("invoice_date", "2025-05-02"),
        ("subtotal", "100.00"),
        ("tax", "20.00"),
        ("total", "120.00"),
    ];
    let mut record = Record { class: Class::INVOICE.to_owned(), ..Record::default() };
    for &(name, text) in sound.iter().chain(changes) {
        let value = Some(text.trim_end_matches('?').to_owned()).filter(|value| !value.is_empty());
        let field = Field {
            value: value.map(Into::into),
            needs_review: text.ends_with('?'),
            reason: format!("Of {name}"),
            ..Field::default()
        };
        match Target::named(name) {
            Target::Field(name) => _ = record.fields.insert(name, field),
            Target::Cell { table, row, column } => {
                let rows = &mut record.table_mut(&table).rows;
                rows.resize(rows.len().max(row + 1), Row::default());
                rows[row].cells.insert(column, field);
            }
        }
    }
    record
}

/// Lines of quantity, unit price and amount, on an invoice that adds up to them.
fn invoice_of(lines: &[[&str; 3]]) -> Record {
    let mut record = invoice_with(&[("subtotal", ""), ("tax", "")]);
    let cell = |value: &str| Field::certain(Some(value.to_owned()), Origin::Extracted, None);
    let row = |line: &[&str; 3]| Row {
        id: 0,
        cells: ["quantity", "unit_price", "amount"].map(str::to_owned).into_iter().zip(line.map(cell)).collect(),
    };
    let table = Table { rows: lines.iter().map(row).collect(), ..Table::default() };
    record.fields["total"] = cell(&table.sum("amount").unwrap().to_string());
    record.tables.insert(Table::LINE_ITEMS.to_owned(), table);
    record
}

fn checked(mut record: Record, off: &[&str]) -> Record {
    let switched_off = off.iter().map(|&name| name.to_owned()).collect();
    check::within(&mut record, &Class { switched_off, ..Class::built_in()[0].clone() });
    record
}

fn findings(record: &Record) -> Vec<(FindingCode, String)> {
    record.findings.iter().map(|finding| (finding.code, finding.fields.join(" "))).collect()
}

#[test]
fn the_doubts_of_one_topic_are_one_finding_and_keep_their_marks_and_reasons() {
    let cases: [(Changes, &[&str]); 7] = [
        (&[("vendor_name", "Quay?"), ("buyer_name", "Linden?")], &["vendor_name buyer_name"]),
        (&[("total", "120.00?"), ("tax", "20.00?"), ("taxes.1.amount", "20.00?")], &["total tax taxes.1.amount"]),
        (&[("bic", "ABCDGB2L?"), ("bank_account", "12345678?")], &["bic bank_account"]),
        (
            &[("vendor_name", "Quay?"), ("vendor_address", "?"), ("total", "120.00?"), ("shipping", "?")],
            &["vendor_name vendor_address", "total shipping"],
        ),
        (&[("vendor_name", "Quay?"), ("invoice_number", "7?"), ("total", "120.00?"), ("po_number", "9?")], &[]),
        (
            &[("line_items.1.unit", "kg?"), ("line_items.2.unit", "m?"), ("line_items.3.description", "Nails?")],
            &["line_items.1.unit line_items.2.unit"],
        ),
        (&[], &[]),
    ];
    for (doubts, expected) in cases {
        let record = checked(invoice_with(doubts), &[]);
        let expected = expected.iter().map(|&fields| (FindingCode::RelatedDoubts, fields.to_owned()));
        assert_eq!(findings(&record), Vec::from_iter(expected));
        for (name, _) in doubts {
            let field = record.at(&Target::named(name)).unwrap();
            assert!(field.needs_review && field.reason == format!("Of {name}"), "{name}");
        }
    }
}

#[test]
fn what_a_person_settled_leaves_the_question() {
    let mut record = invoice_with(&[("vendor_name", "Quay?"), ("buyer_name", "Linden?"), ("vendor_address", "Mill?")]);
    record.fields["vendor_name"].confirmed = true;
    assert_eq!(findings(&checked(record.clone(), &[]))[0].1, "buyer_name vendor_address");
    record.fields["buyer_name"].confirmed = true;
    let record = checked(record, &[]);
    assert!(record.findings.is_empty() && record.fields["vendor_address"].needs_review);
}

#[test]
fn a_sum_that_fails_takes_in_the_other_doubted_amounts() {
    let record = checked(invoice_with(&[("total", "131.17"), ("shipping", "?")]), &[]);
    assert_eq!(findings(&record), [(FindingCode::SumMismatch, "subtotal tax total shipping".to_owned())]);
    assert_eq!(record.fields["shipping"].reason, "Of shipping");
}

#[test]
fn rows_that_fail_for_one_cause_are_one_finding() {
    let (right, tenth_off, also_tenth_off) =
        (["1", "5.00", "5.00"], ["2", "50.00", "91.30"], ["4", "100.00", "365.20"]);
    let otherwise_off = ["3", "10.00", "47.00"];
    let cases: [(&[[&str; 3]], &[&str]); 3] = [
        (&[right, tenth_off, right, also_tenth_off, right], &["line_items.2.amount line_items.4.amount"]),
        (&[right, tenth_off, right, otherwise_off, right], &["line_items.2.amount", "line_items.4.amount"]),
        (&[tenth_off, otherwise_off], &["line_items.1.amount line_items.2.amount"]),
    ];
    for (lines, expected) in cases {
        let record = checked(invoice_of(lines), &[]);
        let expected = expected.iter().map(|&fields| (FindingCode::LineMismatch, fields.to_owned()));
        assert_eq!(findings(&record), Vec::from_iter(expected));
        let reason = &record.line_items()[1].cells["amount"].reason;
        assert!(reason.starts_with("Line 2: ") && !reason.contains("more"), "{reason}");
    }
}

#[test]
fn a_weight_may_be_printed_rounded_but_pieces_and_hours_are_exact() {
    let cases = [
        (["1.32", "24.90", "32.97"], true),
        (["0.456", "189.00", "86.26"], true),
        (["1.32", "24.90", "33.17"], false),
        (["2.00", "24.90", "49.90"], false),
        (["1.75", "120.00", "210.50"], false),
        (["1.3", "24.90", "32.97"], false),
    ];
    for (line, holds) in cases {
        assert_eq!(checked(invoice_of(&[line]), &[]).findings.is_empty(), holds, "{line:?}");
    }
}

#[test]
fn a_field_that_is_switched_off_stops_nobody_and_never_passes_for_certain() {
    let doubts = [("po_number", "9?"), ("iban", "GB82WEST12345698765433"), ("due_date", "2025-01-01")];
    let record = checked(invoice_with(&doubts), &["po_number", "iban", "due_date", "buyer_name"]);
    assert!(!record.needs_review(), "{:?}", record.findings);
    for (name, text) in doubts {
        let field = &record.fields[name];
        assert_eq!((&field.value, &*field.runners_up[0].value), (&None, text.trim_end_matches('?')));
    }
    assert_eq!(record.value("buyer_name"), Some("Linden Works"));

    let record = checked(invoice_with(&[("total", "131.17")]), &["subtotal", "tax"]);
    assert_eq!((codes(&record), record.value("tax")), (vec![FindingCode::SumMismatch], Some("20.00")));
}
