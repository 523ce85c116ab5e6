//! Finds values in an e-invoice's XML by path.

use jiff::civil::Date;
use roxmltree::Node;
use rust_decimal::Decimal;

/// A path is local names joined by `/`. A step that starts with `*` matches any name that ends as it does, since
/// the editions of CII differ mostly in how their names begin.
#[derive(Clone, Copy)]
pub(super) struct Element<'a>(pub Node<'a, 'a>);

impl<'a> Element<'a> {
    pub fn all(self, path: &str) -> Vec<Self> {
        path.split('/').fold(vec![self], |parents, step| {
            let matches = |node: &Node| match step.strip_prefix('*') {
                Some(ending) => node.tag_name().name().ends_with(ending),
                None => node.tag_name().name() == step,
            };
            parents.iter().flat_map(|parent| parent.0.children()).filter(matches).map(Self).collect()
        })
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).into_iter().next()
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.0.attribute(name)
    }

    /// All text inside, on one line.
    pub fn content(self) -> Option<String> {
        let text: String = self.0.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect();
        Some(text.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
    }

    pub fn texts(self, path: &str) -> Vec<String> {
        self.all(path).into_iter().filter_map(Self::content).collect()
    }

    pub fn text(self, path: &str) -> Option<String> {
        self.all(path).into_iter().find_map(Self::content)
    }

    pub fn number(self, path: &str) -> Option<Decimal> {
        self.text(path)?.parse().ok()
    }

    /// The first amount that is in `currency`: tax may be stated a second time, in the tax office's.
    pub fn amount_in(self, path: &str, currency: Option<&str>) -> Option<Decimal> {
        let in_currency = |amount: &Self| amount.attribute("currencyID").zip(currency).is_none_or(|(a, b)| a == b);
        self.all(path).into_iter().find(in_currency)?.content()?.parse().ok()
    }

    /// From `20250502` or `2025-05-02`, with any time or zone left off.
    pub fn date(self, path: &str) -> Option<String> {
        let digits: String = self.text(path)?.chars().filter(char::is_ascii_digit).take(8).collect();
        digits.parse::<Date>().ok().map(|date| date.to_string())
    }
}

/// The parts that are there, joined by spaces.
pub(super) fn joined(parts: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}
