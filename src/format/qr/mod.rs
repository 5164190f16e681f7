//! QR codes: from text to a picture, and from a photo back to text.

mod code;
mod detect;
mod draw;
mod filters;
mod mask;
mod picture;
mod read;
mod segments;

pub use code::{Code, Level, Version};
pub use draw::LARGEST_SCALE;
pub use picture::{FILE_LIMIT, is_image};
pub use read::read;
