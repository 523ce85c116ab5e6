//! The made-up documents in the formats other than PDF.

use std::io::{Cursor, Write};

use anyhow::Result;
use base64::Engine;

use crate::documents::{as_pdf, invoice};

type Make = fn(usize) -> Result<Vec<u8>>;

pub const FORMATS: [(&str, Make); 7] = [
    ("pdf", |number| Ok(as_pdf(number))),
    ("xml", ubl),
    ("docx", docx),
    ("xlsx", xlsx),
    ("csv", |number| Ok(rows(number).iter().map(|row| row.join(";") + "\n").collect::<String>().into())),
    ("zip", |number| zipped(&[("a.pdf", &as_pdf(number))])),
    ("eml", mail),
];

fn cents(amount: i64) -> String {
    rust_decimal::Decimal::new(amount, 2).to_string()
}

fn rows(number: usize) -> Vec<[String; 4]> {
    let invoice = invoice(number);
    let row = |cells: [&str; 4]| cells.map(str::to_owned);
    let mut rows = vec![
        row(["Supplier", &invoice.vendor, "", ""]),
        row(["Invoice number", &invoice.number, "", ""]),
        row(["Invoice date", &invoice.date, "", ""]),
        row(["Description", "Quantity", "Unit price", "Amount"]),
    ];
    let lines = invoice.lines.iter();
    rows.extend(
        lines
            .clone()
            .map(|(text, count, price)| row([text, &count.to_string(), &cents(*price), &cents(count * price)])),
    );
    rows.push(row(["Total EUR", "", "", &cents(lines.map(|(_, count, price)| count * price).sum())]));
    rows
}

fn xlsx(number: usize) -> Result<Vec<u8>> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write_row_matrix(0, 0, rows(number))?;
    Ok(workbook.save_to_buffer()?)
}

fn docx(number: usize) -> Result<Vec<u8>> {
    let cell = |text: &String| format!("<w:tc><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>", text.replace('&', "&amp;"));
    let row = |row: &[String; 4]| format!("<w:tr>{}</w:tr>", row.iter().map(cell).collect::<String>());
    let xml = format!(
        r#"<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body><w:tbl>{}</w:tbl></w:body></w:document>"#,
        rows(number).iter().map(row).collect::<String>()
    );
    let links =
        br#"<Relationships><Relationship Id="1" Type="/officeDocument" Target="word/document.xml"/></Relationships>"#;
    zipped(&[("_rels/.rels", links), ("word/document.xml", xml.as_bytes())])
}

fn ubl(number: usize) -> Result<Vec<u8>> {
    let invoice = invoice(number);
    let lines = invoice.lines.iter().map(|(text, count, price)| {
        format!(
            "<InvoiceLine><InvoicedQuantity>{count}</InvoicedQuantity><LineExtensionAmount>{}</LineExtensionAmount>\
             <Item><Name>{text}</Name></Item><Price><PriceAmount>{}</PriceAmount></Price></InvoiceLine>",
            cents(count * price),
            cents(*price)
        )
    });
    let total = cents(invoice.lines.iter().map(|(_, count, price)| count * price).sum());
    let xml = format!(
        r#"<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"><ID>{}</ID>
        <IssueDate>2025-03-14</IssueDate><DocumentCurrencyCode>EUR</DocumentCurrencyCode>
        <AccountingSupplierParty><Party><PartyName><Name>{}</Name></PartyName></Party></AccountingSupplierParty>
        <LegalMonetaryTotal><TaxInclusiveAmount>{total}</TaxInclusiveAmount></LegalMonetaryTotal>{}</Invoice>"#,
        invoice.number,
        invoice.vendor.replace('&', "&amp;"),
        lines.collect::<String>()
    );
    Ok(xml.into())
}

fn mail(number: usize) -> Result<Vec<u8>> {
    let mail = format!(
        "Subject: Invoice {number}\r\nMIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n\
         --b\r\n\r\nPlease find it attached.\r\n--b\r\nContent-Type: application/pdf; name=a.pdf\r\n\
         Content-Transfer-Encoding: base64\r\n\r\n{}\r\n--b--\r\n",
        base64::engine::general_purpose::STANDARD.encode(as_pdf(number))
    );
    Ok(mail.into())
}

fn zipped(members: &[(&str, &[u8])]) -> Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
