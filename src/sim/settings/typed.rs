//! Reading a setting as the type that its table gives it.

use super::{Key, Settings, Value};
use crate::sim::{Millis, Name};
use std::marker::PhantomData;

/// A [`Key`] with the type of its values. The tables give each setting both, under one name.
#[derive(Clone, Copy)]
pub struct Setting<T> {
    pub key: Key,
    pub(super) values: PhantomData<T>,
}

pub trait FromValue: Sized {
    fn from_value(value: &Value) -> Option<Self>;
}

impl Settings {
    pub fn get<T: FromValue>(&self, setting: Setting<T>) -> T {
        let default = || T::from_value(&setting.key.spec().default);
        T::from_value(self.value(setting.key))
            .or_else(default)
            .expect("a table gives each setting a default of its type")
    }

    /// As [`Settings::get`], without a copy.
    pub fn text(&self, setting: Setting<Option<Name>>) -> Option<&Name> {
        if let Value::Text(text) = self.value(setting.key) { Some(text) } else { None }
    }
}

impl FromValue for i64 {
    fn from_value(value: &Value) -> Option<i64> {
        if let Value::Number(number) = value { Some(*number) } else { None }
    }
}

impl FromValue for Millis {
    fn from_value(value: &Value) -> Option<Millis> {
        i64::from_value(value).map(Millis)
    }
}

impl FromValue for bool {
    fn from_value(value: &Value) -> Option<bool> {
        match value {
            Value::Word("true" | "yes" | "enabled") => Some(true),
            Value::Word("false" | "no" | "disabled") => Some(false),
            _ => None,
        }
    }
}

impl FromValue for Name {
    fn from_value(value: &Value) -> Option<Name> {
        match value {
            Value::Word(word) => Some((*word).into()),
            Value::Text(text) => Some(text.clone()),
            Value::Number(_) | Value::Unset => None,
        }
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: &Value) -> Option<Option<T>> {
        if *value == Value::Unset { Some(None) } else { T::from_value(value).map(Some) }
    }
}
