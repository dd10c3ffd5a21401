//! What a mechanic's file must define, and the macro that lists the mechanics.

use super::{Installer, Mechanic};
use crate::source::{Field, Value};

/// Implemented by the struct that holds a mechanic's values.
pub trait Definition: Sized + 'static {
    /// Its key on an object in a stage's file.
    const KEY: &'static str;
    /// What it does, for the reference and the editor.
    const HELP: &'static str;
    const NEEDS: Needs;
    /// Whether one of its fields is an id. Each copy of a repeated object then looks for the matching copy of that id.
    const NAMES_AN_OBJECT: bool = false;

    /// Its own keys, with their limits and defaults.
    fn fields() -> Vec<Field>;

    /// Reads a table that has been checked against [`fields`](Self::fields).
    fn read(table: &Value) -> Self;

    /// Sets data on its object's surface, or registers triggers and behaviours.
    fn install(&self, installer: &mut Installer);
}

/// What a mechanic asks of its object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Needs {
    /// A hard shape.
    Surface,
    /// A closed shape, as a trigger.
    Volume,
    /// A shape that is only drawn. Such a mechanic is not in the stage's fingerprint.
    Scenery,
    /// Only a place.
    Place,
}

/// A [`Definition`] as data, for code that goes through every mechanic.
pub(crate) struct Description {
    pub key: &'static str,
    pub help: &'static str,
    pub needs: Needs,
    pub names_an_object: bool,
    pub fields: fn() -> Vec<Field>,
    pub read: fn(&Value) -> Mechanic,
}

impl Description {
    pub const fn of<T: Definition>(read: fn(&Value) -> Mechanic) -> Self {
        Self {
            key: T::KEY,
            help: T::HELP,
            needs: T::NEEDS,
            names_an_object: T::NAMES_AN_OBJECT,
            fields: T::fields,
            read,
        }
    }
}

/// Declares the enum `Mechanic` and the table `DESCRIPTIONS` from one list, so that the two cannot disagree.
macro_rules! list_mechanics {
    ($(#[$attribute:meta])* pub enum Mechanic { $($variant:ident($values:ty),)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Mechanic {
            $($variant($values),)*
        }

        /// One for each variant of [`Mechanic`], in the same order.
        pub(crate) const DESCRIPTIONS: &[Description] = &[
            $(Description::of::<$values>(|table| Mechanic::$variant(<$values>::read(table))),)*
        ];

        impl Mechanic {
            /// Its values, if it is a `T`.
            pub fn downcast<T: Definition>(&self) -> Option<&T> {
                let values: &dyn std::any::Any = match self {
                    $(Self::$variant(values) => values,)*
                };
                values.downcast_ref()
            }

            pub(crate) fn install(&self, installer: &mut Installer) {
                match self {
                    $(Self::$variant(values) => values.install(installer),)*
                }
            }
        }
    };
}

pub(super) use list_mechanics;
