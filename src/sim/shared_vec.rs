use std::sync::Arc;

const CHUNK: usize = 256;

/// A growable list whose copies share storage until one of them is written to.
#[derive(Clone, Debug, PartialEq)]
pub struct SharedVec<T> {
    chunks: Vec<Arc<Vec<T>>>,
    len: usize,
}

impl<T> Default for SharedVec<T> {
    fn default() -> Self {
        SharedVec { chunks: Vec::new(), len: 0 }
    }
}

impl<T: Clone> SharedVec<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn push(&mut self, item: T) {
        match self.chunks.last_mut() {
            Some(chunk) if chunk.len() < CHUNK => Arc::make_mut(chunk).push(item),
            _ => self.chunks.push(Arc::new(vec![item])),
        }
        self.len += 1;
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        self.chunks.get(index / CHUNK)?.get(index % CHUNK)
    }

    pub fn last(&self) -> Option<&T> {
        self.chunks.last()?.last()
    }

    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        Arc::make_mut(self.chunks.get_mut(index / CHUNK)?).get_mut(index % CHUNK)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.iter_from(0)
    }

    pub fn iter_from(&self, first: usize) -> impl Iterator<Item = &T> {
        (first..self.len).filter_map(|index| self.get(index))
    }

    /// The index of the first item for which `is_before` is false. Items must be ordered by it.
    pub fn partition_point(&self, is_before: impl Fn(&T) -> bool) -> usize {
        let chunk = self.chunks.partition_point(|chunk| chunk.last().is_some_and(&is_before));
        self.chunks.get(chunk).map_or(self.len, |items| chunk * CHUNK + items.partition_point(is_before))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_stay_apart_across_chunks() {
        let mut list = SharedVec::default();
        (0..600).for_each(|n| list.push(n));
        let copy = list.clone();
        *list.get_mut(300).unwrap() = -1;
        list.push(600);
        assert_eq!((copy.get(300), copy.len()), (Some(&300), 600));
        assert_eq!((list.get(300), list.len()), (Some(&-1), 601));
        for target in [0, 255, 256, 599, 600] {
            assert_eq!(copy.partition_point(|&n| n < target), target as usize);
        }
    }
}
