//! A limit on how far the styles of one file may expand.

use crate::import::unusable::Unusable;
use crate::json::limits;

/// Bytes of CSS that may be read for one file, counting a value again for each element that has it.
const MAX_WORK: usize = 4 * limits::FILE_BYTES as usize;

/// The work that is left for a file.
pub(super) struct Budget(usize);

impl Budget {
    pub fn new() -> Self {
        Self(MAX_WORK)
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), Unusable> {
        let too_long = || Unusable::because("its styles expand to more than the limit of 64 MiB");
        self.0 = self.0.checked_sub(bytes).ok_or_else(too_long)?;
        Ok(())
    }
}
