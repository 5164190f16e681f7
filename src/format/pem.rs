//! PEM blocks. Strict readers refuse other line lengths, indentation and text between blocks, all
//! of which real key files have.

use base64ct::{Base64, Encoding};
use zeroize::Zeroizing;

use crate::{Error, Result};

pub struct Block<'a> {
    pub label: &'a str,
    body: &'a str,
}

impl Block<'_> {
    /// The body may be a secret, so its base64 is decoded in constant time.
    pub fn decode(&self) -> Result<Zeroizing<Vec<u8>>> {
        let mut bytes = Zeroizing::new(Vec::with_capacity(self.body.len()));
        bytes.extend(self.body.bytes().filter(|&byte| byte > b' '));
        let length = Base64::decode_in_place(&mut bytes)
            .map_err(|_| Error::malformed("the pem block's base64 is damaged"))?
            .len();
        bytes.truncate(length);
        Ok(bytes)
    }

    /// OpenSSL's traditional encryption, which shows only in a header.
    pub fn has_encryption_header(&self) -> bool {
        self.body.trim_start().starts_with("Proc-Type:")
    }
}

/// Finds a marker by its dashes, which base64 lacks, so that the search does not depend on a secret.
fn split_at_marker<'a>(text: &'a str, marker: &str) -> Option<(&'a str, &'a str)> {
    let (start, _) =
        text.match_indices('-').find(|&(start, _)| text[start..].starts_with(marker))?;
    Some((&text[..start], &text[start + marker.len()..]))
}

/// Whether a key's block starts anywhere, however damaged the rest is.
pub fn mentions_a_key(text: &str) -> bool {
    text.match_indices('-')
        .any(|(start, _)| text[start..].starts_with("-----") && text[..start].ends_with(" KEY"))
}

pub fn blocks(mut text: &str) -> Result<Vec<Block<'_>>> {
    let mut blocks = Vec::new();
    while let Some((_, rest)) = split_at_marker(text, "-----BEGIN ") {
        let block = split_at_marker(rest, "-----").and_then(|(label, rest)| {
            let is_label = label.len() <= 40
                && label.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b' '));
            let (body, rest) = split_at_marker(rest, "-----END ")?;
            text = rest.strip_prefix(label).filter(|_| is_label)?;
            Some(Block { label, body })
        });
        blocks.push(block.ok_or_else(|| {
            Error::malformed("a pem block has no matching end line")
                .with_hint("check that the whole key was copied")
        })?);
    }
    Ok(blocks)
}
