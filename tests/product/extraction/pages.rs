//! Documents of several pages, and files of several documents.

use vouch::model::{Embedded, FindingCode, Origin};

use super::*;

fn file(texts: &[&str]) -> Vec<Record> {
    let pages = (1..).zip(texts).map(|(number, text)| page(number, text)).collect();
    records(&Reading { pages, ..Reading::default() }, &Knowledge::default())
}

#[test]
fn a_table_runs_over_pages_with_or_without_its_header() {
    let header = "Description              Qty    Unit price     Amount";
    let first = format!(
        "!Harbour Tools Ltd\n!INVOICE\n{HEAD}\n\n{BUYER}\n\n{header}\nBench vice                 2        120.00     240.00\nCarried forward                                240.00\n\n\nPage 1 of 2"
    );
    for header in [header, ""] {
        let second = format!(
            "Invoice no: 000417\n\n{header}\nBrought forward                                240.00\nOil stone, fine and        3         20.00      60.00\ncoarse\n\n{TOTALS}\n\nPage 2 of 2"
        );
        let [record] = &file(&[&first, &second])[..] else { panic!("one document") };
        assert_eq!(
            lines(record, &["description", "amount"]),
            ["Bench vice | 240.00", "Oil stone, fine and coarse | 60.00"]
        );
        assert_values(record, &[("total", "360.00")]);
        assert_eq!(codes(record), []);
    }
}

#[test]
fn each_invoice_in_a_file_is_a_document_and_its_terms_stay_with_it() {
    let first = invoice(HEAD, TOTALS);
    let terms = "!Terms and conditions\n1. Each invoice is payable in full without set-off.\n2. Goods remain ours until the invoice is paid.";
    let numbers = |texts: &[&str]| {
        file(texts).iter().map(|record| record.value("invoice_number").unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(numbers(&[&first, terms, &first.replace("000417", "000418")]), ["000417", "000418"]);
    assert_eq!(numbers(&[&first, &first.replace("000417", "0004175")]), ["000417", "0004175"]);
    assert_eq!(numbers(&[&first, &first.replace("INVOICE", "INVOICE COPY")]), ["000417"]);
}

fn with_data(total: &str) -> Record {
    let fields = [("invoice_number", "000417"), ("po_number", "4500"), ("total", total)]
        .map(|(name, value)| (name.to_owned(), value.to_owned()));
    let embedded = Embedded { class: "invoice".to_owned(), fields: fields.into(), ..Embedded::default() };
    records(
        &Reading { pages: vec![page(1, &invoice(HEAD, TOTALS))], embedded: vec![embedded], codes: Vec::new() },
        &Knowledge::default(),
    )
    .remove(0)
}

#[test]
fn embedded_data_gives_exact_values_and_the_page_the_rest() {
    let record = with_data("360.00");
    assert_values(&record, &[("po_number", "4500"), ("invoice_date", "2025-05-02")]);
    assert_eq!(record.fields["total"].origin, Origin::Embedded);
    assert_eq!(record.fields["total"].evidence.as_ref().unwrap().text, "£360.00");
    assert_eq!(codes(&record), []);
}

#[test]
fn where_page_and_data_disagree_the_page_leads() {
    let record = with_data("3600.00");
    assert_eq!(codes(&record), [FindingCode::EmbeddedMismatch]);
    assert_eq!((record.value("total"), &*record.fields["total"].runners_up[0].value), (Some("360.00"), "3600.00"));
}

#[test]
fn an_item_that_sounds_like_a_title_opens_no_document() {
    let header = "Description              Qty    Unit price     Amount";
    let first = format!(
        "!Harbour Tools Ltd\n!INVOICE\n{HEAD}\n\n{header}\nTotal station              2        120.00     240.00"
    );
    let second =
        format!("{header}\nReceipt rolls              3         20.00      60.00\nSerial no. 88412\n\n{TOTALS}");
    let [record] = &file(&[&first, &second])[..] else { panic!("one document") };
    assert_eq!(lines(record, &["amount"]), ["240.00", "60.00"]);
}

#[test]
fn another_kind_of_document_is_split_from_an_invoice_and_its_own_later_pages_are_not() {
    let bill = invoice(HEAD, TOTALS);
    let note = "!Harbour Tools Ltd\n!DELIVERY NOTE\nInvoice no: 000417\n\nDescription     Qty\nBench vice        2";
    let rows = "Date           Details            Amount      Balance\n01 May 2025    Opening balance               900.00\n\
                09 May 2025    Rent              -400.00     500.00\n31 May 2025    Closing balance               500.00";
    let bank = format!("!Westmoor Bank plc\nStatement for: Linden Works Ltd\n\n{rows}");
    let cases = [
        ([&bill, note], 2),
        ([note, &bill], 2),
        ([&bill, &bank], 2),
        ([&bank, &bill], 2),
        ([&bill, "!Corner Cafe\n!RECEIPT\nTea     2.50\nTotal   2.50"], 2),
        ([&bill, &format!("!Harbour Tools Ltd\n!STATEMENT OF ACCOUNT\n\n{rows}")], 2),
        ([&bill, &format!("!Harbour Tools Ltd\n!STATEMENT OF ACCOUNT\n\n{rows}\nPage 2 of 2")], 1),
        ([&format!("{bill}\nPage 1 of 2"), &bank], 1),
        ([&bill, &format!("2/2\nStatement for: Linden Works Ltd\n\n{rows}")], 1),
        ([&bill, &format!("Harbour Tools Ltd\nStatement for: Linden Works Ltd\n\n{rows}")], 1),
    ];
    for (index, (pages, documents)) in cases.into_iter().enumerate() {
        assert_eq!(file(&pages).len(), documents, "case {index}");
    }
}

#[test]
fn the_rows_of_an_invoice_s_copies_count_once() {
    let marked = |mark: &str| format!("{}\n{mark}", invoice(HEAD, TOTALS));
    let (original, copy) = (marked("Original for recipient 1/3"), marked("Duplicate for transporter 2/3"));
    let terms = "!Terms and conditions\n1. Goods remain ours until they are paid for.";
    for pages in [&[&*original, &original][..], &[&original, &copy, &copy, terms], &[&original, terms, &copy, terms]] {
        let [record] = &file(pages)[..] else { panic!("one document") };
        assert_eq!((lines(record, &["amount"]), codes(record)), (vec!["240.00".into(), "60.00".into()], vec![]));
    }
    let further = original.replace("120.00      240.00", "110.00      220.00");
    let record = file(&[&original, &further]).remove(0);
    assert!(record.line_items().len() == 4 || codes(&record) == [FindingCode::UncertainLines], "rows are lost unseen");
}

#[test]
fn an_annex_that_lists_receipts_stays_with_its_invoice() {
    let first = invoice(HEAD, TOTALS) + "\n\nPage 1";
    let annex = "Signatures for the goods collected\nPage 1\n
Receipt no       Date              Amount
853945           3 April 2025      240.00
850065           23 April 2025      60.00";
    assert_eq!(file(&[&first, annex]).len(), 1);
}
