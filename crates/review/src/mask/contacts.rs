//! Email addresses, street addresses and phone numbers, which are known by their shape.

use std::sync::LazyLock;

use model::review::street_address_pattern;
use regex::{Captures, Regex};

use super::{ADDRESS, EMAIL, PHONE, pattern};

const MIN_PHONE_DIGITS: usize = 7;

/// First without the scripts that use no spaces, or an address would take its whole sentence with it; then with them.
static EMAILS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [r"[\w&&[^\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]", r"\w"]
        .map(|letter| pattern(&format!(r"[{letter}.%+'-]+[@＠][{letter}-]+(?:\.[{letter}-]+)+")))
});

static STREET_ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(&street_address_pattern()));

/// Dates and ids come first, so that they are passed over.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) (?<kept> (?-u:\b) (?: (?:19|20)[0-9]{2}-[01][0-9]-[0-3][0-9]
                                   | [0-3]?[0-9][./][0-3]?[0-9][./](?:19|20)[0-9]{2}
                                   | [0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12} ) (?-u:\b) )
             | [+(]{0,2} \d (?: [\p{Zs}\p{Pd}\p{Cf}\t()./]{0,3} \d )+",
    )
});

pub(super) fn mask_contacts(text: &str) -> String {
    let number = |found: &Captures| {
        let is_phone = found[0].chars().filter(|c| c.is_numeric()).count() >= MIN_PHONE_DIGITS;
        if is_phone && found.name("kept").is_none() { PHONE.to_owned() } else { found[0].to_owned() }
    };
    let text = EMAILS[0].replace_all(text, EMAIL);
    let text = EMAILS[1].replace_all(&text, EMAIL);
    if !text.contains(char::is_numeric) {
        return text.into_owned();
    }
    // Numbers first, or the end of a phone number would pass for the number of a house.
    STREET_ADDRESS.replace_all(&NUMBER.replace_all(&text, number), ADDRESS).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phone_numbers_are_masked_however_they_are_written() {
        for phone in [
            "+44 20 7946 0958",
            "(415) 555-0132",
            "415.555.0132",
            "030/1234567",
            "010-84273030",
            "５５５１２３４",
            "415\t555\u{200B}0132",
        ] {
            assert_eq!(mask_contacts(&format!("电话{phone}, ok")), "电话[phone], ok");
        }
    }

    #[test]
    fn an_address_in_a_chinese_sentence_takes_no_words_with_it() {
        assert_eq!(mask_contacts("请发邮件到wang@example.com谢谢"), "请发邮件到[email]谢谢");
        assert_eq!(mask_contacts("邮箱 张三@例子.中国"), "邮箱 [email]");
    }

    #[test]
    fn street_addresses_are_masked_as_each_country_writes_them() {
        for address in [
            "221B Baker Street, London NW1 6XE",
            "1600 Pennsylvania Ave NW, Washington, DC 20500",
            "350 W. 42nd St., Apt 12B",
            "12 main street",
            "7 OAK LANE",
            "4 Privet Drive\nLittle Whinging GU1 3AB",
            "90 Elm Rd, Toronto, ON M5V 2T6",
            "PO Box 1234",
            "SW1A 1AA",
            "Hauptstraße 5a, 10115 Berlin",
            "Berliner Str. 12",
            "Östergatan 3",
            "Keizersgracht 123, 1015 CJ Amsterdam",
            "12 bis rue de la Paix, 75002 Paris",
            "Calle de Alcalá, 42",
            "Rua das Flores, nº 18",
            "Via Giuseppe Verdi 7",
            "ul. Długa 5/12, 00-238 Warszawa",
            "北京市朝阳区建国路88号2号楼501室",
            "港区芝公園4丁目2-8",
        ] {
            assert_eq!(mask_contacts(&format!("to: {address}. Thanks")), "to: [address]. Thanks");
        }
    }

    #[test]
    fn dates_prices_and_short_numbers_stay() {
        for text in [
            "Order 47105 of 2026-11-01 10:15 (or 1.11.2026) cost $1,189.00, 100-200元",
            "It is a 20 minute drive, on the 3rd floor; I paid 40 dollars each way and took 2 first place prizes",
            "Sent via DHL 2 days ago, on March 1st",
        ] {
            assert_eq!(mask_contacts(text), text);
        }
    }
}
