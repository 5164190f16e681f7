//! Tells text from binary data, and decodes it however it was saved.

use zeroize::Zeroizing;

pub const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    Little,
    Big,
}

impl ByteOrder {
    pub fn of_bom(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0xff, 0xfe, ..] => Some(Self::Little),
            [0xfe, 0xff, ..] => Some(Self::Big),
            _ => None,
        }
    }

    pub fn unit(self, pair: [u8; 2]) -> u16 {
        match self {
            Self::Little => u16::from_le_bytes(pair),
            Self::Big => u16::from_be_bytes(pair),
        }
    }
}

/// The text in `bytes`, without a BOM, if they are UTF-8 or UTF-16 and hold no control character
/// but white space. A random signature passes for text with a chance below 2^-60.
///
/// The text may be a private key, so it is zeroized, and never reallocated.
pub fn decode(bytes: &[u8]) -> Option<Zeroizing<String>> {
    let is_text = |text: &str| text.chars().all(|c| !c.is_control() || c.is_ascii_whitespace());
    if let Ok(text) = str::from_utf8(bytes)
        && is_text(text)
    {
        return Some(Zeroizing::new(text.trim_start_matches('\u{feff}').to_owned()));
    }
    [ByteOrder::Little, ByteOrder::Big]
        .into_iter()
        .filter_map(|order| utf16(bytes, order))
        .find(|text| is_text(text))
}

/// The ASCII in bytes that are not text as a whole: a comment in a legacy code page, a NUL or Ctrl-Z
/// at the end, or UTF-8 and UTF-16 in one file.
pub fn ascii_of(bytes: &[u8]) -> Zeroizing<String> {
    let mut text = Zeroizing::new(String::with_capacity(bytes.len()));
    let is_kept = |byte: &&u8| matches!(byte, b' '..=b'~') || byte.is_ascii_whitespace();
    text.extend(bytes.iter().filter(is_kept).map(|&byte| char::from(byte)));
    text
}

/// Nearly any bytes are valid UTF-16, and one signature in 2^15 starts like a BOM. So the text must
/// be mostly ASCII, as all that sigtrim reads this way is.
fn utf16(bytes: &[u8], order: ByteOrder) -> Option<Zeroizing<String>> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    let units = pairs.iter().map(|&pair| order.unit(pair)).skip_while(|&unit| unit == 0xfeff);
    if 2 * units.clone().filter(|&unit| unit < 0x80).count() < units.clone().count() {
        return None;
    }
    let mut text = Zeroizing::new(String::with_capacity(3 * pairs.len()));
    for character in char::decode_utf16(units) {
        text.push(character.ok()?);
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8]) -> Option<String> {
        decode(bytes).map(|text| text.to_string())
    }

    #[test]
    fn reads_utf8_and_utf16_with_or_without_a_bom() {
        for text in ["key é\r\n", "\u{feff}key é\r\n"] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(decoded(bytes).as_deref(), Some("key é\r\n"));
            }
        }
    }

    #[test]
    fn binary_data_that_starts_like_a_bom_is_not_text() {
        for bom in [&b"\xff\xfe"[..], b"\xfe\xff", UTF8_BOM] {
            let mut bytes: Vec<u8> = (0..60).map(|i| 0x81 + i).collect();
            bytes[..bom.len()].copy_from_slice(bom);
            assert_eq!(decoded(&bytes), None);
        }
        assert_eq!(decoded(&[0; 60]), None);
    }
}
