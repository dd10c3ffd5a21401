//! Writes the named numbers and the parts that an item of the palette uses.

use super::document::block;
use super::splice::Splicer;
use super::{Address, Data, Document, Edited};

impl Document {
    /// `supplies` is a table with `numbers` and `part`, as in a stage. What the file already has is left as it is.
    pub(super) fn supply(&mut self, supplies: &Data) -> Edited {
        let entries = |key| supplies.get(key).map_or(&[][..], Data::entries);
        for (name, number) in entries("numbers") {
            let address = Address::TOP.key("numbers").key(name);
            if self.data().at(&address).is_none() {
                self.set(&address, number)?;
            }
        }
        for (name, objects) in entries("part") {
            let part = Address::TOP.key("part").key(name);
            if self.data().at(&part).is_none() {
                self.add_part_blocks(&part, objects.items())?;
            }
        }
        Ok(())
    }

    fn add_part_blocks(&mut self, part: &Address, objects: &[Data]) -> Edited {
        if self.is_inline(&part.parent()) {
            return self.set(part, &Data::List(objects.into()));
        }
        for object in objects {
            self.apply(vec![Splicer(self.text()).add_block(None, &block(part, object))])?;
        }
        Ok(())
    }
}
